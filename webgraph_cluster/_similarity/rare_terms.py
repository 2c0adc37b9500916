"""Likely neighbours from shared rare terms, which no few main directions can hold."""

import numpy as np
from scipy import sparse

from .._features.stacked import StackedVectors
from .._features.tfidf import document_frequency
from .._support.matrices import scale_columns
from .._support.top import best_entries, best_products

# Each page looks up its weightiest terms among those of this many pages or fewer.
_MOST_PAGES = 2_000
_TERMS_PER_PAGE = 100
_CANDIDATES_PER_NEIGHBOR = 5


class RareTerms:
    """An index of the rows that hold each rare term."""

    def __init__(self, stacked: StackedVectors) -> None:
        self.stacked = stacked
        is_rare = document_frequency(stacked.terms) <= _MOST_PAGES
        rare = scale_columns(stacked.terms, is_rare).copy()
        rare.eliminate_zeros()
        self.queries, self.postings = best_entries(rare, _TERMS_PER_PAGE), rare.T.tocsr()

    def candidates(self, block: slice, k: int) -> sparse.csr_array:
        """Return the exact dot products of some rows with those that share most with them."""
        found = best_products(self.queries[block], self.postings, _CANDIDATES_PER_NEIGHBOR * k)
        rows = np.arange(block.start, block.stop).repeat(np.diff(found.indptr))
        found.data = self.stacked.pair_products(rows, found.indices) * (rows != found.indices)
        return found
