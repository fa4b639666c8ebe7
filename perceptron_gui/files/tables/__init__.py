"""This package reads points from files and pasted cells. Start at `reading.read_dataset`.

`sources` has the `formats` make a `Table`, `columns` says what each column is for, and `reading`
makes the points. docs/files.md has the rules.
"""
