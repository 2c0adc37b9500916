"""Summing up clusters so that any page's fit to them can be scored."""

from collections.abc import Mapping
from itertools import pairwise

import numpy as np
from scipy import sparse

from .._features.vector_signals import VectorSignal
from .._features.word_signals import WordSignal
from .._results.profiles import Profiles, VectorProfile, WordProfile
from .._support.matrices import indicator, scale_rows, unit, unit_rows
from .._support.parallel import blocks

_TERMS_PER_CLUSTER = 3_000
_TERMS_IN_ALL = 500_000
_LEAST_TYPICAL = 0.05


def profile_clusters(
    signals: Mapping[str, WordSignal | VectorSignal],
    links: sparse.csr_array,
    weights: Mapping[str, float],
    labels: np.ndarray,
) -> tuple[Profiles, np.ndarray]:
    """Return the clusters' profiles, and each page's fit to its own. A typical fit is 1.

    Numbers are rounded here, so that a saved clustering holds exactly what the original does.
    """
    members = indicator(labels, labels.max(initial=-1) + 1)
    words, vectors, scales, fit = {}, {}, {}, np.zeros(len(labels))
    for name, weight in weights.items():
        signal = signals.get(name)
        if not weight or not members.nnz:
            continue
        if isinstance(signal, WordSignal):
            centroids = _strongest_terms(members @ signal.vectors)
            used = np.unique(centroids.indices)
            terms = [signal.terms[column] for column in used.tolist()]
            words[name] = WordProfile(terms, signal.idf[used], signal.softening, centroids[:, used])
            own = _own_products(signal.vectors, centroids, labels)
        elif isinstance(signal, VectorSignal):
            means = unit(members @ signal.vectors).astype(np.float64).round(5)
            vectors[name] = VectorProfile(signal.model, signal.mean, means)
            own = np.einsum("pd,pd->p", signal.vectors, means.astype(np.float32)[labels])
        else:
            votes = link_votes(links, labels, members.shape[0])
            own = votes.multiply(members.T).sum(axis=1)
        own = np.where(labels >= 0, np.maximum(own, 0), 0)
        typical = max(own[own > 0].mean(), _LEAST_TYPICAL) if own.any() else 1.0
        scales[name] = round(weight / float(typical), 6)
        fit += scales[name] * own
    return Profiles(scales, words, vectors), fit


def link_votes(links: sparse.csr_array, labels: np.ndarray, k: int) -> sparse.csr_array:
    """Return the share of each page's placed neighbours in each cluster."""
    votes = links.maximum(links.T) @ indicator(labels, k).T
    # The extra vote makes one neighbour less convincing than ten that agree.
    return scale_rows(sparse.csr_array(votes), 1 / (votes.sum(axis=1) + 1))


def as_score(fit: np.ndarray) -> np.ndarray:
    """Map a fit to the range from 0 to 1, with a typical member at 0.5."""
    return (1 - 0.5 ** fit.astype(np.float64)).round(4)


def _strongest_terms(sums: sparse.csr_array) -> sparse.csr_array:
    centroids = unit_rows(sums).astype(np.float64)
    centroids.sort_indices()
    limit = int(np.clip(_TERMS_IN_ALL // centroids.shape[0], 100, _TERMS_PER_CLUSTER))
    for start, end in pairwise(centroids.indptr):
        if end - start > limit:
            values = centroids.data[start:end]
            values[np.argsort(-values, kind="stable")[limit:]] = 0
    centroids.data = centroids.data.round(5)
    centroids.eliminate_zeros()
    return centroids


def _own_products(
    vectors: sparse.csr_array, centroids: sparse.csr_array, labels: np.ndarray
) -> np.ndarray:
    products, centroid = np.zeros(len(labels)), np.zeros(vectors.shape[1], np.float32)
    order = np.argsort(labels, kind="stable")
    bounds = np.searchsorted(labels[order], np.arange(centroids.shape[0] + 1))
    for cluster, (first, last) in enumerate(pairwise(bounds)):
        entries = slice(*centroids.indptr[cluster : cluster + 2])
        centroid[centroids.indices[entries]] = centroids.data[entries]
        for block in blocks(last - first, 100_000):
            rows = order[first:last][block]
            products[rows] = vectors[rows] @ centroid
        centroid[centroids.indices[entries]] = 0
    return products
