"""Exercises to work on paper. Start at `assignment`, which is a set of them for a class.

`exercises` makes them up, `sheet` has what each one says, and `outputs` writes the files.
"""
