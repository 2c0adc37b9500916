"""The terms that set each cluster apart from the others."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import numpy as np
from scipy import sparse

from ... import _tuning as tuning
from ..._support.matrices import indicator, scale_rows
from ..._text.languages import stem_words


def distinction(share: Any, outside: Any, in_rival: Any) -> Any:
    """Return the log of a term's share of a cluster's pages over its share elsewhere.

    A term that one other cluster uses as much tells less than its mean share `outside` suggests.
    """
    elsewhere = outside + tuning.RIVAL_WEIGHT * (in_rival - outside)
    return np.log((share + tuning.SHARE_SMOOTHING) / (elsewhere + tuning.SHARE_SMOOTHING))


def best_terms(
    held: sparse.csr_array, labels: np.ndarray, sizes: np.ndarray, worth: np.ndarray, count: int
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Yield each cluster's best columns that more than one of its pages hold, and their scores.

    `held` has the terms' prominences in a sample with these `labels`, of clusters of these `sizes`.
    A term scores its mean prominence × its `distinction`, which is its part in the Kullback-Leibler
    divergence of the cluster from the rest (Tomokiyo and Hurst 2003).
    """
    members = indicator(labels, len(sizes))
    sampled = np.maximum(members.sum(axis=1), 1)
    holders = (members @ held.sign()).sorted_indices()
    shares = scale_rows(holders, 1 / sampled)
    prominences = scale_rows((members @ held).sorted_indices(), 1 / sampled).data
    everywhere, rivals = sizes @ shares, _rival_shares(shares)
    for size, n_pages, (start, end) in zip(sizes, sampled, pairwise(shares.indptr), strict=True):
        columns, share = shares.indices[start:end], shares.data[start:end].astype(np.float64)
        outside = np.maximum(everywhere[columns] - size * share, 0) / max(sizes.sum() - size, 1)
        scores = prominences[start:end] * distinction(share, outside, rivals[start:end])
        scores = (scores * worth[columns] * (holders.data[start:end] >= min(n_pages, 2))).round(6)
        best = np.argsort(-scores, kind="stable")[: min(count, np.count_nonzero(scores > 0))]
        yield columns[best], scores[best]


def cluster_keywords(
    words: list[str], held: sparse.csr_array, labels: np.ndarray, sizes: np.ndarray, language: str
) -> Iterator[list[tuple[str, float]]]:
    """Yield each cluster's best words and their scores, with one word for each stem."""
    worth = np.ones(len(words))
    for columns, scores in best_terms(held, labels, sizes, worth, tuning.CANDIDATES):
        best = [words[column] for column in columns]
        by_stem: dict[str, tuple[str, float]] = {}
        for stem, word, score in zip(stem_words(best, language), best, scores, strict=True):
            by_stem.setdefault(stem, (word, round(float(score), 4)))
        yield list(by_stem.values())[: tuning.KEYWORDS]


def _rival_shares(shares: sparse.csr_array) -> np.ndarray:
    """Return, for each entry, the highest share that its term has in any other cluster."""
    values, columns = shares.data, shares.indices
    top, second = np.zeros((2, shares.shape[1]), values.dtype)
    np.maximum.at(top, columns, values)
    is_top = values == top[columns]
    np.maximum.at(second, columns[~is_top], values[~is_top])
    is_alone = np.bincount(columns[is_top], minlength=len(top)) == 1
    return np.where(is_top & is_alone[columns], second[columns], top[columns])
