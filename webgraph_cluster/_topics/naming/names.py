"""Name: what is true of most of a cluster's pages, and of few of the others."""

import itertools
from bisect import bisect
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from ... import _tuning as tuning
from ..._features.page_words import PageWords
from ..._graph.pages import Pages
from ..._results.summary import MIXED, UNPLACED_NAME, Summary
from ..._support.matrices import indicator, lowest, rows_by_label
from ..._support.parallel import progress
from .around import AROUND, names_around
from .evidence import Candidates, Evidence, evidence_of
from .keywords import best_terms, cluster_keywords, distinction
from .tokens import stems_of


class Relatives(NamedTuple):
    """The names in the other levels of a tree."""

    same: Mapping[int, str]  # of the clusters that stand there too
    taken: Sequence[str]
    topics: np.ndarray | None = None  # of each page, where groups of those are being named

    def renumbered(self, numbers: Sequence[int]) -> "Relatives":
        """Return the same for clusters that have new numbers."""
        return self._replace(same={numbers[n]: name for n, name in self.same.items()})


NO_RELATIVES = Relatives({}, ())


def with_names(
    words: PageWords,
    labels: np.ndarray,
    summaries: Sequence[Summary],
    numbers: Collection[int],
    relatives: Relatives,
    model: str | None,
) -> tuple[list[Summary], np.ndarray]:
    """Give the clusters in `numbers` keywords, a name if they have none, and its coverage.

    Also returns, for each of their pages, 1 if the name is true of it and 0 if not. Other pages,
    and those outside the sample of a large cluster, have -1.
    """
    pages, members = words.pages, rows_by_label(labels, len(summaries))
    rows, sizes = _sample(pages, members, numbers), np.array(list(map(len, members)))
    evidence, sampled, language = evidence_of(words, rows, model), labels[rows], words.spoken[0]
    tokens, phrases = evidence.tokens, evidence.phrases
    keywords = list(
        cluster_keywords(tokens.words, tokens.word_prominences(), sampled, sizes, language)
    )
    best = list(best_terms(phrases.held, sampled, sizes, phrases.worth, tuning.CANDIDATES))
    summaries = [
        s._replace(name=s.name or relatives.same.get(n, "")) for n, s in enumerate(summaries)
    ]

    def identity(name: str) -> frozenset[str]:
        """Names are alike if they differ only in letter case, endings or the order of words."""
        return stems_of(name.removeprefix(MIXED), language) or frozenset([name])

    taken = set(map(identity, (*relatives.taken, UNPLACED_NAME, *(s.name for s in summaries))))
    covered = np.full(len(labels), -1, np.int8)
    for number in progress(sorted(numbers), "Names"):
        summary, is_own = summaries[number], sampled == number
        titles = evidence.fronts.of(is_own)
        if relatives.topics is not None:
            for topic in np.unique(relatives.topics[members[number]]):
                titles |= evidence.fronts.of(relatives.topics[rows] == topic)
        if not summary.name:
            shortlist = best[number][0][: tuning.FEWEST_CANDIDATES + sizes[number] // 2]
            found = evidence.candidates(shortlist, is_own, titles)
            merits = _merits(found, sampled, sizes, number)
            if relatives.topics is None:
                merits *= [identity(text) not in taken for text in found.texts]
            own = found._replace(support=found.support[is_own])
            options = itertools.chain(
                _phrase_names(own, merits, language) if sizes[number] > 1 else (),
                names_around(pages, members[number], summary),
            )
            name = next(option for option in options if identity(option) not in taken)
            taken.add(identity(name))
            summary = summary._replace(name=name, coverage=1.0)
        summary, covered[rows[is_own]] = _checked(summary, evidence, is_own, titles)
        summaries[number] = summary._replace(keywords=tuple(keywords[number]))
    return summaries, covered


def _checked(
    summary: Summary, evidence: Evidence, is_own: np.ndarray, titles: Mapping[str, np.ndarray]
) -> tuple[Summary, np.ndarray | int]:
    """Return a summary with its name's coverage, and whether that is true of each marked page."""
    # These claim no subject, and so there is nothing to check.
    is_address = summary.name.startswith((AROUND, "(")) or summary.name == summary.pattern
    if is_address or not is_own.any():
        return summary._replace(coverage=None), -1
    is_true = evidence.true_of(summary.name.removeprefix(MIXED), titles)[is_own]
    # A page that is alone is named after itself.
    is_true |= len(is_true) == 1 and summary.coverage == 1
    return summary.with_coverage(is_true.mean()), is_true


def _sample(pages: Pages, members: Sequence[np.ndarray], numbers: Collection[int]) -> np.ndarray:
    """Return the rows to judge names on. Clusters that are not in `numbers` only give contrast."""
    sizes = np.array([len(members[number]) for number in numbers], np.int64)
    higher = range(tuning.FEWEST_JUDGED + 1, tuning.JUDGED_OF_EACH + 1)
    limit = tuning.FEWEST_JUDGED + bisect(
        higher, tuning.JUDGED, key=lambda n: sizes.clip(0, n).sum()
    )
    chosen = set(numbers)
    rows = [
        own[lowest(pages.ranks[own], limit if number in chosen else tuning.FEWEST_JUDGED)]
        for number, own in enumerate(members)
    ]
    return np.sort(np.concatenate([np.zeros(0, np.int64), *rows]))


def _merits(found: Candidates, labels: np.ndarray, sizes: np.ndarray, number: int) -> np.ndarray:
    """Return what each candidate scores for each unit of support in one cluster."""
    members = indicator(labels, len(sizes))
    shares = members @ np.sign(found.support) / np.maximum(members.sum(axis=1), 1)[:, None]
    others, weights = np.delete(shares, number, axis=0), np.delete(sizes, number)
    outside = weights @ others / max(weights.sum(), 1)
    return found.worth * distinction(shares[number], outside, others.max(axis=0, initial=0))


def _phrase_names(found: Candidates, merits: np.ndarray, language: str) -> Iterator[str]:
    """Yield names of a few phrases, the best first. `found` has rows for the cluster's pages.

    Each further phrase is the best on the pages that those before it are not true of.
    """
    stems = [stems_of(text, language) for text in found.texts]
    scores = (merits * found.support.sum(axis=0)).round(5)
    for first in np.argsort(-scores, kind="stable")[: np.count_nonzero(scores > 0)]:
        name, said, is_left = found.texts[first], stems[first], found.support[:, first] == 0
        for _ in range(tuning.MOST_PHRASES - 1):
            is_fit = [
                not own <= said and len(f"{name}, {text}") <= tuning.LONGEST_NAME
                for text, own in zip(found.texts, stems, strict=True)
            ]
            further = (merits * found.support[is_left].sum(axis=0) * is_fit).round(5)
            best, share = further.argmax(), tuning.FURTHER_SHARE / (1 + (is_left.mean() > 0.5))
            if further[best] <= 0:
                break
            if further[best] <= share * scores[first]:
                yield name  # It grows only if another cluster has it.
            name, said = f"{name}, {found.texts[best]}", said | stems[best]
            is_left &= found.support[:, best] == 0
        yield name
