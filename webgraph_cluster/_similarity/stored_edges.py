"""Storing each page's most similar pages as edges."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal

import networkx as nx
import numpy as np

from .._features.page_features import Semantic
from .._graph.arrays import COMBINED_EDGES, SIMILARITY, Node, add_to_record, edge_kind
from .._graph.pages import Pages
from .._support.errors import InputError, check_count, counted
from .._support.memory import collector_paused, require_memory
from .._urlsim.definition import URLSim
from .choose import READ_LINKS, MeasureName, measure_on
from .combined import neighbor_count
from .connect import among_pages
from .measure import Measure
from .nearest import Edges, approximate_pairs, as_matrix, exact_pairs
from .page_similarity import PageSimilarity

_NEIGHBORS = 15
# Fewer pages are compared exactly in about the time that an index of them would take.
_EXACT_PAGES = 10_000
_BYTES_PER_EDGE = 600
_NORMALIZED = URLSim(normalize=True)


def add_similarity_edges(
    G: nx.Graph,
    *,
    k: int | Literal["auto"] | None = "auto",
    measure: MeasureName = _NORMALIZED,
    threshold: float | None = None,
    exact: bool = True,
    across: str | Literal[False] | None = None,
    semantic: Semantic = "auto",
    weights: Mapping[str, float] | None = None,
    weight: str | None = "weight",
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
    k : int, "auto" or None
        The neighbours kept for each page, among those of similarity above 0. None keeps all.
        ``"auto"`` is 15 or, for ``"combined"``, the 30 to 45 that `cluster` takes.
    measure : {"urlsim", "ngram", "text", "ranksum", "combined"} or URLSim
        Normalised URL-Sim by default; ``"urlsim"`` gives the paper's raw scores.
        ``"combined"`` stores the graph that `cluster` divides.
    threshold : float, optional
        Keep only pairs above this similarity.
    exact : bool
        With False, past 10,000 pages, ``"combined"`` and ``"text"`` compare each page only with
        those in its region. That is far quicker, and finds most of the neighbours, with their
        exact weights. It needs `k`, and runs on this machine. Other measures stay exact.
    across, semantic, weights, weight
        For ``"combined"``, as in `cluster`. Past 30,000 pages, ``"auto"`` uses no model.
    threads : int, optional
        By default, one for each core.
    client : dask.distributed.Client, optional
        Spread the work over this client's workers.

    See Also
    --------
    cluster, url_sim, similarity_matrix, similar_pages

    Examples
    --------
    >>> import webgraph_cluster as wc
    >>> G = wc.from_pages(["a.org/boots", "a.org/boot-care", "b.net/tents"])
    >>> wc.add_similarity_edges(G, k=1)
    >>> list(G["http://a.org/boots"])
    ['http://a.org/boot-care']
    """
    pages = Pages.of(G, links=measure in READ_LINKS, weight=weight)
    if nx.is_frozen(G):
        raise InputError("A view is read-only. Add the edges to the whole graph or to view.copy().")
    if measure != "combined" and (across is not None or weights or semantic not in ("auto", False)):
        raise InputError("across, semantic and weights are options of measure='combined' alone.")
    if k is None and not exact:
        raise InputError("exact=False finds each page's k nearest pages. Give k, such as k=15.")
    if k not in (None, "auto"):
        check_count("k", k)
    size, count = len(pages), _NEIGHBORS if k == "auto" else k
    if count is not None or threshold is None:
        _require_room(size * min(count or size, size))
    floor = threshold if threshold is not None else -np.inf if k is None else 0.0
    combined = None
    if measure == "combined":
        combined = PageSimilarity.learned(G, pages, semantic, weights, across, threads)
    if combined and count:
        # Translations are one row, or they would be all of one another's neighbours.
        among_rows = combined.combined.measure()
        count = neighbor_count(among_rows.size) if k == "auto" else count
        pairs = as_matrix(_pairs(among_rows, count, floor, exact, threads, client), among_rows.size)
        edges = among_pages(pairs, combined.strata.row_of_page).sorted_indices().tocoo()
        found: Iterable[Edges] = [(edges.row, edges.col, edges.data)]
    else:
        similarity = combined.measure if combined else measure_on(G, pages, measure, threads)
        found = _pairs(similarity, count, floor, exact, threads, client)
    _remove_similarity_edges(G)
    with collector_paused():
        for batch in found:
            _store(G, pages.nodes, batch)
    if combined:
        options = {"across": across, "shares": combined.combined.shares}
        add_to_record(G, COMBINED_EDGES, combined.features.parameters | options)


def _pairs(
    measure: Measure, k: int | None, floor: float, exact: bool, threads: int | None, client: Any
) -> list[Edges]:
    from .vector_measures import DotMeasure

    if k and not exact and measure.size > _EXACT_PAGES and isinstance(measure, DotMeasure):
        return [approximate_pairs(measure, k, floor, threads)]
    found, total = [], 0
    for edges in exact_pairs(measure, k, floor, threads, client):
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
    G.graph.pop(COMBINED_EDGES, None)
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
