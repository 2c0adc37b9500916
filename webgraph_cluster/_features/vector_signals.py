"""Embeddings as features: from a sentence model, or the user's own."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from .. import _tuning as tuning
from .._graph.pages import Pages
from .._results.model import VectorSpace
from .._support.errors import InputError, quoted
from .._support.matrices import unit
from .sentence_model import embed_pages, is_at_hand
from .shuffling import random_vectors


class VectorSignal(NamedTuple):
    """Centred rows of unit length, or zeros."""

    vectors: np.ndarray
    is_chance: bool = False  # whether words in any order would have given them such groups

    def take(self, rows: np.ndarray) -> "VectorSignal":
        """Return some of the pages."""
        return self._replace(vectors=self.vectors[rows])

    def pooled(self, versions: sparse.csr_array) -> "VectorSignal":
        """Return a row for each of `versions`, in the direction of the pages that it marks."""
        return self._replace(vectors=unit(versions @ self.vectors))

    def shuffled(self, rng: np.random.Generator, topics: np.ndarray) -> "VectorSignal":
        """Return vectors with the same spread within each topic, and only the groups of chance."""
        if not self.is_chance:
            return VectorSignal(random_vectors(self.vectors, topics, rng))
        order = np.empty(len(topics), np.int64)
        order[np.argsort(topics, kind="stable")] = np.argsort(topics + rng.random(len(topics)))
        return self.take(order)


def vector_signal(
    pages: Pages, model: str | None, share: float, threads: int | None
) -> tuple[VectorSpace, VectorSignal] | None:
    """Return the pages' embeddings less what they have in common, if any two have one."""
    space = VectorSpace(model, np.zeros(0), share, tuning.TERSE)
    vectors = _raw_vectors(pages, space, threads)
    space = space._replace(mean=_mean(vectors).round(6))
    centered = center(vectors, space.mean)
    return (space, VectorSignal(centered)) if centered.any() else None


def centered_vectors(pages: Pages, space: VectorSpace, threads: int | None) -> np.ndarray:
    """Return further pages as vectors of a signal: zeros, if its model is not at hand."""
    is_readable = space.model is None or is_at_hand(space.model)
    vectors = _raw_vectors(pages, space, threads) if is_readable else np.zeros(0)
    if not vectors.any():
        return np.zeros((len(pages), len(space.mean)), np.float32)
    if vectors.shape[1] != len(space.mean):
        raise InputError(
            f"These pages' embeddings have {vectors.shape[1]} numbers, and the clustering's had "
            f"{len(space.mean)}. Embed them with the same model."
        )
    return center(vectors, space.mean)


def _raw_vectors(pages: Pages, space: VectorSpace, threads: int | None) -> np.ndarray:
    """Return rows of unit length, with zeros for pages that have none or are not in the sample."""
    if space.model is None:
        return stored_vectors(pages)
    rows = np.flatnonzero(pages.sample_keys < space.share)
    found = unit(embed_pages(pages.take(rows), space.model, threads, space.terse))
    vectors = np.zeros((len(pages), found.shape[1]), np.float32)
    vectors[rows] = found
    return vectors


def _mean(vectors: np.ndarray) -> np.ndarray:
    return vectors.sum(axis=0, dtype=np.float64) / max(np.count_nonzero(vectors.any(axis=1)), 1)


def stored_vectors(pages: Pages) -> np.ndarray:
    """Return the pages' own embeddings as rows of unit length, or of zeros."""
    rows = [row for row, vector in enumerate(pages.embeddings) if vector is not None]
    vectors = np.zeros((len(pages), 0), np.float32)
    for row in rows:
        try:
            vector = np.asarray(pages.embeddings[row], np.float32)
        except (TypeError, ValueError):
            vector = np.array(np.nan)
        if vector.shape == () and isinstance(pages.embeddings[row], float):
            continue  # pandas' mark for a missing value
        if not vectors.shape[1]:
            vectors = np.zeros((len(pages), vector.size), np.float32)
        if vector.shape != vectors.shape[1:] or not np.isfinite(vector).all():
            raise InputError(
                f"The embedding of {quoted(pages.nodes[row])} is not a list of finite numbers "
                "as long as the others. Mend it, or remove that page's embedding attribute."
            )
        vectors[row] = vector
    return unit(vectors)


def center(vectors: np.ndarray, mean: np.ndarray) -> np.ndarray:
    """Take the mean from each row that is not all zeros, and restore unit length."""
    rows, centered = np.flatnonzero(vectors.any(axis=1)), np.zeros(vectors.shape, np.float32)
    # A row loses no more of the mean than it has, or all foreign pages would point the same way.
    parts = np.clip(vectors[rows] @ mean / max(mean @ mean, 1e-30), 0, 1)
    offsets = vectors[rows] - np.outer(parts.astype(np.float32), mean.astype(np.float32))
    centered[rows] = unit(offsets * (np.abs(offsets).max(axis=1, initial=0) > 1e-5)[:, None])
    return centered
