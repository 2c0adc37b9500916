"""Exact average link on stored edges, where every other pair counts as 0."""

from typing import NamedTuple

import numpy as np
from numba.typed import List
from scipy import sparse

from ..._support.compiled import kernel
from ..._support.parallel import progress
from .row_store import Merges

_STEPS_PER_CALL = 2_000
# These are the places in `_State.counters`.
_DONE, _LENGTH, _START = range(3)


class _State(NamedTuple):
    """A nearest-neighbour chain, and the merges that it has made."""

    parent: np.ndarray  # the cluster that each was merged into, as in union-find
    sizes: np.ndarray
    chain: np.ndarray
    chain_similarity: np.ndarray  # of each cluster in the chain to the one before it
    in_chain: np.ndarray
    merges: np.ndarray  # a row for each: the cluster absorbed, the one kept, and their similarity
    totals: np.ndarray  # scratch, all 0 between uses
    counters: np.ndarray  # merges done, the chain's length, and the next cluster to start from


def sparse_merges(weights: sparse.csr_array) -> Merges:
    """Return all merges. Parts with no edge between them join last, the smallest first."""
    size = weights.shape[0]
    weights = weights.copy()
    weights.eliminate_zeros()
    neighbors, sums = _split(weights.indptr, weights.indices.astype(np.int64), weights.data)
    state = _State(
        parent=np.arange(size),
        sizes=np.ones(size),
        chain=np.zeros(size, np.int64),
        chain_similarity=np.zeros(size),
        in_chain=np.zeros(size, np.bool_),
        merges=np.zeros((max(size - 1, 0), 3)),
        totals=np.zeros(size),
        counters=np.zeros(3, np.int64),
    )
    with progress(None, "Merging", len(state.merges)) as bar:
        while state.counters[_START] < size:
            done = state.counters[_DONE]
            _advance(state, neighbors, sums)
            bar.update(int(state.counters[_DONE] - done))
    parts = np.flatnonzero(state.parent == np.arange(size))
    parts = parts[np.argsort(state.sizes[parts], kind="stable")]
    state.merges[state.counters[_DONE] :, :2] = np.column_stack([parts[:-1], parts[1:]])
    gone, kept, similarities = state.merges.T
    return gone.astype(np.int64), kept.astype(np.int64), similarities


@kernel
def _split(starts: np.ndarray, columns: np.ndarray, weights: np.ndarray) -> tuple[List, List]:
    """Return each row of a CSR matrix as arrays of its own: its neighbours, and their weights."""
    neighbors, sums = List(), List()
    for row in range(len(starts) - 1):
        neighbors.append(columns[starts[row] : starts[row + 1]].copy())
        sums.append(weights[starts[row] : starts[row + 1]].copy())
    return neighbors, sums


@kernel
def _nearest(state: _State, neighbors: List, sums: List, cluster: int) -> tuple[int, float]:
    """Bring a cluster's summed edges up to date, and return its nearest neighbour."""
    others, weights, parent, count = neighbors[cluster], sums[cluster], state.parent, 0
    for entry in range(len(others)):
        other = others[entry]
        while parent[other] != other:
            parent[other] = parent[parent[other]]
            other = parent[other]
        if other != cluster:
            if state.totals[other] == 0:
                others[count] = other
                count += 1
            state.totals[other] += weights[entry]
    nearest, best = -1, 0.0
    for entry in range(count):
        other = others[entry]
        weights[entry], state.totals[other] = state.totals[other], 0
        mean = weights[entry] / (state.sizes[cluster] * state.sizes[other])
        if mean > best or (mean == best and other < nearest):
            nearest, best = other, mean
    neighbors[cluster], sums[cluster] = others[:count], weights[:count]
    return nearest, best


@kernel
def _advance(state: _State, neighbors: List, sums: List) -> None:
    """Take some steps of the nearest-neighbour chain.

    `neighbors` lists, for each cluster, those that it has edges to, and `sums` their weights.
    """
    chain, counters = state.chain, state.counters
    for _ in range(_STEPS_PER_CALL):
        if counters[_START] == len(chain):
            return
        if counters[_LENGTH] == 0:
            if state.parent[counters[_START]] != counters[_START]:
                counters[_START] += 1
                continue
            chain[0], state.chain_similarity[0], counters[_LENGTH] = counters[_START], 0, 1
            state.in_chain[chain[0]] = True
        depth = counters[_LENGTH]
        tip = chain[depth - 1]
        nearest, similarity = _nearest(state, neighbors, sums, tip)
        if similarity > state.chain_similarity[depth - 1] and not state.in_chain[nearest]:
            chain[depth], state.chain_similarity[depth] = nearest, similarity
            state.in_chain[nearest] = True
            counters[_LENGTH] += 1
        elif depth == 1:  # a whole part is merged
            state.in_chain[tip], counters[_LENGTH] = False, 0
            counters[_START] += 1
        else:
            # The higher number remains, so that the search for a start never has to go back.
            gone, kept = min(tip, chain[depth - 2]), max(tip, chain[depth - 2])
            neighbors[kept] = np.concatenate((neighbors[kept], neighbors[gone]))
            sums[kept] = np.concatenate((sums[kept], sums[gone]))
            neighbors[gone], sums[gone] = np.empty(0, np.int64), np.empty(0)
            state.parent[gone] = kept
            state.sizes[kept] += state.sizes[gone]
            state.merges[counters[_DONE]] = (
                float(gone),
                float(kept),
                state.chain_similarity[depth - 1],
            )
            state.in_chain[gone] = state.in_chain[kept] = False
            counters[_DONE] += 1
            counters[_LENGTH] -= 2
