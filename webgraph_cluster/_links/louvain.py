"""Louvain communities of a weighted sparse graph, fast enough for millions of edges."""

import numpy as np
from scipy import sparse

from .._support.compiled import kernel
from .._support.matrices import shuffled_runs

_MAX_SWEEPS = 20

Arrays = tuple[np.ndarray, np.ndarray, np.ndarray]  # row starts, columns and values, as in CSR


def louvain(
    graph: sparse.csr_array,
    resolution: float,
    rng: np.random.Generator,
    scales: tuple[np.ndarray, np.ndarray] | None = None,
) -> np.ndarray:
    """Return a community number for each row of a symmetric matrix of weights.

    This is Blondel et al. (2008), where a node is visited again only after a neighbour has moved.
    `scales` has a factor for each row and one for each column, by which the weights are multiplied.
    """
    labels, arrays = np.arange(graph.shape[0]), _arrays(graph)
    if scales is not None:
        scaled = np.empty_like(arrays[2])
        _scale(*arrays, *scales, scaled)
        arrays = *arrays[:2], scaled
    while len(arrays[1]):
        size = len(arrays[0]) - 1
        moved, order = np.arange(size, dtype=np.uint32), shuffled_runs(size, rng).view(np.uint64)
        scratch = np.zeros((3, size)), np.empty(size + 1, np.uint32), np.ones(size, np.bool_)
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
    starts, groups = np.zeros(count + 1, np.uint64), np.empty(len(arrays[1]) + 1, np.uint32)
    totals, sums = np.empty_like(arrays[2]), np.zeros(count, np.float32)
    _aggregate(*arrays, labels.astype(np.uint32), order, sums, starts, groups, totals)
    return starts, groups[: starts[-1]], totals[: starts[-1]]


def _arrays(graph: sparse.csr_array) -> Arrays:
    """Give every graph the same types, so that the kernels are compiled once.

    Indexes are unsigned, which spares numba's test for a negative one at every step.
    """
    return (
        graph.indptr.astype(np.uint64),
        graph.indices.astype(np.int32, copy=False).view(np.uint32),
        graph.data.astype(np.float32, copy=False),
    )


@kernel
def _scale(
    starts: np.ndarray,
    neighbors: np.ndarray,
    weights: np.ndarray,
    of_rows: np.ndarray,
    of_columns: np.ndarray,
    scaled: np.ndarray,
) -> None:
    """Write a CSR matrix's weights into `scaled`, each times its row's and its column's factor."""
    for node in range(len(of_rows)):
        for edge in range(starts[node], starts[node + 1]):
            scaled[edge] = weights[edge] * of_columns[neighbors[edge]] * of_rows[node]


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
    are working space, with a column for each node: `sums` has three rows of zeros, `touched` has
    one entry to spare, and `is_due`, which marks the nodes to visit, is all true.
    """
    size, total = len(order), 1e-300
    degree, volume = sums[0], sums[1]  # of each node, and of each community
    pull = sums[2]  # the weight from the node being visited to each community
    for node in range(size):
        own_degree = 0.0
        for edge in range(starts[node], starts[node + 1]):
            own_degree += weights[edge]
        degree[node] = volume[node] = own_degree
        total += own_degree
    penalty = resolution / total
    for _ in range(_MAX_SWEEPS):
        moves = 0
        for place in range(size):
            node = order[place]
            if not is_due[node]:
                continue
            is_due[node] = False
            first, last, count = starts[node], starts[node + 1], np.uint64(0)
            for edge in range(first, last):
                weight = weights[edge]
                if neighbors[edge] != node and weight > 0:
                    other = community[neighbors[edge]]
                    so_far = pull[other]
                    # Writing every time and counting only the new ones is quicker than a branch.
                    touched[count] = other
                    count += np.uint64(so_far == 0)
                    pull[other] = so_far + weight
            best = own = community[node]
            own_degree = degree[node]
            volume[own] -= own_degree
            best_gain = pull[own] - penalty * own_degree * volume[own]
            for entry in range(count):
                other = touched[entry]
                gain = pull[other] - penalty * own_degree * volume[other]
                if gain > best_gain + 1e-9 * own_degree:
                    best, best_gain = other, gain
                pull[other] = 0
            volume[best] += own_degree
            community[node] = best
            if best != own:
                moves += 1
                for edge in range(first, last):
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
    sums: np.ndarray,
    new_starts: np.ndarray,
    groups: np.ndarray,
    totals: np.ndarray,
) -> None:
    """Fill the last three arrays with the CSR matrix of the weights between groups.

    `order` sorts `labels`, `sums` has a zero for each group, and `groups` has one entry to spare.
    """
    size, visited = np.uint64(0), 0
    for group in range(len(sums)):
        while visited < len(order) and labels[order[visited]] == group:
            node = order[visited]
            visited += 1
            for edge in range(starts[node], starts[node + 1]):
                if weights[edge] > 0:
                    other = labels[neighbors[edge]]
                    so_far = sums[other]
                    groups[size] = other
                    size += np.uint64(so_far == 0)
                    sums[other] = so_far + weights[edge]
        for entry in range(new_starts[group], size):
            totals[entry], sums[groups[entry]] = sums[groups[entry]], 0
        new_starts[group + 1] = size
