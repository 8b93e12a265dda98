"""The kinds of array that the core uses, and a way to work through a large one."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]  # 32 bits in the browser: take products and large sums in float64 or int64
Bools = NDArray[np.bool_]
Counts = NDArray[np.signedinteger[Any]]  # as narrow as they fit: convert before multiplying

_CELLS_AT_ONCE = 200_000


def blocks(length: int, width: int) -> Iterator[slice]:
    """Cut `length` into parts, so that a table of one part by `width` takes little memory."""
    step = _CELLS_AT_ONCE // max(width, 1) + 1
    return (slice(start, start + step) for start in range(0, length, step))
