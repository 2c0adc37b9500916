"""The search queries that bring each cluster its clicks."""

import json
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

import networkx as nx

from .._graph.arrays import Node
from .._graph.values import is_number
from .._support.masking import masked

QUERIES = "queries"
_TOP_QUERIES = 5


def page_queries(page: Mapping[str, Any]) -> dict[str, Any]:
    """Return the clicks of a page's queries. A user's own column of that name gives none."""
    try:
        queries = json.loads(page.get(QUERIES, "{}"))
    except (TypeError, ValueError):
        return {}
    return queries if isinstance(queries, dict) else {}


def hidden_columns(G: nx.Graph) -> list[str]:
    """Return the attribute of queries if reading made it, since it is JSON and not for people."""
    return [QUERIES] if any(map(page_queries, G.nodes.values())) else []


def top_queries(
    G: nx.Graph, nodes: Sequence[Node], numbers: Sequence[int | None], count: int
) -> list[list[str]]:
    """Return each cluster's queries with the most clicks over all its pages, masked."""
    clicks: list[Counter[str]] = [Counter() for _ in range(count)]
    for node, number in zip(nodes, numbers, strict=True):
        if number is not None and number >= 0:
            queries = page_queries(G.nodes[node])
            clicks[number].update({q: n if is_number(n) else 0 for q, n in queries.items()})
    return [[masked(query) for query, _ in own.most_common(_TOP_QUERIES)] for own in clicks]
