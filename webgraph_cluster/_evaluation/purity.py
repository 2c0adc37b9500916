"""Purity: the share of pages that bear the commonest label of their cluster."""

from typing import Any

import networkx as nx
import numpy as np
from scipy import sparse

from .._graph.arrays import sorted_nodes
from .._results.hierarchy import Hierarchy
from .._results.purity_curve import PurityCurve
from .._results.topic_tree import TopicTree
from .._support.errors import InputError
from .labels import cluster_numbers, require_labels


def purity(G: nx.Graph, clustering: Any, *, label: str = "label") -> float:
    """Return the share of pages that bear the commonest label of their cluster.

    More clusters raise purity by themselves; `evaluate` also gives scores that allow for that.

    Parameters
    ----------
    G : networkx graph or view
        Only its visible, labelled pages count.
    clustering : Clustering or any partition
    label : str
        The node attribute that holds the true labels.

    Returns
    -------
    float

    See Also
    --------
    evaluate, purity_curve, c_index, total_cost

    Examples
    --------
    >>> import webgraph_cluster as wc
    >>> G = wc.from_pages({"url": f"a.org/{n}", "label": name} for n, name in enumerate("xxxy"))
    >>> wc.purity(G, [set(G)])
    0.75
    """
    nodes = sorted_nodes(G)
    numbers = cluster_numbers(G, nodes, clustering)[0]
    truth = require_labels(G, nodes, label)
    return purity_of(truth[truth >= 0], numbers[truth >= 0])


def purity_of(truth: np.ndarray, numbers: np.ndarray) -> float:
    """Return the purity of cluster numbers against label numbers."""
    table = sparse.csr_array((np.ones(len(truth)), (numbers, truth)))
    return float(table.max(axis=1).sum() / len(truth))


def purity_curve(G: nx.Graph, tree: Hierarchy | TopicTree, *, label: str = "label") -> PurityCurve:
    """Return the purity after each merge of a tree.

    Parameters
    ----------
    G : networkx graph or view
        Only its visible, labelled pages count, and only merges that join two groups of them.
    tree : Hierarchy or TopicTree
        In a topic tree, pages join their finest topic, the best fits first, and then topics join
        their parents. So the curve passes through the purity of each level.
    label : str
        The node attribute that holds the true labels.

    Returns
    -------
    PurityCurve

    See Also
    --------
    evaluate, purity, c_index, total_cost

    References
    ----------
    .. [1] Deepak P and Deepak Khemani, "Unsupervised Learning from URL Corpora", Figure 3 and Table
       5.

    Examples
    --------
    >>> import webgraph_cluster as wc
    >>> urls = ["a.org/boots/1", "a.org/boots/2", "a.org/tents/3", "a.org/tents/4"]
    >>> G = wc.from_pages({"url": url, "label": url.split("/")[1]} for url in urls)
    >>> wc.purity_curve(G, wc.average_link(G)).purity.tolist()
    [1.0, 1.0, 1.0, 0.5]
    """
    if not isinstance(tree, Hierarchy | TopicTree):
        raise InputError(
            f"A purity curve follows a Hierarchy or a TopicTree, not a {type(tree).__name__}. "
            "Pass average_link(G) or topic_tree(G), or use purity() for flat clusters."
        )
    if isinstance(tree, TopicTree):
        nodes, merges = tree.levels[0]._nodes, tree._merges()
    else:
        nodes, merges = tree.nodes, tree.linkage[:, :2].astype(int).tolist()
    if sorted_nodes(G) and not any(node in G for node in nodes):
        raise InputError("The tree holds none of this graph's pages. Pass the graph it came from.")
    truth = require_labels(G, nodes, label).tolist()
    counts: list[dict[int, int]] = [{code: 1} if code >= 0 else {} for code in truth]
    majority = [len(count) for count in counts]
    correct = [sum(majority)]
    for left, right in merges:
        small, large = sorted((counts[left], counts[right]), key=len)
        best = max(majority[left], majority[right])
        for code, count in small.items():
            large[code] = large.get(code, 0) + count
            best = max(best, large[code])
        if small:
            correct.append(correct[-1] + best - majority[left] - majority[right])
        counts.append(large)
        majority.append(best)
    return PurityCurve(np.arange(correct[0], 0, -1), np.array(correct) / correct[0])
