"""Growing clusters from a few example pages each."""

import numpy as np
from scipy import sparse

from ... import _tuning as tuning
from ..._features.stacked import StackedVectors
from ..._similarity.connect import SimilarityGraph
from ..._support.matrices import balanced, cosines_with_others, row_shares

_ROUNDS = 2
_SMOOTHING_STEPS = 15


def least_pages(examples: np.ndarray, n_clusters: int, min_size: int) -> int:
    """Count the pages that it takes to fill clusters, each of which holds its own examples."""
    sizes = np.bincount(examples[examples >= 0], minlength=n_clusters)
    return int(np.maximum(sizes, min_size).sum())


def grow_examples(
    graph: SimilarityGraph,
    topics: np.ndarray,
    examples: np.ndarray,
    n_clusters: int | None,
    min_size: int,
) -> np.ndarray:
    """Return clusters that agree with `examples`, and more from the `topics` that those miss.

    Each row's likeness to the examples is spread among its neighbours (Zhou et al. 2004).
    """
    seeds, is_free = _with_missed_topics(topics, examples, n_clusters, min_size), examples < 0
    k, walk = n_clusters or seeds.max() + 1, row_shares(balanced(graph.weights))
    # With no signals to go by, nodes are alike if they have the same neighbours.
    rows, stacked = (
        np.arange(graph.size),
        StackedVectors(walk, np.zeros((graph.size, 0), np.float32)),
    )
    if graph.combined is not None and (examples[graph.searched] >= 0).sum() == (~is_free).sum():
        rows, stacked = graph.searched, graph.combined.stacked()

    def likeness(labels: np.ndarray) -> np.ndarray:
        sums, found = stacked.sums(labels[rows], k), np.zeros((graph.size, k), np.float32)
        products, lengths = stacked.products(slice(None), sums), sums.squared_lengths() ** 0.5
        found[rows] = cosines_with_others(
            products, lengths, stacked.squared_lengths(), labels[rows]
        )
        return found

    # Some examples are like every page. That is taken off, or their clusters would swallow all.
    first = likeness(seeds)
    scores = first = _smoothed(first - first.mean(axis=0), walk, tuning.EXAMPLE_SMOOTHING)
    for _ in range(_ROUNDS):
        grown = likeness(np.where(is_free, scores.argmax(axis=1), examples))
        scores = first + tuning.GROWN_WEIGHT * _smoothed(grown, walk, tuning.EXAMPLE_SMOOTHING**2)
    has_edges = np.diff(walk.indptr) > 0
    return np.where(is_free & has_edges, scores.argmax(axis=1), examples)


def _with_missed_topics(
    topics: np.ndarray, examples: np.ndarray, n_clusters: int | None, min_size: int
) -> np.ndarray:
    """Return `examples` with a further label for each topic that holds none, or up to a count."""
    n_given, is_free, seeds = examples.max() + 1, examples < 0, examples.copy()
    claims, sizes = (
        np.bincount(topics[m] + 1, None, topics.max() + 2)[1:] for m in (~is_free, is_free)
    )
    order = np.lexsort((-sizes, claims / np.maximum(sizes, 1e-9)))
    room = (len(topics) - least_pages(examples, n_given, min_size)) // min_size
    count = n_clusters - n_given if n_clusters else min(np.count_nonzero(claims == 0), room)
    for number, topic in enumerate(order[: max(count, 0)], n_given):
        seeds[is_free & (topics == topic)] = number
    return seeds


def _smoothed(scores: np.ndarray, walk: sparse.csr_array, share: float) -> np.ndarray:
    """Spread scores among neighbours, who give this share of each row's."""
    smoothed = scores
    for _ in range(_SMOOTHING_STEPS):
        smoothed = (1 - share) * scores + share * (walk @ smoothed)
    return smoothed / (smoothed.std() or 1)
