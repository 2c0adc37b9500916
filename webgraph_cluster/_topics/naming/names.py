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
from ..._support.parallel import map_threads
from .around import AROUND, names_around
from .evidence import Candidates, Claim, Evidence, evidence_of
from .keywords import best_terms, cluster_keywords, distinction
from .tokens import stems_of


class Relatives(NamedTuple):
    """The names in the other levels of a tree."""

    same: Mapping[int, str]  # to reuse, for the clusters that are the same there
    taken: Sequence[str]
    topics: np.ndarray | None = None  # of each page, where groups of those are being named

    def renumbered(self, numbers: Sequence[int]) -> "Relatives":
        """Return the same for clusters that have new numbers."""
        return self._replace(same={numbers[n]: name for n, name in self.same.items()})


NO_RELATIVES = Relatives({}, ())

# For some clusters by number, the titles of their front pages and the pages under each.
Titles = Mapping[int, Mapping[str, np.ndarray]]


def with_names(
    words: PageWords,
    labels: np.ndarray,
    summaries: Sequence[Summary],
    numbers: Collection[int],
    *,
    relatives: Relatives,
    model: str | None,
    threads: int | None,
) -> tuple[list[Summary], np.ndarray]:
    """Give the clusters in `numbers` keywords, a name if they have none, and its coverage.

    Also returns, for each of their pages, 1 if the name is true of it and 0 if not. Other pages,
    and those outside the sample of a large cluster, have -1.
    """
    members = rows_by_label(labels, len(summaries))
    sizes = np.array(list(map(len, members)), np.int64)
    rows = _sample(words.pages, members, sizes, numbers)
    evidence, sampled = evidence_of(words, rows, model, threads), labels[rows]
    titles = {number: evidence.fronts.of(sampled == number) for number in sorted(numbers)}
    if relatives.topics is not None:
        for number in titles:
            for topic in np.unique(relatives.topics[members[number]]):
                titles[number] |= evidence.fronts.of(relatives.topics[rows] == topic)
    summaries = [
        s._replace(name=s.name or relatives.same.get(n, "")) for n, s in enumerate(summaries)
    ]
    language = words.spoken[0]

    def identity(name: str) -> frozenset[str]:
        """Names are alike if they differ only in letter case, endings or the order of words."""
        return stems_of(name.removeprefix(MIXED), language) or frozenset([name])

    taken = set(map(identity, (*relatives.taken, UNPLACED_NAME, *(s.name for s in summaries))))
    unnamed = {number: own for number, own in titles.items() if not summaries[number].name}
    for number, found in zip(
        unnamed, _candidates(evidence, sampled, sizes, unnamed, threads), strict=True
    ):
        if relatives.topics is None:
            found.worth[:] *= [identity(text) not in taken for text in found.texts]
        options = itertools.chain(
            _phrase_names(found, language) if sizes[number] > 1 else (),
            names_around(words.pages, members[number], summaries[number]),
        )
        name = next(option for option in options if identity(option) not in taken)
        taken.add(identity(name))
        summaries[number] = summaries[number]._replace(name=name, coverage=1.0)

    tokens = evidence.tokens
    keywords = cluster_keywords(tokens.words, tokens.word_prominences(), sampled, sizes, language)
    for number, own in enumerate(keywords):
        if number in titles:
            summaries[number] = summaries[number]._replace(keywords=tuple(own))
    covered = np.full(len(labels), -1, np.int8)
    summaries, covered[rows] = _with_coverage(summaries, evidence, sampled, titles)
    return summaries, covered


def _sample(
    pages: Pages, members: Sequence[np.ndarray], sizes: np.ndarray, numbers: Collection[int]
) -> np.ndarray:
    """Return the rows to judge names on. Clusters that are not in `numbers` only give contrast."""
    higher = range(tuning.FEWEST_JUDGED + 1, tuning.JUDGED + 1)
    limit = tuning.FEWEST_JUDGED + bisect(
        higher, tuning.JUDGED, key=lambda n: sizes.clip(0, n).sum()
    )
    chosen = set(numbers)
    rows = [
        own[lowest(pages.sample_keys[own], limit if number in chosen else tuning.FEWEST_JUDGED)]
        for number, own in enumerate(members)
    ]
    return np.sort(np.concatenate([np.zeros(0, np.int64), *rows]))


