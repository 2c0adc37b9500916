"""Laying out a graph of neighbours by stochastic gradient descent, as UMAP does.

See L. McInnes, J. Healy and J. Melville, "UMAP: Uniform Manifold Approximation and Projection
for Dimension Reduction" (2018). The curve of closeness here is 1 / (1 + distance²).
"""

import numpy as np
from scipy import sparse

from .._support.compiled import kernel
from .._support.matrices import indicator

# Small graphs get more epochs, up to this many visits of edges in all.
_VISITS = 6_000_000
_LEAST_EPOCHS, _MOST_EPOCHS = 30, 150
_NEGATIVE_SAMPLES = 4
_LONGEST_STEP = 2.0
# Over all epochs, pages are drawn to their group's centre and groups to the map's, this much.
_COHESION, _GRAVITY = 2.0, 1.0
# Neighbours that are this close pull no further, which keeps each page visible.
_RESTING_DISTANCE = 0.25


def relax(start: np.ndarray, graph: sparse.csr_array, groups: np.ndarray) -> np.ndarray:
    """Move points so that the graph's neighbours are close, and each group stays together."""
    points, edges = np.array(start, np.float32, order="C"), graph.tocoo()
    order = np.random.default_rng(0).permutation(edges.nnz)
    ends = np.column_stack([edges.row, edges.col])[order].astype(np.int32)
    strengths = (edges.data[order] / edges.data.max(initial=1e-30)).astype(np.float32)
    epochs = int(np.clip(_VISITS // max(edges.nnz, 1), _LEAST_EPOCHS, _MOST_EPOCHS))
    members, sizes = indicator(groups, groups.max() + 1), np.bincount(groups)[:, None]
    for epoch in range(epochs):
        centers = (members @ points / sizes)[groups]
        points += _COHESION / epochs * (centers - points) - _GRAVITY / epochs * centers
        _epoch(points, ends, strengths, epoch, 1 - epoch / epochs)
    return points


@kernel
def _epoch(
    points: np.ndarray, ends: np.ndarray, strengths: np.ndarray, epoch: int, rate: float
) -> None:
    """Pull edges' `ends` together, and push the first from random points.

    An edge is visited in the share of the epochs that `strengths` gives, and `rate` scales steps.
    """
    state = np.int64(epoch + 1)
    for edge in range(len(ends)):
        phase = edge * 0.618
        if int(phase + (epoch + 1) * strengths[edge]) == int(phase + epoch * strengths[edge]):
            continue
        page, other = ends[edge, 0], ends[edge, 1]
        x, y = points[page, 0], points[page, 1]
        dx, dy = x - points[other, 0], y - points[other, 1]
        square = dx * dx + dy * dy
        if square > _RESTING_DISTANCE**2:
            pull = min(2 * rate / (1 + square), 0.5)
            x, y = x - pull * dx, y - pull * dy
            points[other, 0] += pull * dx
            points[other, 1] += pull * dy
        for _ in range(_NEGATIVE_SAMPLES):
            state = state * 48_271 % 2_147_483_647
            stranger = state * len(points) >> 31
            dx, dy = x - points[stranger, 0], y - points[stranger, 1]
            square = dx * dx + dy * dy
            push = 2 / ((0.01 + square) * (1 + square)) if stranger != page else 0.0
            x += rate * min(max(push * dx, -_LONGEST_STEP), _LONGEST_STEP)
            y += rate * min(max(push * dy, -_LONGEST_STEP), _LONGEST_STEP)
        points[page, 0], points[page, 1] = x, y
