"""Products of sparse rows, as a dense block."""

import numpy as np
from scipy import sparse

from .compiled import csr_arrays, kernel
from .matrices import used_columns

_COMMON = 6  # a term of one document in this many


def add_products(rows: sparse.csr_array, postings: sparse.csr_array, out: np.ndarray) -> None:
    """Add ``rows @ postings`` to `out`, as far as its columns reach.

    `postings` has a row for each term, which lists its documents in order.
    """
    _add_products(*csr_arrays(rows), *csr_arrays(postings), postings.shape[1], out)


def padded(postings: sparse.csr_array) -> sparse.csr_array:
    """Fill the lists of common terms with zeros. `add_products` is far quicker on full lists."""
    lengths, width = np.diff(postings.indptr), postings.shape[1]
    is_common = lengths * _COMMON > width
    new_lengths = np.where(is_common, width, lengths)
    starts = np.concatenate([[0], new_lengths.cumsum()])
    documents = np.arange(starts[-1]) - starts[:-1].repeat(new_lengths)
    in_list = np.arange(postings.nnz) - postings.indptr[:-1].repeat(lengths)
    places = starts[:-1].repeat(lengths) + np.where(
        is_common.repeat(lengths), postings.indices, in_list
    )
    values = np.zeros(len(documents), postings.dtype)
    documents[places], values[places] = postings.indices, postings.data
    kind = np.int32 if len(documents) < 2**31 else np.int64
    return sparse.csr_array((values, documents.astype(kind), starts.astype(kind)), postings.shape)


def gram_matrix(vectors: sparse.csr_array | np.ndarray) -> np.ndarray:
    """Return the dot products of all rows with one another."""
    if isinstance(vectors, np.ndarray):
        return vectors @ vectors.T
    rows = used_columns(vectors.astype(np.float32, copy=False))[1]
    products = np.zeros((vectors.shape[0],) * 2, np.float32)
    add_products(rows, padded(rows.T.tocsr()), products)
    return products


def pair_products(vectors: sparse.csr_array, first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Return the dot product of each pair of rows. It is quickest if `first` is in runs."""
    return _pair_products(*csr_arrays(vectors), vectors.shape[1], first, second)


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
    n_documents: int,
    out: np.ndarray,
) -> None:
    """Multiply two CSR matrices, each given as its row starts, columns and values.

    The first is rows by terms, the second terms by documents, and `out` rows by documents.
    """
    for row in range(len(out)):
        line = out[row]
        for entry in range(starts[row], starts[row + 1]):
            term, value = terms[entry], values[entry]
            first, last = posting_starts[term], posting_starts[term + 1]
            if last - first == n_documents:
                whole = posting_values[first:last]
                for column in range(len(line)):
                    line[column] += value * whole[column]
                continue
            for posting in range(first, last):
                document = documents[posting]
                if document >= len(line):
                    break
                line[document] += value * posting_values[posting]
