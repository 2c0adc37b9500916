"""Sparse counts of terms."""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import chain, count, groupby

import numpy as np
import pandas as pd
from scipy import sparse

from .._support.matrices import renumbering

_BITS = 21  # enough for any character


def count_terms(documents: Iterable[Iterable[str]]) -> tuple[list[str], sparse.csr_array]:
    """Return the terms in sorted order, and how often each document holds each.

    Unlike scikit-learn's vectorizer, this accepts documents that are all empty.
    """
    numbers: defaultdict[str, int] = defaultdict(count().__next__)
    columns, ends = array("i"), array("q", [0])
    for document in documents:
        columns.extend(map(numbers.__getitem__, document))
        ends.append(len(columns))
    return sorted_counts(list(numbers), np.asarray(columns), np.asarray(ends))


def sorted_counts(
    terms: list[str], numbers: np.ndarray, starts: np.ndarray
) -> tuple[list[str], sparse.csr_array]:
    """Sort the terms, and count them.

    `numbers` holds the place in `terms` of every token, and `starts` each document's first token.
    """
    order = sorted(range(len(terms)), key=terms.__getitem__)
    rank = np.empty(len(terms), np.int32)
    rank[order] = np.arange(len(terms))
    starts = starts.astype(np.int32 if len(numbers) < 2**31 else np.int64)
    counts = sparse.csr_array(
        (np.ones(len(numbers), np.float32), rank[numbers], starts),
        shape=(len(starts) - 1, len(terms)),
    )
    counts.sum_duplicates()
    return list(map(terms.__getitem__, order)), counts


def count_grams(words: Sequence[str]) -> tuple[list[str], sparse.csr_array]:
    """Return the 4- and 5-grams of some words in sorted order, and how often each word has each.

    Grams are numbered as integers, and only the different ones become text.
    """
    # Each word ends in a zero, which serves as the fifth character of every 4-gram.
    codes = np.frombuffer("\0".join([*words, "\0" * 5]).encode("utf-32-le"), "<u4")
    windows = np.lib.stride_tricks.sliding_window_view(codes, 5)
    starts = np.flatnonzero(np.logical_and.reduce([windows[:, i] > 0 for i in range(4)]))
    first, second, third, fourth, fifth = (codes[starts + i].astype(np.int64) for i in range(5))
    ranks = _ranks(_ranks(first << 2 * _BITS | second << _BITS | third) << _BITS | fourth)
    longer = np.flatnonzero(fifth)
    columns = _ranks(np.concatenate([ranks << _BITS, (ranks << _BITS | fifth)[longer]]))
    occurrences = np.concatenate([starts, starts[longer]])
    examples = np.zeros(columns.max(initial=-1) + 1, np.int64)
    examples[columns] = occurrences
    letters = windows[examples]
    letters[columns[: len(starts)], 4] = 0
    place = np.cumsum(codes == 0, dtype=np.int32)[occurrences], columns.astype(np.int32)
    counts = sparse.csr_array(
        (np.ones(len(columns), np.float32), place), shape=(len(words), len(examples))
    )
    return letters.view("<U5").ravel().tolist(), counts


def _ranks(keys: np.ndarray) -> np.ndarray:
    """Return each key's place among the different keys, in order."""
    return pd.factorize(keys, sort=True)[0].astype(np.int64, copy=False)


def over_terms(
    counts: sparse.csr_array, terms: Sequence[str], wanted: Sequence[str] | pd.Index
) -> sparse.csr_array:
    """Return `counts`, whose columns are `terms`, with a column for each of `wanted` instead."""
    if not terms:
        return sparse.csr_array((counts.shape[0], len(wanted)), dtype=np.float32)
    if not isinstance(wanted, pd.Index):
        wanted = pd.Index(wanted, dtype=object)
    columns = wanted.get_indexer(pd.Index(terms, dtype=object))
    return sparse.csr_array(counts @ renumbering(columns, len(wanted)))


def on_common_terms(
    tables: Sequence[tuple[list[str], sparse.csr_array]],
) -> tuple[list[str], list[sparse.csr_array]]:
    """Merge some tables' sorted terms, and return each table's counts with a column for each."""
    filled = [terms for terms, _ in tables if terms]
    # Sorting joins runs that are in order already, in linear time.
    common = (
        filled[0] if len(filled) == 1 else [term for term, _ in groupby(sorted(chain(*filled)))]
    )
    return common, [
        counts if terms is common else over_terms(counts, terms, common) for terms, counts in tables
    ]
