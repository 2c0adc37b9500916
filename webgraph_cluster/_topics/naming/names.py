"""Name: what most of a cluster is about, and its siblings are not, as a person would write it."""

import itertools
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple
from urllib.parse import unquote

import numpy as np

from ..._features.page_words import PageWords
from ..._graph.pages import Pages
from ..._results.summary import UNPLACED_NAME, Summary
from ..._support.masking import masked
from ..._support.matrices import lowest, rows_by_label
from ..._support.parallel import progress
from ..._urls.terms import host_and_rest
from .candidate import Candidate
from .front_pages import FrontPages
from .furniture import Wording, host_words, main_host, wordings
from .keywords import cluster_keywords, prominences
from .meaning import Meaning
from .phrases import WORTH_OF_SLUG, PhraseFinder

MIXED = "Mixed: "

# Each cluster is read on a sample. All those together have about the first number of pages.
_PAGES_IN_ALL, _FEWEST_PAGES, _MOST_PAGES = 2_000, 20, 120
_KEYWORDS = 8
_FIRSTS_TRIED, _MOST_PHRASES = 4, 3
# A second phrase must add this share of what the first says, and a third twice that.
_FURTHER_SHARE = 0.35
# A cluster is mixed unless its name describes this share of its pages at least this far.
_LEAST_DESCRIBED, _DESCRIBED = 0.2, 0.45
_MOST_OF_GROUP = 0.6
_MAX_LENGTH = 60


class Relatives(NamedTuple):
    """The names in the other levels of a tree."""

    same: Mapping[int, str]  # of the clusters that stand there too
    children: Mapping[int, Sequence[str]]  # the largest first
    taken: Sequence[str]

    def renumbered(self, numbers: Sequence[int]) -> "Relatives":
        """Return the same for clusters that have new numbers."""
        same = {numbers[n]: name for n, name in self.same.items()}
        children = {numbers[n]: names for n, names in self.children.items()}
        return Relatives(same, children, self.taken)


NO_RELATIVES = Relatives({}, {}, ())


def with_names(
    words: PageWords,
    labels: np.ndarray,
    summaries: Sequence[Summary],
    numbers: Collection[int],
    relatives: Relatives,
    model: str | None,
) -> list[Summary]:
    """Give the clusters in `numbers` new keywords, and a name to each cluster that has none.

    A phrase scores p × log(p / q), where it describes the share p of the cluster's pages and q of
    the others: its part in the Kullback-Leibler divergence of the two (Tomokiyo and Hurst 2003).
    A page is described by the phrases that it writes, by the titles of the pages above it and, with
    a sentence `model`, by the phrases that are close to it in meaning.
    """
    pages, members = words.pages, rows_by_label(labels, len(summaries))
    rows, sizes = _sample_of_each(pages, members), np.array(list(map(len, members)))
    sample, places = pages.take(rows), rows_by_label(labels[rows], len(members))
    said, language = wordings(sample), words.spoken[0]
    terms, prominence = prominences(said, words.is_showable)
    keywords = cluster_keywords(terms, prominence, labels[rows], sizes, language)
    summaries = [
        s._replace(name=s.name or relatives.same.get(n, "")) for n, s in enumerate(summaries)
    ]
    for number in filter(sizes.item, numbers):
        shown = tuple((keyword.word, keyword.score) for keyword in keywords[number][:_KEYWORDS])
        summaries[number] = summaries[number]._replace(keywords=shown)
    nameless = [n for n, summary in enumerate(summaries) if not summary.name]
    if not nameless:
        return summaries

    finder = PhraseFinder(words)
    fronts = FrontPages(pages, labels, rows).candidates([places[n] for n in nameless])
    meaning = Meaning(sample, labels[rows], model) if model else None
    in_hosts = host_words(sample.urls)
    # A cluster is named by what its siblings' and other levels' names have not said.
    given = (*relatives.taken, UNPLACED_NAME, *(summary.name for summary in summaries))
    taken = {_identity(name, finder) for name in given}
    for number, found in zip(progress(nameless, "Names"), fronts, strict=True):
        own = [said[place] for place in places[number].tolist()]
        found += finder.candidates(own, keywords[number])
        found += _of_hosts(in_hosts, places[number], len(rows))
        found = meaning.judged(number, found) if meaning and own else found
        found = [c for c in found if c.score() > 0 and _identity(c.text, finder) not in taken]
        if children := relatives.children.get(number, ()):
            found = _wider(found, children, finder)
        options = itertools.chain(
            _phrase_names(found, finder, own) if len(own) > 1 else (),
            _after_children(children),
            _names_around(pages, members[number], summaries[number]),
        )
        name = next(option for option in options if _identity(option, finder) not in taken)
        summaries[number] = summaries[number]._replace(name=name)
        taken.add(_identity(name, finder))
    return summaries


