"""Exact average link by a nearest-neighbour chain over a bounded store of rows.

A cluster goes by the number of one of its pages. Its row is the mean of its pages' rows, so a
row that was dropped can always be made again. Columns are merged lazily: a row replays the
merges that it has missed when it is next read, which keeps all memory access within rows.
"""

from typing import NamedTuple

import numpy as np

from .._similarity.measure import Measure
from .._similarity.top import best_columns
from .._support.compiled import kernel
from .._support.parallel import blocks, map_threads, progress

ROW_STORE_BYTES = 2 * 2**30

_BATCH = 64
_FETCHED_ROWS = 256
_MERGES_PER_CALL = 500
_SCAN = 256

# The cluster that is absorbed, the one that remains, and their similarity.
Merges = tuple[np.ndarray, np.ndarray, np.ndarray]


class _State(NamedTuple):
    rows: np.ndarray
    slot: np.ndarray  # each cluster's place in `rows`, or -1
    seen: np.ndarray  # how many merges each cluster's row has replayed
    sizes: np.ndarray  # 0 once absorbed
    gone: np.ndarray
    kept: np.ndarray
    share: np.ndarray  # of the absorbed cluster in each merge
    similarity: np.ndarray
    chain: np.ndarray
    chain_similarity: np.ndarray
    in_chain: np.ndarray
    counters: np.ndarray  # merges done, and the chain's length


