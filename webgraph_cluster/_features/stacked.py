"""Rows that are part sparse and part dense."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from .._support.matrices import squared_lengths
from .tfidf import document_frequency


class Features(NamedTuple):
    """Non-negative sparse columns beside centred dense ones. Either part may have none."""

    terms: sparse.csr_array
    vectors: np.ndarray

    @classmethod
    def of(cls, matrix: sparse.csr_array | np.ndarray) -> "Features":
        """Return a matrix as features, with the other part empty."""
        size = matrix.shape[0]
        if isinstance(matrix, np.ndarray):
            return cls(sparse.csr_array((size, 0), dtype=np.float32), matrix)
        return cls(matrix, np.zeros((size, 0), np.float32))

    @property
    def size(self) -> int:
        """The number of rows."""
        return len(self.vectors)

    def squared_lengths(self) -> np.ndarray:
        """Return the squared length of each row."""
        return squared_lengths(self.terms) + np.square(self.vectors).sum(axis=1)

    def filled_rows(self) -> np.ndarray:
        """Return the rows that are not all zero."""
        return np.flatnonzero((np.diff(self.terms.indptr) > 0) | self.vectors.any(axis=1))

    def take(self, rows: np.ndarray) -> "Features":
        """Return some of the rows, less the sparse columns that only one of them uses."""
        if len(rows) == self.size:
            return self
        terms = self.terms[rows]
        shared = np.flatnonzero(document_frequency(terms) > 1)
        return Features(terms[:, shared], self.vectors[rows])
