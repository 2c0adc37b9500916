"""The pages that are most like some given ones."""

from collections.abc import Iterable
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
        Pages of `G`, in any spelling, or new URLs.
    top : int
        The most pages to return for each.
    measure : {"combined", "urlsim", "ngram", "text", "ranksum", "edges"} or URLSim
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
    from .._support.top import best_columns

    check_count("top", top)
    finder = NodeFinder.of(G)
    asked = as_pages(url, finder)
    nodes = list(map(finder.node_or_new_url, asked))
    if not nodes:
        return {}
    new_urls = sorted({str(node) for node in nodes if node not in G})
    pages = Pages.of(G, links=measure in READ_LINKS).with_urls(new_urls)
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
    found = [similar for block in results for similar in block]
    return found[0] if asked[0] is url else dict(zip(asked, found, strict=True))
