"""The words that set each cluster apart from the others."""

import itertools
from collections.abc import Sequence
from itertools import chain, pairwise

import numpy as np

from .._features.page_words import Counts
from .._results.summary import Summary
from .._support.matrices import indicator
from .._text.words import stem_words

_KEYWORDS = 8
_NAME_WORDS = 3
# A further word joins a name only if it scores this share of the first.
_NAME_SHARE = 0.45
_SMOOTHING = 0.02

Keywords = tuple[tuple[str, float], ...]


def cluster_keywords(words: Counts, labels: np.ndarray, k: int) -> list[Keywords]:
    """Score words by their share of a cluster's pages × the log of that over the share outside."""
    sizes = np.bincount(labels[labels >= 0], minlength=k)
    members = indicator(labels, len(sizes))
    inside, frequency = members @ words.counts, members @ words.counts.sign()
    inside.sort_indices()
    frequency.sort_indices()
    everywhere, found = inside.sum(axis=0), []
    for size, (start, end) in zip(sizes, pairwise(inside.indptr), strict=True):
        columns, amounts = inside.indices[start:end], inside.data[start:end].astype(np.float64)
        share = amounts / size
        elsewhere = (everywhere[columns] - amounts) / max(sizes.sum() - size, 1)
        scores = share * np.log((share + _SMOOTHING) / (elsewhere + _SMOOTHING))
        is_shared = (frequency.data[start:end] > 1) & (scores > 1e-6)
        candidates = np.flatnonzero(is_shared if is_shared.any() else scores > 1e-6)
        by_stem: dict[str, tuple[str, float]] = {}
        for place in candidates[np.argsort(-scores[candidates], kind="stable")][: 3 * _KEYWORDS]:
            word = words.terms[columns[place]]
            by_stem.setdefault(stem_words([word])[0], (word, round(float(scores[place]), 4)))
        found.append(_without_abbreviations(list(by_stem.values()))[:_KEYWORDS])
    return found


def _without_abbreviations(found: list[tuple[str, float]]) -> Keywords:
    """Drop ``maj`` where ``majors`` scores nearly as well."""
    return tuple(
        (word, score)
        for word, score in found
        if not any(o != word and o.startswith(word) and s >= 0.9 * score for o, s in found)
    )


def cluster_names(summaries: Sequence[Summary]) -> list[str]:
    """Give each cluster that has no name its best words, or failing those its pattern."""
    names: list[str] = []
    taken = {frozenset(summary.name.lower().split()) for summary in summaries}
    for number, (given, found, pattern, *_) in enumerate(summaries):
        if given:
            names.append(given)
            continue
        words = [word for word, _ in found]
        strong = sum(score >= _NAME_SHARE * found[0][1] for _, score in found[:_NAME_WORDS])
        options = [words[:count] for count in range(strong, _NAME_WORDS + 2) if words]
        options.append([*words[:strong], f"({number})"] if words else _from_pattern(pattern))
        numbered = (["cluster", str(n)] for n in itertools.count(number))
        name = next(
            option
            for option in chain(options, numbered)
            if option and frozenset(option) not in taken
        )
        taken.add(frozenset(name))
        names.append(" ".join(name))
    return names


def _from_pattern(pattern: str) -> list[str]:
    folders = pattern.split("/")[1:-1]
    return ["/" + "/".join(folders) + "/"] if set(folders) - {"*"} else []