def _candidates(
    evidence: Evidence, labels: np.ndarray, sizes: np.ndarray, titles: Titles, threads: int | None
) -> Iterator[Candidates]:
    """Yield the possible names of each cluster in `titles`, with rows for its own pages only.

    A name's worth is multiplied by how far it sets the cluster apart from the others.
    """
    phrases, members = evidence.phrases, indicator(labels, len(sizes))
    best = list(best_terms(phrases.held, labels, sizes, phrases.worth, tuning.CANDIDATES))
    n_sampled = np.maximum(members.sum(axis=1), 1)[:, None]

    def of_cluster(number: int) -> Candidates:
        shortlist = best[number][0][: tuning.FEWEST_CANDIDATES + sizes[number] // 2]
        texts, support, worth = evidence.candidates(shortlist, labels == number, titles[number])
        shares = members @ np.sign(support) / n_sampled
        others, weights = np.delete(shares, number, axis=0), np.delete(sizes, number)
        outside = weights @ others / max(weights.sum(), 1)
        worth *= distinction(shares[number], outside, others.max(axis=0, initial=0))
        return Candidates(texts, support[labels == number], worth)

    # Without the sentence model, this work holds the GIL.
    return map_threads(of_cluster, list(titles), "Names", threads if evidence.meaning else 1)


def _with_coverage(
    summaries: Sequence[Summary], evidence: Evidence, labels: np.ndarray, titles: Titles
) -> tuple[list[Summary], np.ndarray]:
    """Check the names of the clusters in `titles` against each page of the evidence."""
    summaries, covered, claims = list(summaries), np.full(len(labels), -1, np.int8), {}
    members = rows_by_label(labels, len(summaries))
    for number in titles:
        name = summaries[number].name
        # These claim no subject, and so there is nothing to check.
        is_address = name.startswith((AROUND, "(")) or name == summaries[number].pattern
        if is_address or not len(members[number]):
            summaries[number] = summaries[number]._replace(coverage=None)
        else:
            claims[number] = Claim(name.removeprefix(MIXED), members[number], titles[number])
    for number, is_true in zip(claims, evidence.true_of(list(claims.values())), strict=True):
        # A page that is alone is named after itself.
        is_true |= len(is_true) == 1 and summaries[number].coverage == 1
        summaries[number] = summaries[number].with_coverage(is_true.mean())
        covered[members[number]] = is_true
    return summaries, covered


def _phrase_names(found: Candidates, language: str) -> Iterator[str]:
    """Yield names of a few phrases, the best first. `found` has rows for the cluster's pages.

    Each further phrase is the best on the pages that those before it are not true of.
    """
    stems = [stems_of(text, language) for text in found.texts]
    scores = (found.worth * found.support.sum(axis=0)).round(5)
    for first in np.argsort(-scores, kind="stable")[: np.count_nonzero(scores > 0)]:
        name, said, is_left = found.texts[first], stems[first], found.support[:, first] == 0
        for _ in range(tuning.MOST_PHRASES - 1):
            is_fit = [
                not own <= said and len(f"{name}, {text}") <= tuning.LONGEST_NAME
                for text, own in zip(found.texts, stems, strict=True)
            ]
            further = (found.worth * found.support[is_left].sum(axis=0) * is_fit).round(5)
            best, share = further.argmax(), tuning.FURTHER_SHARE / (1 + (is_left.mean() > 0.5))
            if further[best] <= 0:
                break
            if further[best] <= share * scores[first]:
                yield name  # It grows only if another cluster has it.
            name, said = f"{name}, {found.texts[best]}", said | stems[best]
            is_left &= found.support[:, best] == 0
        yield name
