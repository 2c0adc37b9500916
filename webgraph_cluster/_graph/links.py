"""The visible links as a matrix, with their weights and their anchor texts."""

import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import cached_property, lru_cache
from itertools import chain
from operator import itemgetter
from typing import Any

import networkx as nx
import numpy as np
from scipy import sparse

from .._support.errors import InputError, either, quoted, warn
from .._support.masking import masked
from .._text.column_labels import plain_name
from .arrays import LINK, Node, edge_kind, lines_of

# The attribute of a link that has several anchor texts.
ANCHORS = "anchors"

# More anchor texts of one page add only what its menus repeat.
_MAX_ANCHORS = 100
_MAIN_CONTENT = {"content", "inhalt", "contenu", "contenido", "contenuto", "main", "body"}


class Links:
    """The links of a graph or view, read in one pass. Undirected edges go both ways."""

    def __init__(self, G: nx.Graph, nodes: Sequence[Node]) -> None:
        position = dict(zip(nodes, range(len(nodes)), strict=True)).__getitem__
        # The graph's own order is that of its memory, and far quicker to walk than the sorted one.
        by_source = {
            source: found if type(found) is dict else dict(found.items())
            for source, found in G.adjacency()
        }
        neighbors = by_source.values()
        sources = np.fromiter(map(position, by_source), np.int32).repeat(list(map(len, neighbors)))
        targets = np.fromiter(map(position, chain.from_iterable(neighbors)), np.int32, len(sources))
        edges = list(chain.from_iterable(map(dict.values, neighbors)))
        rows, self.attributes = _links_among(edges, G.is_multigraph())
        self.nodes, self.size = nodes, len(nodes)
        self.sources, self.targets = sources[rows], targets[rows]

    def _ends(self, link: int) -> tuple[Node, Node]:
        return self.nodes[self.sources[link]], self.nodes[self.targets[link]]

    @cached_property
    def names(self) -> set[str]:
        """The attributes that any link has."""
        return set().union(*self.attributes)

    def matrix(self, weight: str | None = None) -> sparse.csr_array:
        """Return each link's weight at (source, target), or 1 if no link has that attribute."""
        weights = None
        if weight is not None and weight in self.names:
            given = [link.get(weight) for link in self.attributes]
            weights = checked_weights(given, weight, self._ends)
        elif weight not in (None, "weight") and self.attributes:
            warn(f"No link has the attribute {quoted(weight)}, so every link counts as 1.")
        values = np.ones(len(self.sources), np.float32) if weights is None else weights
        kept = (self.sources != self.targets) & (values > 0)
        place = self.sources[kept], self.targets[kept]
        matrix = sparse.csr_array((values[kept], place), shape=(self.size, self.size))
        if weights is None:
            matrix.data[:] = 1
        return matrix

    def anchors(self) -> list[str]:
        """Return, for each page, the different anchor texts of the links to it, one to a line."""
        if not self.names & {"anchor", ANCHORS}:
            return [""] * self.size
        found: list[set[str]] = [set() for _ in range(self.size)]
        ends = zip(self.sources.tolist(), self.targets.tolist(), self.attributes, strict=True)
        for source, target, attributes in ends:
            if source != target:
                found[target].update(anchors_of(attributes))
        return [masked("\n".join(sorted(texts)[:_MAX_ANCHORS])) for texts in found]


def link_matrix(G: nx.Graph, nodes: Sequence[Node], weight: str | None = None) -> sparse.csr_array:
    """Return the matrix of the visible links."""
    return Links(G, nodes).matrix(weight)


def checked_weights(
    given: Sequence[Any], name: str | None, ends: Callable[[int], tuple[Any, Any]]
) -> np.ndarray:
    """Return links' weights, with 1 where one is missing. `ends` gives a link's two pages."""
    if (weights := _as_weights(given)) is not None:
        return weights
    link = next(place for place, value in enumerate(given) if _as_weights([value]) is None)
    source, target = map(quoted, ends(link))
    raise InputError(
        f"The link from {source} to {target} has the {name} {quoted(given[link])}, and a weight "
        "must be a number of 0 or more. Mend or leave out such links, or count every link alike "
        f"with {either('weight=None', '--unweighted')}."
    )


def _as_weights(given: Sequence[Any]) -> np.ndarray | None:
    try:
        weights = np.fromiter((1 if w is None else w for w in given), np.float32, len(given))
    except (TypeError, ValueError, OverflowError):
        return None
    weights[np.isnan(weights)] = 1
    return weights if np.isfinite(weights).all() and (weights >= 0).all() else None


def anchors_of(attributes: Mapping[str, Any]) -> list[str]:
    """Return all the anchor texts of a link."""
    found = lines_of(attributes.get(ANCHORS)) or [attributes.get("anchor")]
    return [text for text in found if isinstance(text, str)]


def is_in_content(link: Mapping[str, Any]) -> bool | None:
    """Tell whether a crawler found a link in a page's main content, or None if it does not say."""
    positions = {link[name].lower() for name in _position_names(*link) if type(link[name]) is str}
    return bool(positions & _MAIN_CONTENT) if positions else None


@lru_cache(maxsize=256)
def _position_names(*names: str) -> list[str]:
    return [name for name in names if re.search("posi|ubicacion", plain_name(name))]


def _links_among(edges: list[Any], are_parallel: bool) -> tuple[np.ndarray, list[Any]]:
    """Return the place in `edges` of each link, and its attributes.

    In a multigraph, each of `edges` holds all the edges between two pages, by their keys.
    """
    if are_parallel and set(map(len, edges)) <= {1}:
        with suppress(KeyError):  # the usual corpus: each pair has one edge, and that a link
            return np.arange(len(edges)), list(map(itemgetter(LINK), edges))
    rows, found = [], []
    for row, edge in enumerate(edges):
        for key, attributes in edge.items() if are_parallel else ((None, edge),):
            if edge_kind(key, attributes) == LINK:
                rows.append(row)
                found.append(attributes)
    return np.array(rows, np.int64), found
