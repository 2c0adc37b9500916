"""The pages that are most like some given ones."""

from collections.abc import Iterable, Sequence
from itertools import chain
from typing import Any

import networkx as nx
import numpy as np

from .._features.page_features import Semantic
from .._graph.arrays import Node
from .._graph.lookup import NodeFinder, as_pages
from .._graph.pages import Pages
from .._similarity.cache import cached_pages
from .._similarity.choose import READ_LINKS, MeasureName, measure_on
from .._similarity.measure import BLOCK_ROWS, Measure
from .._support.errors import InputError, check_count
from .._support.parallel import blocks, map_threads
from .given import as_clustering

Similar = list[tuple[Node, float]]


def similar_pages(
    G: nx.Graph,
    url: Node | Iterable[Node],
    *,
    clustering: Any = None,
    top: int = 10,
    measure: MeasureName = "combined",
    semantic: Semantic = "auto",
    threads: int | None = None,
) -> Any:
    """Return the pages that are most like one page, or like each of many.

    Parameters
    ----------
    G : networkx graph or view
    url : str, or iterable of str
        Pages of `G`, in any spelling, or new URLs.
    clustering : Clustering or TopicTree, optional
        Weigh the signals as it did. Answers are then steady, and later
        calls are quick until the graph changes. Without one, ``"combined"`` is learned in each
        call, with its new URLs in the corpus, so their answers depend on one another.
    top : int
        The most pages to return for each.
    measure : {"combined", "urlsim", "ngram", "text", "ranksum", "edges"} or URLSim
        ``"urlsim"`` gives the paper's raw scores, which favour long URLs.
        ``URLSim(normalize=True)`` does not.
    semantic : "auto", bool, str or path
        For ``"combined"`` with no clustering, as in `cluster`.
    threads : int, optional
        By default, one for each core.

    Returns
    -------
    list of (node, float), or a dict of such lists
        Pages of `G` and their similarities, closest first. Those with a similarity of 0 are left
        out. For many pages, the dict has each of them as you spelled it.

    See Also
    --------
    add_similarity_edges, explain

    Examples
    --------
    >>> import webgraph_cluster as wc
    >>> G = wc.from_pages(["a.org/hiking-boots", "a.org/boots-care", "a.org/tents", "a.org/maps"])
    >>> wc.similar_pages(G, "a.org/hiking-boots", top=1)
    [('http://a.org/boots-care', ...)]
    >>> wc.similar_pages(G, ["a.org/hiking-boots", "a.org/boots-care"], top=1)["a.org/boots-care"]
    [('http://a.org/hiking-boots', ...)]
    """
    check_count("top", top)
    if clustering is not None and measure != "combined":
        raise InputError("A clustering is its own measure. Give clustering= or measure=, not both.")
    groups = None if clustering is None else as_clustering(G, clustering)
    cached = None if groups is None else cached_pages(groups, G)
    pages = cached.pages if cached else Pages.of(G, links=measure in READ_LINKS)
    finder = cached.finder if cached else NodeFinder.of(G)
    asked = as_pages(url, finder)
    nodes = list(map(finder.node_or_new_url, asked))
    known = [node for node in nodes if node in G]
    new_urls = sorted({str(node) for node in nodes if node not in G})
    found: dict[Node, Similar] = {}
    # Some measures are learned from the corpus, so new URLs must not be in it for the others.
    for wanted, added in ((known, []), (new_urls, new_urls)):
        if not wanted:
            continue
        if groups is not None and cached:
            fitted = cached.similarity(G, groups, threads)
            similarity: Measure = fitted.with_urls(added) if added else fitted.measure
        else:
            similarity = measure_on(G, pages.with_urls(added), measure, threads, semantic)
        found |= _nearest(pages.nodes, added, wanted, similarity, top, threads)
    if asked and asked[0] is url:
        return found[nodes[0]]
    return {page: found[node] for page, node in zip(asked, nodes, strict=True)}


def _nearest(
    nodes: Sequence[Node],
    added: Sequence[str],
    wanted: Sequence[Node],
    measure: Measure,
    top: int,
    threads: int | None,
) -> dict[Node, Similar]:
    """Find the `nodes` nearest to each one `wanted`. The measure has them, then those `added`."""
    from .._support.top import best_columns

    row_of = dict(zip(chain(nodes, added), range(measure.size), strict=True))
    rows = np.array([row_of[node] for node in wanted])
    similarity = measure.for_rows(rows)

    def search(block: slice) -> list[Similar]:
        scores = similarity.block(rows[block])
        scores[np.arange(len(scores)), rows[block]] = scores[:, len(nodes) :] = 0
        best = best_columns(scores, min(top, measure.size), 0.0)
        return [
            [(nodes[other], float(line[other])) for other in others if other >= 0]
            for line, others in zip(scores, best.tolist(), strict=True)
        ]

    results = map_threads(search, blocks(len(rows), BLOCK_ROWS), "Neighbours", threads)
    return dict(zip(wanted, chain.from_iterable(results), strict=True))
