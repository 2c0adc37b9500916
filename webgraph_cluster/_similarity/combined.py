"""A similarity between pages from the default method's features.

The features' cosine alone is blind between pages that share no term, and average link on it
ends in one giant cluster. So it is averaged with the cosine in the main directions, and with
the share of partitions, from coarse to fine, that put the two pages together.
"""

import numpy as np
from scipy import sparse

from .._features.content import Content
from .._features.stacked import Features
from .._graph.pages import Pages
from .._support.kmeans import kmeans, reproducible
from .._support.matrices import evenly_spaced, indicator, lowest, unit
from .._support.parallel import map_threads
from .measure import Measure
from .vector_measures import DotMeasure

_MAX_DIMENSIONS = 64
_SCALES = 16
# The directions and the partitions' centres are found on this many pages.
_DIRECTION_SAMPLE = 5_000
_CENTER_SAMPLE = 2_000
# The share of each of those two in the similarity. The plain cosine has the rest.
_SHARE = 0.45


def combined_measure(pages: Pages, threads: int | None) -> Measure:
    """Return a similarity from 0 to 1. A page with nothing to go on has 0 with all."""
    from .._similarity.signals import Signals
    from .._similarity.weigh import weighed_features

    with reproducible():
        features = weighed_features(Signals.of(Content(pages)), threads)
        rows = features.filled_rows()
        if not len(rows):
            return DotMeasure(features.terms)
        if len(rows) < features.size:
            features = Features(features.terms[rows], features.vectors[rows])
        points, runs = _scales(features, lowest(pages.ranks[rows], _DIRECTION_SAMPLE), threads)
    terms, vectors = features.scaled(((1 - 2 * _SHARE) / features.squared_lengths()) ** 0.5)
    together = _memberships(runs) * np.float32(_SHARE / len(runs)) ** 0.5
    dense_part = np.zeros((len(pages), vectors.shape[1] + points.shape[1]), np.float32)
    dense_part[rows] = np.hstack([vectors, points * _SHARE**0.5])
    return DotMeasure(
        _at_rows(sparse.hstack([terms, together], "csr"), rows, len(pages)), dense_part
    )


def _scales(
    features: Features, rows: np.ndarray, threads: int | None
) -> tuple[np.ndarray, list[np.ndarray]]:
    """Return all rows in the main directions of a sample, and partitions from coarse to fine."""
    from .spectral import embed

    finest = min(round(features.size**0.5) + 1, _MAX_DIMENSIONS, len(rows))
    counts = np.geomspace(min(2, finest), finest, _SCALES).round().astype(int).tolist()
    points = embed(features, finest, rows)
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
