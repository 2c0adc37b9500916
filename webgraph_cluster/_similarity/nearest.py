"""Each page's nearest pages under a measure, as arrays."""

from functools import partial

import numpy as np
from scipy import sparse

from .._features.stacked import Features
from .._support.parallel import blocks, map_threads
from .measure import BLOCK_ROWS, Measure

EXACT_PAGES = 10_000

Edges = tuple[np.ndarray, np.ndarray, np.ndarray]


def best_pairs(measure: Measure, rows: np.ndarray | slice, k: int | None, floor: float) -> Edges:
    """Return the sources, targets and similarities of the best pairs that start at `rows`."""
    from .._support.top import best_columns

    rows = np.arange(rows.start, rows.stop) if isinstance(rows, slice) else rows
    scores = measure.block(rows)
    scores[np.arange(len(rows)), rows] = -np.inf
    if k is None:
        sources, targets = np.nonzero(scores > floor)
    else:
        best = best_columns(scores, min(k, measure.size), floor)
        sources, targets = np.nonzero(best >= 0)[0], best[best >= 0]
    return rows[sources], targets, scores[sources, targets]


def approximate_pairs(features: Features, k: int, floor: float, threads: int | None) -> Edges:
    """Return what `best_pairs` would for all rows, less some pairs that lie far apart."""
    from .cells import approximate_nearest

    scores, others = approximate_nearest(features, k, threads)
    is_kept = (others >= 0) & (scores > floor)
    return np.nonzero(is_kept)[0], others[is_kept], scores[is_kept]


def nearest(features: Features, k: int, threads: int | None) -> sparse.csr_array:
    """Return a row for each page, with its `k` highest dot products with others.

    They are exact up to `EXACT_PAGES`.
    """
    from .vector_measures import DotMeasure

    size = features.size
    if size <= EXACT_PAGES:
        measure = DotMeasure(features.terms, features.vectors if features.vectors.size else None)
        search = partial(best_pairs, measure, k=k, floor=0.0)
        found = map_threads(search, blocks(size, BLOCK_ROWS), "Neighbours", threads)
        sources, targets, scores = map(np.concatenate, zip(*found, strict=True))
    else:
        sources, targets, scores = approximate_pairs(features, k, 0.0, threads)
    return sparse.csr_array((scores, (sources, targets)), shape=(size, size))
