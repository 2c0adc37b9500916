"""Compilation of numba kernels. Modules that import this one are imported on first use."""

from collections.abc import Callable
from typing import Any

import numba
import numpy as np
from scipy import sparse


def kernel(function: Callable[..., Any]) -> Any:
    """Compile a serial function that releases the GIL.

    numba's own ``parallel=True`` can abort or hang under threads, fork or Dask, so kernels
    are spread over cores by `map_threads` instead. Each numpy function within a kernel is compiled
    too, in a third of a second, so the kernels that every user runs are given their arrays.
    """
    try:
        return numba.njit(nogil=True, cache=True)(function)
    except RuntimeError:  # no cache folder is writable
        return numba.njit(nogil=True)(function)


def csr_arrays(matrix: sparse.csr_array) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return a matrix's row starts, columns and values, as a kernel should take them.

    The first two are unsigned, which spares numba's test for a negative index at every step.
    """
    starts, columns = (part.view(f"u{part.itemsize}") for part in (matrix.indptr, matrix.indices))
    return starts, columns, matrix.data
