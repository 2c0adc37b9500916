"""Compilation of numba kernels. Modules that import this one are imported on first use."""

from collections.abc import Callable
from typing import Any

import numba


def kernel(function: Callable[..., Any]) -> Any:
    """Compile a serial function that releases the GIL.

    numba's own ``parallel=True`` can abort or hang under threads, fork or Dask, so kernels
    are spread over cores by `map_threads` instead.
    """
    try:
        return numba.njit(nogil=True, cache=True)(function)
    except RuntimeError:  # no cache folder is writable
        return numba.njit(nogil=True)(function)
