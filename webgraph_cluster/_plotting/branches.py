"""The part of a tree that a dendrogram shows."""

from collections.abc import Sequence
from typing import NamedTuple

import networkx as nx
import numpy as np

from .._graph.arrays import Node, sorted_nodes
from .._graph.links import link_matrix
from .._results.clustering import Clustering
from .._results.hierarchy import Hierarchy, roots_at
from .._support.matrices import indicator, unit_rows
from .._topics.model.centers import cluster_vectors
from .canvas import short_urls, shorten


class Branches(NamedTuple):
    """Leaves, each one page or many, and the merges above them, numbered as scipy does."""

    nodes: Sequence[Node]
    leaf_of: np.ndarray  # for each node, or -1 if it is not shown
    names: list[str]
    children: np.ndarray
    similarities: np.ndarray


def top_of_tree(tree: Hierarchy, n_leaves: int) -> Branches:
    """Return a small tree whole, or the last merges of a large one over named clusters."""
    size = len(tree.nodes)
    if n_leaves >= size:
        children = tree.linkage[:, :2].astype(int)
        names = short_urls(tree.nodes)
        return Branches(tree.nodes, np.arange(size), names, children, tree.similarities)
    leaves, done = tree.cut(n_leaves), size - n_leaves
    number = dict(
        zip(roots_at(tree.linkage, n_leaves).tolist(), leaves._labels.tolist(), strict=True)
    )
    number |= {size + done + step: n_leaves + step for step in range(n_leaves - 1)}
    children = np.array([[number[int(c)] for c in row] for row in tree.linkage[done:, :2]])
    return Branches(
        tree.nodes,
        leaves._labels,
        _sized_names(leaves.names, leaves._labels),
        children,
        tree.similarities[done:],
    )


def tree_of_clusters(G: nx.Graph, clustering: Clustering, n_leaves: int) -> Branches:
    """Join the first clusters that a graph shows, by average link on their profiles' cosines."""
    from scipy.cluster.hierarchy import linkage
    from scipy.sparse import csr_array
    from scipy.spatial.distance import squareform

    nodes, model = sorted_nodes(G), clustering._model
    labels = clustering._placement.take(clustering._rows(nodes)).labels
    shown = np.unique(labels[labels >= 0])[:n_leaves]
    count, members = len(shown), indicator(labels, model.n_clusters)
    profiles = {name: profile.sums for name, profile in model.profiles.items()}
    if "links" in model.scales:
        links = members @ link_matrix(G, nodes) @ members.T
        profiles["links"] = csr_array(links + links.T)
    if model.centers:
        profiles[model.centers.measure] = cluster_vectors(model.centers, model.n_clusters)
    cosines, total = np.zeros((count, count)), 0.0
    for name, rows in profiles.items():
        units, weight = unit_rows(rows[shown].astype(float)), clustering.weights.get(name, 1)
        cosines += weight * (units @ units.T).toarray()
        total += weight
    merges = np.zeros((0, 4))
    if count > 1:
        merges = linkage(
            squareform(np.maximum(1 - cosines / (total or 1), 0), checks=False), "average"
        )
    leaf_of = np.where(np.isin(labels, shown), np.searchsorted(shown, labels), -1)
    names = _sized_names([clustering.names[number] for number in shown], leaf_of)
    return Branches(nodes, leaf_of, names, merges[:, :2].astype(int), 1 - merges[:, 2])


def leaf_shares(branches: Branches, numbers: np.ndarray) -> np.ndarray:
    """Return the share of each leaf's pages that bear each number; -1 bears none."""
    leaves = indicator(branches.leaf_of, len(branches.names))
    counts = (leaves @ indicator(numbers, max(numbers.max(), 0) + 1).T).toarray()
    return counts / np.maximum(leaves.sum(axis=1), 1)[:, None]


def _sized_names(names: list[str], leaf_of: np.ndarray) -> list[str]:
    sizes = np.bincount(leaf_of[leaf_of >= 0], minlength=len(names))
    return [f"{shorten(name, 40)} ({size:,})" for name, size in zip(names, sizes, strict=True)]
