"""The words that set each cluster apart from the others."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from ..._support.matrices import indicator, scale_rows
from ..._text.counts import count_terms, on_common_terms
from ..._text.languages import stem_words
from ..._text.words import words
from .furniture import Wording

# How much a word says of a page in each part of its `Wording`.
PROMINENCE = {"title": 1.0, "folders": 1.0, "slug": 1.0, "anchors": 0.5, "text": 0.5}
# A word that one other cluster uses as much tells less than its mean share outside suggests.
RIVAL_WEIGHT = 0.3

_SMOOTHING = 0.02
_MOST_KEYWORDS = 14


class Keyword(NamedTuple):
    """A word, and its mean prominence on the pages of a cluster and of the others."""

    word: str
    share: float
    elsewhere: float

    @property
    def score(self) -> float:
        return round(float(distinction(self.share, self.elsewhere)), 4)


def distinction(share: Any, elsewhere: Any) -> Any:
    """Score a term by its share of a cluster's pages × the log of that over its share outside."""
    return share * np.log((share + _SMOOTHING) / (elsewhere + _SMOOTHING))


def prominences(
    pages: Sequence[Wording], is_showable: Callable[[str], bool]
) -> tuple[list[str], sparse.csr_array]:
    """Return the words that are fit to show, and the prominence of each on each page."""
    terms, parts = on_common_terms(
        [count_terms(words(page[n]) for page in pages) for n in range(len(PROMINENCE))]
    )
    found = sparse.csr_array((len(pages), len(terms)), dtype=np.float32)
    for part, prominence in zip(parts, PROMINENCE.values(), strict=True):
        found = found.maximum(part.sign() * np.float32(prominence))
    kept = np.flatnonzero(list(map(is_showable, terms)))
    return [terms[column] for column in kept.tolist()], found[:, kept]


def cluster_keywords(
    terms: list[str], found: sparse.csr_array, labels: np.ndarray, sizes: np.ndarray, language: str
) -> list[list[Keyword]]:
    """Return each cluster's best words, one for each stem, that more than one of its pages use.

    `found` holds the `prominences` in a sample with these `labels`, of clusters with these `sizes`.
    """
    members = indicator(labels, len(sizes))
    sampled = members.sum(axis=1)
    shares = scale_rows((members @ found).sorted_indices(), 1 / np.maximum(sampled, 1))
    frequency = (members @ found.sign()).sorted_indices().data
    everywhere, rivals, keywords = sizes @ shares, _rival_shares(shares), []
    for size, count, (start, end) in zip(sizes, sampled, pairwise(shares.indptr), strict=True):
        columns, share = shares.indices[start:end], shares.data[start:end].astype(np.float64)
        elsewhere = np.maximum(everywhere[columns] - size * share, 0) / max(sizes.sum() - size, 1)
        elsewhere += RIVAL_WEIGHT * (rivals[start:end] - elsewhere)
        scores = distinction(share, elsewhere).round(6) * (frequency[start:end] >= min(count, 2))
        by_stem: dict[str, Keyword] = {}
        for place in np.argsort(-scores, kind="stable")[
            : min(2 * _MOST_KEYWORDS, (scores > 0).sum())
        ]:
            keyword = Keyword(terms[columns[place]], share[place], elsewhere[place])
            by_stem.setdefault(stem_words([keyword.word], language)[0], keyword)
        keywords.append(_without_abbreviations(list(by_stem.values()))[:_MOST_KEYWORDS])
    return keywords


def _rival_shares(shares: sparse.csr_array) -> np.ndarray:
    """Return, for each entry, the highest share that its word has in any other cluster."""
    values, columns = shares.data, shares.indices
    order = np.lexsort((-values, columns))
    is_top = np.diff(columns[order], prepend=-1) > 0
    top, second = np.zeros((2, shares.shape[1]))
    top[columns[order[is_top]]] = values[order[is_top]]
    np.maximum.at(second, columns[order[~is_top]], values[order[~is_top]])
    return np.where(values == top[columns], second[columns], top[columns])


def _without_abbreviations(found: list[Keyword]) -> list[Keyword]:
    """Drop ``maj`` where ``majors`` is nearly as common."""
    return [
        short
        for short in found
        if not any(
            other != short
            and other.word.startswith(short.word)
            and other.share >= 0.9 * short.share
            for other in found
        )
    ]
