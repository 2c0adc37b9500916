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


def pair_products(vectors: sparse.csr_array, first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Return the dot product of each pair of rows. It is quickest if `first` is in runs."""
    return _pair_products(
        vectors.indptr, vectors.indices, vectors.data, vectors.shape[1], first, second
    )


@kernel
def _pair_products(
    starts: np.ndarray,
    terms: np.ndarray,
    values: np.ndarray,
    width: int,
    first: np.ndarray,
    second: np.ndarray,
) -> np.ndarray:
    """Do the work of `pair_products` on a CSR matrix: its row starts, columns, values and width."""
    products, spread = np.zeros(len(first), np.float32), np.zeros(width, np.float32)
    held = -1  # the row whose values are in `spread`
    for pair in range(len(first)):
        if first[pair] != held:
            if held >= 0:
                spread[terms[starts[held] : starts[held + 1]]] = 0
            held = first[pair]
            for entry in range(starts[held], starts[held + 1]):
                spread[terms[entry]] = values[entry]
        total = np.float32(0)
        for entry in range(starts[second[pair]], starts[second[pair] + 1]):
            total += spread[terms[entry]] * values[entry]
        products[pair] = total
    return products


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
