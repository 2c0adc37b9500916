"""Exact average link with room for only some rows, by merging the closest pair first.

A cluster's row is the mean of its pages' rows, so one that was dropped can be made again. Each
cluster has a bound, and no pair is closer than the higher of its two bounds. The bounds tell
which rows will be needed soon. A nearest-neighbour chain cannot tell, and on real URLs it
computes each row many times over.
"""

from functools import partial
from typing import NamedTuple

import numpy as np

from ..._similarity.measure import BLOCK_ROWS, Measure
from ..._support.compiled import kernel
from ..._support.parallel import blocks, map_threads, progress
from .row_store import (
    MERGES_PER_CALL,
    Merges,
    RowStore,
    current_row,
    first_highest,
    merge,
    merges_of,
    new_store,
)

_BAND_PAGES = 32
_BANDS_PER_FETCH = 4
_HUB_SAMPLE = 64
# The row of a cluster with more pages is costly to compute again, and is dropped last.
_CHEAP_PAGES = 50


class _Search(NamedTuple):
    bound: np.ndarray  # at least a cluster's highest similarity, if its row is held
    partner: np.ndarray  # a held cluster's nearest, when its bound was set
    next_page: np.ndarray  # links the pages of each cluster, ending in -1
    last_page: np.ndarray


def best_first_merges(measure: Measure, capacity: int, threads: int | None = None) -> Merges:
    """Return all merges, holding at most `capacity` rows, which is 2 or more."""
    size = measure.size
    store = new_store(np.empty((capacity, size), np.float32), np.full(size, -1), np.ones(size))
    search = _Search(
        _first_bounds(measure, threads), np.arange(size), np.full(size, -1), np.arange(size)
    )
    compute = partial(_compute_rows, measure, store, search)
    with progress(None, "Merging", size - 1) as bar:
        while (done := store.done[0]) < size - 1:
            best, missing = _advance(store, search, min(done + MERGES_PER_CALL, size - 1))
            bar.update(int(store.done[0] - done))
            if missing >= 0:
                bands = _wanted_bands(store, search, best, missing)
                _make_room(store, search, np.concatenate(bands), best)
                for _ in map_threads(compute, bands, "Similarities", threads):
                    pass
    return merges_of(store)


def _first_bounds(measure: Measure, threads: int | None) -> np.ndarray:
    """Return each page's first bound. A pair counts only for the page that is more of a hub.

    Very many pages are nearest to the same few hubs. If those pairs counted for both pages,
    each merge of a hub would leave all those bounds stale.
    """
    sample = np.linspace(0, measure.size - 1, _HUB_SAMPLE).astype(np.int64)
    hub_rank = np.argsort(np.argsort(measure.block(sample).mean(axis=0), kind="stable"))
    hub_rank = hub_rank.astype(np.int32)

    def bounds_from(band: slice) -> np.ndarray:
        lower = np.empty((band.stop - band.start, band.stop), np.float32)
        measure.fill(np.arange(band.start, band.stop), lower)
        return _owned_highest(lower, hub_rank)

    bound = np.full(measure.size, -np.inf, np.float32)
    for part in map_threads(bounds_from, blocks(measure.size, BLOCK_ROWS), "Similarities", threads):
        np.maximum(bound[: len(part)], part, out=bound[: len(part)])
    return bound


