"""A name for each cluster: a phrase that its pages use, or two, or else its leading page."""

import itertools
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple
from urllib.parse import unquote

import numpy as np

from ..._features.page_words import PageWords
from ..._results.summary import UNPLACED_NAME, Summary
from ..._support.masking import masked
from ..._support.matrices import evenly_spaced
from ..._text.languages import stem_words
from ..._urls.terms import host_and_rest, is_readable
from .keywords import distinction
from .phrases import Phrase, host_affixes, phrases_around, written

# Phrases are counted on this many pages of a cluster, and fewer where clusters are many.
_PAGES_PER_CLUSTER = 120
_PAGES_IN_ALL = 6_000
# A word grows into a phrase that stands on this share of the pages that have the word.
_PHRASE_SHARE = 0.7
_WHOLE_SHARE = 0.9
# A second phrase must score this share of the first, and the first must leave something unsaid.
_SECOND_SHARE = 0.3
_ENOUGH_SAID = 0.9
# Below this, a word is on too few of a cluster's pages to speak for it.
_LEAST_SCORE = 0.03
# Yet faint words say more of this many pages than one of them does, unless the others link to it.
_TOO_MANY_FOR_ONE = 100
# Only part of a host's name is a word if this share of the cluster's hosts have it.
_AFFIX_SHARE = 0.15
# A group of topics is named after two of them, unless this share of its pages have one phrase.
_MOST_PAGES = 0.6
_MAX_LENGTH = 60
# So short a word is seldom clear by itself.
_ABBREVIATION = re.compile("[a-z]{2,3}")


class _Candidate(NamedTuple):
    phrase: Phrase
    score: float
    share: float  # of the cluster's pages that have it


class Relatives(NamedTuple):
    """The names in the other levels of a tree."""

    same: Mapping[int, str]  # of the clusters that stand there too
    parents: Mapping[int, str]
    children: Mapping[int, Sequence[str]]  # the largest first
    taken: Sequence[str]

    def renumbered(self, numbers: Sequence[int]) -> "Relatives":
        """Return the same for clusters that have new numbers."""
        same, parents = ({numbers[n]: name for n, name in old.items()} for old in self[:2])
        children = {numbers[n]: names for n, names in self.children.items()}
        return Relatives(same, parents, children, self.taken)


NO_RELATIVES = Relatives({}, {}, {}, ())


