"""Kleinberg's hub and authority scores on a link matrix."""

from typing import NamedTuple

import numpy as np
from scipy import sparse


class HitsScores(NamedTuple):
    """Scores of unit length, or all zero where there are no links."""

    hubs: np.ndarray
    authorities: np.ndarray
    converged: bool


def hits_scores(links: sparse.csr_array, max_iter: int = 10_000, tol: float = 1e-10) -> HitsScores:
    """Run the power iteration from all ones, authorities first."""
    hubs = authorities = np.zeros(links.shape[0])
    if not links.nnz:
        return HitsScores(hubs, authorities, True)
    forward = links.astype(np.float64)
    backward = forward.T.tocsr()
    hubs = np.ones(links.shape[0])
    for _ in range(max_iter):
        previous, authorities = authorities, _unit(backward @ hubs)
        hubs = _unit(forward @ authorities)
        if np.abs(authorities - previous).max() < tol:
            return HitsScores(hubs, authorities, True)
    return HitsScores(hubs, authorities, False)


def _unit(vector: np.ndarray) -> np.ndarray:
    return vector / np.sqrt(np.square(vector).sum())
