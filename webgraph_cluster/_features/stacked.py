"""Rows that are part sparse and part dense."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from .._support.matrices import indicator, scale_rows, squared_lengths
from .._support.parallel import blocks

_PAIRS_PER_BLOCK = 20_000


class StackedVectors(NamedTuple):
    """Sparse columns beside dense ones. Either part may have none."""

    terms: sparse.csr_array
    vectors: np.ndarray

    @classmethod
    def of(
        cls, signals: Mapping[str, Any], factors: Mapping[str, float], size: int
    ) -> "StackedVectors":
        """Put signals side by side, so that a dot product is Σ factor × the signal's own."""
        terms, vectors = (
            [sparse.csr_array((size, 0), dtype=np.float32)],
            [np.zeros((size, 0), np.float32)],
        )
        for name, rows in signals.items():
            scaled = rows.astype(np.float32, copy=False) * np.float32(factors[name] ** 0.5)
            (terms if sparse.issparse(rows) else vectors).append(scaled)
        return cls(sparse.hstack(terms, format="csr"), np.hstack(vectors))

    @property
    def size(self) -> int:
        """The number of rows."""
        return len(self.vectors)

    def take(self, rows: np.ndarray | slice) -> "StackedVectors":
        """Return some of the rows."""
        return StackedVectors(self.terms[rows], self.vectors[rows])

    def squared_lengths(self) -> np.ndarray:
        """Return the squared length of each row."""
        return squared_lengths(self.terms) + np.square(self.vectors).sum(axis=1)

    def filled_rows(self) -> np.ndarray:
        """Return the rows that are not all zero."""
        return np.flatnonzero((np.diff(self.terms.indptr) > 0) | self.vectors.any(axis=1))

    def scaled(self, factors: np.ndarray) -> "StackedVectors":
        """Return each row multiplied by its factor."""
        return StackedVectors(
            scale_rows(self.terms, factors), self.vectors * factors.astype(np.float32)[:, None]
        )

    def sums(self, labels: np.ndarray, k: int) -> "StackedVectors":
        """Return the sum of each group's rows."""
        members = indicator(labels, k)
        return StackedVectors(members @ self.terms, members @ self.vectors)

    def products(self, rows: slice | np.ndarray, others: "StackedVectors") -> np.ndarray:
        """Return the dot products of some rows with all of `others`."""
        from .._support.products import add_products

        products = self.vectors[rows] @ others.vectors.T
        add_products(self.terms[rows], others.terms.T.tocsr(), products)
        return products

    def pair_products(self, first: np.ndarray, second: np.ndarray) -> np.ndarray:
        """Return the dot product of each pair of rows. It is quickest if `first` is in runs."""
        from .._support.products import pair_products

        products = pair_products(self.terms, first, second)
        for block in blocks(len(first) * bool(self.vectors.size), _PAIRS_PER_BLOCK):
            ends = self.vectors[first[block]], self.vectors[second[block]]
            products[block] += np.einsum("pa,pa->p", *ends)
        return products
