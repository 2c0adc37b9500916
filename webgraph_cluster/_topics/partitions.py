"""The forms in which users give a partition."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import networkx as nx
import numpy as np

from .._graph.arrays import Node
from .._graph.lookup import NodeFinder
from .._results.clustering import Clustering
from .._support.errors import InputError, quoted


def labels_for(G: nx.Graph, nodes: Sequence[Node], groups: Any) -> np.ndarray:
    """Return the cluster number of each of `nodes`, or -1 for one that `groups` leaves out."""
    if isinstance(groups, Clustering):
        numbers: Mapping[Any, Any] = groups.membership
    elif isinstance(groups, Mapping):
        codes: dict[Any, int] = {}
        numbers = {node: codes.setdefault(value, len(codes)) for node, value in groups.items()}
    elif isinstance(groups, Iterable) and not isinstance(groups, str | nx.Graph):
        groups = list(groups)
        if any(isinstance(group, str) or not isinstance(group, Iterable) for group in groups):
            raise InputError(f"Each cluster must be a set of pages, unlike {quoted(groups[0])}.")
        numbers = {node: number for number, group in enumerate(groups) for node in group}
    else:
        raise InputError(
            f"Expected a Clustering or sets of pages, not a {type(groups).__name__}. "
            "For a Hierarchy, pass tree.cut(n_clusters)."
        )
    if not isinstance(groups, Clustering):
        finder = NodeFinder.of(G)
        numbers = {finder.find(node): n for node, n in numbers.items()}
    labels = np.array([numbers.get(node, -1) for node in nodes], np.int64)
    if len(labels) and (labels < 0).all():
        raise InputError(
            "The clustering holds none of this graph's pages. Use assign(G, it) first."
        )
    return labels
