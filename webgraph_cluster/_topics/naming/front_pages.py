"""The pages that stand above others: the indexes of folders, and tables of contents."""

from collections import Counter, defaultdict
from collections.abc import Iterator

import numpy as np
from scipy import sparse

from ... import _tuning as tuning
from ..._graph.pages import Pages
from ..._support.matrices import scale_rows
from ..._urls.terms import is_home_page, without_index_file
from .wording import SiteNames


class FrontPages:
    """Finds front pages among all the pages. `sample` holds the rows that names are judged on."""

    def __init__(self, pages: Pages, sample: np.ndarray) -> None:
        self.pages, self.sample = pages, sample
        # Only a title can be a name, so without titles there is nothing to find.
        links = pages.links.sign() if any(pages.headings) else pages.links[:0, :0]
        # A page whose only link is to another is as good as listed there.
        is_leaf = (links.sum(axis=1) == 1) & (links.sum(axis=0) == 0)
        self.listed_by = sparse.csr_array(links.T + scale_rows(links, is_leaf))
        self.lists, self.mutual = self.listed_by.T.tocsr(), links.minimum(links.T)
        titled = enumerate(zip(pages.urls, pages.titles, strict=True))
        index_of = {without_index_file(url): row for row, (url, title) in titled if title}
        self.indexes_above, self.in_folder = [], defaultdict(list)
        for place, row in enumerate(sample.tolist()):
            path = pages.urls[row].partition("?")[0].split("/")
            folders = ("/".join(path[:end]) for end in range(4, len(path) + 1))
            self.indexes_above.append([index_of[f] for f in folders if f in index_of])
            for index in self.indexes_above[-1]:
                self.in_folder[index].append(place)
        self.site_names = SiteNames(pages.take(sample))

    def of(self, is_own: np.ndarray) -> dict[str, np.ndarray]:
        """Return the title of each front page of most marked pages, and mark all under it."""
        found: dict[str, np.ndarray] = {}
        for row, is_under in (*self._indexes(is_own), *self._table_of_contents(is_own)):
            url = self.pages.urls[row]
            # What follows a dash is a gloss or a slogan. A home page's title is its site's name.
            title = self.site_names.own_title(self.pages.headings[row], url).partition(" — ")[0]
            if 0 < len(title) <= tuning.LONGEST_NAME and not is_home_page(url):
                found[title] = is_under | found.get(title, False)
        return found

    def _indexes(self, is_own: np.ndarray) -> Iterator[tuple[int, np.ndarray]]:
        places = np.flatnonzero(is_own).tolist()
        counts = Counter(index for place in places for index in self.indexes_above[place])
        for index, count in sorted(counts.items()):
            if 2 * count > max(len(places), 2):
                yield index, np.bincount(self.in_folder[index], minlength=len(is_own)) > 0

    def _table_of_contents(self, is_own: np.ndarray) -> Iterator[tuple[int, np.ndarray]]:
        """Yield the page that lists most of them, unless it is one of several linked peers."""
        if not self.lists.nnz:
            return
        members = self.sample[is_own]
        rows, counts = np.unique(self.listed_by[members].indices, return_counts=True)
        links_back = np.bincount(self.mutual[members].indices, minlength=len(self.pages))[rows]
        # Any page can list others. It stands for them if it is among them, or they link back.
        counts *= np.isin(rows, members) | (2 * links_back > counts)
        for best in np.lexsort((-links_back, -counts))[:1]:
            row = int(rows[best])
            listed = self.lists[[row]].indices
            peer = links_back[np.isin(rows, listed)].max(initial=0) + 1
            if 2 * counts[best] > len(members) and counts[best] >= tuning.FRONT_LEAD * peer:
                yield row, np.isin(self.sample, [row, *listed])
