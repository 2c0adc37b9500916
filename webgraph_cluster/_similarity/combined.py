"""A similarity between pages from the default method's features.

The features' cosine alone is blind between pages that share no term, and average link on it
ends in one giant cluster. So it is averaged with the cosine in the main directions, and with
the share of partitions, from coarse to fine, that put the two pages together.
"""

import numpy as np
from scipy import sparse

from .. import _tuning as tuning
from .._features.content import Content
from .._features.stacked import Features
from .._graph.pages import Pages
from .._support.kmeans import kmeans, reproducible
from .._support.matrices import evenly_spaced, indicator, sample_rows, scale_rows, unit
from .._support.parallel import map_threads
from .._topics.method.ensemble import one_partition
from .._topics.method.refine import Refiner
from .._topics.method.signals import combine
from .._topics.method.spectral import embed, embed_by_sample
from .measure import Measure
from .vector_measures import DotMeasure

_MAX_DIMENSIONS = 64
_SCALES = 16
# In a large corpus, the directions and the partitions' centres are found on this many pages.
_DIRECTION_SAMPLE = 5_000
_CENTER_SAMPLE = 2_000
# They then tell less of a page, so each has this share of the similarity in place of a third.
_SHARE_IF_LARGE = 0.2


def combined_measure(pages: Pages, threads: int | None) -> Measure:
    """Return a similarity from 0 to 1. A page with nothing to go on has 0 with all."""
    with reproducible():
        features = combine(Content(pages), None, 0, threads).features
        rows = features.filled_rows()
        if not len(rows):
            return DotMeasure(features.terms)
        if len(rows) < features.size:
            features = Features(features.terms[rows], features.vectors[rows])
        finest = min(round(len(rows) ** 0.5) + 1, _MAX_DIMENSIONS, len(rows))
        counts = np.geomspace(min(2, finest), finest, _SCALES).round().astype(int).tolist()
        is_large = len(rows) > tuning.ENSEMBLE_SAMPLE
        points, runs = (_scales_by_sample if is_large else _scales)(features, counts, threads)
    share = _SHARE_IF_LARGE if is_large else 1 / 3
    factors = ((1 - 2 * share) / features.squared_lengths()) ** 0.5
    together = _memberships(runs) * np.float32(share / len(runs)) ** 0.5
    sparse_part = sparse.hstack([scale_rows(features.terms, factors), together], "csr")
    dense_part = np.zeros((len(pages), features.vectors.shape[1] + points.shape[1]), np.float32)
    dense_part[rows] = np.hstack([features.vectors * factors[:, None], points * share**0.5])
    return DotMeasure(_at_rows(sparse_part, rows, len(pages)), dense_part)


def _scales(
    features: Features, counts: list[int], threads: int | None
) -> tuple[np.ndarray, list[np.ndarray]]:
    """Return the rows in their main directions, and a partition into each of `counts`."""
    order = np.random.default_rng(0).permutation(features.size)

    def run(number: int) -> np.ndarray:
        dimensions = tuning.DIMENSIONS_PER_CLUSTER[number % len(tuning.DIMENSIONS_PER_CLUSTER)]
        labels = one_partition(features, counts[number], number, dimensions)
        return Refiner(features, labels, counts[number]).sweep(order, 1)

    points = embed(features, counts[-1], np.ones(features.size), 0)
    return points, list(map_threads(run, range(len(counts)), "Clustering", threads))


def _scales_by_sample(
    features: Features, counts: list[int], threads: int | None
) -> tuple[np.ndarray, list[np.ndarray]]:
    """Do as `_scales` on a sample, and give every row its nearest centre in each partition."""
    rows = sample_rows(features.size, _DIRECTION_SAMPLE, np.random.default_rng(0))
    points = embed_by_sample(features, counts[-1], rows)
    sample = points[evenly_spaced(rows, _CENTER_SAMPLE)]

    def run(number: int) -> np.ndarray:
        members = indicator(kmeans(sample, counts[number], number, max_iter=10), counts[number])
        return (points @ unit(members @ sample).T).argmax(axis=1)

    return points, list(map_threads(run, range(len(counts)), "Clustering", threads))


def _memberships(runs: list[np.ndarray]) -> sparse.csr_array:
    """Return a column for each cluster of each partition, with 1 at its members."""
    offsets = np.cumsum([0, *(labels.max() + 1 for labels in runs)])
    columns = (np.column_stack(runs) + offsets[:-1]).astype(np.int32)
    starts = np.arange(0, columns.size + 1, len(runs), dtype=np.int32)
    return sparse.csr_array((np.ones(columns.size, np.float32), columns.ravel(), starts))


def _at_rows(matrix: sparse.csr_array, rows: np.ndarray, size: int) -> sparse.csr_array:
    """Return a matrix of `size` rows, all empty but these."""
    starts = matrix.indptr[np.searchsorted(rows, np.arange(size + 1))]
    return sparse.csr_array((matrix.data, matrix.indices, starts), shape=(size, matrix.shape[1]))
