"""Sparse counts of terms."""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import count

import numpy as np
import pandas as pd
from scipy import sparse

from .._support.matrices import renumbering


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


def over_terms(
    counts: sparse.csr_array, terms: Sequence[str], wanted: Sequence[str]
) -> sparse.csr_array:
    """Return `counts`, whose columns are `terms`, with a column for each of `wanted` instead."""
    columns = pd.Index(wanted, dtype=object).get_indexer(pd.Index(terms, dtype=object))
    return sparse.csr_array(counts @ renumbering(columns, len(wanted)))
