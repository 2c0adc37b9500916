"""Louvain communities of a weighted sparse graph, fast enough for millions of edges."""

import numpy as np
from scipy import sparse

from .._support.compiled import kernel

_MAX_SWEEPS = 20


def louvain(graph: sparse.csr_array, resolution: float, rng: np.random.Generator) -> np.ndarray:
    """Return a community number for each row of a symmetric matrix of weights."""
    labels = np.arange(graph.shape[0])
    graph = sparse.csr_array(graph, dtype=np.float64)
    while graph.nnz:
        size = graph.shape[0]
        moved = _move_nodes(
            graph.indptr, graph.indices, graph.data, resolution, rng.permutation(size)
        )
        found, moved = np.unique(moved, return_inverse=True)
        if len(found) == size:
            break
        labels = moved[labels]
        members = sparse.csr_array((np.ones(size), (np.arange(size), moved)))
        graph = sparse.csr_array(members.T @ graph @ members)
    return labels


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
        degree[node] = weights[starts[node] : starts[node + 1]].sum()
    penalty = resolution / degree.sum()
    community, volume = np.arange(size), degree.copy()
    pull, touched = np.zeros(size), np.empty(size, np.int64)
    for _ in range(_MAX_SWEEPS):
        moves = 0
        for node in order:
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
        if moves * 1_000 <= size:
            break
    return community
