"""Growing clusters from a few example pages each."""

import numpy as np

from ... import _tuning as tuning
from ..._features.stacked import Features
from ..._support.matrices import indicator, unit
from .ensemble import partition
from .kmeans import fill_clusters
from .refine import Refiner
from .spectral import embed


def grow_examples(
    features: Features,
    examples: np.ndarray,
    k: int,
    is_exact: bool,
    rng: np.random.Generator,
    threads: int | None,
) -> np.ndarray:
    """Return labels that agree with `examples`, with further clusters for topics that they miss.

    Those come from a partition into `k` that ignores the examples. If `is_exact` there are `k`
    clusters in all, and otherwise one for each of its clusters that holds no example.
    """
    n_given, is_free = examples.max() + 1, examples < 0
    seeds = examples.copy()
    if k > n_given or not is_exact:
        topics = partition(features, min(max(k, n_given), features.size), rng, threads)
        claims = np.bincount(topics[~is_free], minlength=topics.max() + 1)
        sizes = np.bincount(topics[is_free], minlength=len(claims))
        order = np.lexsort((-sizes, claims / np.maximum(sizes, 1e-9)))
        missed = order[: k - n_given] if is_exact else np.flatnonzero(claims == 0)
        for number, topic in enumerate(missed, n_given):
            seeds[is_free & (topics == topic)] = number
        k = n_given + len(missed)
    dimensions = min(4 * max(k, 2), tuning.MAX_DIMENSIONS)
    points = embed(features, dimensions, np.ones(features.size), int(rng.integers(2**31)))
    labels = seeds
    for _ in range(5):
        centroids = unit(indicator(labels, k) @ points)
        labels = np.where(is_free, (points @ centroids.T).argmax(axis=1), examples)
    free = rng.permutation(np.flatnonzero(is_free))
    return fill_clusters(Refiner(features, labels, k).sweep(free, 10), k, is_free)
