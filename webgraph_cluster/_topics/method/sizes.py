"""Two ways to give every cluster a smallest size. Rows with a label in `examples` never move."""

import numpy as np

from ..._features.stacked import Features
from ..._support.parallel import blocks


def least_pages(examples: np.ndarray, n_clusters: int, min_size: int) -> int:
    """Count the pages that it takes to fill clusters, each of which holds its own examples."""
    sizes = np.bincount(examples[examples >= 0], minlength=n_clusters)
    return int(np.maximum(sizes, min_size).sum())


def dissolve_small(
    features: Features, labels: np.ndarray, min_size: int, examples: np.ndarray
) -> np.ndarray:
    """Share out the rows of each small cluster that has no examples, the smallest first.

    The clusters that are left are numbered from 0, in their old order.
    """
    from .refine import Refiner

    sizes, n_kept = np.bincount(labels), examples.max() + 1
    if sizes.min() >= min_size:
        return labels
    refiner, labels = Refiner(features, labels, len(sizes)), labels.copy()
    while np.count_nonzero(sizes) > 1 and sizes[n_kept:].any():
        smallest = n_kept + np.where(sizes > 0, sizes, np.inf)[n_kept:].argmin()
        needed = least_pages(examples, int(np.count_nonzero(sizes)), min_size)
        if sizes[smallest] >= min_size and needed <= len(labels):
            break
        rows, sizes[smallest] = np.flatnonzero(labels == smallest), 0
        labels[rows] = np.where(sizes > 0, refiner.scores(rows), -np.inf).argmax(axis=1)
        sizes += np.bincount(labels[rows], minlength=len(sizes))
    return np.unique(labels, return_inverse=True)[1]


def top_up_small(
    features: Features, labels: np.ndarray, min_size: int, examples: np.ndarray
) -> np.ndarray:
    """Keep every cluster, and fill the small ones with the rows that lose least by moving."""
    from .refine import Refiner

    sizes = np.bincount(labels)
    if sizes.min() >= min_size:
        return labels
    refiner, labels = Refiner(features, labels, len(sizes)), labels.copy()
    for small in np.flatnonzero(sizes < min_size):
        losses = np.empty(len(labels))
        for block in blocks(len(labels), 10_000):
            scores = refiner.scores(np.arange(block.start, block.stop))
            losses[block] = scores.max(axis=1) - scores[:, small]
        for row in np.argsort(losses, kind="stable"):
            if sizes[small] == min_size:
                break
            if sizes[labels[row]] > min_size and examples[row] < 0:
                sizes[labels[row]] -= 1
                sizes[small] += 1
                labels[row] = small
    return labels
