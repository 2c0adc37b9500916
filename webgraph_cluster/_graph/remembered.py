"""Keeping what was worked out for a result, for as long as its pages stay as they are."""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

import numpy as np

from .pages import Pages

Found = TypeVar("Found")
Work = Callable[[Pages, Any, int | None], Found]


def remembered(work: Work[Found]) -> Work[Found]:
    """Repeat `work(pages, result, threads)` only for other pages than that result had last time.

    What it found goes when the result does, so it must not refer to the result.
    """
    latest: WeakKeyDictionary[Any, tuple[Any, Found]] = WeakKeyDictionary()

    @wraps(work)
    def recall(pages: Pages, result: Any, threads: int | None) -> Found:
        contents, kept = _contents(pages), latest.get(result)
        if kept is None or kept[0] != contents:
            kept = latest[result] = contents, work(pages, result, threads)
        return kept[1]

    return recall


def _contents(pages: Pages) -> tuple[Any, ...]:
    """Arrays are hashed, since a user may change an embedding in place."""
    vectors = (np.asarray(vector) for vector in pages.embeddings if vector is not None)
    arrays = pages.links.indptr, pages.links.indices, pages.links.data, *vectors
    has_vector = [vector is not None for vector in pages.embeddings]
    texts = pages.nodes, pages.urls, pages.titles, pages.texts, pages.anchors
    return *texts, has_vector, [hash(array.tobytes()) for array in arrays]
