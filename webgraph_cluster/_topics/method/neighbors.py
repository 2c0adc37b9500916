"""Graphs of nearest neighbours among rows, and their communities."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from ... import _tuning as tuning
from ..._features.stacked import Features
from ..._links.louvain import louvain
from ..._support.matrices import indicator, scale_rows
from ..._support.parallel import blocks
from ..._support.products import add_products, padded

_BAND = 512


class Neighborhoods(NamedTuple):
    """Symmetric graphs of each row's few and many neighbours, and how much closer the many are."""

    near: sparse.csr_array
    wide: sparse.csr_array
    contrast: float


def neighborhoods(features: Features) -> Neighborhoods:
    """Compare all rows. Each gives its neighbours a weight of 1 in all."""
    size = features.size
    many = min(
        max(round(tuning.NEIGHBORS_PER_ROOT * size**0.5), 2 * tuning.NEAR_NEIGHBORS), size // 2
    )
    if not many:
        nothing = sparse.csr_array((size, size), dtype=np.float32)
        return Neighborhoods(nothing, nothing, 0.0)
    few, postings = min(tuning.NEAR_NEIGHBORS, many), padded(features.terms.T.tocsr())
    near, wide, contrasts = [], [], []
    for band in blocks(size, _BAND):
        scores = features.vectors[band] @ features.vectors.T
        add_products(features.terms[band], postings, scores)
        np.fill_diagonal(scores[:, band], 0)
        top = np.sort(np.partition(scores, -many, axis=1)[:, -many:], axis=1)
        # Ties with the last neighbour all stay, or the order of equal pages would make clusters.
        bars = np.maximum(top[:, [0, -few]] * np.float32(0.9999), 1e-6)
        rows, columns = np.nonzero(scores >= bars[:, :1])
        values = scores[rows, columns]
        wide.append(sparse.csr_array((values, (rows, columns)), shape=scores.shape))
        is_near = values >= bars[rows, 1]
        near.append(
            sparse.csr_array(
                (values[is_near], (rows[is_near], columns[is_near])), shape=scores.shape
            )
        )
        contrasts.append((top.mean(axis=1) - scores.mean(axis=1))[top[:, -1] > 0])
    found = np.concatenate(contrasts)
    near_graph, wide_graph = (mutual(sparse.vstack(bands, "csr")) for bands in (near, wide))
    return Neighborhoods(near_graph, wide_graph, float(found.mean()) if len(found) else 0.0)


def mutual(graph: sparse.csr_array) -> sparse.csr_array:
    """Scale each row to sum to 1, and add the transpose."""
    shares = scale_rows(graph, 1 / np.maximum(graph.sum(axis=1), 1e-30))
    return sparse.csr_array(shares + shares.T)


def communities(graph: sparse.csr_array, resolution: float, rng: np.random.Generator) -> np.ndarray:
    """Return Louvain's communities, with -1 for rows that have no neighbour."""
    labels, is_alone = louvain(graph, resolution, rng), np.diff(graph.indptr) == 0
    labels[is_alone] = -1
    return np.unique(labels, return_inverse=True)[1] - is_alone.any()


def count_communities(labels: np.ndarray) -> int:
    """Count the communities that are more than a few stray rows beside the others."""
    sizes = np.bincount(labels[labels >= 0])
    sizes = sizes[sizes > 1]
    return int(np.count_nonzero(sizes >= tuning.STRAY_SHARE * sizes.mean())) if len(sizes) else 1


def merged_down(
    graph: sparse.csr_array, labels: np.ndarray, k: int, resolution: float
) -> np.ndarray:
    """Join communities until `k` are left, each time the two that do modularity most good."""
    members = indicator(labels, labels.max() + 1).astype(np.float64)
    between = (members @ graph @ members.T).toarray()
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