def _wanted_bands(store: RowStore, search: _Search, best: int, missing: int) -> list[np.ndarray]:
    """Return the missing cluster and those likeliest to be needed next, in bands of equal work."""
    promise, held = search.bound.copy(), np.flatnonzero(store.slot >= 0)
    np.maximum.at(promise, search.partner[held], search.bound[held])
    if store.slot[best] >= 0:
        np.maximum(promise, current_row(store, best), out=promise)
    promise[missing] = np.inf
    rowless = np.flatnonzero((store.slot < 0) & (store.sizes > 0))
    count = min(_BAND_PAGES * _BANDS_PER_FETCH, len(store.rows) // 16 + 1, len(rowless))
    wanted = rowless[np.argpartition(-promise[rowless], count - 1)[:count]]
    bands: list[list[int]] = [[] for _ in range(_BANDS_PER_FETCH)]
    pages = np.zeros(_BANDS_PER_FETCH, np.int64)
    for cluster in wanted[np.lexsort((wanted, -promise[wanted]))]:
        band = pages.argmin()
        if cluster == missing or pages[band] + store.sizes[cluster] <= max(_BAND_PAGES, *pages):
            bands[band].append(cluster)
            pages[band] += store.sizes[cluster]
    return [np.array(band) for band in bands if band]


def _make_room(store: RowStore, search: _Search, wanted: np.ndarray, best: int) -> None:
    """Give slots to `wanted`, dropping the rows that are furthest from their turn if need be."""
    held = np.flatnonzero(store.slot >= 0)
    if (shortfall := len(wanted) + len(held) - len(store.rows)) > 0:
        order = np.lexsort((search.bound[held], store.sizes[held] > _CHEAP_PAGES, held == best))
        _drop(store, search, held[order[:shortfall]])
    is_free = np.ones(len(store.rows), bool)
    is_free[store.slot[store.slot >= 0]] = False
    store.slot[wanted], store.seen[wanted] = np.flatnonzero(is_free)[: len(wanted)], 0


def _compute_rows(measure: Measure, store: RowStore, search: _Search, band: np.ndarray) -> None:
    pages, owners = _pages_of(search, band), band.repeat(store.sizes[band])
    for part in blocks(len(pages), _BAND_PAGES):
        _add_pages(store, search, pages[part], owners[part], measure.block(pages[part]))


@kernel
def _owned_highest(lower: np.ndarray, hub_rank: np.ndarray) -> np.ndarray:
    """Return each page's highest similarity to a lesser hub, in the last rows of a triangle."""
    nothing = np.float32(-np.inf)
    highest, owned = np.full(lower.shape[1], nothing), np.empty(lower.shape[1], np.float32)
    for page, row in enumerate(lower, lower.shape[1] - len(lower)):
        rank = hub_rank[page]
        for other in range(len(row)):
            value, so_far = row[other], highest[other]
            highest[other] = value if (hub_rank[other] > rank) & (value > so_far) else so_far
            owned[other] = value if hub_rank[other] < rank else nothing
        highest[page] = max(highest[page], owned[first_highest(owned)])
    return highest


@kernel
def _pages_of(search: _Search, clusters: np.ndarray) -> np.ndarray:
    """Return the pages of `clusters`, one cluster after another."""
    pages = []
    for page in clusters:
        while page >= 0:
            pages.append(page)
            page = search.next_page[page]
    return np.array(pages)


@kernel
def _add_pages(
    store: RowStore, search: _Search, pages: np.ndarray, owners: np.ndarray, block: np.ndarray
) -> None:
    """Add pages' rows to their clusters' means, and set the bounds of those that are complete.

    `owners` holds the cluster of each of `pages`, and `block` its similarities to all pages.
    """
    for place, (page, cluster) in enumerate(zip(pages, owners)):  # noqa: B905
        row, added = store.rows[store.slot[cluster]], block[place]
        share = np.float32(1 / store.sizes[cluster])
        if page == cluster:
            row[:] = 0
        for column in range(len(row)):
            row[column] += share * added[column]
        if page == search.last_page[cluster]:
            _tighten(store, search, cluster)


@kernel
def _tighten(store: RowStore, search: _Search, cluster: int) -> None:
    """Set a held cluster's partner and bound from its current row."""
    row = current_row(store, cluster)
    search.partner[cluster] = first_highest(row)
    search.bound[cluster] = row[search.partner[cluster]]


@kernel
def _drop(store: RowStore, search: _Search, clusters: np.ndarray) -> None:
    """Free rows. A dropped cluster's bound need cover only the others that have no row."""
    slot = store.slot
    for cluster in clusters:
        row = current_row(store, cluster)
        for other in range(len(row)):
            row[other] = row[other] if slot[other] < 0 else -np.inf
        search.bound[cluster], slot[cluster] = row[first_highest(row)], -1


@kernel
def _advance(store: RowStore, search: _Search, stop: int) -> tuple[int, int]:
    """Merge until `stop` merges are done; or return the best cluster and one that lacks a row."""
    while store.done[0] < stop:
        best = first_highest(search.bound)
        if store.slot[best] < 0:
            return best, best
        promised = search.bound[best]
        _tighten(store, search, best)
        if search.bound[best] < promised:
            continue
        nearest = search.partner[best]
        if store.slot[nearest] < 0:
            return best, nearest
        merge(store, nearest, best, search.bound[best])
        search.next_page[search.last_page[best]] = nearest
        search.last_page[best] = search.last_page[nearest]
        search.bound[nearest] = -np.inf
        _tighten(store, search, best)
    return -1, -1
