"""Two ways to give every cluster a smallest size."""

import numpy as np

from ..._features.stacked import Features
from ..._support.parallel import blocks
from .refine import Refiner


def dissolve_small(features: Features, labels: np.ndarray, min_size: int) -> np.ndarray:
    """Share out the rows of each small cluster among the others, the smallest cluster first."""
    sizes = np.bincount(labels)
    if sizes.min() >= min_size:
        return labels
    refiner, labels = Refiner(features, labels, len(sizes)), labels.copy()
    while np.count_nonzero(sizes) > 1 and sizes[sizes > 0].min() < min_size:
        smallest = np.where(sizes > 0, sizes, np.inf).argmin()
        rows, sizes[smallest] = np.flatnonzero(labels == smallest), 0
        labels[rows] = np.where(sizes > 0, refiner.scores(rows), -np.inf).argmax(axis=1)
        sizes += np.bincount(labels[rows], minlength=len(sizes))
    return labels


def top_up_small(features: Features, labels: np.ndarray, min_size: int) -> np.ndarray:
    """Keep every cluster, and fill the small ones with the rows that lose least by moving."""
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
            if sizes[labels[row]] > min_size:
                sizes[labels[row]] -= 1
                sizes[small] += 1
                labels[row] = small
    return labels
