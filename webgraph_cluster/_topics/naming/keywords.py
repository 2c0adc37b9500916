"""The words that set each cluster apart from the others."""

from itertools import pairwise
from typing import Any

import numpy as np
from scipy import sparse

from ..._features.page_words import Counts
from ..._support.matrices import indicator
from ..._text.languages import stem_words

_KEYWORDS = 8
_SMOOTHING = 0.02
# A word that one other cluster uses as much tells less than its mean share outside suggests.
_RIVAL_WEIGHT = 0.25

Keywords = tuple[tuple[str, float], ...]


def distinction(share: Any, elsewhere: Any) -> Any:
    """Score a term by its share of a cluster's pages × the log of that over its share outside."""
    return share * np.log((share + _SMOOTHING) / (elsewhere + _SMOOTHING))


def cluster_keywords(words: Counts, labels: np.ndarray, k: int, language: str) -> list[Keywords]:
    """Return each cluster's best words, one for each stem, that more than one of its pages use."""
    sizes = np.bincount(labels[labels >= 0], minlength=k)
    members = indicator(labels, len(sizes))
    inside, frequency = members @ words.counts, members @ words.counts.sign()
    inside.sort_indices()
    frequency.sort_indices()
    everywhere, found = inside.sum(axis=0), []
    rivals = _rival_shares(inside, sizes)
    for size, (start, end) in zip(sizes, pairwise(inside.indptr), strict=True):
        columns, amounts = inside.indices[start:end], inside.data[start:end].astype(np.float64)
        share = amounts / size
        elsewhere = (everywhere[columns] - amounts) / max(sizes.sum() - size, 1)
        elsewhere += _RIVAL_WEIGHT * (rivals[start:end] - elsewhere)
        scores = distinction(share, elsewhere)
        candidates = np.flatnonzero((frequency.data[start:end] >= min(size, 2)) & (scores > 1e-6))
        by_stem: dict[str, tuple[str, float]] = {}
        for place in candidates[np.argsort(-scores[candidates], kind="stable")][: 3 * _KEYWORDS]:
            word = words.terms[columns[place]]
            by_stem.setdefault(
                stem_words([word], language)[0], (word, round(float(scores[place]), 4))
            )
        found.append(_without_abbreviations(list(by_stem.values()))[:_KEYWORDS])
    return found


def _rival_shares(inside: sparse.csr_array, sizes: np.ndarray) -> np.ndarray:
    """Return, for each entry, the highest share that its word has in any other cluster."""
    shares = inside.data / sizes.repeat(np.diff(inside.indptr))
    order = np.lexsort((-shares, inside.indices))
    is_top = np.diff(inside.indices[order], prepend=-1) > 0
    top, second = np.zeros((2, inside.shape[1]))
    top[inside.indices[order[is_top]]] = shares[order[is_top]]
    np.maximum.at(second, inside.indices[order[~is_top]], shares[order[~is_top]])
    return np.where(shares == top[inside.indices], second[inside.indices], top[inside.indices])


def _without_abbreviations(found: list[tuple[str, float]]) -> Keywords:
    """Drop ``maj`` where ``majors`` scores nearly as well."""
    return tuple(
        (word, score)
        for word, score in found
        if not any(o != word and o.startswith(word) and s >= 0.9 * score for o, s in found)
    )
