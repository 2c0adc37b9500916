"""The pages that are most like some given ones."""

from collections.abc import Iterable, Sequence
from itertools import chain
from typing import Any

import networkx as nx
import numpy as np

from .._graph.arrays import Node
from .._graph.lookup import NodeFinder, as_pages
from .._graph.pages import Pages
from .._support.errors import check_count
from .._support.parallel import blocks, map_threads
from .choose import READ_LINKS, MeasureName, measure_on
from .measure import BLOCK_ROWS

Similar = list[tuple[Node, float]]


def similar_pages(
    G: nx.Graph,
    url: Node | Iterable[Node],
    *,
    top: int = 10,
    measure: MeasureName = "combined",
    threads: int | None = None,
) -> Any:
    """Return the pages that are most like one page, or like each of many.

    Most of the time goes on reading the corpus, so ask about many pages in one call.

    Parameters
    ----------
    G : networkx graph or view
    url : str, or iterable of str
        Pages of `G`, in any spelling, or new URLs. ``"combined"`` is learned again with all the
        call's new URLs in the corpus, so their answers depend on one another.
    top : int
        The most pages to return for each.
    measure : {"combined", "urlsim", "ngram", "text", "ranksum", "edges"} or URLSim
        ``"urlsim"`` gives the paper's raw scores, which favour long URLs.
        ``URLSim(normalize=True)`` does not.
    threads : int, optional
        By default, one for each core.

    Returns
    -------
    list of (node, float), or a dict of such lists
        Pages of `G` and their similarities, closest first. Those with a similarity of 0 are left
        out. For many pages, the dict has each of them as you spelled it.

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
    finder = NodeFinder.of(G)
    asked = as_pages(url, finder)
    nodes = list(map(finder.node_or_new_url, asked))
    pages = Pages.of(G, links=measure in READ_LINKS)
    found: dict[Node, Similar] = {}
    if known := [node for node in nodes if node in G]:
        found |= _nearest(G, pages, known, top, measure, threads)
    # Some measures are learned from the corpus, so new URLs must not be in it for the others.
    if new_urls := sorted({str(node) for node in nodes if node not in G}):
        found |= _nearest(G, pages.with_urls(new_urls), new_urls, top, measure, threads)
    if asked and asked[0] is url:
        return found[nodes[0]]
    return {page: found[node] for page, node in zip(asked, nodes, strict=True)}


def _nearest(
    G: nx.Graph,
    pages: Pages,
    nodes: Sequence[Node],
    top: int,
    measure: MeasureName,
    threads: int | None,
) -> dict[Node, Similar]:
    """Find the nearest pages of `G`, which are the first of `pages`, to each of `nodes`."""
    from .._support.top import best_columns

    row_of = {node: row for row, node in enumerate(pages.nodes)}
    rows = np.array([row_of[node] for node in nodes])
    similarity = measure_on(G, pages, measure, threads).for_rows(rows)

    def search(block: slice) -> list[Similar]:
        scores = similarity.block(rows[block])
        scores[np.arange(len(scores)), rows[block]] = scores[:, len(G) :] = 0
        best = best_columns(scores, min(top, len(pages)), 0.0)
        return [
            [(pages.nodes[other], float(line[other])) for other in others if other >= 0]
            for line, others in zip(scores, best.tolist(), strict=True)
        ]

    results = map_threads(search, blocks(len(rows), BLOCK_ROWS), "Neighbours", threads)
    return dict(zip(nodes, chain.from_iterable(results), strict=True))
