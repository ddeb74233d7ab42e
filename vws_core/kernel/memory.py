"""Memory for tables that are read at random."""

import numpy as np
from numpy.typing import DTypeLike

_HUGE_PAGE = 1 << 21


def table_memory(count: int, element: DTypeLike) -> np.ndarray:
    """Zeros. A large array starts on a huge page, which NumPy then asks Linux for, and that saves TLB misses."""
    size = count * np.dtype(element).itemsize
    if size < _HUGE_PAGE // 4:
        return np.zeros(count, element)
    block = np.empty(size + 2 * _HUGE_PAGE, np.uint8)
    aligned = block[-block.ctypes.data % _HUGE_PAGE :][:size]
    aligned[:] = 0
    return aligned.view(element)