def chain_merges(
    measure: Measure,
    threads: int | None = None,
    *,
    weights: np.ndarray | None = None,
    store_bytes: int = ROW_STORE_BYTES,
) -> Merges:
    """Return all merges, in the order found. `weights` count the pages that each row stands for."""
    size, n_merges = measure.size, max(measure.size - 1, 0)
    capacity = min(size, max(store_bytes // (4 * max(size, 1)), 4))
    is_dense = capacity == size or weights is not None
    state = _State(
        measure.matrix(threads) if is_dense else np.empty((capacity, size), np.float32),
        np.arange(size) if is_dense else np.full(size, -1),
        np.zeros(size, np.int64),
        np.ones(size, np.int64) if weights is None else weights.astype(np.int64),
        np.zeros(n_merges, np.uint32),
        np.zeros(n_merges, np.uint32),
        np.zeros(n_merges, np.float32),
        np.zeros(n_merges),
        np.zeros(size, np.int64),
        np.zeros(size, np.float32),
        np.zeros(size, np.bool_),
        np.zeros(2, np.int64),
    )
    with progress(None, "Merging", n_merges) as bar:
        while (done := state.counters[0]) < n_merges:
            missing = _advance(state, min(done + _MERGES_PER_CALL, n_merges))
            bar.update(int(state.counters[0] - done))
            if missing >= 0:
                _fetch(state, measure, missing, threads)
    return state.gone.astype(np.int64), state.kept.astype(np.int64), state.similarity


def _fetch(state: _State, measure: Measure, missing: int, threads: int | None) -> None:
    """Compute a missing row, with those that the chain is likeliest to need next."""
    tip = state.chain[max(state.counters[1] - 2, 0) : state.counters[1]]
    wanted = np.array([missing])
    if (count := min(_FETCHED_ROWS, len(state.rows) // 2) - 1) > 0:
        guides = [cluster for cluster in tip if state.slot[cluster] >= 0]
        promise = _current_row(state, guides[-1]).copy() if guides else np.zeros(measure.size, "f4")
        promise[(state.slot >= 0) | (state.sizes != 1)] = promise[missing] = -np.inf
        likely = best_columns(promise[None], count, -np.inf)[0]
        wanted = np.concatenate([wanted, likely[likely >= 0]])
    state.slot[wanted] = _free_slots(state, len(wanted), tip)
    state.seen[wanted] = 0
    pages = _members(state, missing) if state.sizes[missing] > 1 else wanted[:1]
    jobs = np.concatenate([pages, wanted[1:]])
    bands, total = blocks(len(jobs), _BATCH), np.zeros(measure.size)

    def compute(band: slice) -> np.ndarray:
        block = measure.block(jobs[band])
        own = np.arange(band.start, band.stop) < len(pages)
        for cluster, row in zip(jobs[band][~own], block[own.sum() :], strict=True):
            state.rows[state.slot[cluster]] = row
        return block[own].sum(axis=0, dtype=np.float64)

    for part in map_threads(compute, bands, "Similarities", threads):
        total += part
    state.rows[state.slot[missing]] = total / len(pages)


def _free_slots(state: _State, count: int, needed: np.ndarray) -> np.ndarray:
    """Return unused slots, dropping the rows that are cheapest to make again if need be."""
    held = np.flatnonzero(state.slot >= 0)
    if (shortfall := count - (len(state.rows) - len(held))) > 0:
        order = np.lexsort((state.seen[held], state.sizes[held], np.isin(held, needed)))
        state.slot[held[order[:shortfall]]] = -1
    is_free = np.ones(len(state.rows), bool)
    is_free[state.slot[state.slot >= 0]] = False
    return np.flatnonzero(is_free)[:count]


@kernel
def _members(state: _State, cluster: int) -> np.ndarray:
    inside = np.zeros(len(state.sizes), np.bool_)
    inside[cluster] = True
    for step in range(state.counters[0] - 1, -1, -1):
        inside[state.gone[step]] = inside[state.kept[step]]
    return np.flatnonzero(inside)


@kernel
def _current_row(state: _State, cluster: int) -> np.ndarray:
    row, gone, kept, share = state.rows[state.slot[cluster]], state.gone, state.kept, state.share
    for step in range(state.seen[cluster], state.counters[0]):
        row[kept[step]] += share[step] * (row[gone[step]] - row[kept[step]])
        row[gone[step]] = -np.inf
    row[cluster] = -np.inf
    state.seen[cluster] = state.counters[0]
    return row


@kernel
def _first_highest(row: np.ndarray) -> int:
    """Do as ``argmax``, in a form that compiles to vector instructions."""
    best = 0
    for first in range(0, len(row), _SCAN):
        part, bar, higher = row[first : first + _SCAN], row[best], 0
        for column in range(len(part)):
            higher |= part[column] > bar
        if higher:
            best = first + int(np.argmax(part))
    return best


@kernel
def _advance(state: _State, stop: int) -> int:
    """Merge until `stop` merges are done, and return -1; or return a cluster that lacks a row."""
    chain, counters, sizes = state.chain, state.counters, state.sizes
    while counters[0] < stop:
        if counters[1] == 0:
            chain[0], state.chain_similarity[0], counters[1] = np.argmax(sizes), -np.inf, 1
            state.in_chain[chain[0]] = True
        depth = counters[1]
        tip = chain[depth - 1]
        if state.slot[tip] < 0:
            return tip
        row = _current_row(state, tip)
        nearest = _first_highest(row)
        # A cluster deeper in the chain can seem nearer only through rounding.
        if row[nearest] > state.chain_similarity[depth - 1] and not state.in_chain[nearest]:
            chain[depth], state.chain_similarity[depth] = nearest, row[nearest]
            state.in_chain[nearest] = True
            counters[1] += 1
            continue
        other = chain[depth - 2]
        if state.slot[other] < 0:
            return other
        _merge(state, tip, other, state.chain_similarity[depth - 1])
        state.in_chain[tip] = state.in_chain[other] = False
        counters[1] -= 2
    return -1


@kernel
def _merge(state: _State, gone: int, kept: int, similarity: float) -> None:
    absorbed, row = _current_row(state, gone), _current_row(state, kept)
    share = np.float32(state.sizes[gone] / (state.sizes[gone] + state.sizes[kept]))
    rest = np.float32(1) - share
    for column in range(len(row)):
        row[column] = share * absorbed[column] + rest * row[column]
    step = state.counters[0]
    state.gone[step], state.kept[step] = gone, kept
    state.share[step], state.similarity[step] = share, similarity
    state.sizes[kept] += state.sizes[gone]
    state.sizes[gone], state.slot[gone] = 0, -1
    state.seen[kept] = state.counters[0] = step + 1
