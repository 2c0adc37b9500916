"""Each cluster's sum of its pages' vectors. Sums add up, so merges and moves are exact."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from scipy import sparse

from ..._results.model import SUM_UNIT, Model, Profile, WordSpace
from ..._support.matrices import indicator, squared_lengths
from ..._support.parallel import blocks, map_threads
from .centers import with_owners

_ROWS_PER_BLOCK = 50_000


def cluster_sums(
    vectors: Any, labels: np.ndarray, k: int, threads: int | None = 1
) -> sparse.csr_array:
    """Return the sums of sparse or dense rows by label, in whole units."""

    def sum_block(block: slice) -> sparse.csr_array:
        units = np.rint(vectors[block] * np.float32(1 / SUM_UNIT)).astype(np.int64)
        return _tidy(sparse.csr_array(indicator(labels[block], k).astype(np.int64) @ units))

    parts = map_threads(sum_block, blocks(len(labels), _ROWS_PER_BLOCK), "Pages", threads)
    return _tidy(sum(parts, sparse.csr_array((k, vectors.shape[1]), dtype=np.int64)))


def new_profile(
    space: Any, vectors: Any, labels: np.ndarray, k: int, threads: int | None
) -> Profile:
    """Return one signal's profile of `k` clusters."""
    sums = cluster_sums(vectors, labels, k, threads)
    return Profile(space, sums, _lengths(sums))


def cluster_means(model: Model, signal: str, clusters: np.ndarray) -> np.ndarray:
    """Return the mean vector of each of `clusters` in a dense signal, with zeros for -1."""
    means = model.profiles[signal].sums.toarray() * SUM_UNIT / np.maximum(model.sizes, 1)[:, None]
    return (indicator(clusters, model.n_clusters).T @ means).astype(np.float32)


def regrouped(model: Model, numbers: np.ndarray, k: int) -> Model:
    """Return a model of `k` clusters, where each old one joins that of its entry in `numbers`.

    One with an entry of -1 is dropped, and a cluster that none joins is empty.
    """
    joins = indicator(numbers, k).astype(np.int64)
    merged = np.flatnonzero(joins.sum(axis=1) > 1)
    profiles = {}
    for name, (space, sums, lengths) in model.profiles.items():
        sums, lengths = _joined(sums, joins), joins @ lengths
        lengths[merged] = _lengths(sums[merged])
        profiles[name] = Profile(space, sums, lengths)
    centers = model.centers and with_owners(model.centers, numbers[model.centers.owners])
    return model._replace(sizes=joins @ model.sizes, profiles=profiles, centers=centers)


def with_moves(
    model: Model, vectors: Mapping[str, Any], sources: np.ndarray, targets: np.ndarray
) -> Model:
    """Return the model after each page of `vectors` left one cluster's sums for another's."""
    k = model.n_clusters
    left, joined = (np.bincount(labels[labels >= 0], minlength=k) for labels in (sources, targets))
    profiles = {}
    for name, (space, sums, lengths) in model.profiles.items():
        sums = (
            sums + cluster_sums(vectors[name], targets, k) - cluster_sums(vectors[name], sources, k)
        )
        if isinstance(space, WordSpace):
            # A page that has changed since the fit takes away terms that it never brought.
            sums = sums.maximum(0)
        sums = _tidy(sums)
        profiles[name] = Profile(space, sums, np.where(left + joined, _lengths(sums), lengths))
    return model._replace(sizes=model.sizes + joined - left, profiles=profiles)


def _joined(sums: sparse.csr_array, joins: sparse.csr_array) -> sparse.csr_array:
    """Return ``joins @ sums``. Rows that are only moved stay sorted, and so cost a copy."""
    picked = sums[joins.indices]
    starts = picked.indptr[joins.indptr]
    joined = sparse.csr_array(
        (picked.data, picked.indices, starts), (joins.shape[0], sums.shape[1])
    )
    joined.sum_duplicates()
    return _tidy(joined)


def _tidy(sums: sparse.csr_array) -> sparse.csr_array:
    sums.eliminate_zeros()
    sums.sort_indices()
    return sums


def _lengths(sums: sparse.csr_array) -> np.ndarray:
    return np.sqrt(squared_lengths(sums.astype(np.float64))) * SUM_UNIT
