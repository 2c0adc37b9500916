"""Joining each page to the nearest of some central pages."""

import numpy as np

from .._similarity.measure import BLOCK_ROWS, Measure
from .._support.parallel import blocks, map_threads


def nearest_centers(
    measure: Measure, centers: np.ndarray, threads: int | None = None
) -> tuple[np.ndarray, np.ndarray]:
    """Return each page's nearest centre, or -1, and its similarity, which is 0 for a centre."""

    def nearest_in(band: slice) -> tuple[np.ndarray, np.ndarray]:
        scores = measure.block(centers[band])
        return band.start + scores.argmax(axis=0), scores.max(axis=0)

    labels, best = np.full(measure.size, -1), np.zeros(measure.size)
    bands = blocks(len(centers), BLOCK_ROWS)
    for nearest, similarities in map_threads(nearest_in, bands, "Joining", threads):
        labels = np.where(similarities > best, nearest, labels)
        best = np.maximum(best, similarities)
    labels[centers], best[centers] = np.arange(len(centers)), 0
    return labels, best
