"""Names for the kinds of array the program passes around."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Labels = NDArray[np.uint8]
Indices = NDArray[np.intp]
Counts = NDArray[np.int32]
Mask = NDArray[np.bool_]

NO_ROWS: Indices = np.empty(0, np.intp)
