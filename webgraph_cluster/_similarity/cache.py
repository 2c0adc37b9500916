"""A clustering's similarity, kept for the map, the explorer and `similar_pages`."""

import weakref
from functools import cached_property
from typing import Any

import networkx as nx
import numpy as np

from .._graph.arrays import edges_with_kind, stored_similarity
from .._graph.lookup import NodeFinder
from .._graph.pages import Pages
from .._results.clustering import Clustering
from .across import Strata
from .connect import SimilarityGraph
from .page_similarity import PageSimilarity

# These are by a result's identity, since an equal one may have another model.
_cached: dict[int, "CachedPages"] = {}
# The graph that the latest clustering was found in. Only one is kept, since it takes far more
# memory than a result does.
_latest: dict[int, SimilarityGraph] = {}


class CachedPages:
    """A graph's pages and, once it has been asked for, their similarity under a clustering.

    `fingerprint` sums up what else that similarity reads of the graph.
    """

    def __init__(self, pages: Pages, fingerprint: list[int]) -> None:
        self.pages, self.fingerprint = pages, fingerprint
        self._similarity: PageSimilarity | None = None

    @cached_property
    def finder(self) -> NodeFinder:
        """To tell that a URL is new, a finder must first spell all pages anew."""
        return NodeFinder(dict.fromkeys(self.pages.nodes), self.pages.folding)

    def similarity(
        self, G: nx.Graph, clustering: Clustering, threads: int | None
    ) -> PageSimilarity:
        """Return the similarity. The graph and the clustering are those of `cached_pages`."""
        if self._similarity is None:
            graph = _latest.get(id(clustering))
            if graph and graph.combined and graph.features.pages is self.pages:
                strata = Strata(None, np.arange(len(self.pages)))
                found = PageSimilarity(
                    graph.features, strata, graph.combined, threads, graph.neighbors
                )
            else:
                found = PageSimilarity.as_in(clustering, G, self.pages, threads)
            self._similarity = found
        return self._similarity


def cached_pages(clustering: Clustering, G: nx.Graph) -> CachedPages:
    """Return the same object for as long as the clustering lives and the graph is unchanged."""
    pages, key = Pages.of(G, weight=clustering._model.link_weight), id(clustering)
    fingerprint = _fingerprint(G, pages, clustering.parameters)
    if key not in _cached:
        weakref.finalize(clustering, _cached.pop, key, None)
    elif _cached[key].pages is pages and _cached[key].fingerprint == fingerprint:
        return _cached[key]
    _cached[key] = CachedPages(pages, fingerprint)
    return _cached[key]


def _fingerprint(G: nx.Graph, pages: Pages, parameters: Any) -> list[int]:
    """Hash the embeddings, which may change in place, and any attribute or edges that count."""
    found = [hash(np.asarray(v).tobytes()) for v in pages.embeddings if v is not None]
    if across := parameters.get("across"):
        found += (hash(str(value)) for _, value in G.nodes(data=across))
    if parameters.get("measure") == "edges":
        edges = edges_with_kind(G)
        found += (hash((a, b, str(stored_similarity(kind, data)))) for a, b, kind, data in edges)
    return found


def keep_graph(clustering: Clustering, graph: SimilarityGraph) -> None:
    """Spare the map and the report a second search, if the graph has each page's neighbours."""
    _latest.clear()
    is_whole = graph.neighbors is not None and len(graph.searched) == len(graph.node_of)
    # Embeddings, or the attribute that `across` names, may change before the graph is used.
    is_lasting = all(vector is None for vector in graph.features.pages.embeddings)
    if is_whole and is_lasting and graph.combined and graph.combined.signals.strata is None:
        _latest[id(clustering)] = graph
        weakref.finalize(clustering, _latest.pop, id(clustering), None)
