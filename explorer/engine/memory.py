"""Memory for large nodes: work space that is given back at once, and reads that are asked for ahead."""

import mmap
from contextlib import suppress
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, overload
from numpy.typing import DTypeLike, NDArray

from explorer.engine.compiled import INLINED, Ints, inline
from explorer.engine.entries import ID

_AHEAD = 64  # rows between asking for a value and reading it
CACHED = 2**16  # rows of a node that the processor's cache holds anyway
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


@inline
def coming(entries: Ints, i: int) -> int:
    """The id that a pass at place i will need a little later."""
    return entries[min(i + _AHEAD, len(entries) - 1) & ID] & ID


def prefetch(array: NDArray[Any], index: int) -> None:
    """Tell the processor that array[index] will soon be read. It changes no result, and Python ignores it.

    A feature's order visits a node's rows at random, so in a large node each read would wait for memory.
    """


@intrinsic
def _hint(_: Any, array: Any, index: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
        address = builder.bitcast(builder.gep(data, [arguments[1]]), cgutils.voidptr_t)
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, *[cgutils.int32_t] * 3])
        options = [cgutils.int32_t(option) for option in (0, 3, 1)]  # to read, to keep close, as data
        builder.call(
            builder.module.declare_intrinsic("llvm.prefetch", [cgutils.voidptr_t], kind), [address, *options]
        )

    return types.void(array, types.intp), emit


@overload(prefetch, jit_options=INLINED, strict=False)
def _compiled_prefetch(array: Any, index: Any) -> Any:
    return lambda array, index: _hint(array, index)  # type: ignore[call-arg]
