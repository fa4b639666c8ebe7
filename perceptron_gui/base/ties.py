"""The test for an exact zero in floating point, at any scale."""

import numpy as np

from perceptron_gui.base.arrays import Floats

TOLERANCE = 1e-12
"""A sum is zero when it is at most this share of the summed sizes of its terms."""


def snapped(total: Floats, size: Floats | float) -> Floats:
    """Return the sums, with 0 for each that is only the rounding left by terms of this size."""
    return np.where(np.abs(total) <= TOLERANCE * size, 0.0, total)
