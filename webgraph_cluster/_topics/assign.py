"""Placing new pages in existing clusters."""

from dataclasses import replace
from typing import Any

import networkx as nx
import numpy as np
import pandas as pd
from scipy import sparse

from .._features.page_words import PageWords
from .._features.tfidf import tfidf
from .._features.tokenizer import tokenizer_named
from .._features.vector_signals import center, raw_vectors
from .._features.word_signals import signal_counts, soften
from .._graph.pages import Pages
from .._results.clustering import Clustering
from .._results.profiles import VectorProfile, WordProfile
from .._results.summary import UNPLACED_NAME, Summary
from .._support.errors import InputError
from .._support.matrices import renumbering
from .._support.parallel import blocks, progress
from .profiling import as_score, link_votes

_MAX_HOPS = 10
_CELLS_PER_BLOCK = 4_000_000


def assign(G: nx.Graph, clustering: Clustering, *, threads: int | None = None) -> Clustering:
    """Place the pages of a graph in existing clusters, which keep their numbers and names.

    A page that the clustering already holds stays where it is. A new page joins the cluster
    that it fits best, by the signals that made the clusters; one that has nothing in common
    with any is ``(unplaced)``.

    Parameters
    ----------
    G : networkx graph or view
        New pages, alone or with the old ones that they link to.
    clustering : Clustering
        From any method, or from `Clustering.load`.
    threads : int, optional
        For a sentence model. By default, one for each core.

    Returns
    -------
    Clustering
        Of the pages of `G`, so its sets may be empty and of any size. Its ``scores`` tell how
        well each page fits.

    Examples
    --------
    >>> import webgraph_cluster as wc
    >>> old = wc.from_pages(["a.org/boots/1", "a.org/boots/2", "a.org/tents/3", "a.org/tents/4"])
    >>> groups = wc.cluster(old, 2)
    >>> placed = wc.assign(wc.from_pages(["a.org/sale/tents"]), groups)
    >>> placed.names[placed.membership["http://a.org/sale/tents"]]
    'tents'
    """
    require_clustering(clustering)
    pages = Pages.of(G)
    labels, scores = place(pages, clustering, threads)
    k = cluster_count(clustering)
    has_unplaced = bool((labels < 0).any())
    return replace(
        clustering,
        _nodes=pages.nodes,
        _labels=np.where(labels < 0, k, labels),
        _scores=scores,
        _summaries=[*clustering._summaries[:k], *[Summary(UNPLACED_NAME)] * has_unplaced],
        _has_unplaced=has_unplaced,
        total_cost=None,
    )


def require_clustering(clustering: Any) -> None:
    """Refuse anything but a `Clustering`."""
    if not isinstance(clustering, Clustering):
        raise InputError(
            f"Expected a Clustering, not a {type(clustering).__name__}. Use cluster(G), "
            "tree.cut(n_clusters) or Clustering.load(path)."
        )


def cluster_count(clustering: Clustering) -> int:
    """Count the clusters, less the set of unplaced pages."""
    return len(clustering) - clustering._has_unplaced


def place(
    pages: Pages, clustering: Clustering, threads: int | None
) -> tuple[np.ndarray, np.ndarray]:
    """Return each page's cluster number, or -1, and its score."""
    k, scales = cluster_count(clustering), clustering._profiles.scales
    labels = np.array([clustering.membership.get(node, k) for node in pages.nodes], np.int64)
    labels[labels == k] = -1
    scores = np.array([clustering.scores.get(node, 0.0) for node in pages.nodes])
    # A page whose only neighbours are new waits until they are placed.
    for _ in range(_MAX_HOPS if k else 0):
        waiting = np.flatnonzero(labels < 0)
        votes = link_votes(pages.links, labels, k) * scales.get("links", 0.0)
        for block in progress(
            blocks(len(waiting), min(_CELLS_PER_BLOCK // k + 1, 50_000)), "Pages"
        ):
            rows = waiting[block]
            fit = votes[rows].toarray() + _content_fit(pages.take(rows), clustering, threads)
            best = np.maximum(fit.max(axis=1), 0)
            labels[rows], scores[rows] = np.where(best > 0, fit.argmax(axis=1), -1), as_score(best)
        placed = waiting[labels[waiting] >= 0]
        if "links" not in scales or not (pages.links + pages.links.T)[placed][:, labels < 0].nnz:
            break
    return labels, scores


def _content_fit(pages: Pages, clustering: Clustering, threads: int | None) -> np.ndarray:
    scales, words, vectors = clustering._profiles
    fit, page_words = (
        np.zeros((len(pages), cluster_count(clustering))),
        PageWords(pages, tokenizer_named("1")),
    )
    for name, word_profile in words.items():
        fit += scales[name] * _word_fit(page_words, name, word_profile)
    for name, vector_profile in vectors.items():
        fit += scales[name] * _vector_fit(pages, vector_profile, threads)
    return fit


def _word_fit(page_words: PageWords, name: str, profile: WordProfile) -> np.ndarray:
    terms, (counts,) = signal_counts(page_words, [name])
    columns = pd.Index(profile.terms, dtype=object).get_indexer(pd.Index(terms, dtype=object))
    known = sparse.csr_array(counts @ renumbering(columns, len(profile.terms)))
    return (soften(tfidf(known, profile.idf), profile.softening) @ profile.centroids.T).toarray()


def _vector_fit(pages: Pages, profile: VectorProfile, threads: int | None) -> np.ndarray | float:
    vectors = raw_vectors(PageWords(pages, tokenizer_named("1")), profile.model, threads)
    if not vectors.any():
        return 0.0
    if vectors.shape[1] != len(profile.mean):
        raise InputError(
            f"These pages' embeddings have {vectors.shape[1]} numbers, and the clustering's had "
            f"{len(profile.mean)}. Embed them with the same model."
        )
    return center(vectors, profile.mean) @ profile.centroids.T
