"""Keeping what was worked out for a result, for as long as its graph stays as it is."""

import weakref
from collections.abc import Callable, Iterable
from functools import wraps
from typing import Any, TypeVar

import networkx as nx
import numpy as np

from .arrays import folding_of, require_graph
from .links import ANCHORS, Links
from .pages import Pages

Found = TypeVar("Found")
Work = Callable[[Pages, Any, int | None], Found]

_kept: dict[int, dict[Any, Any]] = {}


def _kept_for(result: Any) -> dict[Any, Any]:
    """Return what is kept for this very result. An equal one may have another model."""
    if id(result) not in _kept:
        weakref.finalize(result, _kept.pop, id(result), None)
    return _kept.setdefault(id(result), {})


def remembered_pages(G: nx.Graph, result: Any, weight: str | None) -> Pages:
    """Return `Pages.of`: the very same object as last time for that result, if nothing changed."""
    fingerprint, kept = _fingerprint(G, weight), _kept_for(result).get(Pages)
    if kept is None or kept[0] != fingerprint:
        kept = _kept_for(result)[Pages] = fingerprint, Pages.of(G, weight=weight)
    return kept[1]


def remembered(work: Work[Found]) -> Work[Found]:
    """Repeat `work(pages, result, threads)` only for other pages than that result had last time.

    What it found goes when the result does, so it must not refer to the result.
    """

    @wraps(work)
    def recall(pages: Pages, result: Any, threads: int | None) -> Found:
        kept = _kept_for(result).get(work)
        if kept is None or kept[0] is not pages:
            kept = _kept_for(result)[work] = pages, work(pages, result, threads)
        return kept[1]

    return recall


def _fingerprint(G: nx.Graph, weight: str | None) -> list[Any]:
    """Sum up all that `Pages.of` reads. Values are hashed, since a list may change in place."""
    require_graph(G)
    pages = dict(G.nodes(data=True))
    found: list[Any] = [list(pages), folding_of(G), weight]
    found += [_hashed(page.get(name) for page in pages.values()) for name in ("title", "text")]
    vectors = (page.get("embedding") for page in pages.values())
    found.append([None if v is None else hash(np.asarray(v).tobytes()) for v in vectors])
    if not nx.is_empty(G):
        links = Links(G, list(pages))
        found += [hash(ends.tobytes()) for ends in (links.sources, links.targets)]
        for name in (name for name in (weight, "anchor", ANCHORS) if name in links.names):
            found.append((name, _hashed(link.get(name) for link in links.attributes)))
    return found


def _hashed(values: Iterable[Any]) -> int:
    return hash(tuple(map(str, values)))
