"""Storing each page's most similar pages as edges."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import networkx as nx
import numpy as np

from .._graph.arrays import SIMILARITY, Node, edge_kind
from .._graph.pages import Pages
from .._support.errors import InputError, check_count, counted
from .._support.memory import collector_paused, require_memory
from .._support.parallel import blocks, map_threads, map_workers
from .._urlsim.definition import URLSim
from . import nearest
from .choose import READ_LINKS, MeasureName, measure_on
from .measure import BLOCK_ROWS, Measure
from .nearest import Edges, best_pairs

_BYTES_PER_EDGE = 600
_NORMALIZED = URLSim(normalize=True)


def add_similarity_edges(
    G: nx.Graph,
    *,
    k: int | None = 15,
    measure: MeasureName = _NORMALIZED,
    threshold: float | None = None,
    exact: bool = True,
    threads: int | None = None,
    client: Any = None,
) -> None:
    """Add an edge from each page to its most similar pages, in place of any earlier ones.

    Ties go to the page that sorts first. Each edge has the key and the ``kind`` ``"urlsim"``,
    and a ``weight``. A graph that allows only one edge between two pages keeps a link as it is,
    with the similarity in its ``urlsim`` attribute.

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
    exact : bool
        With False, past 10,000 pages, ``"combined"`` and ``"text"`` compare each page only with
        those in its region. That is far quicker, and finds most of the neighbours, with their
        exact weights. It needs `k`, and runs on this machine. Other measures stay exact.
    threads : int, optional
        By default, one for each core.
    client : dask.distributed.Client, optional
        Spread the work over this client's workers.

    See Also
    --------
    url_sim, similarity_matrix, similar_pages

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
    elif not exact:
        raise InputError("exact=False finds each page's k nearest pages. Give k, such as k=15.")
    elif threshold is None:
        threshold = -np.inf
    size = len(pages)
    if k is not None or threshold == -np.inf:
        _require_room(size * min(k or size, size))
    floor = 0.0 if threshold is None else threshold
    similarity = measure_on(G, pages, measure, threads)
    if k and not exact and size > nearest.EXACT_PAGES and (features := similarity.features):
        found = [nearest.approximate_pairs(features, k, floor, threads)]
    else:
        found = _exact_pairs(similarity, k, floor, threads, client)
    _remove_similarity_edges(G)
    with collector_paused():
        for edges in found:
            _store(G, pages.nodes, edges)


def _exact_pairs(
    similarity: Measure, k: int | None, floor: float, threads: int | None, client: Any
) -> list[Edges]:
    search, bands = partial(best_pairs, k=k, floor=floor), blocks(similarity.size, BLOCK_ROWS)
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
    return found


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


def _store(G: nx.Graph, nodes: Sequence[Node], edges: Edges) -> None:
    is_multigraph = G.is_multigraph()
    for i, j, weight in zip(*(column.tolist() for column in edges), strict=True):
        source, target = nodes[i], nodes[j]
        if is_multigraph:
            G.add_edge(source, target, SIMILARITY, kind=SIMILARITY, weight=weight)
        elif G.has_edge(source, target) and edge_kind(None, G[source][target]) != SIMILARITY:
            G[source][target][SIMILARITY] = weight
        else:
            G.add_edge(source, target, kind=SIMILARITY, weight=weight)
