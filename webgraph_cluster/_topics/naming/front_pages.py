"""Candidates from the pages that stand above a cluster's: tables of contents, and folders."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from ..._graph.pages import Pages
from ..._urls.terms import host_and_rest
from .candidate import Candidate
from .furniture import own_titles

# People wrote such a title to stand for all the pages under it.
_WORTH = 2.5
# Pages link to much that is not above or below them, so a link counts half without one back.
_ONE_WAY = 0.5
_LINKED_FRONTS = 5
_LONGEST_TITLE = 60
_INDEX = re.compile(r"/(?:(?:index|default)\.\w+)?$")


class FrontPages:
    """Finds front pages among all the pages. `sample` holds the rows that names are judged on."""

    def __init__(self, pages: Pages, labels: np.ndarray, sample: np.ndarray) -> None:
        self.pages, self.labels, self.sample = pages, labels, sample
        up, down = pages.links[sample].sign(), pages.links[:, sample].T.sign()
        self.ties = (_ONE_WAY * (up + down)).tocsr()
        self.all_ties = self.ties.sum(axis=0)

    def candidates(self, clusters: Sequence[np.ndarray]) -> list[list[Candidate]]:
        """Return the candidates of some clusters, each given by its places in the sample."""
        if not any(self.pages.headings):
            return [[] for _ in clusters]
        found = [[*self._linked(places), *self._of_folders(places)] for places in clusters]
        # The site's name is learned from the sample's titles too.
        rows = [*(row for own in found for row, *_ in own), *self.sample.tolist()]
        hosts = [host_and_rest(self.pages.urls[row])[0] for row in rows]
        whole = own_titles([self.pages.headings[row] for row in rows], hosts)
        # What follows a dash is a gloss or a slogan.
        titles = {row: title.partition(" — ")[0] for row, title in zip(rows, whole, strict=True)}
        # A title that three clusters have, such as "Overview", stands for none of them.
        bearers = Counter(title for title, _ in {(titles[r], self.labels[r]) for r in titles})
        return [
            [
                Candidate(titles[row], describes, elsewhere, _WORTH)
                for row, describes, elsewhere in own
                if 0 < len(titles[row]) <= _LONGEST_TITLE
                and bearers[titles[row]] <= 2
                and not _is_home(self.pages.urls[row])
            ]
            for own in found
        ]

    def _linked(self, places: np.ndarray) -> Iterator[tuple[int, np.ndarray, float]]:
        ties, n_others = self.ties[places], max(len(self.sample) - len(places), 1)
        rows = np.unique(ties.indices)
        inside = ties[:, rows].sum(axis=0)
        elsewhere = (self.all_ties[rows] - inside) / n_others
        degrees = ties[:, self.sample[places]].sum(axis=1)
        for n in np.argsort(elsewhere - inside / len(places), kind="stable")[:_LINKED_FRONTS]:
            describes = ties[:, [rows[n]]].toarray().ravel()
            # One of many pages that all link to one another stands above none of them.
            stands_out = inside[n] > max(2 * np.median(degrees[describes > 0]), 1)
            # Any page can list others. It stands for them if it is among them, or they link back.
            is_member = self.labels[rows[n]] == self.labels[self.sample[places[0]]]
            if stands_out and (is_member or describes.max() > _ONE_WAY):
                is_itself = self.sample[places] == rows[n]
                yield int(rows[n]), np.maximum(describes, is_itself), elsewhere[n]

    def _of_folders(self, places: np.ndarray) -> Iterator[tuple[int, np.ndarray, float]]:
        own = set(places.tolist())
        for folder in sorted({f for place in own for f in self._folders_of[place]}):
            row, under = self._fronts[folder], self._under[folder]
            if len(inside := own.intersection(under)) > 1:
                elsewhere = (len(under) - len(inside)) / max(len(self.sample) - len(own), 1)
                yield row, np.isin(places, list(inside)).astype(float), elsewhere

    @cached_property
    def _fronts(self) -> dict[str, int]:
        """The row of each titled page, by the folder that it would be the front of."""
        pairs = zip(self.pages.urls, self.pages.titles, strict=True)
        return {_INDEX.sub("", url): row for row, (url, title) in enumerate(pairs) if url and title}

    @cached_property
    def _folders_of(self) -> list[list[str]]:
        """For each page of the sample, the folders with a front page that it is in or is."""
        paths = (self.pages.urls[row].partition("?")[0].split("/") for row in self.sample.tolist())
        folders = (["/".join(path[:end]) for end in range(4, len(path) + 1)] for path in paths)
        return [[folder for folder in own if folder in self._fronts] for own in folders]

    @cached_property
    def _under(self) -> dict[str, list[int]]:
        found = defaultdict(list)
        for place, folders in enumerate(self._folders_of):
            for folder in folders:
                found[folder].append(place)
        return found


def _is_home(url: str) -> bool:
    """A home page's title is its site's name."""
    return bool(url) and not _INDEX.sub("", "/" + host_and_rest(url)[1])
