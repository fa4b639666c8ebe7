"""What the kernels read and write, as plain tuples of arrays that numba understands."""

from typing import Any, NamedTuple

import numpy as np

from perceptron_gui.core.arrays import Floats, Labels


class Points(NamedTuple):
    inputs: Floats
    labels: Labels
    reach: Floats
    """The largest size of each input, which bounds the rounding error of any score."""

    @classmethod
    def of(cls, inputs: Floats, labels: Labels) -> "Points":
        # Column by column is several times faster than numpy's axis=0 on tall, narrow data.
        columns = inputs.T if inputs.shape[1] < 16 else None
        reach = (
            np.abs(inputs).max(axis=0, initial=0.0)
            if columns is None
            else np.array([np.abs(column).max(initial=0.0) for column in columns])
        )
        return cls(inputs, np.array(labels, np.uint8), reach)


class Recipe(NamedTuple):
    batch: bool
    stride: float
    """What a mistake multiplies its point by: the rate, or twice that for η (t − y) x."""
    tie_is_positive: bool
    tie_is_mistake: bool
    shuffle: bool
    reshuffle: bool
    seed: int
    pocket: bool
    average: bool


TALLY = np.dtype(
    [
        (name, np.int64)
        for name in (
            "step",
            "updates",
            "last_update",  # the step that made it
            "mistakes",  # in the epoch of the last step
            "converged",
            "point",  # the one visited last
            "guess",  # for that point
            "pocket_wrong",
        )
    ]
)


class State(NamedTuple):
    """All that a run remembers, so a copy is a checkpoint. Weights are in input units."""

    weights: Floats
    previous: Floats
    """The weights before the last update."""
    kept: Floats
    """The pocket's weights, or the sum of the weights after each step before the last update."""
    tally: Any
    """An array of one `TALLY`."""

    def copy(self) -> "State":
        return State(*(part.copy() for part in self))


MISTAKES, WRONG, TEST_WRONG = range(3)
"""The columns of a run's history, which has a row an epoch."""