def cluster_names(
    words: PageWords,
    members: Sequence[np.ndarray],
    summaries: Sequence[Summary],
    relatives: Relatives,
) -> list[str]:
    """Name each cluster that has no name. No two names differ only in letter case or order."""
    limit = int(np.clip(_PAGES_IN_ALL // max(len(members), 1), 20, _PAGES_PER_CLUSTER))
    taken, names = {_identity(summary.name) for summary in summaries}, []
    hosts = _HostWords(words.pages.urls)
    taken.update(map(_identity, relatives.taken))
    for number, (rows, summary) in enumerate(zip(members, summaries, strict=True)):
        name = summary.name or relatives.same.get(number, "")
        if not name:
            sample = evenly_spaced(rows, limit)
            found = [
                *_phrases(words, sample, _telling_keywords(summary, len(rows))),
                *hosts.candidates(sample, len(rows), summary),
            ]
            found.sort(key=lambda candidate: (-round(candidate.score, 3), -len(candidate.phrase)))
            # A subtopic is named by what its parent's name has not said.
            said = _identity(relatives.parents.get(number, ""))
            found = [c for c in found if written(c.phrase) not in said] or found
            options = _options(found if len(rows) > 1 else [], words, rows, summary)
            if number in relatives.children and (not found or found[0].share < _MOST_PAGES):
                options = itertools.chain(_after_children(relatives.children[number]), options)
            name = next(option for option in options if _identity(option) not in taken)
            taken.add(_identity(name))
        names.append(name)
    return names


def _after_children(names: Sequence[str]) -> Iterator[str]:
    """Yield the first phrase of the largest subtopic with that of each other."""
    first, *others = dict.fromkeys(name.partition(", ")[0] for name in names)
    return (f"{first}, {other}" for other in others)


def _identity(name: str) -> frozenset[str]:
    return frozenset(name.casefold().split(", "))


def _telling_keywords(summary: Summary, size: int) -> dict[str, float]:
    scores = {word: score for word, score in summary.keywords if score >= _LEAST_SCORE}
    is_leaderless = summary.authority is None and size >= _TOO_MANY_FOR_ONE
    return dict(summary.keywords) if is_leaderless and not scores else scores


def _phrases(words: PageWords, rows: np.ndarray, scores: Mapping[str, float]) -> list[_Candidate]:
    """Grow each keyword into the longest phrase that it usually stands in."""
    counts = (
        Counter(p for row in rows.tolist() for p in phrases_around(words, row, scores))
        if scores
        else Counter()
    )
    found = []
    for word, score in scores.items():
        least = max(_PHRASE_SHARE * counts[word,], 2)
        usual = [phrase for phrase, count in counts.items() if count >= least and word in phrase]
        # A third or fourth word is taken only if nearly all who write the pair write it too.
        least = _WHOLE_SHARE * max((counts[p] for p in usual if len(p) > 1), default=0)
        whole = sorted(phrase for phrase in usual if counts[phrase] >= least)
        phrase = max(whole, key=lambda p: (len(p), counts[p]), default=(word,))
        found.append(_Candidate(phrase, score, counts[phrase] / max(len(rows), 1)))
    return found


class _HostWords:
    """Finds the words inside the names of hosts, by the beginnings and ends that many share."""

    def __init__(self, urls: Sequence[str]) -> None:
        self.urls = urls

    @cached_property
    def _shares(self) -> dict[str, float]:
        sample = evenly_spaced(np.arange(len(self.urls)), _PAGES_IN_ALL).tolist()
        counts = Counter(affix for row in sample for affix in host_affixes(self.urls[row]))
        return {affix: count / len(sample) for affix, count in counts.items()}

    def candidates(self, rows: np.ndarray, size: int, summary: Summary) -> list[_Candidate]:
        """Return the best such word of a cluster of `size` pages, if it is no keyword already."""
        by_host = {host_and_rest(self.urls[row])[0]: self.urls[row] for row in rows.tolist()}
        counts = Counter(affix for url in by_host.values() for affix in host_affixes(url))
        least = max(_AFFIX_SHARE * len(rows), 3)
        common = sorted(affix for affix, count in counts.items() if count >= least)
        # "oker" is only a piece of "poker", which nearly as many hosts have.
        whole = [
            a
            for a in common
            if not any(a != b and a in b and counts[b] >= 0.7 * counts[a] for b in common)
        ]
        found, part = [], size / len(self.urls)
        for affix in filter(is_readable, whole):
            share = counts[affix] / len(rows)
            elsewhere = max(self._shares.get(affix, 0) - share * part, 0) / max(1 - part, 1e-9)
            found.append(_Candidate((affix,), float(distinction(share, elsewhere)), share))
        known = dict(summary.keywords)
        return [c for c in found if c.score > max(_LEAST_SCORE, known.get(c.phrase[0], 0))]


def _options(
    found: list[_Candidate], words: PageWords, rows: np.ndarray, summary: Summary
) -> Iterator[str]:
    """Yield names without end, the best first."""
    if found:
        first, *rest = found
        others = [
            other for other in rest if not _overlap(first.phrase, other.phrase, words.languages[0])
        ]
        is_enough = not others or (
            (first.share >= _ENOUGH_SAID or others[0].score < _SECOND_SHARE * first.score)
            and not _ABBREVIATION.fullmatch(written(first.phrase))
        )
        if is_enough:
            yield written(first.phrase)
        yield from (f"{written(first.phrase)}, {written(other.phrase)}" for other in others)
        yield written(first.phrase)
        yield from (written(other.phrase) for other in rest)
    name = "cluster"
    if len(rows):
        leader = summary.center if summary.authority is None else summary.authority
        row = next((row for row in rows.tolist() if words.pages.nodes[row] == leader), rows[0])
        address = unquote("/".join(host_and_rest(words.pages.urls[row]))).strip("/")
        if len(address) > _MAX_LENGTH // 2:  # its last two parts tell most
            address = "/".join(address.split("/")[-2:])
        for text in (words.pages.titles[row], address or str(words.pages.nodes[row])):
            if text.strip() and text.strip().lower() != UNPLACED_NAME:
                name = _shortened(" ".join(masked(text).split()))
                yield name
    yield from (f"{name} ({number})" for number in itertools.count(2))


def _overlap(a: Phrase, b: Phrase, language: str) -> bool:
    stems = set(stem_words(a, language)) & set(stem_words(b, language))
    pairs = itertools.product((*a, "".join(a)), (*b, "".join(b)))
    return bool(stems) or any(x in y or y in x for x, y in pairs if min(len(x), len(y)) > 3)


def _shortened(text: str) -> str:
    return text if len(text) <= _MAX_LENGTH else text[: _MAX_LENGTH - 1] + "…"
