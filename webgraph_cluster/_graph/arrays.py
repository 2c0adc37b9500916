"""Graphs and views as arrays, in an order that does not depend on how the graph was built."""

import json
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from typing import Any

import networkx as nx
import numpy as np
from scipy import sparse

from .._support.errors import InputError, quoted
from .._support.matrices import strongest
from .._urls.folding import Folding
from .._urls.identity import canonical_url

Node = Hashable

LINK = "link"
SIMILARITY = "urlsim"
# The attribute of a graph that lists the files it was read from, one to a line.
SOURCES = "source_files"
KNOWN_REDIRECTS = "redirects"
# The attribute of a graph that holds the HTTP status of each error and redirect that was left out.
STATUSES = "statuses"
# The attribute of a graph that holds, for each reason, the first things skipped on reading.
SKIPPED_CASES = "skipped_examples"
# The reason under which reading counts the pages that `exclude` left out.
EXCLUDED_PAGES = "excluded pages"
# The attribute of a graph that lists the pages that only excluded ones link to, one to a line.
LINKED_FROM_EXCLUDED = "linked_from_excluded"
# The attribute of a graph that says which columns of each table were taken for what.
READINGS = "columns"
# The attribute of a graph that lists how its URLs were folded.
FOLDING = "url_folding"
# The attribute of a graph that holds the settings of its similarity edges, if they are "combined".
COMBINED_EDGES = "combined_edges"


def record_of(G: nx.Graph, name: str) -> dict[str, Any]:
    """Return a dict that a graph holds as JSON, since networkx's writers take only plain values."""
    held = G.graph.get(name) or {}
    return json.loads(held) if isinstance(held, str) else held


def add_to_record(G: nx.Graph, name: str, entries: Mapping[str, Any]) -> None:
    """Update such a dict."""
    G.graph[name] = json.dumps({**record_of(G, name), **entries})


def lines_of(held: Any) -> list[Any]:
    """Return the values of an attribute that has one to a line, or that is a list."""
    return held.splitlines() if isinstance(held, str) else held if isinstance(held, list) else []


def require_graph(G: object) -> None:
    """Refuse anything but a graph or a view."""
    if not isinstance(G, nx.Graph):
        raise InputError(
            f"Expected a networkx graph, not {type(G).__name__}. "
            "Make one with read() for files or from_pages() for URLs. "
            "Dask tables go to dask_assign() and dask_hits()."
        )


def sorted_nodes(G: nx.Graph) -> list[Node]:
    """Return the visible nodes in the order of their text."""
    require_graph(G)
    return in_order(G)


def in_order(nodes: Iterable[Node]) -> list[Node]:
    """Sort nodes of any type by their text."""
    listed = list(nodes)
    if set(map(type, listed)) <= {str}:
        return sorted(listed)  # type: ignore[type-var]
    return [listed[place] for place in sorting_order(listed).tolist()]


def sorting_order(nodes: list[Any]) -> np.ndarray:
    """Return the places of nodes of any type, in the order of their text."""
    is_text = set(map(type, nodes)) <= {str}
    keys = nodes if is_text else [(str(node), type(node).__name__) for node in nodes]
    return np.array(sorted(range(len(nodes)), key=keys.__getitem__), np.int64)


def edge_kind(key: Hashable, attributes: Mapping[str, Any]) -> str:
    """Return `SIMILARITY` for a similarity edge and `LINK` for any other."""
    return SIMILARITY if attributes.get("kind", key) == SIMILARITY else LINK


def edges_with_kind(G: nx.Graph) -> Iterator[tuple[Node, Node, str, Mapping[str, Any]]]:
    """Yield the source, target, kind and attributes of each visible edge."""
    if G.is_multigraph():
        for source, target, key, data in G.edges(keys=True, data=True):
            yield source, target, edge_kind(key, data), data
    else:
        for source, target, data in G.edges(data=True):
            yield source, target, edge_kind(None, data), data


def node_url(node: Node) -> str:
    """Return a node's canonical URL, or an empty string if the node is a mere id."""
    return (canonical_url(node) or "") if isinstance(node, str) and not node.isdigit() else ""


def require_url(url: Node) -> str:
    """Return the canonical form of what must be a URL."""
    if not (canonical := node_url(url)):
        raise InputError(
            f"{quoted(url)} is no URL, or is too long. "
            "Give a host and a path, such as example.com/shop."
        )
    return canonical


def folding_of(G: nx.Graph) -> Folding:
    """Return how the graph's URLs were folded when it was read."""
    return Folding(tuple(G.graph.get(FOLDING, "").split()))


def source_files(G: nx.Graph) -> list[str]:
    """Return the files that the graph was read from."""
    return G.graph.get(SOURCES, "").splitlines()


def stored_similarity(key: Hashable, attributes: Mapping[str, Any]) -> Any:
    """Return the similarity that an edge holds, or None for a mere link."""
    if edge_kind(key, attributes) == SIMILARITY:
        return attributes.get("weight", 0.0)
    return attributes.get(SIMILARITY)


def similarity_weights(
    G: nx.Graph, nodes: Sequence[Node], *, needed: bool = True
) -> sparse.csr_array:
    """Return the visible stored similarities, with the larger one for a pair stored twice."""
    index = {node: position for position, node in enumerate(nodes)}
    found = [
        (index[source], index[target], weight)
        for source, target, kind, data in edges_with_kind(G)
        if (weight := stored_similarity(kind, data)) is not None
        and source != target
        and source in index
        and target in index
    ]
    if needed and not found and len(nodes) == len(G) > 2:
        raise InputError(
            "measure='edges' reads similarity edges, and this graph or view shows none. "
            "Call add_similarity_edges(G) first, add your own with kind='urlsim' and a weight, or "
            "widen the view."
        )
    try:
        sources, targets, weights = np.array(found, np.float64).reshape(-1, 3).T
    except (TypeError, ValueError):
        weights = np.array([np.nan])
    if not (np.isfinite(weights) & (weights >= 0)).all():
        raise InputError(
            "A similarity edge has a weight that is negative or no number. "
            "Filter it out, or call add_similarity_edges(G, k=15) again."
        )
    return strongest(sources, targets, weights, len(nodes))
