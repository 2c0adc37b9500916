"""Each page's most similar pages."""

from functools import partial
from typing import Any

import networkx as nx
import numpy as np

from .._graph.arrays import SIMILARITY, Node, edge_kind
from .._graph.lookup import node_or_new_url
from .._graph.pages import Pages
from .._support.errors import InputError, check_count, counted
from .._support.memory import require_memory
from .._support.parallel import blocks, map_threads, map_workers
from .._urlsim.definition import URLSim
from .choose import READ_LINKS, MeasureName, measure_on
from .measure import BLOCK_ROWS
from .nearest import best_pairs

_BYTES_PER_EDGE = 600
_NORMALIZED = URLSim(normalize=True)


def add_similarity_edges(
    G: nx.Graph,
    *,
    k: int | None = 15,
    measure: MeasureName = _NORMALIZED,
    threshold: float | None = None,
    threads: int | None = None,
    client: Any = None,
) -> None:
    """Add an edge from each page to its most similar pages, in place of any earlier ones.

    The neighbours are exact, and ties go to the page that sorts first. Each edge has the key
    and the ``kind`` ``"urlsim"``, and a ``weight``. A graph that allows only one edge between
    two pages keeps a link as it is, with the similarity in its ``urlsim`` attribute.

    Parameters
    ----------
    G : networkx graph
        Changed in place. Views are read-only, so pass ``view.copy()``.
    k : int or None
        The neighbours kept for each page, among those of similarity above 0. None keeps all.
    measure : {"urlsim", "ngram", "text", "ranksum", "combined"} or URLSim
        Normalised URL-Sim by default; ``"urlsim"`` gives the paper's raw scores.
    threshold : float, optional
        Keep only pairs above this similarity.
    threads : int, optional
        By default, one for each core.
    client : dask.distributed.Client, optional
        Spread the work over this client's workers.

    Examples
    --------
    >>> import webgraph_cluster as wc
    >>> G = wc.from_pages(["a.org/boots", "a.org/boot-care", "b.net/tents"])
    >>> wc.add_similarity_edges(G, k=1)
    >>> list(G["http://a.org/boots"])
    ['http://a.org/boot-care']
    """
    pages = Pages.of(G, links=measure in READ_LINKS)
    if nx.is_frozen(G):
        raise InputError("A view is read-only. Add the edges to the whole graph or to view.copy().")
    if k is not None:
        check_count("k", k)
    elif threshold is None:
        threshold = -np.inf
    size = len(pages)
    if k is not None or threshold == -np.inf:
        _require_room(size * min(k or size, size))
    search = partial(best_pairs, k=k, floor=0.0 if threshold is None else threshold)
    similarity, bands = measure_on(G, pages, measure, threads), blocks(size, BLOCK_ROWS)
    if client is None:
        results = map_threads(partial(search, similarity), bands, "Neighbours", threads)
    else:
        results = map_workers(search, similarity, bands, "Neighbours", client)
    found, total = [], 0
    for edges in results:
        found.append(edges)
        total += len(edges[0])
        if k is None:
            _require_room(total)
    _remove_similarity_edges(G)
    for sources, targets, weights in found:
        for i, j, weight in zip(sources.tolist(), targets.tolist(), weights.tolist(), strict=True):
            _store(G, pages.nodes[i], pages.nodes[j], weight)


def similar_pages(
    G: nx.Graph, url: Node, *, top: int = 10, measure: MeasureName = "combined"
) -> list[tuple[Node, float]]:
    """Return the pages that are most like one page.

    Parameters
    ----------
    G : networkx graph or view
    url : str
        A page of `G`, in any spelling, or a new URL.
    top : int
        The most pages to return.
    measure : {"combined", "urlsim", "ngram", "text", "ranksum", "edges"} or URLSim

    Returns
    -------
    list of (node, float)
        Pages and their similarities, closest first. Those with a similarity of 0 are left out.

    Examples
    --------
    >>> import webgraph_cluster as wc
    >>> G = wc.from_pages(["a.org/hiking-boots", "a.org/boots-care", "a.org/tents", "a.org/maps"])
    >>> wc.similar_pages(G, "a.org/hiking-boots", top=1)
    [('http://a.org/boots-care', ...)]
    """
    check_count("top", top)
    pages = Pages.of(G, links=measure in READ_LINKS)
    node = node_or_new_url(G, url)
    if node not in G:
        pages = pages.with_url(str(node))
    row = pages.nodes.index(node)
    _, others, scores = best_pairs(measure_on(G, pages, measure), slice(row, row + 1), top, 0.0)
    return [(pages.nodes[i], s) for i, s in zip(others.tolist(), scores.tolist(), strict=True)]


def _require_room(n_edges: int) -> None:
    require_memory(
        n_edges * _BYTES_PER_EDGE,
        f"Storing {counted(n_edges, 'edge')}",
        "Keep fewer with k= or threshold=. average_link(G) is exact and needs no edges.",
    )


def _remove_similarity_edges(G: nx.Graph) -> None:
    if G.is_multigraph():
        edges = G.edges(keys=True, data=True)
        G.remove_edges_from([e[:3] for e in edges if edge_kind(*e[2:]) == SIMILARITY])
        return
    G.remove_edges_from([e for e in G.edges(data=True) if edge_kind(None, e[2]) == SIMILARITY])
    for *_, attributes in G.edges(data=True):
        attributes.pop(SIMILARITY, None)


def _store(G: nx.Graph, source: Node, target: Node, weight: float) -> None:
    if G.is_multigraph():
        G.add_edge(source, target, SIMILARITY, kind=SIMILARITY, weight=weight)
    elif G.has_edge(source, target) and edge_kind(None, G[source][target]) != SIMILARITY:
        G[source][target][SIMILARITY] = weight
    else:
        G.add_edge(source, target, kind=SIMILARITY, weight=weight)
