"""Louvain communities of a weighted sparse graph, fast enough for millions of edges."""

import numpy as np
from scipy import sparse

from .._support.compiled import kernel
from .._support.matrices import shuffled_runs

_MAX_SWEEPS = 20

Arrays = tuple[np.ndarray, np.ndarray, np.ndarray]  # row starts, columns and values, as in CSR


def louvain(graph: sparse.csr_array, resolution: float, rng: np.random.Generator) -> np.ndarray:
    """Return a community number for each row of a symmetric matrix of weights.

    This is Blondel et al. (2008), where a node is visited again only after a neighbour has moved.
    """
    labels, arrays = np.arange(graph.shape[0]), _arrays(graph)
    while len(arrays[1]):
        size = len(arrays[0]) - 1
        moved, order = np.arange(size), shuffled_runs(size, rng)
        scratch = np.zeros((3, size)), np.empty(size, np.int64), np.ones(size, np.bool_)
        _move_nodes(*arrays, float(resolution), order, moved, *scratch)
        numbers = (np.bincount(moved) > 0).cumsum() - 1
        if numbers[-1] + 1 == size:
            break
        labels, arrays = numbers[moved][labels], _aggregated(arrays, numbers[moved])
    return labels


def between_groups(graph: sparse.csr_array, labels: np.ndarray) -> sparse.csr_array:
    """Return the total weight between each two groups of nodes. `labels` count from 0."""
    starts, groups, weights = _aggregated(_arrays(graph), labels)
    return sparse.csr_array((weights, groups, starts), shape=(len(starts) - 1,) * 2)


def _aggregated(arrays: Arrays, labels: np.ndarray) -> Arrays:
    """Return a graph with each group as one node."""
    count, order = labels.max() + 1, labels.argsort(kind="stable")
    starts, groups, totals = np.zeros(count + 1, np.int64), *map(np.zeros_like, arrays[1:])
    _aggregate(*arrays, labels, order, np.full(count, -1), starts, groups, totals)
    return starts, groups[: starts[-1]], totals[: starts[-1]]


def _arrays(graph: sparse.csr_array) -> Arrays:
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
    community: np.ndarray,
    sums: np.ndarray,
    touched: np.ndarray,
    is_due: np.ndarray,
) -> None:
    """Move nodes in `order`, each from its own `community`, while modularity rises.

    `starts`, `neighbors` and `weights` are the symmetric adjacency matrix, as CSR. The last three
    have a column for each node: three rows of zeros, any integers, and all true.
    """
    size, total = len(order), 1e-300
    degree, volume, pull = sums[0], sums[1], sums[2]
    for node in range(size):
        for edge in range(starts[node], starts[node + 1]):
            degree[node] += weights[edge]
        volume[node] = degree[node]
        total += degree[node]
    penalty = resolution / total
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


@kernel
def _aggregate(
    starts: np.ndarray,
    neighbors: np.ndarray,
    weights: np.ndarray,
    labels: np.ndarray,
    order: np.ndarray,
    place_of: np.ndarray,
    new_starts: np.ndarray,
    groups: np.ndarray,
    totals: np.ndarray,
) -> None:
    """Fill the last three arrays, of zeros, with the CSR matrix of the weights between groups.

    `order` sorts `labels`, and `place_of` has -1 for each group.
    """
    size = visited = 0
    for group in range(len(place_of)):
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
