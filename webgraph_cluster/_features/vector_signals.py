"""Embeddings as features: from a sentence model, or the user's own."""

from typing import NamedTuple

import numpy as np

from .._graph.pages import Pages
from .._results.model import VectorSpace
from .._support.errors import InputError, quoted
from .._support.matrices import unit
from .page_words import PageWords


class VectorSignal(NamedTuple):
    """Centred rows of unit length, or zeros."""

    space: VectorSpace
    vectors: np.ndarray


def vector_signal(
    page_words: PageWords, model: str | None, threads: int | None
) -> VectorSignal | None:
    """Return the pages' embeddings less what they have in common, if any have one."""
    vectors = raw_vectors(page_words, model, threads)
    given = vectors.any(axis=1)
    if given.sum() < 2:
        return None
    mean = vectors[given].mean(axis=0, dtype=np.float64).round(6)
    centered = center(vectors, mean)
    return VectorSignal(VectorSpace(model, mean), centered) if centered.any() else None


def centered_vectors(page_words: PageWords, space: VectorSpace, threads: int | None) -> np.ndarray:
    """Return further pages as vectors of a signal."""
    vectors = raw_vectors(page_words, space.model, threads)
    if not vectors.any():
        return np.zeros((len(vectors), len(space.mean)), np.float32)
    if vectors.shape[1] != len(space.mean):
        raise InputError(
            f"These pages' embeddings have {vectors.shape[1]} numbers, and the clustering's had "
            f"{len(space.mean)}. Embed them with the same model."
        )
    return center(vectors, space.mean)


def raw_vectors(page_words: PageWords, model: str | None, threads: int | None) -> np.ndarray:
    """Return rows of unit length, with zeros for pages that have nothing to embed."""
    pages = page_words.pages
    if model is not None and len(pages):
        from .sentence_model import embed_passages

        is_v1 = page_words.tokenizer.name == "1"
        found = embed_passages(page_words.passages(), model, threads, pooling_v1=is_v1)
        return unit(found.astype(np.float32))
    return stored_vectors(pages)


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
    offsets = vectors - mean.astype(np.float32)
    is_given = vectors.any(axis=1) & (np.abs(offsets).max(axis=1, initial=0) > 1e-5)
    return unit(offsets * is_given[:, None])
