"""A tree of merges."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import networkx as nx
import numpy as np
import pandas as pd

from .._graph.arrays import Node
from .._support.errors import check_cluster_count, counted
from .clustering import Clustering


@dataclass(frozen=True, eq=False, repr=False)
class Hierarchy:
    """The merges that join single pages into one cluster, as `average_link` returns them.

    It keeps its pages' text compressed, to name its cuts: all of it if its measure reads text, and
    otherwise the first 1,000 characters of each.

    Attributes
    ----------
    nodes : tuple
        The pages, in the order that `linkage` numbers them.
    linkage : numpy.ndarray
        scipy's format. A distance is the first merge's similarity less this merge's.
    similarities : numpy.ndarray
        The mean similarity between the two sides of each merge, in merge order.
    parameters : mapping
        The settings that made the tree.

    Examples
    --------
    >>> import webgraph_cluster as wc
    >>> G = wc.from_pages(["a.org/boots/1", "a.org/boots/2", "a.org/tents/3", "a.org/tents/4"])
    >>> tree = wc.average_link(G)
    >>> tree.linkage.shape, tree.cut(2).names
    ((3, 4), ['Boots', 'Tents'])
    """

    nodes: tuple[Node, ...]
    linkage: np.ndarray
    similarities: np.ndarray
    parameters: Mapping[str, Any]
    _describe: Callable[..., Clustering]

    def __post_init__(self) -> None:
        self.similarities.flags.writeable = False

    def cut(self, n_clusters: int) -> Clustering:
        """Stop merging where exactly `n_clusters` are left.

        Parameters
        ----------
        n_clusters : int

        Returns
        -------
        Clustering

        Examples
        --------
        >>> import webgraph_cluster as wc
        >>> tree = wc.average_link(wc.from_pages(["a.org/x", "a.org/y", "b.net/z"]))
        >>> [len(cluster) for cluster in tree.cut(2)]
        [2, 1]
        """
        check_cluster_count(n_clusters, len(self.nodes))
        parameters = {**self.parameters, "n_clusters": int(n_clusters)}
        labels = roots_at(self.linkage, n_clusters)
        return self._describe(labels, parameters)

    def to_networkx(self) -> nx.DiGraph:
        """Return the tree, with edges from each merge to its two sides.

        Returns
        -------
        networkx.DiGraph
            Leaves are pages. Merge number i is the node ``("merge", i)``, with its
            ``similarity``; every node has a ``size``.

        Examples
        --------
        >>> import webgraph_cluster as wc
        >>> tree = wc.average_link(wc.from_pages(["a.org/x", "a.org/y"]))
        >>> list(tree.to_networkx()["merge", 0])
        ['http://a.org/x', 'http://a.org/y']
        """
        tree = nx.DiGraph()
        tree.add_nodes_from(self.nodes, size=1)
        names = [*self.nodes, *(("merge", step) for step in range(len(self.linkage)))]
        for step, (left, right, _, size) in enumerate(self.linkage.astype(int).tolist()):
            merge = ("merge", step)
            tree.add_node(merge, similarity=float(self.similarities[step]), size=size)
            tree.add_edges_from([(merge, names[left]), (merge, names[right])])
        return tree

    def __repr__(self) -> str:
        return f"Hierarchy of {counted(len(self.nodes), 'page')} by {self.parameters['measure']}"

    def _repr_html_(self) -> str:
        from html import escape

        rows = {}
        for count in (k for k in (2, 5, 10, 20, 50) if k < len(self.nodes)):
            sizes = np.sort(np.unique(roots_at(self.linkage, count), return_counts=True)[1])[::-1]
            rows[count] = self.similarities[-count], ", ".join(f"{n}" for n in sizes[:5])
        table = pd.DataFrame.from_dict(rows, "index", columns=["last merge", "largest sizes"])
        shown = table.rename_axis(columns="clusters").to_html(float_format="{:.3g}".format)
        return f"<p>{escape(repr(self))}</p>" + (shown if rows else "")


def roots_at(linkage: np.ndarray, n_clusters: int) -> np.ndarray:
    """Return the tree node above each page after the first merges, leaving `n_clusters`.

    scipy's cuts go by height, and so miss the count where merges are tied.
    """
    size = len(linkage) + 1
    parent = np.arange(2 * size - 1)
    done = linkage[: size - n_clusters, :2].astype(np.int64)
    parent[done] = size + np.arange(len(done))[:, None]
    while not np.array_equal(parent, grandparent := parent[parent]):
        parent = grandparent
    return parent[:size]
