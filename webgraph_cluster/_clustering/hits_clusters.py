"""Partitioning around the authorities of a link graph."""

import heapq

import networkx as nx
import numpy as np
from scipy import sparse

from .._features.paper_vectors import term_vectors
from .._graph.pages import Pages
from .._links.authority import component_authorities
from .._links.hits import checked_hits, require_links
from .._results.clustering import Clustering
from .._support.errors import COUNT_OPTION, check_cluster_count, warn
from .._support.matrices import squared_lengths
from .._support.parallel import progress
from .centers import nearest_centers
from .result import center_rule, one_page_each, paper_clustering

_CANDIDATES_PER_CLUSTER = 30
_MIN_CANDIDATES = 1_000
_COVERAGE_SAMPLE = 20_000


def hits_clusters(
    G: nx.Graph,
    n_clusters: int | None = None,
    *,
    tfidf: bool | None = None,
    per_component: bool | None = None,
    threads: int | None = None,
) -> Clustering:
    """Take authorities as centroids, and join each other page to the one most like it.

    With no options this is Algorithm 1 of Dutta et al. [1]_: the centroids are the pages above
    the mean authority, and likeness is the cosine of term frequencies, with stop words dropped
    and words stemmed. Their Algorithm 2 is `add_pages`, then this again. A page with no text
    uses its title and URL words, and one that shares no word with any of several centroids is
    unplaced.

    Parameters
    ----------
    G : networkx graph or view
        On a real site, try ``link_view(G, sitewide=False)``.
    n_clusters : int, optional
        Pick this many authorities instead, each the one that adds most to the pages' summed
        similarity to their nearest centroid.
    tfidf : bool, optional
        Weigh terms by TF-IDF. By default, only when `n_clusters` is given.
    per_component : bool, optional
        Score each component of the graph by itself, so that those which HITS starves get
        centroids too. By default, only when `n_clusters` is given.
    threads : int, optional
        By default, one for each core.

    Returns
    -------
    Clustering
        Its ``centers`` are the centroids, and its ``total_cost`` is the paper's.

    References
    ----------
    .. [1] R. Dutta, I. Ghosh, A. Kundu and D. Mukhopadhyay, "An Advanced Partitioning Approach
       of Web Page Clustering utilizing Content & Link Structure", JCIT 4(3), 2009.

    See Also
    --------
    hits, dask_hits

    Examples
    --------
    >>> import webgraph_cluster as wc
    >>> sorted(wc.hits_clusters(wc.load_dataset("ten_pages")).centers[:5])
    ['B', 'G', 'H', 'I', 'J']
    """
    from .._similarity.vector_measures import DotMeasure

    pages = Pages.of(G, weight=None)
    require_links(pages.links.nnz)
    if n_clusters is not None:
        check_cluster_count(n_clusters, len(pages))
    tfidf = n_clusters is not None if tfidf is None else tfidf
    per_component = n_clusters is not None if per_component is None else per_component
    if per_component:
        authority = component_authorities(pages.links)
    else:
        authority = checked_hits(pages.links).authorities
    vectors = term_vectors(pages, use_idf=tfidf)
    if n_clusters is None:
        centroids = _above_mean(authority)
    else:
        centroids = _best_coverage(vectors, authority, n_clusters)
    labels, similarities = nearest_centers(DotMeasure(vectors), centroids, threads)
    if len(centroids) == 1:
        labels[:] = 0
    parameters = {"n_clusters": n_clusters, "tfidf": tfidf, "per_component": per_component}
    rule = center_rule(pages, "text", one_page_each(centroids, len(pages)))
    if rule:
        rule = rule._replace(settings={"tfidf": bool(tfidf)})
    return paper_clustering(
        pages,
        labels,
        rule,
        "hits_clusters",
        parameters,
        centers=centroids,
        total_cost=float(similarities.sum()),
        threads=threads,
    )


def _above_mean(authority: np.ndarray) -> np.ndarray:
    """Return the pages above the mean, the highest first so that it wins ties."""
    above = np.flatnonzero(authority > authority.mean() * (1 + 1e-7))
    if not len(above):
        warn(
            "All pages have the same authority, so none is above the mean. The first page is the "
            f"only centroid; give {COUNT_OPTION} for more."
        )
        return np.zeros(1, np.int64)
    return above[np.argsort(-authority[above].round(9), kind="stable")]


def _best_coverage(vectors: sparse.csr_array, authority: np.ndarray, count: int) -> np.ndarray:
    """Choose the top authorities that add most to the pages' similarity to their nearest centroid.

    This is lazy greedy selection. A candidate's gain can only fall as others are chosen, so only
    the one at the head of the queue needs its gain computed again.
    """
    ranked = np.argsort(-authority.round(12), kind="stable")
    pool = min(max(_MIN_CANDIDATES, _CANDIDATES_PER_CLUSTER * count), np.count_nonzero(authority))
    candidates = ranked[: max(pool, count)]
    sample = vectors[:: vectors.shape[0] // _COVERAGE_SAMPLE + 1]
    postings, covered = sample.T.tocsr(), np.zeros(sample.shape[0])
    bounds = vectors[candidates] @ sample.sum(axis=0) + squared_lengths(vectors[candidates])
    queue = sorted((-bound, rank) for rank, bound in enumerate(bounds.tolist()))
    chosen = []
    for _ in progress(range(count), "Centroids"):
        while True:
            rank = heapq.heappop(queue)[1]
            cosines = (vectors[[candidates[rank]]] @ postings).toarray()[0]
            entry = (-float(np.maximum(cosines - covered, 0).sum()), rank)
            if not queue or entry <= queue[0]:
                break
            heapq.heappush(queue, entry)
        chosen.append(rank)
        covered = np.maximum(covered, cosines)
    return candidates[sorted(chosen)]
