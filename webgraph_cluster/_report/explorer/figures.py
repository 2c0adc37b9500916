"""The report's dendrogram and purity curves, as numbers for `script/figures.js` to draw."""

from typing import Any

import networkx as nx
import numpy as np

from ..._clustering.average_link.tree import average_link
from ..._evaluation.labels import true_labels
from ..._graph.arrays import sorted_nodes
from ..._plotting.branches import top_of_tree
from ..._plotting.dendrogram import leaf_colors, leaf_order
from ..._plotting.purity import curves_beside
from ..._results.clustering import Clustering
from ..._results.hierarchy import Hierarchy
from ..._results.purity_curve import PurityCurve
from ..._results.topic_tree import TopicTree

_TREE_PAGES = 3_000
_LEAST_LEAVES, _MOST_LEAVES = 24, 50
_CURVE_POINTS = 200


def dendrogram(G: nx.Graph, groups: Clustering, tree: Hierarchy | None) -> dict[str, Any] | None:
    """Return the top of the tree of pages, if there is one. Otherwise the topics are drawn."""
    measure = groups.parameters.get("measure", "")
    is_remade = groups.method == "average_link" and measure in ("urlsim", "ngram", "combined")
    if tree is None and is_remade and 0 < len(G) <= _TREE_PAGES:
        tree = average_link(G, measure=measure, semantic=groups.parameters.get("semantic", False))
    if tree is None:
        return None
    wanted = min(max(len(groups), _LEAST_LEAVES), _MOST_LEAVES)
    branches = top_of_tree(tree, wanted if len(tree.nodes) > _MOST_LEAVES else _MOST_LEAVES)
    if len(branches.names) < 2:
        return None
    return {
        "names": branches.names,
        "colors": leaf_colors(branches, groups),
        "order": leaf_order(branches.children, len(branches.names)),
        "children": branches.children.tolist(),
        "similarities": branches.similarities.tolist(),
    }


def purity(G: nx.Graph, groups: Clustering | TopicTree, label: str) -> dict[str, Any] | None:
    """Return pairs of count and purity for the curves and the clusters, if pages have labels."""
    if np.count_nonzero(true_labels(G, sorted_nodes(G), label)[0] >= 0) < 2:
        return None
    series, note = curves_beside(G, groups, label)
    return {"note": note, "series": [[name, _points(item)] for name, item in series.items()]}


def _points(item: PurityCurve | np.ndarray) -> list[list[float]]:
    if isinstance(item, PurityCurve):
        counts = np.unique(np.geomspace(1, len(item.purity), _CURVE_POINTS).round().astype(int))
        item = np.column_stack([item.n_clusters[-counts], item.purity[-counts]])
    return item.round(4).tolist()
