"""Keeping what was worked out for a result, for as long as its graph stays as it is."""

import weakref
from collections.abc import Callable, Iterable
from typing import Any, TypeVar

import networkx as nx
import numpy as np

from .arrays import edges_with_kind, folding_of, require_graph, stored_similarity
from .headings import h1_attributes
from .links import ANCHORS, Links

Found = TypeVar("Found")

# By the identity of a result, since an equal one may have another model.
_kept: dict[int, tuple[Any, Any]] = {}


def remembered(G: nx.Graph, result: Any, work: Callable[[], Found]) -> Found:
    """Return `work()`: the very same object as last time for that result, if `G` has not changed.

    What it found goes when the result does, so it must not refer to the result.
    """
    fingerprint = _fingerprint(G, result._model.link_weight, result.parameters)
    if id(result) not in _kept:
        weakref.finalize(result, _kept.pop, id(result), None)
    elif _kept[id(result)][0] == fingerprint:
        return _kept[id(result)][1]
    _kept[id(result)] = fingerprint, work()
    return _kept[id(result)][1]


def _fingerprint(G: nx.Graph, weight: str | None, parameters: Any) -> list[Any]:
    """Sum up all that a similarity reads. Values are hashed, since a list may change in place."""
    require_graph(G)
    pages = dict(G.nodes(data=True))
    found: list[Any] = [list(pages), folding_of(G), weight]
    names = "title", "text", parameters.get("across"), *h1_attributes(set().union(*pages.values()))
    found += [_hashed(page.get(name) for page in pages.values()) for name in names if name]
    vectors = (page.get("embedding") for page in pages.values())
    found.append([None if v is None else hash(np.asarray(v).tobytes()) for v in vectors])
    if not nx.is_empty(G):
        links = Links(G, list(pages))
        found += [hash(ends.tobytes()) for ends in (links.sources, links.targets)]
        for name in (name for name in (weight, "anchor", ANCHORS) if name in links.names):
            found.append((name, _hashed(link.get(name) for link in links.attributes)))
    if parameters.get("measure") == "edges":
        edges = edges_with_kind(G)
        found.append(_hashed((a, b, stored_similarity(kind, data)) for a, b, kind, data in edges))
    return found


def _hashed(values: Iterable[Any]) -> int:
    return hash(tuple(map(str, values)))
