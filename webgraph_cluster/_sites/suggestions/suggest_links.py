"""The links that each page lacks."""

import networkx as nx
import numpy as np
import pandas as pd

from ..._features.content import Content
from ..._graph.pages import Pages
from ..._support.errors import check_count
from ..._support.kmeans import one_openmp_thread, reproducible
from ..._support.parallel import blocks, map_threads


def suggest_links(
    G: nx.Graph, *, top: int = 10, seed: int = 0, threads: int | None = None
) -> pd.DataFrame:
    """Give each page the pages that it should link to, among those with no link either way.

    The evidence is likeness of words and vectors, a target's title in the source's text, shared
    neighbours, and where like pages link. How much each counts is learned from the site itself,
    by hiding some of its links. With too few links to learn from, all count alike.

    Parameters
    ----------
    G : networkx graph or view
    top : int
        The most suggestions for one page. A page with nothing to go on gets none.
    seed : int
    threads : int, optional
        By default, one for each core. The result does not depend on it.

    Returns
    -------
    pandas.DataFrame
        ``source``, ``target`` and a ``score`` from 0 to 1, by source and then best first.
        Scores compare across the pages of one graph, and are no probabilities.

    Examples
    --------
    >>> import webgraph_cluster as wc
    >>> pages = ["a.org/boots/care", "a.org/boots/hiking", "a.org/boots/riding", "a.org/tents"]
    >>> G = wc.from_pages(pages, [("a.org/boots/hiking", "a.org/boots/care")])
    >>> wc.suggest_links(G).set_index("source").loc["http://a.org/boots/care", "target"]
    'http://a.org/boots/riding'
    """
    from .candidates import CandidateFinder, Likeness
    from .ranking import SOURCES_PER_BLOCK, learn_ranker

    check_count("top", top)
    check_count("seed", seed, 0)
    pages = Pages.of(G, weight=None)
    found = [(np.zeros(0, np.int64), np.zeros(0, np.int64), np.zeros(0))]
    if len(pages) > 1:
        likeness = Likeness(Content(pages), min(top, len(pages)), threads)
        finder = CandidateFinder(likeness, pages.links)

        def best(block: slice) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
            candidates = finder.of(np.arange(block.start, block.stop))
            sources, targets, _ = candidates
            with one_openmp_thread():
                scores = rank(candidates).astype(float) if len(sources) else np.zeros(0)
            order = np.lexsort((-scores, sources))
            kept = order[np.arange(len(order)) - np.searchsorted(sources, sources) < top]
            return sources[kept], targets[kept], scores[kept].round(6)

        with reproducible():
            rank = learn_ranker(likeness, pages.links, seed, threads)
            found += map_threads(best, blocks(len(pages), SOURCES_PER_BLOCK), "Links", threads)
    sources, targets, scores = map(np.concatenate, zip(*found, strict=True))
    nodes = pd.Series(pages.nodes, dtype=object).to_numpy()
    table = pd.DataFrame({"source": nodes[sources], "target": nodes[targets]}, dtype=object)
    return table.assign(score=scores)
