"""Divide: the groups among some rows. Clusters, subtopics and splits all come from here."""

from typing import NamedTuple

import numpy as np

from ..._features.stacked import Features
from ..._similarity.communities import absorbed
from ..._similarity.weigh import Weighed
from ..._support.parallel import blocks, map_threads
from .examples import grow_examples
from .runs import Runs, consensus, stability

_CELLS_PER_BLOCK = 2_000_000


class Options(NamedTuple):
    """See `cluster` for their meaning."""

    seed: int = 0
    resolution: float = 1.0
    min_size: int = 1
    threads: int | None = None


class Division(NamedTuple):
    """Each row's group or -1, and the runs on the sample at `rows` that it was found from."""

    labels: np.ndarray
    rows: np.ndarray
    runs: list[np.ndarray]

    def stability(self, labels: np.ndarray) -> np.ndarray:
        """Return how well the runs repeat each cluster, once rows have moved to `labels`."""
        return stability(self.runs, labels[self.rows], labels.max(initial=-1) + 1)


def divide(
    weighed: Weighed, n_clusters: int | None, options: Options, examples: np.ndarray | None = None
) -> Division:
    """Return the consensus of resampled runs (Monti et al. 2003), spread from a sample to all rows.

    With no `n_clusters` the runs decide the count, which is 1 if no signal beats chance. `examples`
    holds a cluster number or -1 for each row. Those clusters keep their numbers.
    """
    size, rows = weighed.signals.size, weighed.rows
    given = np.full(size, -1) if examples is None else examples
    runner, runs, labels = (
        Runs(weighed.graph, options.seed, options.threads),
        [],
        np.zeros(len(rows), np.int64),
    )
    if not n_clusters and weighed.trust.beats_chance:
        runs = runner.steadiest()
        labels = consensus(runs, weighed.similarities, None)
    k = n_clusters or min(round((labels.max() + 1) * options.resolution), len(rows))
    if k <= 1:
        labels = np.zeros(len(rows), np.int64)
    elif k != labels.max() + 1:
        runs = runner.with_count(k)
        labels = consensus(runs, weighed.similarities, k)
    if not n_clusters:
        labels = absorbed(weighed.graph, labels, options.min_size * len(rows) / size)
    if given.max() >= 0:
        labels = grow_examples(weighed, labels, given[rows], n_clusters, options.min_size)
    if not labels.max():
        return Division(np.zeros(size, np.int64), rows, runs)
    return Division(_spread(weighed, labels, given, options), rows, runs)


def _spread(weighed: Weighed, found: np.ndarray, given: np.ndarray, options: Options) -> np.ndarray:
    """Give the other rows their nearest group, and fill the groups that are too small."""
    signals, k = weighed.signals, found.max() + 1
    labels = np.full(signals.size, -1)
    labels[weighed.rows] = found
    if len(found) == signals.size and np.bincount(found + 1)[1:].min() >= options.min_size:
        return labels
    vectors = {name: signals.by_name[name].vectors for name in weighed.trust.factors}
    features = Features.stacked(vectors, weighed.trust.factors, signals.size)
    centers, best = features.centroids(labels, k), np.zeros(signals.size, np.float32)

    def place(block: slice) -> None:
        fits = features.products(block, centers)
        best[block] = fits.max(axis=1)
        is_open = (labels[block] < 0) & (best[block] > 0)
        labels[block] = np.where(is_open, fits.argmax(axis=1), labels[block])

    list(
        map_threads(
            place, blocks(signals.size, _CELLS_PER_BLOCK // k + 1), "Pages", options.threads
        )
    )
    sizes = np.bincount(labels + 1, minlength=k + 1)[1:]
    for small in np.flatnonzero(sizes < options.min_size):
        own = Features(centers.terms[[small]], centers.vectors[[small]])
        losses = best - features.products(slice(0, signals.size), own)[:, 0]
        for row in np.argsort(losses, kind="stable"):
            if sizes[small] == options.min_size:
                break
            if labels[row] < 0 or (sizes[labels[row]] > options.min_size and given[row] < 0):
                sizes[labels[row]] -= labels[row] >= 0
                labels[row], sizes[small] = small, sizes[small] + 1
    return labels
