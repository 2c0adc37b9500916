"""Exact average link on a whole matrix, by a nearest-neighbour chain."""

from typing import NamedTuple

import numpy as np

from ..._support.compiled import kernel
from ..._support.parallel import blocks, progress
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


class _Chain(NamedTuple):
    """A stack of clusters, each of which is the nearest neighbour of the one before it."""

    clusters: np.ndarray
    similarity: np.ndarray  # of each to the one before it
    holds: np.ndarray  # for each of all clusters, whether it is in the chain
    length: np.ndarray  # one number, in an array so that a kernel can change it


def chain_merges(matrix: np.ndarray, weights: np.ndarray | None = None) -> Merges:
    """Return all merges, using up `matrix`. `weights` count the pages that each row stands for."""
    size = len(matrix)
    store = new_store(matrix, np.arange(size), np.ones(size) if weights is None else weights)
    chain = _Chain(
        np.zeros(size, np.int64),
        np.zeros(size, np.float32),
        np.zeros(size, np.bool_),
        np.zeros(1, np.int64),
    )
    for steps in progress(blocks(size - 1, MERGES_PER_CALL), "Merging"):
        _advance(store, chain, steps.stop)
    return merges_of(store)


@kernel
def _advance(store: RowStore, chain: _Chain, stop: int) -> None:
    """Follow nearest neighbours, merging each mutual pair, until `stop` merges are done."""
    while store.done[0] < stop:
        if chain.length[0] == 0:
            start = np.argmax(store.sizes)
            chain.clusters[0], chain.similarity[0], chain.length[0] = start, -np.inf, 1
            chain.holds[start] = True
        depth = chain.length[0]
        tip = chain.clusters[depth - 1]
        row = current_row(store, tip)
        nearest = first_highest(row)
        # A cluster deeper in the chain can seem nearer only through rounding.
        if row[nearest] > chain.similarity[depth - 1] and not chain.holds[nearest]:
            chain.clusters[depth], chain.similarity[depth] = nearest, row[nearest]
            chain.holds[nearest] = True
            chain.length[0] += 1
        else:
            other = chain.clusters[depth - 2]
            merge(store, tip, other, chain.similarity[depth - 1])
            chain.holds[tip] = chain.holds[other] = False
            chain.length[0] -= 2
