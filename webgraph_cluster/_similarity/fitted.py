"""A graph's pages as a clustering saw them, for the map, the explorer and `similar_pages`."""

import weakref
from functools import cached_property

import networkx as nx
import numpy as np

from .._graph.lookup import NodeFinder
from .._graph.pages import Pages
from .._graph.remembered import remembered
from .._results.clustering import Clustering
from .across import Batches
from .all_pages import AllPages
from .connect import SimilarityGraph

# The graph that the latest clustering was found in, by that result's identity. Only one is kept,
# since it takes far more memory than a result does.
_latest: dict[int, SimilarityGraph] = {}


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
        if self._similarity is None:
            graph = _latest.get(id(clustering))
            if graph and graph.combined and graph.content.pages.is_same_as(self.pages):
                batches = Batches(None, np.arange(len(self.pages)))
                found = AllPages(graph.content, batches, graph.combined, threads, graph.neighbors)
            else:
                found = AllPages.as_in(clustering, G, self.pages, threads)
            self._similarity = found
        return self._similarity


def seen_by(clustering: Clustering, G: nx.Graph) -> Seen:
    """Return the same object for as long as the clustering lives and the graph is unchanged."""
    weight = clustering._model.link_weight
    return remembered(G, clustering, lambda: Seen(Pages.of(G, weight=weight)))


def keep_graph(clustering: Clustering, graph: SimilarityGraph) -> None:
    """Spare the map and the report a second search, if the graph has each page's neighbours."""
    _latest.clear()
    is_whole = graph.neighbors is not None and len(graph.searched) == len(graph.node_of)
    # The attribute that `across` names may have changed by the time that the graph is used.
    if is_whole and graph.combined and graph.combined.signals.batches is None:
        _latest[id(clustering)] = graph
        weakref.finalize(clustering, _latest.pop, id(clustering), None)
