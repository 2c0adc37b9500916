"""Rows of mean similarities between clusters, kept right as the clusters merge.

A cluster goes by the number of one of its pages. Columns are merged lazily: a row replays the
merges that it has missed when it is next read, which keeps all memory access within rows.
"""

from typing import NamedTuple

import numpy as np

from ..._support.compiled import kernel

# Kernels return this often, for the progress bar and for interrupts.
MERGES_PER_CALL = 500

_SCAN = 256

# The cluster that is absorbed, the one that remains, and their similarity.
Merges = tuple[np.ndarray, np.ndarray, np.ndarray]


class RowStore(NamedTuple):
    """The rows of some or all clusters, and the merges so far."""

    rows: np.ndarray
    slot: np.ndarray  # each cluster's place in `rows`, or -1
    seen: np.ndarray  # how many merges each cluster's row has replayed
    sizes: np.ndarray  # 0 once absorbed
    gone: np.ndarray
    kept: np.ndarray
    share: np.ndarray  # of the absorbed cluster in each merge
    similarity: np.ndarray
    done: np.ndarray  # one number: the count of merges


def new_store(rows: np.ndarray, slot: np.ndarray, sizes: np.ndarray) -> RowStore:
    """Return a store in which nothing has merged."""
    n_merges = max(len(sizes) - 1, 0)
    return RowStore(
        rows,
        slot,
        np.zeros(len(sizes), np.int64),
        sizes.astype(np.int64),
        np.zeros(n_merges, np.uint32),
        np.zeros(n_merges, np.uint32),
        np.zeros(n_merges, np.float32),
        np.zeros(n_merges),
        np.zeros(1, np.int64),
    )


def merges_of(store: RowStore) -> Merges:
    """Return the merges in the order in which they were made."""
    return store.gone.astype(np.int64), store.kept.astype(np.int64), store.similarity


@kernel
def current_row(store: RowStore, cluster: int) -> np.ndarray:
    """Return a cluster's row, with minus infinity for itself and for absorbed clusters."""
    row, gone, kept, share = store.rows[store.slot[cluster]], store.gone, store.kept, store.share
    for step in range(store.seen[cluster], store.done[0]):
        row[kept[step]] += share[step] * (row[gone[step]] - row[kept[step]])
        row[gone[step]] = -np.inf
    row[cluster] = -np.inf
    store.seen[cluster] = store.done[0]
    return row


@kernel
def first_highest(row: np.ndarray) -> int:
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
def merge(store: RowStore, gone: int, kept: int, similarity: float) -> None:
    """Merge two clusters whose rows are held."""
    absorbed, row = current_row(store, gone), current_row(store, kept)
    share = np.float32(store.sizes[gone] / (store.sizes[gone] + store.sizes[kept]))
    rest = np.float32(1) - share
    for column in range(len(row)):
        row[column] = share * absorbed[column] + rest * row[column]
    step = store.done[0]
    store.gone[step], store.kept[step] = gone, kept
    store.share[step], store.similarity[step] = share, similarity
    store.sizes[kept] += store.sizes[gone]
    store.sizes[gone], store.slot[gone] = 0, -1
    store.seen[kept] = store.done[0] = step + 1
