"""Louvain communities of a weighted sparse graph, fast enough for millions of edges."""

import numpy as np
from scipy import sparse

from .._support.compiled import kernel
from .._support.matrices import shuffled_runs

_MAX_SWEEPS = 20


def louvain(graph: sparse.csr_array, resolution: float, rng: np.random.Generator) -> np.ndarray:
    """Return a community number for each row of a symmetric matrix of weights.

    This is Blondel et al. (2008), where a node is visited again only after a neighbour has moved.
    """
    labels, arrays = np.arange(graph.shape[0]), _arrays(graph)
    while len(arrays[1]):
        size = len(arrays[0]) - 1
        moved = _move_nodes(*arrays, float(resolution), shuffled_runs(size, rng))
        found, moved = np.unique(moved, return_inverse=True)
        if len(found) == size:
            break
        labels, arrays = moved[labels], _aggregate(*arrays, moved, np.argsort(moved, kind="stable"))
    return labels


def between_groups(graph: sparse.csr_array, labels: np.ndarray) -> sparse.csr_array:
    """Return the total weight between each two groups of nodes. `labels` count from 0."""
    starts, groups, weights = _aggregate(*_arrays(graph), labels, np.argsort(labels, kind="stable"))
    return sparse.csr_array((weights, groups, starts), shape=(len(starts) - 1,) * 2)


def _arrays(graph: sparse.csr_array) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Give every graph the same types, so that the kernels are compiled once."""
    return (
        graph.indptr.astype(np.int64, copy=False),
        graph.indices.astype(np.int32, copy=False).view(np.uint32),
        graph.data.astype(np.float32, copy=False),
    )


@kernel
def _move_nodes(
    starts: np.ndarray,
    neighbors: np.ndarray,
    weights: np.ndarray,
    resolution: float,
    order: np.ndarray,
) -> np.ndarray:
    """Return each node's community, after moving nodes in `order` while modularity rises.

    `starts`, `neighbors` and `weights` are the symmetric adjacency matrix, as CSR.
    """
    size = len(order)
    degree = np.zeros(size)
    for node in range(size):
        for edge in range(starts[node], starts[node + 1]):
            degree[node] += weights[edge]
    penalty = resolution / max(degree.sum(), 1e-300)
    community, volume = np.arange(size), degree.copy()
    pull, touched = np.zeros(size), np.empty(size, np.int64)
    is_due = np.ones(size, np.bool_)
    for _ in range(_MAX_SWEEPS):
        moves = 0
        for node in order:
            if not is_due[node]:
                continue
            is_due[node] = False
            count = 0
            for edge in range(starts[node], starts[node + 1]):
                if neighbors[edge] != node and weights[edge] > 0:
                    other = community[neighbors[edge]]
                    if pull[other] == 0:
                        touched[count] = other
                        count += 1
                    pull[other] += weights[edge]
            best = own = community[node]
            volume[own] -= degree[node]
            best_gain = pull[own] - penalty * degree[node] * volume[own]
            for other in touched[:count]:
                gain = pull[other] - penalty * degree[node] * volume[other]
                if gain > best_gain + 1e-9 * degree[node]:
                    best, best_gain = other, gain
                pull[other] = 0
            volume[best] += degree[node]
            community[node] = best
            if best != own:
                moves += 1
                for edge in range(starts[node], starts[node + 1]):
                    is_due[neighbors[edge]] |= community[neighbors[edge]] != best
        if moves * 1_000 <= size:
            break
    return community


@kernel
def _aggregate(
    starts: np.ndarray,
    neighbors: np.ndarray,
    weights: np.ndarray,
    labels: np.ndarray,
    order: np.ndarray,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return the CSR arrays of a graph with each group as one node. `order` sorts `labels`."""
    count = labels[order[-1]] + 1
    new_starts, place_of = np.zeros(count + 1, np.int64), np.full(count, -1)
    groups, totals = np.empty_like(neighbors), np.zeros_like(weights)
    size = visited = 0
    for group in range(count):
        while visited < len(order) and labels[order[visited]] == group:
            node = order[visited]
            visited += 1
            for edge in range(starts[node], starts[node + 1]):
                other = labels[neighbors[edge]]
                if place_of[other] < new_starts[group]:
                    place_of[other], groups[size] = size, other
                    size += 1
                totals[place_of[other]] += weights[edge]
        new_starts[group + 1] = size
    return new_starts, groups[:size], totals[:size]
