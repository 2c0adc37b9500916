"""Graphs and views as arrays, in an order that does not depend on how the graph was built."""

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from typing import Any

import networkx as nx
import numpy as np
from scipy import sparse

from .._support.errors import InputError
from .._urls.identity import canonical_url

Node = Hashable

LINK = "link"
SIMILARITY = "urlsim"


def sorted_nodes(G: nx.Graph) -> list[Node]:
    """Return the visible nodes in the order of their text."""
    if not isinstance(G, nx.Graph):
        raise InputError(
            f"Expected a networkx graph, not {type(G).__name__}. "
            "Make one with read() for files or from_pages() for URLs."
        )
    return in_order(G)


def in_order(nodes: Iterable[Node]) -> list[Node]:
    """Sort nodes of any type by their text."""
    ordered = list(nodes)
    if all(type(node) is str for node in ordered):
        return sorted(ordered, key=str)
    return sorted(ordered, key=lambda node: (str(node), type(node).__name__))


def edge_kind(key: Hashable, attributes: Mapping[str, Any]) -> str:
    """Return `SIMILARITY` for a similarity edge and `LINK` for any other."""
    return SIMILARITY if attributes.get("kind", key) == SIMILARITY else LINK


def link_matrix(G: nx.Graph, nodes: Sequence[Node]) -> sparse.csr_array:
    """Return 1 at (source, target) for each visible link. Undirected edges go both ways."""
    index = {node: position for position, node in enumerate(nodes)}
    targets: list[int] = []
    ends = [0]
    adjacency, multi = dict(G.adjacency()), G.is_multigraph()
    for source in nodes:
        targets += [
            index[target]
            for target, data in adjacency[source].items()
            if target != source and (_holds_link(data) if multi else edge_kind(None, data) == LINK)
        ]
        ends.append(len(targets))
    matrix = sparse.csr_array(
        (np.ones(len(targets), np.float32), np.array(targets, np.int32), np.array(ends, np.int32)),
        shape=(len(nodes), len(nodes)),
    )
    matrix.sort_indices()
    return matrix


def _holds_link(edges: Mapping[Hashable, Mapping[str, Any]]) -> bool:
    return LINK in edges or any(edge_kind(key, data) == LINK for key, data in edges.items())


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
    return (canonical_url(node) or "") if isinstance(node, str) else ""


def find_node(G: nx.Graph, url: Node) -> Node | None:
    """Return the visible node that any spelling of `url` names."""
    if url in G:
        return url
    wanted = node_url(url)
    if not wanted:
        return str(url) if str(url) in G else None
    if wanted in G:
        return wanted
    return next((node for node in sorted_nodes(G) if node_url(node) == wanted), None)
