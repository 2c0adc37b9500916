"""Partitioning around medoids (PAM), the second paper's baseline."""

from collections.abc import Iterable

import networkx as nx
import numpy as np

from .._graph.arrays import Node
from .._graph.lookup import rows_of
from .._graph.pages import Pages
from .._results.clustering import Clustering
from .._similarity.choose import MeasureName, measure_on
from .._support.errors import InputError, check_cluster_count, check_count, counted, warn
from .._support.matrices import indicator, sample_rows
from .._support.parallel import blocks, progress
from .centers import nearest_centers
from .result import center_rule, one_page_each, paper_clustering


def kmedoids(
    G: nx.Graph,
    n_clusters: int,
    *,
    measure: MeasureName = "text",
    medoids: Iterable[Node] | None = None,
    seed: int = 0,
    sample_size: int = 5_000,
    threads: int | None = None,
) -> Clustering:
    """Swap medoids for other pages until no swap brings pages closer to their medoids.

    Parameters
    ----------
    G : networkx graph or view
    n_clusters : int
    measure : {"text", "urlsim", "ngram", "ranksum", "combined", "edges"} or URLSim
        By default the cosine of term frequencies, as in `hits_clusters`.
    medoids : iterable of nodes, optional
        The `n_clusters` pages to start from. By default, random ones.
    seed : int
    sample_size : int
        With more pages than this, medoids are found in a seeded sample, and a warning says so.
    threads : int, optional
        By default, one for each core.

    Returns
    -------
    Clustering
        Its ``centers`` are the medoids, and its ``total_cost`` is as in `total_cost`.

    See Also
    --------
    average_link, ngram_kmeans, cluster

    References
    ----------
    .. [1] R. Dutta, I. Ghosh, A. Kundu and D. Mukhopadhyay, "An Advanced Partitioning Approach of
       Web Page Clustering utilizing Content & Link Structure", Tables 3 and 4.

    Examples
    --------
    >>> import webgraph_cluster as wc
    >>> G = wc.from_pages(["a.org/boots/1", "a.org/boots/2", "a.org/tents/3", "a.org/tents/4"])
    >>> wc.kmedoids(G, 2, measure="ngram").names
    ['Boots', 'Tents']
    """
    pages = Pages.of(G)
    check_cluster_count(n_clusters, len(pages))
    check_count("seed", seed, 0)
    check_count("sample_size", sample_size)
    rng = np.random.default_rng(seed)
    if medoids is None:
        start = rng.choice(len(pages), n_clusters, replace=False)
    elif len(start := np.unique(rows_of(G, pages.nodes, medoids))) != n_clusters:
        raise InputError(
            f"medoids names {counted(len(start), 'different page')}, and n_clusters is "
            f"{n_clusters}. Give one medoid for each cluster."
        )
    rows = np.union1d(sample_rows(len(pages), sample_size, rng), start)
    if len(rows) < len(pages):
        warn(
            f"kmedoids sought its medoids in a sample of {len(rows):,} of {len(pages):,} pages "
            f"(seed {seed}). Raise sample_size to use more."
        )
    similarity = measure_on(G, pages, measure, threads)
    found = rows[pam(similarity.among(rows, threads), np.searchsorted(rows, start), rng)]
    labels, similarities = nearest_centers(similarity, found, threads)
    parameters = {
        "n_clusters": n_clusters,
        "measure": str(measure),
        "seed": seed,
        "sample": len(rows),
    }
    return paper_clustering(
        pages,
        labels,
        center_rule(pages, measure, one_page_each(found, len(pages))),
        "kmedoids",
        parameters,
        centers=found,
        total_cost=float(similarities.sum()),
        threads=threads,
    )


def pam(similarities: np.ndarray, medoids: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Return medoids that no single swap improves, by the total cost of the other pages.

    The gains of swapping a page for every medoid come from one pass over the pages, and the
    best swap in each block of candidates is made at once (Schubert and Rousseeuw's FasterPAM).
    """
    size, medoids = len(similarities), medoids.copy()
    # With the diagonal above all else, each medoid adds the same, whichever page it is.
    np.fill_diagonal(similarities, similarities.max() + 1)
    order, bands = rng.permutation(size), blocks(size, 32)
    tolerance, unchanged, step = 1e-6 * float(similarities.max()), 0, 0
    # Each page has its nearest medoid, and its similarities to the nearest and the second nearest.
    # The `stale` pages are those for which a swap may have changed these.
    nearest, first, second = np.zeros(size, np.int64), np.zeros(size), np.full(size, -np.inf)
    stale = np.arange(size)
    with progress(None, "Swapping") as bar:
        while unchanged < len(bands):
            if not unchanged:
                near = similarities[np.ix_(stale, medoids)]
                nearest[stale], first[stale] = near.argmax(axis=1), near.max(axis=1)
                if len(medoids) > 1:
                    second[stale] = np.partition(near, -2, axis=1)[:, -2]
                members = indicator(nearest, len(medoids))
            candidates = order[bands[step % len(bands)]]
            offers = similarities[candidates]
            kept = np.maximum(offers, first)
            gains = (kept - first).sum(axis=1) + members @ (np.maximum(offers, second) - kept).T
            gains[:, np.isin(candidates, medoids)] = 0
            old, new = np.unravel_index(gains.argmax(), gains.shape)
            unchanged, step = unchanged + 1, step + 1
            if gains[old, new] > tolerance:
                # A swap matters only to pages that have either medoid among their best two.
                lost, won = similarities[medoids[old]], offers[new]
                stale = np.flatnonzero((lost >= second) | (won > second))
                medoids[old], unchanged = candidates[new], 0
            bar.update()
    return np.sort(medoids)
