"""The topics of a large graph of which only the links are known: its communities.

No sample of such a graph holds its structure, and there is no other signal to weigh.
"""

import numpy as np
from scipy import sparse

from ... import _tuning as tuning
from ..._links.louvain import between_groups, louvain
from ..._links.modularity import modularity
from ..._support.matrices import indicator, rows_by_label
from ..._support.parallel import map_threads
from .neighbors import merged_down

_RESOLUTION_STEPS = (1.0, 4.0, 16.0)
_MAX_HOPS = 20


def link_communities(
    graph: sparse.csr_array, n_clusters: int | None, resolution: float, min_size: int, seed: int
) -> np.ndarray | None:
    """Return each node's community in a symmetric graph, or -1 in a tiny detached piece.

    Returns None if the graph has too few communities, or is mostly such pieces.
    """
    rng, is_linked = np.random.default_rng(seed), np.diff(graph.indptr) > 0
    least = max(min_size, round(tuning.LEAST_COMMUNITY_SHARE * graph.shape[0]), 2)
    for step in _RESOLUTION_STEPS:
        found = louvain(graph, step, rng, is_quick=True)
        labels = _without_small(graph, found, least)
        if np.mean(labels[is_linked] < 0) > tuning.MOST_DETACHED:
            return None
        count = int(labels.max()) + 1
        n_clusters = n_clusters or max(round(count * resolution), 1)
        if count >= n_clusters:
            return labels if count == n_clusters else merged_down(graph, labels, n_clusters, step)
    return None


def link_subtopics(
    graph: sparse.csr_array, labels: np.ndarray, seed: int, least: int, threads: int | None
) -> np.ndarray:
    """Split each cluster that has communities of its own, of at least `least` nodes."""

    def split(rows: np.ndarray) -> np.ndarray:
        own = graph[rows][:, rows]
        found = louvain(
            own, tuning.LINK_SPLIT_RESOLUTION, np.random.default_rng(seed), is_quick=True
        )
        parts = _without_small(own, found, least)
        if parts.max() < 1 or modularity(own, parts) < tuning.LEAST_SPLIT:
            return np.zeros(len(rows), np.int64)
        return np.maximum(parts, 0)

    members, finer, count = rows_by_label(labels, labels.max() + 1), labels.copy(), 0
    for rows, parts in zip(members, map_threads(split, members, "Subtopics", threads), strict=True):
        finer[rows] = count + parts
        count += parts.max() + 1
    return finer


def _without_small(graph: sparse.csr_array, labels: np.ndarray, least: int) -> np.ndarray:
    """Number the communities by size. A small one joins that which it links to most, or is -1."""
    sizes = np.bincount(labels)
    kept = np.argsort(-sizes, kind="stable")[: tuning.MOST_COMMUNITIES]
    kept = kept[sizes[kept] >= least]
    numbers = np.full(len(sizes), -1)
    numbers[kept] = np.arange(len(kept))
    if 0 < len(kept) < len(sizes):
        between = between_groups(graph, labels)
        # Some reach a kept community only through other small ones.
        for _ in range(_MAX_HOPS):
            small = np.flatnonzero(numbers < 0)
            pulls = between[small] @ indicator(numbers, len(kept)).T
            if not len(joining := np.flatnonzero(np.diff(pulls.indptr))):
                break
            numbers[small[joining]] = pulls[joining].argmax(axis=1).ravel()
    return numbers[labels]
