"""The kinds of array that the program passes around, and the sizes of their values."""

import numpy as np
from numpy.typing import NDArray

from perceptron_gui.base.errors import stop_if_cancelled

Floats = NDArray[np.float64]
Labels = NDArray[np.uint8]
Indices = NDArray[np.intp]
Counts = NDArray[np.int32]
Mask = NDArray[np.bool_]

NO_ROWS: Indices = np.empty(0, np.intp)


def largest_sizes(matrix: Floats) -> Floats:
    """Return the largest absolute value of each column, or NaN for a column that has a NaN."""
    stop_if_cancelled()
    # numpy is slow down narrow columns, so many rows are laid side by side.
    width = matrix.shape[1]
    rows = max(1, 1024 // max(width, 1))
    whole = len(matrix) // rows * rows
    largest = np.abs(matrix[whole:]).max(axis=0, initial=0.0)
    if not whole:
        return np.asarray(largest)
    wide = matrix[:whole].reshape(whole // rows, rows * width)
    sizes = np.maximum(wide.max(axis=0), -wide.min(axis=0))
    return np.asarray(np.maximum(largest, sizes.reshape(rows, width).max(axis=0)))
