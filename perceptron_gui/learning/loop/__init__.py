"""The training loop, which every rule runs in.

`epochs.Loop.advance` asks a schedule for steps, and `schedules.visit` takes one: the layout scores
the point, the rule works out the gains, and the layout adds them to the weights.

This is ordinary Python, and small runs call it as it stands. Large runs hand the same source to
numba, so it keeps to numbers, arrays and named tuples, and it makes no new arrays.
"""
