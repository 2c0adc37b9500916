"""Products of sparse rows, as a dense block."""

import numpy as np
from scipy import sparse

from .compiled import kernel


def add_products(rows: sparse.csr_array, holders: sparse.csr_array, out: np.ndarray) -> None:
    """Add ``rows @ holders`` to `out`, as far as it reaches. `holders` has sorted indices."""
    _add_products(
        rows.indptr, rows.indices, rows.data, holders.indptr, holders.indices, holders.data, out
    )


@kernel
def _add_products(
    starts: np.ndarray,
    terms: np.ndarray,
    values: np.ndarray,
    holder_starts: np.ndarray,
    holders: np.ndarray,
    holder_values: np.ndarray,
    out: np.ndarray,
) -> None:
    for row in range(len(out)):
        for entry in range(starts[row], starts[row + 1]):
            for held in range(holder_starts[terms[entry]], holder_starts[terms[entry] + 1]):
                if holders[held] >= out.shape[1]:
                    break
                out[row, holders[held]] += values[entry] * holder_values[held]
