"""This package reads points from files and pasted cells. Start at `reading.read_dataset`.

`sources` has one of the `formats` make a `Table`, `gathering` joins several, `columns` says what
each column is for, and `reading` makes the points. docs/files.md has the rules.
"""
