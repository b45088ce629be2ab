"""Work space that goes back to the system as soon as it is dropped."""

import mmap
from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

_LARGE = 2**20  # bytes


def scratch(length: int, dtype: DTypeLike = np.float64) -> NDArray[Any]:
    """Like `np.empty`. C's allocator would keep what the top nodes used while the rest of the tree grows."""
    size = length * np.dtype(dtype).itemsize
    if size < _LARGE:
        return np.empty(length, dtype)
    pages = mmap.mmap(-1, size, access=mmap.ACCESS_COPY)
    with suppress(AttributeError, OSError):  # as NumPy does, where the system has large pages
        pages.madvise(mmap.MADV_HUGEPAGE)
    return np.frombuffer(pages, dtype)