def _sample_of_each(pages: Pages, members: Sequence[np.ndarray]) -> np.ndarray:
    limit = int(np.clip(_PAGES_IN_ALL // max(len(members), 1), _FEWEST_PAGES, _MOST_PAGES))
    rows = [row for own in members for row in own[lowest(pages.ranks[own], limit)].tolist()]
    return np.array(sorted(rows), np.int64)


def _identity(name: str, finder: PhraseFinder) -> frozenset[str]:
    """Names are alike if they differ only in letter case, endings or the order of their words."""
    return frozenset(finder.stems(name.removeprefix(MIXED)) or [name])


def _of_hosts(
    in_hosts: Mapping[str, list[int]], places: np.ndarray, size: int
) -> Iterator[Candidate]:
    own = set(places.tolist())
    for word, found in in_hosts.items():
        if len(inside := own.intersection(found)) >= 3:
            elsewhere = (len(found) - len(inside)) / max(size - len(own), 1)
            describes = np.isin(places, found).astype(float)
            yield Candidate(word.capitalize(), describes, elsewhere, WORTH_OF_SLUG)


def _phrase_names(
    found: list[Candidate], finder: PhraseFinder, pages: Sequence[Wording]
) -> Iterator[str]:
    """Yield names of a few phrases, the best first."""
    found = sorted(found, key=lambda candidate: -candidate.score())
    has_words = 2 * sum(map(any, pages)) > len(pages)
    for first in found[:_FIRSTS_TRIED]:
        chosen, enough = _complements(first, found, finder)
        for count in range(enough, len(chosen) + 1):
            described = np.max([candidate.describes for candidate in chosen[:count]], axis=0)
            name = ", ".join(candidate.text for candidate in chosen[:count])
            if np.mean(described >= _DESCRIBED) >= _LEAST_DESCRIBED:
                yield name
            elif has_words:
                yield MIXED + name


def _complements(
    first: Candidate, found: Sequence[Candidate], finder: PhraseFinder
) -> tuple[list[Candidate], int]:
    """Return phrases that each add most to those before them, and how many are worth saying."""
    chosen, enough, unsaid = [first], 1, np.ones(len(first.describes))
    while len(chosen) < _MOST_PHRASES:
        unsaid = unsaid * (1 - chosen[-1].describes / max(chosen[-1].describes.max(), 1e-9))
        said = " ".join(candidate.text for candidate in chosen)
        stems, room = set(finder.stems(said)), _MAX_LENGTH - len(said) - len(chosen) - 1
        spelled = {_run_together(candidate.text) for candidate in chosen}
        others = [
            c
            for c in found
            if len(c.text) <= room
            and stems.isdisjoint(finder.stems(c.text))
            and _run_together(c.text) not in spelled
        ]
        best = max(others, key=lambda candidate: candidate.score(unsaid), default=None)
        if best is None or best.score(unsaid) <= 0:
            break
        if enough == len(chosen) and best.score(unsaid) >= _FURTHER_SHARE * enough * first.score():
            enough += 1
        chosen.append(best)
    return chosen, enough


def _run_together(text: str) -> str:
    return text.casefold().replace(" ", "")


def _wider(
    found: list[Candidate], children: Sequence[str], finder: PhraseFinder
) -> list[Candidate]:
    """Keep what describes most of a group, in other words than the names of its topics."""
    said = set(finder.stems(" ".join(children)))
    return [
        candidate
        for candidate in found
        if candidate.describes.mean() > _MOST_OF_GROUP
        and said.isdisjoint(finder.stems(candidate.text))
    ]


def _after_children(names: Sequence[str]) -> Iterator[str]:
    """Yield the first phrase of the largest subtopic with that of each other."""
    firsts = list(dict.fromkeys(name.removeprefix(MIXED).partition(", ")[0] for name in names))
    return (f"{firsts[0]}, {other.removeprefix('around ')}" for other in firsts[1:])


def _names_around(pages: Pages, rows: np.ndarray, summary: Summary) -> Iterator[str]:
    """Yield names without end: after the host of most pages, the leading page, then any other."""
    usual = main_host([pages.urls[row] for row in rows[:_PAGES_IN_ALL].tolist()])
    if usual and any(usual not in url for url in pages.urls):
        yield f"around {usual}"
    leader = summary.center if summary.authority is None else summary.authority
    first = next((row for row in rows.tolist() if pages.nodes[row] == leader), None)
    for row in itertools.chain([] if first is None else [first], rows.tolist()):
        host, rest = host_and_rest(pages.urls[row])
        address = unquote(f"{host}/{rest}").strip("/")
        if len(address) > _MAX_LENGTH // 2:
            address = "/".join(address.split("/")[-2:]) if host == usual else host
        text = " ".join(
            (pages.titles[row].strip() or address or masked(str(pages.nodes[row]))).split()
        )
        text = text if len(text) <= _MAX_LENGTH else text[: _MAX_LENGTH - 1] + "…"
        yield text if len(rows) == 1 else f"around {text}"
    yield from (f"cluster {number}" for number in itertools.count(1))
