"""Exercises to work on paper. `exercises` makes them up, and `sheet` has what each one says."""
