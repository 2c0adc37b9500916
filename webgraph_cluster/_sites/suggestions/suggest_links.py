"""The links that each page lacks."""

from collections.abc import Sequence

import networkx as nx
import numpy as np
import pandas as pd
from scipy import sparse

from ..._graph.arrays import Node
from ..._graph.pages import Pages
from ..._graph.values import is_number
from ..._io.metrics import impressions_among, main_count
from ..._similarity.page_similarity import PageSimilarity
from ..._support.errors import check_count
from ..._support.kmeans import one_openmp_thread, reproducible
from ..._support.parallel import blocks, map_threads
from ..._urls.terms import is_home_page
from ..page_kinds import content_pages
from .anchors import anchor_texts
from .content_links import content_links


def suggest_links(
    G: nx.Graph, *, top: int = 10, seed: int = 0, threads: int | None = None
) -> pd.DataFrame:
    """Suggest links within the content, between indexable pages that have none either way.

    The evidence is likeness of words and vectors, a target's title in the source's text, shared
    neighbours, and where like pages link. How much each counts is learned from the site itself,
    by hiding some of the links in its content. With too few to learn from, all count alike.
    Lists, forms, documents, error pages, and pages that are canonicalised or were never crawled
    are neither sources nor targets. An orphan is no source.

    Parameters
    ----------
    G : networkx graph or view
    top : int
        The most suggestions from one page. A page with nothing to go on gets none.
    seed : int
    threads : int, optional
        By default, one for each core. The result does not depend on it.

    Returns
    -------
    pandas.DataFrame
        ``source``, ``target``, a ``score`` from 0 to 1 for how well the link fits, the words in the
        source's text that could be its ``anchor``, the ``target_links`` that lead there now, and a
        ``priority``, by which the rows are sorted: it is high for like pages, and for a target
        with few links and many impressions. Scores are no probabilities.

    See Also
    --------
    audit : These, with a site's orphans, duplicates and misfiled pages.

    Examples
    --------
    >>> import webgraph_cluster as wc
    >>> pages = ["a.org/boots/care", "a.org/boots/hiking", "a.org/boots/riding", "a.org/tents"]
    >>> G = wc.from_pages(pages, [("a.org/boots/hiking", "a.org/boots/care")])
    >>> wc.suggest_links(G).set_index("source").loc["http://a.org/boots/care", "target"]
    'http://a.org/boots/riding'
    """
    check_count("top", top)
    check_count("seed", seed, 0)
    whole, written = Pages.of(G, weight=None), set(content_pages(G))
    rows = np.flatnonzero([node in written for node in whole.nodes])
    # Links are hidden in order to learn from them, so the pages' likeness must not show them.
    similarity = PageSimilarity.learned(G, whole.take(rows), False, {"links": 0}, False, threads)
    features = similarity.features
    links, nodes = content_links(G, whole.nodes)[rows][:, rows], features.pages.nodes
    in_links = whole.links.sum(axis=0)[rows].astype(int)
    table = _scored(
        similarity, links, _is_reachable(whole)[rows], top=top, seed=seed, threads=threads
    )
    table = _within_top(table, top, in_links[table["target"]] == 0)
    table["anchor"] = pd.Series(
        anchor_texts(features.words, table["source"].tolist(), table["target"].tolist()),
        table.index,
        object,
    )
    table["target_links"] = in_links[table["target"]]
    # Each further link does less for a page.
    earlier = _ranks(table, "target") - 1
    gain = np.log2(2 + _impressions(G, nodes))[table["target"]]
    table["priority"] = (
        table.pop("likeness") * gain / (1 + table["target_links"] + earlier)
    ).round(6)
    table = table.sort_values("priority", ascending=False, kind="stable", ignore_index=True)
    by_row = pd.Series(nodes, dtype=object).to_numpy()
    return table.assign(
        **{e: pd.Series(by_row[table[e]], dtype=object) for e in ("source", "target")}
    )


def _is_reachable(pages: Pages) -> np.ndarray:
    """Mark the pages that links lead to from a home page, since a link from any other is not seen.

    Where the home page leads to few, as in a part of a crawl, any link to a page will do.
    """
    from scipy.sparse.csgraph import dijkstra

    is_linked = pages.links.sum(axis=0) > 0
    if not is_linked.any():
        return ~is_linked
    homes = [row for row, url in enumerate(pages.urls) if is_home_page(url)]
    if not homes:
        return is_linked
    is_reached = np.isfinite(
        dijkstra(sparse.csr_matrix(pages.links), indices=homes, unweighted=True, min_only=True)
    )
    return is_reached if 2 * is_reached.sum() > is_linked.sum() else is_linked


def _scored(
    similarity: PageSimilarity,
    links: sparse.csr_array,
    is_source: np.ndarray,
    *,
    top: int,
    seed: int,
    threads: int | None,
) -> pd.DataFrame:
    """Return, as rows of the pages, each source's `top` candidates and each target's best."""
    from .candidates import CandidateFinder, Likeness
    from .ranking import SOURCES_PER_BLOCK, learn_ranker, plain_scores

    features = similarity.features
    size = len(features.pages)
    found = [pd.DataFrame(np.zeros((0, 4)), columns=["source", "target", "score", "likeness"])]
    if size > 1:
        likeness, template = Likeness(similarity, min(top, size)), features.pages.links - links
        finder = CandidateFinder(likeness, links, template)

        def best(block: slice) -> pd.DataFrame:
            candidates = finder.of(block.start + np.flatnonzero(is_source[block]))
            if not len(candidates.sources):
                return found[0]
            with one_openmp_thread():
                scores = rank(candidates).astype(float).round(6)
            columns = (*candidates[:2], scores, plain_scores(likeness, candidates))
            part = pd.DataFrame(dict(zip(found[0], columns, strict=True)))
            return part[(_ranks(part, "source") <= top) | (_ranks(part, "target") == 1)]

        with reproducible(), one_openmp_thread():
            rank = learn_ranker(likeness, links, template, seed, threads)
            found += list(map_threads(best, blocks(size, SOURCES_PER_BLOCK), "Links", threads))
    return pd.concat(found, ignore_index=True).astype({"source": int, "target": int})


def _within_top(table: pd.DataFrame, top: int, is_to_orphan: np.ndarray) -> pd.DataFrame:
    """Keep each source's `top` rows, among which an orphan's best link comes first."""
    is_urgent = is_to_orphan & (_ranks(table, "target") == 1)
    return table[_ranks(table.assign(score=table["score"] + is_urgent), "source") <= top].copy()


def _ranks(table: pd.DataFrame, end: str) -> pd.Series:
    """Rank the rows that share a source, or a target, from 1 for the highest score."""
    return table.groupby(end)["score"].rank("first", ascending=False)


def _impressions(G: nx.Graph, nodes: Sequence[Node]) -> np.ndarray:
    """Return each page's impressions or, failing those, its clicks or visits."""
    names = sorted({str(name) for node in nodes for name in G.nodes[node]})
    name = min(impressions_among(names), key=len, default=main_count(names))
    values = (G.nodes[node].get(name) for node in nodes)
    return np.array([max(value, 0) if is_number(value) else 0 for value in values], float)
