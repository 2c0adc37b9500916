"""Each page's nearest pages under a measure, as a sparse matrix with a row for each page."""

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
from scipy import sparse

from .. import _tuning as tuning
from .._support.kmeans import reproducible
from .._support.parallel import blocks, map_threads, map_workers
from .measure import BLOCK_ROWS, Measure

if TYPE_CHECKING:
    from .vector_measures import DotMeasure

Edges = tuple[np.ndarray, np.ndarray, np.ndarray]  # sources, targets and similarities


def nearest(measure: "DotMeasure", k: int, threads: int | None) -> sparse.csr_array:
    """Return each page's `k` highest similarities: exact ones, unless the pages are too many."""
    if measure.size > tuning.SAMPLE:
        return as_matrix([approximate_pairs(measure, k, 0.0, threads)], measure.size)
    return as_matrix(list(exact_pairs(measure, k, 0.0, threads)), measure.size)


def as_matrix(found: list[Edges], size: int) -> sparse.csr_array:
    """Return batches of edges as one matrix."""
    empty = np.zeros(0, np.int32), np.zeros(0, np.int32), np.zeros(0, np.float32)
    sources, targets, scores = map(np.concatenate, zip(empty, *found, strict=True))
    place = sources.astype(np.int32), targets.astype(np.int32)
    return sparse.csr_array((scores, place), shape=(size, size))


def exact_pairs(
    measure: Measure, k: int | None, floor: float, threads: int | None, client: Any = None
) -> Iterator[Edges]:
    """Yield each page's `k` best pairs above `floor`, a block of pages at a time."""
    search, bands = partial(_best_pairs, k=k, floor=floor), blocks(measure.size, BLOCK_ROWS)
    with reproducible():
        if client is None:
            yield from map_threads(partial(search, measure), bands, "Neighbours", threads)
        else:
            yield from map_workers(search, measure, bands, "Neighbours", client)


def _best_pairs(measure: Measure, band: slice, k: int | None, floor: float) -> Edges:
    from .._support.top import best_columns

    rows = np.arange(band.start, band.stop)
    scores = measure.quick_block(rows)
    scores[np.arange(len(rows)), rows] = -np.inf
    if k is None:
        sources, targets = np.nonzero(scores > floor)
    else:
        best = best_columns(scores, min(k, measure.size), floor, measure.rounding)
        sources, targets = np.nonzero(best >= 0)[0], best[best >= 0]
    return rows[sources], targets, scores[sources, targets]


def approximate_pairs(measure: "DotMeasure", k: int, floor: float, threads: int | None) -> Edges:
    """Return what `exact_pairs` would, less some pairs that lie far apart."""
    from .cells import approximate_nearest

    scores, others = approximate_nearest(measure.stacked, measure.bonuses, k, threads)
    is_kept = (others >= 0) & (scores > floor)
    return np.nonzero(is_kept)[0], others[is_kept], scores[is_kept]
