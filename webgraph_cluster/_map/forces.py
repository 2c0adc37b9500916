"""Laying out a graph of neighbours with the forces of UMAP, all points moving at once.

See L. McInnes, J. Healy and J. Melville, "UMAP: Uniform Manifold Approximation and Projection
for Dimension Reduction" (2018). The curve of closeness here is 1 / (1 + distance²).
"""

import numpy as np
from scipy import sparse

from .._support.parallel import progress

# Small graphs get more epochs, up to this many visits of edges in all.
_VISITS = 100_000_000
_LEAST_EPOCHS, _MOST_EPOCHS = 100, 300
_STRANGERS = 4
_REPULSION, _MOMENTUM = 0.45, 0.5
# It keeps points that coincide from flying apart.
_SOFTENING = 0.05
# It keeps parts that have no neighbours in common in sight.
_GRAVITY = 0.002


def relax(graph: sparse.csr_array) -> np.ndarray:
    """Return a point for each row, close to its neighbours. Each row's weights must sum to 1."""
    rng, size = np.random.default_rng(0), graph.shape[0]
    # A point is a complex number, so that one pass over an array moves it on both axes.
    points = rng.standard_normal(2 * size, np.float32).view(np.complex64)
    steps, degrees = np.zeros_like(points), np.diff(graph.indptr)
    neighbors, weights = graph.indices.astype(np.intp), graph.data.astype(np.float32)
    gravity = _GRAVITY / (1 + size / 1_000) ** 0.5
    epochs = min(max(_VISITS // graph.nnz, _LEAST_EPOCHS), _MOST_EPOCHS)
    for epoch in progress(range(epochs), "Map"):
        done = epoch / epochs
        offsets = points[neighbors] - points.repeat(degrees)
        offsets *= weights / (1 + _squares(offsets))
        forces = np.add.reduceat(offsets, graph.indptr[:-1]) - gravity * points
        # Repulsion starts weak, so that groups gather before they push one another away.
        repulsion, strangers = _REPULSION * min(0.1 + 9 * done**2, 1), rng.permutation(points)
        for shift in range(_STRANGERS):
            offsets = points - np.roll(strangers, shift)
            squares = _squares(offsets)
            forces += offsets * (repulsion / ((_SOFTENING + squares) * (1 + squares)))
        steps = _MOMENTUM * steps + (1 - done) * forces
        points += steps
    return np.column_stack([points.real, points.imag])


def _squares(offsets: np.ndarray) -> np.ndarray:
    return offsets.real**2 + offsets.imag**2
