"""Louvain communities of a weighted sparse graph, fast enough for millions of edges."""

import numpy as np
from scipy import sparse

from .._support.compiled import csr_arrays, kernel
from .._support.matrices import indicator, shuffled_runs

_MAX_SWEEPS = 20


def louvain(
    graph: sparse.csr_array, resolution: float, rng: np.random.Generator, *, is_quick: bool = False
) -> np.ndarray:
    """Return a community number for each row of a symmetric matrix of weights.

    With `is_quick`, a node is visited again only after one of its neighbours has moved.
    """
    labels = np.arange(graph.shape[0])
    graph = sparse.csr_array(graph, dtype=np.float64)
    while graph.nnz:
        size = graph.shape[0]
        order = shuffled_runs(size, rng) if is_quick else rng.permutation(size)
        moved = _move_nodes(*csr_arrays(graph), resolution, order, is_quick)
        found, moved = np.unique(moved, return_inverse=True)
        if len(found) == size:
            break
        labels = moved[labels]
        if is_quick:
            graph = between_groups(graph, moved)
        else:
            members = sparse.csr_array((np.ones(size), (np.arange(size), moved)))
            graph = sparse.csr_array(members.T @ graph @ members)
    return labels


def between_groups(graph: sparse.csr_array, labels: np.ndarray) -> sparse.csr_array:
    """Return the total weight between each two groups of nodes. `labels` count from 0."""
    count = labels.max() + 1
    columns = labels.astype(graph.indices.dtype)[graph.indices]
    to_groups = sparse.csr_array((graph.data, columns, graph.indptr), (len(labels), count))
    return indicator(labels, count) @ to_groups


@kernel
def _move_nodes(
    starts: np.ndarray,
    neighbors: np.ndarray,
    weights: np.ndarray,
    resolution: float,
    order: np.ndarray,
    is_quick: bool,
) -> np.ndarray:
    """Return each node's community, after moving nodes in `order` while modularity rises.

    `starts`, `neighbors` and `weights` are the symmetric adjacency matrix, as CSR.
    """
    size = len(order)
    degree = np.zeros(size)
    for node in range(size):
        degree[node] = weights[starts[node] : starts[node + 1]].sum()
    penalty = resolution / degree.sum()
    community, volume = np.arange(size), degree.copy()
    pull, touched = np.zeros(size), np.empty(size, np.int64)
    is_due = np.ones(size, np.bool_)
    for _ in range(_MAX_SWEEPS):
        moves = 0
        for node in order:
            if not is_due[node]:
                continue
            is_due[node] = not is_quick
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
                if gain > best_gain + 1e-12:
                    best, best_gain = other, gain
                pull[other] = 0
            volume[best] += degree[node]
            community[node] = best
            moves += best != own
            if is_quick and best != own:
                for edge in range(starts[node], starts[node + 1]):
                    is_due[neighbors[edge]] |= community[neighbors[edge]] != best
        if moves * 1_000 <= size:
            break
    return community
