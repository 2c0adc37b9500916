"""The true labels of pages, and the clusters that they are held against."""

from collections.abc import Sequence
from typing import Any

import networkx as nx
import numpy as np
import pandas as pd

from .._graph.arrays import Node
from .._graph.values import are_display_names, as_key
from .._results.clustering import Clustering
from .._support.errors import InputError, counted, option, warn
from .._topics.partitions import labels_for, read_partition


def true_labels(G: nx.Graph, nodes: Sequence[Node], label: str) -> tuple[np.ndarray, list[str]]:
    """Return a number for each node's label, or -1 for none, and the labels in that order."""
    values = [
        as_key(G.nodes[node].get(label)).strip() or None if node in G else None for node in nodes
    ]
    codes, names = pd.factorize(np.array(values, object), sort=True)
    # Gephi and Hyphe give each node its display name under this one.
    if label == "label" and are_display_names([value for _, value in G.nodes(data=label)]):
        return np.full(len(nodes), -1), []
    return codes, list(names)


def require_labels(G: nx.Graph, nodes: Sequence[Node], label: str) -> np.ndarray:
    """Return `true_labels`' numbers, having refused or warned of pages that lack one."""
    codes = true_labels(G, nodes, label)[0]
    if not (codes >= 0).any():
        if any(value is not None for _, value in G.nodes(data=label)) and label == "label":
            raise InputError(
                "Purity needs classes, and each page has a 'label' of its own, as a display name. "
                f"Name another attribute with {option('label')}."
            )
        names = sorted({str(name) for _, page in G.nodes(data=True) for name in page})[:12]
        raise InputError(
            f"Purity needs labels, and no page has a {label!r} attribute. Read a page table with "
            f"that column, or name another with {option('label')}"
            + (f" (there are {names})." if names else ".")
        )
    if missing := sum(code < 0 and node in G for node, code in zip(nodes, codes, strict=True)):
        warn(f"Scores leave out {counted(missing, 'page')} with no {label!r}.")
    return codes


def cluster_numbers(G: nx.Graph, nodes: Sequence[Node], partition: Any) -> tuple[np.ndarray, int]:
    """Return each node's cluster, and one more number that all unplaced pages have.

    Scores count those as a cluster, or a method would gain by leaving out its hard pages.
    """
    if isinstance(partition, Clustering):
        numbers, unplaced = labels_for(G, nodes, partition), len(partition._fitted)
    else:
        given = read_partition(G, nodes, partition)
        numbers, unplaced = given.labels, len(given.keys)
        numbers[list(given.aside)] = unplaced
    if missing := np.count_nonzero(numbers < 0):
        warn(
            f"Scores count {counted(missing, 'page')} that the clustering does not hold as "
            "unplaced. To leave them out, pass a subgraph."
        )
    return np.where(numbers < 0, unplaced, numbers), unplaced
