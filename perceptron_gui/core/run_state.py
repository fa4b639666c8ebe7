"""What the kernels read and write, as plain tuples of arrays that numba understands."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from perceptron_gui.core.arrays import Floats, Labels


class Points(NamedTuple):
    inputs: Floats
    labels: Labels
    reach: Floats
    """The largest size of each input, which bounds the rounding error of any score."""
    coarse: NDArray[np.float32]
    """The inputs in half the memory, for a quick first look. Empty if they are out of its range."""

    @classmethod
    def of(cls, inputs: Floats, labels: Labels) -> "Points":
        reach = reach_of(inputs)
        in_range = ((reach == 0) | ((reach > 1e-20) & (reach < 1e38))).all()
        coarse = (inputs if in_range else inputs[:0]).astype(np.float32)
        return cls(inputs, np.array(labels, np.uint8), reach, coarse)


def reach_of(matrix: Floats) -> Floats:
    """The largest size in each column. NaN for a column that has one."""
    # numpy is slow down narrow columns, so many rows are laid side by side.
    width = matrix.shape[1]
    rows = max(1, 1024 // max(width, 1))
    whole = len(matrix) // rows * rows
    reach = np.abs(matrix[whole:]).max(axis=0, initial=0.0)
    if not whole:
        return np.asarray(reach)
    wide = matrix[:whole].reshape(whole // rows, rows * width)
    sizes = np.maximum(wide.max(axis=0), -wide.min(axis=0))
    return np.asarray(np.maximum(reach, sizes.reshape(rows, width).max(axis=0)))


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
