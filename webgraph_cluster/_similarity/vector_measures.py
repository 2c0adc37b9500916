"""Similarities between pages that are rows of a matrix."""

import numpy as np
from scipy import sparse

from .._features.paper_vectors import closeness
from .._support.compiled import kernel
from .._support.matrices import squared_lengths
from .._support.products import add_products, padded
from .measure import Measure

_TILE = 1_024


class DotMeasure(Measure):
    """Dot products of sparse rows, plus those of dense rows if any are given; never below 0."""

    def __init__(self, vectors: sparse.csr_array, dense: np.ndarray | None = None) -> None:
        self.size = vectors.shape[0]
        self.vectors, self.postings, self.dense = vectors, padded(vectors.T.tocsr()), None
        if dense is not None:
            self.dense = np.ascontiguousarray(dense.T, np.float32)

    def fill(self, rows: np.ndarray, out: np.ndarray) -> None:
        out[:] = 0
        add_products(self.vectors[rows], self.postings, out)
        if self.dense is not None:
            _add_dense_products(self.dense, rows, out)
            np.maximum(out, 0, out=out)

    def with_group(self, members: np.ndarray, similarity: float) -> "DotMeasure":
        """Return a measure in which the pages marked in `members` are this much more alike."""
        column = sparse.csr_array(members[:, None] * np.float32(similarity**0.5))
        dense = None if self.dense is None else self.dense.T
        return DotMeasure(sparse.hstack([self.vectors, column], "csr"), dense)


class EuclideanMeasure(DotMeasure):
    """``1 - distance / √2``, which runs from 0 to 1 for rows that sum to 1."""

    def __init__(self, vectors: sparse.csr_array) -> None:
        super().__init__(vectors)
        self.squares = squared_lengths(vectors)

    def fill(self, rows: np.ndarray, out: np.ndarray) -> None:
        # Double precision, since the difference cancels for pages that are nearly the same.
        products = np.zeros(out.shape)
        add_products(self.vectors[rows], self.postings, products)
        out[:] = closeness(self.squares[rows, None], self.squares[: out.shape[1]], products)


class EdgeMeasure(Measure):
    """The weights of a symmetric sparse matrix, with 0 for every other pair."""

    def __init__(self, weights: sparse.csr_array) -> None:
        self.size, self.weights = weights.shape[0], weights

    def fill(self, rows: np.ndarray, out: np.ndarray) -> None:
        out[:] = self.weights[rows].toarray()[:, : out.shape[1]]


@kernel
def _add_dense_products(by_axis: np.ndarray, rows: np.ndarray, out: np.ndarray) -> None:
    """Add the dot products of `rows` with the first pages to `out`. `by_axis` is axes by pages.

    Unlike BLAS, this adds in one order, whatever the block and the number of threads.
    """
    for first in range(0, out.shape[1], _TILE):
        stop = min(first + _TILE, out.shape[1])
        for place, row in enumerate(rows):
            target = out[place, first:stop]
            for axis in range(len(by_axis)):
                value, others = by_axis[axis, row], by_axis[axis, first:stop]
                for column in range(len(others)):
                    target[column] += value * others[column]
