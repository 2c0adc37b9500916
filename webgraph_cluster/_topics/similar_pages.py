"""The pages that are most like some given ones."""

from collections.abc import Iterable, Sequence
from itertools import chain
from typing import Any

import networkx as nx
import numpy as np

from .._graph.arrays import Node
from .._graph.lookup import NodeFinder, as_pages
from .._graph.pages import Pages
from .._graph.remembered import remembered, remembered_pages
from .._results.clustering import Clustering
from .._similarity.choose import READ_LINKS, MeasureName, measure_on
from .._similarity.measure import BLOCK_ROWS, Measure
from .._support.errors import InputError, check_count
from .._support.parallel import blocks, map_threads
from .fitted import page_features, with_urls
from .given import as_clustering

Similar = list[tuple[Node, float]]


def similar_pages(
    G: nx.Graph,
    url: Node | Iterable[Node],
    *,
    clustering: Any = None,
    top: int = 10,
    measure: MeasureName = "combined",
    threads: int | None = None,
) -> Any:
    """Return the pages that are most like one page, or like each of many.

    Parameters
    ----------
    G : networkx graph or view
    url : str, or iterable of str
        Pages of `G`, in any spelling, or new URLs.
    clustering : Clustering or TopicTree, optional
        Compare pages by their cosine in its terms and weights. Answers are then steady, and later
        calls are quick until the graph changes. Without one, ``"combined"`` is learned in each
        call, with its new URLs in the corpus, so their answers depend on one another.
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
    if groups is None:
        pages = Pages.of(G, links=measure in READ_LINKS)
    else:
        pages = remembered_pages(G, groups, groups._model.link_weight)
    finder = NodeFinder.of(G) if groups is None else _finder(pages, groups, threads)
    asked = as_pages(url, finder)
    nodes = list(map(finder.node_or_new_url, asked))
    known = [node for node in nodes if node in G]
    new_urls = sorted({str(node) for node in nodes if node not in G})
    found: dict[Node, Similar] = {}
    # Some measures are learned from the corpus, so new URLs must not be in it for the others.
    for wanted, added in ((known, []), (new_urls, new_urls)):
        if wanted:
            similarity = (
                measure_on(G, pages.with_urls(added), measure, threads)
                if groups is None
                else _fitted_measure(pages, added, groups, threads)
            )
            found |= _nearest(pages.nodes, added, wanted, similarity, top, threads)
    if asked and asked[0] is url:
        return found[nodes[0]]
    return {page: found[node] for page, node in zip(asked, nodes, strict=True)}


@remembered
def _finder(pages: Pages, clustering: Clustering, threads: int | None) -> NodeFinder:
    """To tell that a URL is new, a finder must first spell all pages anew."""
    return NodeFinder(dict.fromkeys(pages.nodes), pages.folding)


def _fitted_measure(
    pages: Pages, added: Sequence[str], clustering: Clustering, threads: int | None
) -> Measure:
    from .._similarity.vector_measures import DotMeasure

    known = page_features(pages, clustering, threads)
    terms, vectors = with_urls(known, added, clustering, threads) if added else known.features
    return DotMeasure(terms, vectors if vectors.size else None)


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
