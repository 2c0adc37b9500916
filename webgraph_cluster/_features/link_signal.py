"""Links as a signal: which pages link to one another, and which have the same neighbours."""

from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse

from .._support.matrices import row_maxima, scale_columns, unit_rows
from .tfidf import document_frequency, inverse_document_frequency


class LinkSignal:
    """A graph's `links`, as weights at (source, target), seen from the pages at `rows`."""

    def __init__(self, links: sparse.csr_array, rows: np.ndarray | None = None) -> None:
        self.links, self.rows = links, np.arange(links.shape[0]) if rows is None else rows

    @cached_property
    def either_way(self) -> sparse.csr_array:
        """All links without their direction, with 1 for the strongest."""
        either_way = self.links.maximum(self.links.T).astype(np.float32).tocsr()
        return either_way / either_way.data.max(initial=1e-30)

    @cached_property
    def vectors(self) -> sparse.csr_array:
        """A unit row for each page: whom it links to, and who links to it. Or an empty one."""
        links = (self.links / self.links.data.max(initial=1e-30)).astype(np.float32)
        # A page is its own neighbour, as strongly as its strongest link.
        strongest = row_maxima(self.either_way).astype(np.float32)
        itself = sparse.diags_array(strongest, format="csr")
        sides = [links + itself, links.T.tocsr() + itself]
        frequency = np.concatenate(list(map(document_frequency, sides)))
        idf = inverse_document_frequency(frequency, int(np.sum(strongest > 0))) * (frequency > 1)
        neighbors = sparse.hstack([side[self.rows] for side in sides], format="csr")
        return unit_rows(scale_columns(neighbors, idf))

    def take(self, rows: np.ndarray) -> "LinkSignal":
        """Return some of the pages. Their links with all others still describe them."""
        taken = LinkSignal(self.links, self.rows[rows])
        taken.either_way = self.either_way
        return taken

    def shuffled(self, rng: np.random.Generator, topics: np.ndarray) -> "LinkSignal":
        """Return random links within each topic, such that the pages keep their degrees.

        This is the configuration model. Ends of like weight are joined, so strengths stay too.
        """
        ends, topic_of = self.either_way[self.rows].tocoo(), np.full(self.links.shape[0], -1)
        topic_of[self.rows] = topics
        is_inside = (topic_of[ends.col] < 0) | (topic_of[ends.col] == topics[ends.row])
        pages, weights = ends.row[is_inside], ends.data[is_inside]
        order = np.lexsort((rng.random(len(pages)), np.log2(weights).round(), topics[pages]))
        first, second = order[:-1:2], order[1::2]
        sources, targets = pages[first], pages[second]
        kept = (sources != targets) & (topics[sources] == topics[targets])
        kept[kept] = ~pd.Index(sources[kept] * np.int64(len(topics)) + targets[kept]).duplicated()
        place = sources[kept], targets[kept]
        return LinkSignal(sparse.csr_array((weights[first][kept], place), (len(topics),) * 2))
