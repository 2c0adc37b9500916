"""k-means on the letter n-grams of URLs."""

import networkx as nx
import numpy as np
from scipy import sparse

from .._features.paper_vectors import ngram_vectors
from .._graph.pages import Pages
from .._results.clustering import Clustering
from .._results.hierarchy import roots_at
from .._support.errors import check_cluster_count, check_count
from .._support.kmeans import kmeans, reproducible
from .._support.matrices import indicator, scale_rows, squared_lengths, unit_rows
from .._support.memory import require_memory
from .._support.parallel import progress
from .._topics.model.centers import CenterRule
from .average_link.tree import to_linkage
from .result import paper_clustering


def ngram_kmeans(
    G: nx.Graph,
    n_clusters: int,
    *,
    n: int = 2,
    initial_clusters: int | None = None,
    n_init: int = 10,
    seed: int = 0,
) -> Clustering:
    """Cluster URLs by Euclidean k-means on their letter n-grams (Deepak and Khemani [1]_).

    A URL's vector counts the n-grams inside each of its segments, and is scaled to sum to 1.
    A URL too short to hold any is unplaced.

    Parameters
    ----------
    G : networkx graph or view
    n_clusters : int
    n : int
        The length of the n-grams.
    initial_clusters : int, optional
        The paper's advice for large corpora: make this many clusters, then merge them down to
        `n_clusters` by average link on their pages' cosines.
    n_init : int
        Keep the best of this many starts.
    seed : int

    Returns
    -------
    Clustering

    References
    ----------
    .. [1] Deepak P and D. Khemani, "Unsupervised Learning from URL Corpora", sections 6 and 7.2.

    See Also
    --------
    average_link, kmedoids, cluster

    Examples
    --------
    >>> import webgraph_cluster as wc
    >>> G = wc.from_pages(["tennis.com", "tennisweek.com", "kerala.org", "newkerala.org"])
    >>> sorted(wc.ngram_kmeans(G, 2)[0])
    ['http://kerala.org/', 'http://newkerala.org/']
    """
    pages = Pages.of(G)
    check_cluster_count(n_clusters, len(pages))
    check_count("n_init", n_init)
    check_count("seed", seed, 0)
    first_count = n_clusters if initial_clusters is None else initial_clusters
    check_count("initial_clusters", first_count, n_clusters)
    check_cluster_count(first_count, len(pages))
    pages.require_urls("ngram_kmeans")
    vectors = ngram_vectors(pages.urls, n)
    require_memory(
        24 * first_count * vectors.shape[1], "k-means' table of centres", "Lower n or the count."
    )
    rows = np.flatnonzero(np.diff(vectors.indptr))
    if len(rows) < first_count:
        rows = np.arange(len(pages))
    labels = np.full(len(pages), -1)
    labels[rows] = best_kmeans(vectors[rows], first_count, seed, n_init)
    rule = CenterRule("ngram", {"n": int(n)}, labels.copy())
    if first_count > n_clusters:
        labels[rows] = _merge_down(vectors[rows], labels[rows], n_clusters)[labels[rows]]
    parameters = {
        "n_clusters": n_clusters,
        "n": n,
        "initial_clusters": initial_clusters,
        "n_init": n_init,
        "seed": seed,
    }
    return paper_clustering(pages, labels, rule, "ngram_kmeans", parameters)


def best_kmeans(vectors: sparse.csr_array, k: int, seed: int, n_init: int) -> np.ndarray:
    """Return the labels of least squared error among several starts."""

    def explained(labels: np.ndarray) -> float:
        return float((squared_lengths(indicator(labels, k) @ vectors) / np.bincount(labels)).sum())

    seeds = np.random.default_rng(seed).integers(2**31, size=n_init).tolist()
    with reproducible():
        runs = (kmeans(vectors, k, start, max_iter=300) for start in progress(seeds, "k-means"))
        return max(runs, key=explained)


def _merge_down(vectors: sparse.csr_array, labels: np.ndarray, count: int) -> np.ndarray:
    """Return the merged cluster of each label."""
    from .._similarity.vector_measures import DotMeasure
    from .average_link.chain import chain_merges

    sizes = np.bincount(labels)
    means = scale_rows(indicator(labels, len(sizes)) @ unit_rows(vectors), 1 / sizes)
    return roots_at(to_linkage(*chain_merges(DotMeasure(means).matrix(), sizes))[0], count)
