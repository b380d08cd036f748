"""The numpy array types that the mathematics shares."""

import numpy as np
from numpy.typing import NDArray

Codes = NDArray[np.uint32]
Places = NDArray[np.intp]
Flags = NDArray[np.bool_]
Hashes = NDArray[np.uint64]


Numbers = NDArray[np.int64]


Integers = NDArray[np.int64]
Floats = NDArray[np.float64]
