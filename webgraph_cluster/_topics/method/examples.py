"""Growing clusters from a few example pages each."""

import numpy as np
from scipy import sparse

from ... import _tuning as tuning
from ..._features.stacked import Features
from ..._support.kmeans import fill_clusters
from ..._support.matrices import sample_rows, scale_rows
from .neighbors import neighborhoods
from .refine import Refiner

_SMOOTHING_STEPS = 15


def missed_topics(topics: np.ndarray, examples: np.ndarray, n_clusters: int | None) -> np.ndarray:
    """Return `examples` with further labels, on the rows of the `topics` that they miss.

    With `n_clusters` there are that many labels in all. Otherwise each topic that holds no
    example gets one.
    """
    n_given, is_free, seeds = examples.max() + 1, examples < 0, examples.copy()
    if n_clusters != n_given:
        claims = np.bincount(topics[~is_free], minlength=topics.max() + 1)
        sizes = np.bincount(topics[is_free], minlength=len(claims))
        order = np.lexsort((-sizes, claims / np.maximum(sizes, 1e-9)))
        missed = order[: n_clusters - n_given] if n_clusters else np.flatnonzero(claims == 0)
        for number, topic in enumerate(missed, n_given):
            seeds[is_free & (topics == topic)] = number
    return seeds


def grow_examples(
    features: Features, seeds: np.ndarray, examples: np.ndarray, k: int, rng: np.random.Generator
) -> np.ndarray:
    """Return `k` clusters that start from the labels in `seeds`, and agree with `examples`."""
    is_free = examples < 0
    rows = sample_rows(features.size, tuning.GRAPH_SAMPLE, rng)
    near = neighborhoods(features.take(rows)).near
    walk = scale_rows(near, 1 / np.maximum(near.sum(axis=1), 1e-30))

    def likeness(labels: np.ndarray) -> np.ndarray:
        scores = Refiner(features, labels, k).scores(rows)
        return scores / (scores.std() or 1)

    # Some examples are like every page. That is taken off, or their clusters would swallow all.
    first = likeness(seeds)
    first = _smoothed(first - first.mean(axis=0), walk, tuning.EXAMPLE_SMOOTHING)
    labels, scores = examples.copy(), first
    for _ in range(tuning.EXAMPLE_ROUNDS):
        labels[rows] = np.where(is_free[rows], scores.argmax(axis=1), examples[rows])
        grown = _smoothed(likeness(labels), walk, tuning.EXAMPLE_SMOOTHING**2)
        scores = first + tuning.GROWN_WEIGHT * grown
    labels[rows] = np.where(is_free[rows], scores.argmax(axis=1), examples[rows])
    labels = Refiner(features, labels, k).sweep(np.flatnonzero(labels < 0), 1)
    return fill_clusters(labels, k, is_free)


def _smoothed(scores: np.ndarray, walk: sparse.csr_array, share: float) -> np.ndarray:
    """Spread scores among neighbours, who give this share of each row's."""
    smoothed = scores
    for _ in range(_SMOOTHING_STEPS):
        smoothed = (1 - share) * scores + share * (walk @ smoothed)
    return smoothed / (smoothed.std() or 1)
