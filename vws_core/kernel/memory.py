"""Memory for tables that are read at random, and for results."""

import numpy as np
from numpy.typing import DTypeLike

_CACHE_LINE = 64
_HUGE_PAGE = 1 << 21
_LEAST_ON_HUGE_PAGES = _HUGE_PAGE // 4
_MOST_REUSED_BY_MALLOC = 1 << 25


def table_memory(count: int, element: DTypeLike) -> np.ndarray:
    """Zeros that start on a cache line or, if many, on a huge page, which NumPy then asks Linux for."""
    size = count * np.dtype(element).itemsize
    alignment = _CACHE_LINE if size < _LEAST_ON_HUGE_PAGES else _HUGE_PAGE
    block = np.empty(size + 2 * alignment, np.uint8)
    aligned = block[-block.ctypes.data % alignment :][:size]
    aligned[:] = 0
    return aligned.view(element)


def result_memory(size: int) -> np.ndarray:
    """Bytes. Pages never written cost nothing, but fresh ones are slow, so a large result reuses Arrow's."""
    if size <= _MOST_REUSED_BY_MALLOC:
        return np.empty(size, np.uint8)
    import pyarrow as pa

    return np.frombuffer(pa.allocate_buffer(size), np.uint8)
