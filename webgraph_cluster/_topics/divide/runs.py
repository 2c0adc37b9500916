"""Resampled runs of Louvain: the resolution at which they agree, and what they agree on."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np
from scipy import sparse

from ... import _tuning as tuning
from ..._links.modularity import modularity
from ..._similarity.communities import communities, least_size, merged_down
from ..._support.parallel import map_threads

_SEARCH_STEPS = 8


class Runs:
    """Partitions of a graph, each with random weights on its rows: a bootstrap (Rubin 1981)."""

    def __init__(self, graph: sparse.csr_array, seed: int, threads: int | None) -> None:
        self.graph, self.rng, self.threads = graph, np.random.default_rng(seed), threads

    def at(self, resolutions: Sequence[float], most: int | None = None) -> list[np.ndarray]:
        """Return a run at each resolution, with its communities merged down to `most`."""
        graph = self.graph

        def run(task: tuple[float, np.random.Generator]) -> np.ndarray:
            resolution, rng = task
            weights = rng.gamma(tuning.WEIGHT_SHAPE, size=graph.shape[0]).astype(np.float32)
            data = graph.data * weights[graph.indices] * weights.repeat(np.diff(graph.indptr))
            resampled = sparse.csr_array((data, graph.indices, graph.indptr), graph.shape)
            labels = communities(resampled, resolution, rng)
            return merged_down(graph, labels, most, resolution) if most else labels

        tasks = list(zip(resolutions, self.rng.spawn(len(resolutions)), strict=True))
        return list(map_threads(run, tasks, "Clustering", self.threads))

    def steadiest(self) -> list[np.ndarray]:
        """Return runs at the resolution where communities are both clear and repeatable.

        Its merit is modularity × agreement between runs (Lange et al. 2004). The top of that curve
        is noisy, so all resolutions near the top are averaged.
        """
        trials, merits = self.at(np.repeat(tuning.RESOLUTIONS, tuning.TRIAL_RUNS).tolist()), []
        for start in range(0, len(trials), tuning.TRIAL_RUNS):
            runs = trials[start : start + tuning.TRIAL_RUNS]
            cohesion = np.nan_to_num(np.mean([modularity(self.graph, run) for run in runs]))
            merits.append(cohesion * np.mean([_agreement(a, b) for a, b in combinations(runs, 2)]))
        weights = np.exp(
            (np.array(merits) - max(merits)) / (tuning.MERIT_TOLERANCE * max(*merits, 1e-9))
        )
        resolution = np.exp(np.average(np.log(tuning.RESOLUTIONS), weights=weights))
        return self.at([resolution] * tuning.RUNS)

    def with_count(self, k: int) -> list[np.ndarray]:
        """Return runs with `k` communities, or as many as the graph has."""
        resolution = best = tuning.RESOLUTIONS[1]
        most = 0
        for _ in range(_SEARCH_STEPS):
            count = min(run.max() + 1 for run in self.at([resolution] * 2))
            if count > most:
                best, most = resolution, count
            if count >= k:
                break
            resolution *= np.clip(k / max(count, 1), 1.3, 4)
        return self.at([best] * tuning.RUNS, k)


def consensus(runs: Sequence[np.ndarray], similarities: np.ndarray, k: int | None) -> np.ndarray:
    """Return the groups that the runs agree on, with -1 for strays (Fred and Jain 2005).

    Two rows are as far apart as the share of runs that part them. Average link joins the groups
    that most runs do or, for a count `k`, Ward's method gives that many.
    """
    from scipy.cluster.hierarchy import linkage
    from scipy.sparse.csgraph import connected_components
    from scipy.spatial.distance import pdist, squareform

    table = np.column_stack(runs)
    rows = np.flatnonzero((table >= 0).mean(axis=1) >= 0.5)
    rows = rows if len(rows) >= max(k or 2, 2) else np.arange(len(table))
    apart = pdist(table[rows], "hamming")
    if k:
        alike = squareform(similarities[np.ix_(rows, rows)], checks=False)
        # What the runs leave open, the rows' own similarity settles, with the vote of one run.
        apart += (1 - alike / max(alike.max(), 1e-30)) / len(runs)
        merges = linkage(np.sqrt(apart, out=apart), "ward")[: len(rows) - k]
    else:
        merges = linkage(apart, "average")
        merges = merges[merges[:, 2] < tuning.APART]
    ends = merges[:, :2].astype(np.int64).ravel(), np.arange(len(merges)).repeat(2) + len(rows)
    forest = sparse.csr_array((np.ones(2 * len(merges)), ends), (2 * len(rows),) * 2)
    groups = connected_components(forest, directed=False)[1][: len(rows)]
    usual = len(rows) / max(table.max(axis=0).mean() + 1, 1)
    least = 1 if k else least_size(usual, len(rows))
    is_kept, labels = np.bincount(groups) >= least, np.full(len(table), -1)
    labels[rows] = np.where(is_kept, is_kept.cumsum() - 1, -1)[groups]
    return labels


def stability(runs: Sequence[np.ndarray], labels: np.ndarray, k: int) -> np.ndarray:
    """Return each cluster's mean Jaccard index with its best match in each run (Hennig 2007)."""
    found = np.zeros(k)
    for run in runs:
        shared = _contingency(labels, run, k)[1:]
        either = shared.sum(axis=1, keepdims=True) + shared.sum(axis=0) - shared
        found += (shared / np.maximum(either, 1))[:, 1:].max(axis=1, initial=0) / len(runs)
    return found.round(3)


def _agreement(first: np.ndarray, second: np.ndarray) -> float:
    """Return the normalised mutual information. scikit-learn's takes longer than a small run."""
    joint = _contingency(first, second, first.max() + 1) / len(first)
    both, *each = (
        -(p[p > 0] * np.log(p[p > 0])).sum() for p in (joint, joint.sum(0), joint.sum(1))
    )
    return 2 - 2 * both / sum(each) if both > 1e-9 else 1.0


def _contingency(first: np.ndarray, second: np.ndarray, k: int) -> np.ndarray:
    """Count the rows with each pair of labels. The first row and column are for -1."""
    width = second.max() + 2
    return np.bincount((first + 1) * width + second + 1, minlength=(k + 1) * width).reshape(
        -1, width
    )
