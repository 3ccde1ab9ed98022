"""How loops are compiled. Importing this costs a second, so nothing that a search needs may do so.

Numba compiles a kernel at its first call on a host, and then keeps it on disk. It notices a change only in the kernel's
own file: after editing a helper that other files use, delete the `__pycache__` folders.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np
from numba import njit
from numba.extending import register_jitable

from clir.corpus.compact.arrays import Array

F = TypeVar("F", bound=Callable[..., Any])


def _decorator(compiler: Any, **options: bool) -> Callable[[F], F]:
    decorator: Callable[[F], F] = compiler(error_model="numpy", no_cfunc_wrapper=True, **options)
    return decorator


kernel = _decorator(njit, cache=True, nogil=True)
"""For a function that Python calls."""
float_kernel = _decorator(njit, cache=True, nogil=True, fastmath=True)
"""Likewise, with sums taken in any order."""
helper = _decorator(register_jitable)
"""For a function that kernels call. Called from Python, it is plain Python."""
inner_loop = _decorator(register_jitable, _nrt=False)
"""For a helper that allocates nothing, where counting references to its arrays would take most of the time."""
inner_kernel = _decorator(njit, cache=True, nogil=True, _nrt=False)
"""For such a kernel."""
inner = _decorator(register_jitable, _nrt=False, forceinline=True)
"""For such a helper that is short enough to be copied into its callers."""


@inner
def bisect(values: Array, value: int | np.uint64) -> int:
    """`np.searchsorted`, which is slow to compile."""
    low, high = 0, len(values)
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if values[middle] < value else (low, middle)
    return low
