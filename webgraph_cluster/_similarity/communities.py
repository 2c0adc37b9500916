"""Graphs of nearest neighbours among rows, and their communities."""

import numpy as np
from scipy import sparse

from .. import _tuning as tuning
from .._links.louvain import between_groups, louvain
from .._support.matrices import row_shares
from .._support.parallel import blocks

_BAND = 512


def neighbor_graph(similarities: np.ndarray, wanted: int = 0) -> tuple[sparse.csr_array, float]:
    """Return a symmetric graph in which each row gives its nearest others a weight of 1 in all.

    Also return the contrast: how much closer those are than the average row.
    """
    size = len(similarities)
    wanted = wanted or max(round(tuning.NEIGHBORS_PER_ROOT * size**0.5), tuning.FEWEST_NEIGHBORS)
    count, bands, contrasts = max(min(wanted, size // 2), 1), [], []
    for band in blocks(size, _BAND):
        scores = similarities[band].copy()
        np.fill_diagonal(scores[:, band], 0)
        top = np.partition(scores, -count, axis=1)[:, -count:]
        contrasts.extend((top.mean(axis=1) - scores.mean(axis=1))[top.max(axis=1) > 0])
        # Ties with the last neighbour all stay, or the order of equal pages would make clusters.
        usual = np.square(top.clip(0)).sum(axis=1) / np.maximum(top.clip(0).sum(axis=1), 1e-30)
        bars = np.maximum(0.9999 * top[:, 0], tuning.FAINTEST_NEIGHBOR * usual)
        is_near = scores >= np.maximum(bars, 1e-6)[:, None]
        starts = np.concatenate([[0], is_near.sum(axis=1).cumsum()]).astype(np.int32)
        columns = np.nonzero(is_near)[1].astype(np.int32)
        bands.append(sparse.csr_array((scores[is_near], columns, starts), scores.shape))
    graph = sparse.vstack(bands, "csr") if len(bands) > 1 else bands[0]
    shares = row_shares(graph)
    return sparse.csr_array(shares + shares.T), float(np.mean(contrasts or [0]))


def communities(graph: sparse.csr_array, resolution: float, rng: np.random.Generator) -> np.ndarray:
    """Return Louvain's communities, with -1 for rows that are alone or among a few strays."""
    labels = louvain(graph, resolution, rng)
    sizes = np.bincount(labels)
    usual = sizes[sizes > 1].mean() if sizes.max() > 1 else 0
    is_kept = sizes >= least_size(usual, len(labels))
    return np.where(is_kept, is_kept.cumsum() - 1, -1)[labels]


def least_size(usual: float, size: int) -> float:
    """Return the size under which a group is a few strays, among `size` rows in `usual` groups."""
    # One huge group must not make strays of all the others.
    return max(tuning.STRAY_SHARE * min(usual, 2 * tuning.NEIGHBORS_PER_ROOT * size**0.5), 2)


def absorbed(graph: sparse.csr_array, labels: np.ndarray, least: float) -> np.ndarray:
    """Join each group of under `least` rows, smallest first, to the one that suits modularity."""
    while labels.max() > 0 and (sizes := np.bincount(labels + 1)[1:]).min() < least:
        small = sizes.argmin()
        ties = np.bincount(labels + 1, graph[np.flatnonzero(labels == small)].sum(axis=0))[1:]
        gains, ties[small] = ties - ties.sum() * sizes / sizes.sum(), 0
        gains[small] = -np.inf
        # With no ties it joins another small group, and never spoils a large one.
        is_joined = ties.any() or sizes[gains.argmax()] < least
        labels = np.where(labels == small, gains.argmax() if is_joined else -1, labels)
        labels -= labels > small
    return labels


def merged_down(
    graph: sparse.csr_array, labels: np.ndarray, k: int, resolution: float
) -> np.ndarray:
    """Join communities until `k` are left, each time the two that do modularity most good."""
    if labels.max() < k:
        return labels
    between = between_groups(graph, labels + 1).toarray()[1:, 1:].astype(np.float64)
    between /= between.sum() or 1
    gains = between - resolution * np.outer(between.sum(axis=1), between.sum(axis=1))
    np.fill_diagonal(gains, -np.inf)
    numbers = np.arange(len(gains))
    for _ in range(len(gains) - k):
        kept, gone = np.unravel_index(gains.argmax(), gains.shape)
        gains[kept] += gains[gone]
        gains[:, kept] = gains[kept]
        gains[gone] = gains[:, gone] = -np.inf
        numbers[numbers == gone] = kept
    return np.append(np.unique(numbers, return_inverse=True)[1], -1)[labels]
