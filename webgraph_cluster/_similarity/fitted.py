"""A graph's pages as a clustering saw them, for the map, the explorer and `similar_pages`."""

import weakref
from functools import cached_property
from typing import Any

import networkx as nx
import numpy as np

from .._graph.arrays import edges_with_kind, stored_similarity
from .._graph.lookup import NodeFinder
from .._graph.pages import Pages
from .._results.clustering import Clustering
from .across import Batches
from .all_pages import AllPages
from .connect import SimilarityGraph

# These are by a result's identity, since an equal one may have another model.
_seen: dict[int, "Seen"] = {}
# The graph that the latest clustering was found in. Only one is kept, since it takes far more
# memory than a result does.
_latest: dict[int, SimilarityGraph] = {}


class Seen:
    """A graph's pages and, once it has been asked for, their similarity under a clustering.

    `fingerprint` sums up what else that similarity reads of the graph.
    """

    def __init__(self, pages: Pages, fingerprint: list[int]) -> None:
        self.pages, self.fingerprint = pages, fingerprint
        self._similarity: AllPages | None = None

    @cached_property
    def finder(self) -> NodeFinder:
        """To tell that a URL is new, a finder must first spell all pages anew."""
        return NodeFinder(dict.fromkeys(self.pages.nodes), self.pages.folding)

    def similarity(self, G: nx.Graph, clustering: Clustering, threads: int | None) -> AllPages:
        """Return the similarity. The graph and the clustering are those of `seen_by`."""
        if self._similarity is None:
            graph = _latest.get(id(clustering))
            if graph and graph.combined and graph.features.pages is self.pages:
                batches = Batches(None, np.arange(len(self.pages)))
                found = AllPages(graph.features, batches, graph.combined, threads, graph.neighbors)
            else:
                found = AllPages.as_in(clustering, G, self.pages, threads)
            self._similarity = found
        return self._similarity


def seen_by(clustering: Clustering, G: nx.Graph) -> Seen:
    """Return the same object for as long as the clustering lives and the graph is unchanged."""
    pages, key = Pages.of(G, weight=clustering._model.link_weight), id(clustering)
    fingerprint = _fingerprint(G, pages, clustering.parameters)
    if key not in _seen:
        weakref.finalize(clustering, _seen.pop, key, None)
    elif _seen[key].pages is pages and _seen[key].fingerprint == fingerprint:
        return _seen[key]
    _seen[key] = Seen(pages, fingerprint)
    return _seen[key]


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
    is_lasting = "embedding" not in graph.features.names
    if is_whole and is_lasting and graph.combined and graph.combined.signals.batches is None:
        _latest[id(clustering)] = graph
        weakref.finalize(clustering, _latest.pop, id(clustering), None)
