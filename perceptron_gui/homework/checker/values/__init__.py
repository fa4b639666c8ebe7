"""This package checks the values inside a step down a slope: sums, outputs, δ and new weights.

`names` says what a student calls them, `by_hand` works a step with rounding or a slip, `comparing`
holds that against the student's numbers, and `wording` and `judging` make the verdict.
"""
