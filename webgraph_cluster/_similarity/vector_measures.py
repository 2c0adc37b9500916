"""Similarities between pages that are rows of a matrix."""

from functools import cached_property

import numpy as np
from scipy import sparse

from .._features.paper_vectors import closeness
from .._features.stacked import StackedVectors
from .._support.compiled import kernel
from .._support.matrices import squared_lengths
from .._support.products import add_products, padded
from .measure import Measure

_TILE = 1_024


class DotMeasure(Measure):
    """Dot products of sparse rows, and of dense rows if any are given; never below 0.

    The entries of a symmetric sparse matrix of `bonuses` are added to those.
    """

    def __init__(
        self,
        vectors: sparse.csr_array,
        dense: np.ndarray | None = None,
        bonuses: sparse.csr_array | None = None,
    ) -> None:
        self.size = vectors.shape[0]
        self.vectors = vectors
        self.dense = np.zeros((self.size, 0), np.float32) if dense is None else dense
        self.rounding = 2e-6 if self.dense.size else 0.0
        self.bonuses = sparse.csr_array((self.size, self.size)) if bonuses is None else bonuses

    @cached_property
    def postings(self) -> sparse.csr_array:
        return padded(self.vectors.T.tocsr())

    @cached_property
    def _by_axis(self) -> np.ndarray:
        return np.ascontiguousarray(self.dense.T, np.float32)

    @property
    def stacked(self) -> StackedVectors:
        """The rows whose dot products are taken."""
        return StackedVectors(self.vectors, self.dense)

    def for_rows(self, rows: np.ndarray) -> Measure:
        used = np.unique(self.vectors[rows].indices)
        return DotMeasure(self.vectors[:, used], self.dense, self.bonuses)

    def fill(self, rows: np.ndarray, out: np.ndarray) -> None:
        out[:] = 0
        if self.dense.size:
            _add_dense_products(self._by_axis, rows, out)
        self._complete(rows, out)

    def quick_block(self, rows: np.ndarray) -> np.ndarray:
        out = self.dense[rows] @ self._by_axis
        self._complete(rows, out)
        return out

    def _complete(self, rows: np.ndarray, out: np.ndarray) -> None:
        add_products(self.vectors[rows], self.postings, out)
        np.maximum(out, 0, out=out)
        if self.bonuses.nnz:
            bonuses = self.bonuses[rows][:, : out.shape[1]].tocoo()
            out[bonuses.row, bonuses.col] += bonuses.data

    def with_group(self, members: np.ndarray, similarity: float) -> "DotMeasure":
        """Return a measure in which the pages marked in `members` are this much more alike."""
        column = sparse.csr_array(members[:, None] * np.float32(similarity**0.5))
        return DotMeasure(sparse.hstack([self.vectors, column], "csr"), self.dense, self.bonuses)


class EuclideanMeasure(Measure):
    """``1 - distance / √2``, which runs from 0 to 1 for rows that sum to 1."""

    def __init__(self, vectors: sparse.csr_array) -> None:
        self.size, self.vectors, self.postings = (
            vectors.shape[0],
            vectors,
            padded(vectors.T.tocsr()),
        )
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
