"""Products of sparse rows, as a dense block."""

import numpy as np
from scipy import sparse

from .compiled import kernel


def add_products(rows: sparse.csr_array, postings: sparse.csr_array, out: np.ndarray) -> None:
    """Add ``rows @ postings`` to `out`, as far as its columns reach.

    `postings` has a row for each term, which lists its documents in order.
    """
    _add_products(
        rows.indptr, rows.indices, rows.data, postings.indptr, postings.indices, postings.data, out
    )


@kernel
def _add_products(
    starts: np.ndarray,
    terms: np.ndarray,
    values: np.ndarray,
    posting_starts: np.ndarray,
    documents: np.ndarray,
    posting_values: np.ndarray,
    out: np.ndarray,
) -> None:
    """Multiply two CSR matrices, each given as its row starts, columns and values.

    The first is rows by terms, the second terms by documents, and `out` rows by documents.
    """
    for row in range(len(out)):
        for entry in range(starts[row], starts[row + 1]):
            for posting in range(posting_starts[terms[entry]], posting_starts[terms[entry] + 1]):
                if documents[posting] >= out.shape[1]:
                    break
                out[row, documents[posting]] += values[entry] * posting_values[posting]
