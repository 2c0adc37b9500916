"""Choosing the number of clusters."""

import numpy as np
from scipy import sparse

from ... import _tuning as tuning
from ..._features.stacked import Features
from ..._links.modularity import modularity
from ..._support.matrices import sample_rows
from ..._support.parallel import blocks
from .ensemble import agreement, partitions


def choose_count(features: Features, rng: np.random.Generator, threads: int | None) -> int:
    """Return the count whose clusters best keep neighbours together, run after run.

    A count's merit is the modularity of its partitions on the nearest-neighbour graph of a
    sample, times the square root of their agreement.
    """
    sample = features.take(sample_rows(features.size, tuning.COUNT_SAMPLE, rng))
    if sample.size < 4:
        return 1
    graph = _neighbor_graph(sample)
    if not graph.nnz:
        return 1

    def merit(k: int) -> float:
        runs = partitions(sample, k, 4, rng, threads)
        cohesion = np.mean([modularity(graph, labels) for labels in runs])
        return float(cohesion * max(agreement(runs), 0) ** 0.5)

    merits, k = {1: 0.01}, 2
    while k <= min(sample.size // 2, tuning.MAX_COUNT):
        merits[k] = merit(k)
        best = max(merits, key=merits.__getitem__)
        failures = sum(tried > best for tried in merits)
        if failures >= tuning.COUNT_PATIENCE + (k < 12):
            break
        k = max(k + 1, round(k * tuning.COUNT_GROWTH))
    best = max(merits, key=merits.__getitem__)
    # The steps skip some small counts, where being one out is plain to see.
    for k in (best - 1, best + 1):
        if 1 < best < 16 and k not in merits and k <= sample.size // 2:
            merits[k] = merit(k)
    return max(merits, key=merits.__getitem__)


def _neighbor_graph(features: Features) -> sparse.csr_array:
    terms, vectors = features
    count = int(
        min(
            max(tuning.NEIGHBORS_PER_ROOT * np.sqrt(features.size), tuning.MIN_NEIGHBORS),
            features.size // 2,
        )
    )
    bands = []
    for band in blocks(features.size, 512):
        scores = (terms[band] @ terms.T).toarray() + vectors[band] @ vectors.T
        np.fill_diagonal(scores[:, band], 0)
        bar = np.partition(scores, -count, axis=1)[:, [-count]]
        # Ties with the last neighbour all stay, or the order of equal pages would make clusters.
        bands.append(sparse.csr_array(np.where(scores >= np.maximum(bar * 0.9999, 0), scores, 0)))
    graph = sparse.vstack(bands)
    return sparse.csr_array(graph + graph.T)
