"""Decorators that compile a loop with numba. Use one only where array operations cannot express the loop."""

import inspect
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numpy as np
from numba import njit
from numba.extending import is_jitted

Function = TypeVar("Function", bound=Callable[..., Any])
Index = int | np.int64  # callers widen literals and int32, each of which would compile another copy of a kernel


def widened(constant: int) -> int:
    """A constant that kernels may pass to one another without compiling a copy for its value."""
    return cast(int, np.int64(constant))


def kernel(function: Function) -> Function:
    """Compile on first use, cache on disk, and release the GIL."""
    return _compiled(function)


def lean_kernel(function: Function) -> Function:
    """A kernel that allocates nothing, and so need not count references to the arrays that it passes on."""
    return _compiled(function, _nrt=False, error_model="numpy")


def lean_step(function: Function) -> Function:
    """A lean kernel that only other kernels call, which halves the time to compile it."""
    return _compiled(function, _nrt=False, error_model="numpy", no_cpython_wrapper=True)


def inlined_step(function: Function) -> Function:
    """A lean step so short and so hot that passing it the arrays would cost more than its work."""
    return _compiled(function, _nrt=False, error_model="numpy", no_cpython_wrapper=True, forceinline=True)


def _compiled(function: Function, **options: Any) -> Function:
    # numba's cache misses an edit to a callee in another file, so those files become part of the cache entry's name.
    imported = [
        value.py_func
        for value in function.__globals__.values()
        if is_jitted(value) and value.__module__ != function.__module__
    ]
    sources = [Path(path).read_bytes() for path in sorted({inspect.getfile(callee) for callee in imported})]
    names = sorted(callee.__qualname__.encode() for callee in imported)
    function.__qualname__ += f"_{zlib.crc32(b''.join(sources + names)):x}"
    options |= {"cache": True, "nogil": True, "no_cfunc_wrapper": True}
    return cast(Function, njit(**options)(function))
