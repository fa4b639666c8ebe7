"""Seeded random numbers that are the same on every machine and numpy version."""

from enum import IntEnum

import numpy as np

from perceptron_gui.base.arrays import Floats


class Stream(IntEnum):
    """The uses of a seed. Each gets random numbers that are independent of the others'."""

    WEIGHTS = 1
    SPLIT = 2
    FOLDS = 3
    EXERCISES = 4


def uniform(count: int, stream: Stream, *seeds: int) -> Floats:
    """Draw numbers in [0, 1) from raw bits, which are the only output that numpy keeps stable."""
    bits = np.random.PCG64([int(stream), *seeds]).random_raw(count)
    bits >>= np.uint64(11)
    return np.multiply(bits.view(np.int64), 2.0**-53, out=bits.view(np.float64))
