"""Sparse counts of terms."""

from array import array
from collections import defaultdict
from collections.abc import Iterable
from itertools import count

import numpy as np
from scipy import sparse


def count_terms(documents: Iterable[Iterable[str]]) -> tuple[list[str], sparse.csr_array]:
    """Return the terms in sorted order, and how often each document holds each.

    Unlike scikit-learn's vectorizer, this accepts documents that are all empty.
    """
    numbers: defaultdict[str, int] = defaultdict(count().__next__)
    columns, ends = array("i"), array("q", [0])
    for document in documents:
        columns.extend(map(numbers.__getitem__, document))
        ends.append(len(columns))
    terms = sorted(numbers)
    rank = np.empty(len(terms), np.int32)
    rank[[numbers[term] for term in terms]] = np.arange(len(terms))
    starts = np.array(ends, np.int32 if len(columns) < 2**31 else np.int64)
    counts = sparse.csr_array(
        (np.ones(len(columns), np.float32), rank[np.asarray(columns)], starts),
        shape=(len(ends) - 1, len(terms)),
    )
    counts.sum_duplicates()
    return terms, counts


def squared_lengths(vectors: sparse.csr_array) -> np.ndarray:
    """Return the squared length of each row."""
    squares = sparse.csr_array(
        (np.square(vectors.data), vectors.indices, vectors.indptr), shape=vectors.shape
    )
    return squares @ np.ones(vectors.shape[1], vectors.dtype)


def scale_rows(vectors: sparse.csr_array, factors: np.ndarray) -> sparse.csr_array:
    """Return a copy with each row multiplied by its factor."""
    data = vectors.data * factors.astype(vectors.dtype).repeat(np.diff(vectors.indptr))
    return sparse.csr_array(
        (data, vectors.indices.copy(), vectors.indptr.copy()), shape=vectors.shape
    )


def unit_rows(vectors: sparse.csr_array) -> sparse.csr_array:
    """Return a copy whose rows have unit length, or are empty."""
    lengths = np.sqrt(squared_lengths(vectors))
    return scale_rows(vectors, 1 / np.where(lengths > 0, lengths, 1))


def indicator(labels: np.ndarray, n_labels: int) -> sparse.csr_array:
    """Return a row for each label, with 1 at the items that bear it. Negative ones have none."""
    items = np.flatnonzero(labels >= 0).astype(np.int32)
    return sparse.csr_array(
        (np.ones(len(items), np.float32), (labels[items].astype(np.int32), items)),
        shape=(n_labels, len(labels)),
    )
