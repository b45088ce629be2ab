"""How the engine's loops are compiled.

Kernels allocate nothing, so numba's reference counting is switched off: on a node of a few rows it
would cost more than the arithmetic. With NUMBA_DISABLE_JIT=1 the same code runs as plain Python.
"""

import hashlib
import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.extending import overload_method, register_jitable
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[Any]
Flags = NDArray[np.bool_]
Records = NDArray[Any]
F = TypeVar("F", bound=Callable[..., Any])

_OPTIONS: dict[str, Any] = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
INLINED: Any = {"forceinline": True, **_OPTIONS}
_SOURCE = hashlib.sha256(b"".join(p.read_bytes() for p in sorted(Path(__file__).parent.rglob("*.py"))))


def kernel(function: F) -> F:
    """Compile a function that Python calls. It releases the GIL and is cached on disk.

    Numba checks only a function's own file for changes, not the files of what it calls, so the
    digest of the whole engine goes into the name under which it is cached.
    """
    function.__qualname__ += "_" + _SOURCE.hexdigest()[:8]
    return cast(F, numba.njit(cache=True, nogil=True, **_OPTIONS)(function))


def inline(function: F) -> F:
    """Compile a function into the kernels that call it. From Python it is an ordinary function."""
    return cast(F, register_jitable(**INLINED)(function))


@inline
def copy(source: Ints, target: Ints) -> None:
    """Write `source` at the start of `target`. Numba's own slice assignment may allocate."""
    for i in range(len(source)):
        target[i] = source[i]


def compile_methods(protocol: type) -> None:
    """Let kernels call the protocol's methods on any named tuple that defines them.

    A name registered here hides fields of that name in all named tuples, so the names must be rare.
    """

    def register(name: str) -> None:
        def find(self: Any, *_: Any) -> Any:
            return getattr(self.instance_class, name, None)

        find.__signature__ = inspect.signature(getattr(protocol, name))  # type: ignore[attr-defined]
        options: dict[str, Any] = {"strict": False, "jit_options": INLINED}
        overload_method(numba.types.BaseNamedTuple, name, **options)(find)

    for name in vars(protocol):
        if not name.startswith("_"):
            register(name)
