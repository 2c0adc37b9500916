"""Kleinberg's hub and authority scores on a link matrix."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy import sparse

from .._support.parallel import progress

MAX_ITERATIONS = 10_000
# Every clustering ranks its clusters' pages, and one that settles slowly must not hold it up.
_ITERATIONS_WITHIN = 500


class HitsScores(NamedTuple):
    """Scores of unit length, or all zero where there are no links."""

    hubs: np.ndarray
    authorities: np.ndarray
    converged: bool


def hits_scores(
    links: sparse.csr_array, max_iter: int = MAX_ITERATIONS, tol: float = 1e-10
) -> HitsScores:
    """Run the power iteration from all ones, authorities first."""
    if not links.nnz:
        return HitsScores(np.zeros(links.shape[0]), np.zeros(links.shape[0]), True)
    forward = links.astype(np.float64)
    backward = forward.T
    authorities, converged = power_iteration(
        backward.sum(axis=1), lambda scores: backward @ (forward @ scores), max_iter, tol
    )
    return HitsScores(_unit(forward @ authorities), authorities, converged)


def power_iteration(
    in_links: np.ndarray, step: Callable[[np.ndarray], np.ndarray], max_iter: int, tol: float
) -> tuple[np.ndarray, bool]:
    """Return the authorities, and whether they converged. `step` goes to the hubs and back."""
    authorities = _unit(in_links)
    for _ in progress(iter(range(max_iter - 1)), "HITS"):
        previous, authorities = authorities, _unit(step(authorities))
        if np.abs(authorities - previous).max() < tol:
            return authorities, True
    return authorities, False


def link_components(links: sparse.csr_array) -> tuple[np.ndarray, np.ndarray]:
    """Return each page's component as a hub and as an authority. No score passes between them."""
    from scipy.sparse.csgraph import connected_components

    size = links.shape[0]
    starts = np.concatenate([links.indptr, np.full(size, links.nnz, links.indptr.dtype)])
    roles = sparse.csr_array((links.data, links.indices + size, starts), shape=(2 * size, 2 * size))
    components = connected_components(roles, directed=False)[1]
    return components[:size], components[size:]


def component_authorities(links: sparse.csr_array, max_iter: int = 1_000) -> np.ndarray:
    """Run HITS in every component at once, each holding authority by its share of the links."""
    components = link_components(links)[1]
    forward, backward = links.astype(np.float64), links.T.tocsr().astype(np.float64)
    authorities = backward.sum(axis=1) / links.nnz
    shares = np.bincount(components, authorities)
    for _ in range(max_iter):
        previous, authorities = authorities, backward @ (forward @ authorities)
        authorities *= (shares / np.maximum(np.bincount(components, authorities), 1e-300))[
            components
        ]
        if np.abs(authorities - previous).max() < 1e-12:
            break
    return authorities


def _unit(vector: np.ndarray) -> np.ndarray:
    return vector / np.sqrt(np.square(vector).sum())


def hits_within(links: sparse.csr_array, groups: Sequence[np.ndarray]) -> HitsScores:
    """Run HITS in each group of rows by itself, on the links among them alone."""
    hubs, authorities, converged = np.zeros(links.shape[0]), np.zeros(links.shape[0]), True
    if links.nnz and groups:
        order = np.concatenate(groups)
        ordered = links[order][:, order]
        for start, end in pairwise(np.cumsum([0, *map(len, groups)])):
            scores = hits_scores(ordered[start:end, start:end], _ITERATIONS_WITHIN)
            hubs[order[start:end]], authorities[order[start:end]] = scores[:2]
            converged &= scores.converged
    return HitsScores(hubs, authorities, converged)
