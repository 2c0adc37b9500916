"""A graph's pages as a clustering saw them, for the map, the explorer and `similar_pages`."""

from functools import cached_property

import networkx as nx

from .._graph.lookup import NodeFinder
from .._graph.pages import Pages
from .._graph.remembered import remembered
from .._results.clustering import Clustering
from .all_pages import AllPages


class Seen:
    """A graph's pages and, once it has been asked for, their similarity under a clustering."""

    def __init__(self, pages: Pages) -> None:
        self.pages = pages
        self._similarity: AllPages | None = None

    @cached_property
    def finder(self) -> NodeFinder:
        """To tell that a URL is new, a finder must first spell all pages anew."""
        return NodeFinder(dict.fromkeys(self.pages.nodes), self.pages.folding)

    def similarity(self, G: nx.Graph, clustering: Clustering, threads: int | None) -> AllPages:
        """Return the similarity. The graph and the clustering are those of `seen_by`."""
        self._similarity = self._similarity or AllPages.as_in(clustering, G, self.pages, threads)
        return self._similarity


def seen_by(clustering: Clustering, G: nx.Graph) -> Seen:
    """Return the same object for as long as the clustering lives and the graph is unchanged."""
    weight = clustering._model.link_weight
    return remembered(G, clustering, lambda: Seen(Pages.of(G, weight=weight)))
