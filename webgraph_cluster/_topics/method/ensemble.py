"""Many perturbed partitions, and the one that they agree on."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np
from scipy import sparse

from ... import _tuning as tuning
from ..._features.stacked import Features
from ..._support.kmeans import fill_clusters, kmeans
from ..._support.matrices import indicator, sample_rows, unit, unit_rows
from ..._support.parallel import map_threads
from .refine import Refiner, refined
from .spectral import embed


def one_partition(features: Features, k: int, seed: int, dimensions_per_cluster: int) -> np.ndarray:
    """Partition the rows once, with a random sample weight on each, as in a bootstrap."""
    rng = np.random.default_rng(seed)
    dimensions = min(dimensions_per_cluster * k, tuning.MAX_DIMENSIONS)
    points = embed(features, dimensions, rng.gamma(2, size=features.size), seed)
    labels = kmeans(points, k, seed, max_iter=20)
    return Refiner(features, labels, k).sweep(rng.permutation(features.size), 4)


def partitions(
    features: Features, k: int, count: int, rng: np.random.Generator, threads: int | None
) -> list[np.ndarray]:
    """Return `count` perturbed partitions."""
    seeds = rng.integers(2**31, size=count).tolist()

    def run(number: int) -> np.ndarray:
        dimensions = tuning.DIMENSIONS_PER_CLUSTER[number % len(tuning.DIMENSIONS_PER_CLUSTER)]
        return one_partition(features, k, seeds[number], dimensions)

    return list(map_threads(run, range(count), "Clustering", threads))


def agreement(runs: Sequence[np.ndarray]) -> float:
    """Return the mean adjusted mutual information between partitions."""
    from sklearn.metrics import adjusted_mutual_info_score

    return float(np.mean([adjusted_mutual_info_score(a, b) for a, b in combinations(runs, 2)]))


def consensus(runs: Sequence[np.ndarray], k: int, seed: int) -> np.ndarray:
    """Cluster the rows by the clusters that they fell in."""
    from sklearn.utils.extmath import randomized_svd

    clusters = sparse.vstack([unit_rows(indicator(labels, k)) for labels in runs])
    left, strengths, _ = randomized_svd(
        clusters.T, min(k, tuning.MAX_DIMENSIONS), random_state=seed
    )
    return kmeans(unit(left * strengths), k, seed, n_init=5 if k < 40 else 2)


def partition(
    features: Features,
    k: int,
    rng: np.random.Generator,
    threads: int | None,
    other_runs: Sequence[np.ndarray] = (),
    *,
    is_quick: bool = False,
) -> np.ndarray:
    """Return `k` clusters: the consensus of runs on a sample, refined on all rows.

    `other_runs` are further partitions of all rows, which vote too. `is_quick` takes the fewest
    runs on a small sample.
    """
    if k in (1, features.size):
        return np.arange(features.size) % k
    limit = tuning.SPLIT_SAMPLE if is_quick else tuning.ENSEMBLE_SAMPLE
    rows = sample_rows(features.size, max(limit, 10 * k), rng)
    affordable = 0 if is_quick else tuning.ENSEMBLE_BUDGET // (len(rows) * k)
    count = int(np.clip(affordable, tuning.MIN_RUNS, tuning.MAX_RUNS))
    runs = partitions(features.take(rows), k, count, rng, threads)
    runs += [labels[rows] for labels in other_runs] * (count // max(len(other_runs), 1))
    labels = np.full(features.size, -1)
    labels[rows] = consensus(runs, k, int(rng.integers(2**31)))
    return fill_clusters(refined(features, labels, k, rng), k)
