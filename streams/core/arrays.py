"""The numpy array types that the mathematics shares."""

import numpy as np
from numpy.typing import NDArray

Codes = NDArray[np.uint32]  # code points
Places = NDArray[np.intp]  # indices into another array
Flags = NDArray[np.bool_]
Hashes = NDArray[np.uint64]
Integers = NDArray[np.int64]
Floats = NDArray[np.float64]
Reals = NDArray[np.floating]  # of either precision, as models compute in both
