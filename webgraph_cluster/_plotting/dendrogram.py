"""Dendrograms that stay readable at any size."""

from typing import TYPE_CHECKING, Any

import networkx as nx
import numpy as np

from .._clustering.average_link.tree import average_link
from .._evaluation.labels import true_labels
from .._results.clustering import Clustering
from .._results.hierarchy import Hierarchy
from .._results.topic_tree import TopicTree
from .._support.errors import InputError, check_count, counted
from .._topics.given import as_clustering
from .._topics.partitions import labels_for
from .branches import Branches, leaf_shares, top_of_tree, tree_of_clusters
from .canvas import axes, legend, plain
from .colors import cluster_colors, color
from .fonts import fit_fonts
from .label_strip import STRIP_INCHES, draw_strip
from .topic_dendrogram import draw_topic_tree

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_TRUNK = "#777777"
_SUMMARY_LEAVES = 24
_STRIP_SHARE = 0.5
_LEGEND_ENTRIES = 12


def plot_dendrogram(
    tree: Hierarchy | TopicTree | nx.Graph,
    clustering: Any = None,
    *,
    n_clusters: int | None = None,
    G: nx.Graph | None = None,
    label: str = "label",
    max_leaves: int = 50,
    ax: "Axes | None" = None,
) -> "Axes":
    """Draw a tree, with the similarity of each merge along the axis.

    The leaves of a small tree are its URLs, and those of a large one are named clusters.

    Parameters
    ----------
    tree : Hierarchy, TopicTree, or networkx graph or view
        A topic tree is drawn by level, with its largest topics, and a row for the rest of each
        branch. A graph alone gives ``average_link(G, measure="combined", semantic=False)``. One
        with a `clustering` gives a tree of those clusters.
    clustering : Clustering or any partition, optional
        Colour the branches by these clusters.
    n_clusters : int, optional
        Draw the cut at this count, and colour by it.
    G : networkx graph or view, optional
        Holds the true labels. Each leaf's commonest is written beside it, with its share.
    label : str
        The node attribute that holds them.
    max_leaves : int
    ax : matplotlib.axes.Axes, optional

    Returns
    -------
    matplotlib.axes.Axes

    See Also
    --------
    plot_map, plot_graph, explore

    Examples
    --------
    >>> import webgraph_cluster as wc
    >>> G = wc.from_pages(["a.org/boots/1", "a.org/boots/2", "a.org/tents/3", "a.org/tents/4"])
    >>> ax = wc.plot_dendrogram(wc.average_link(G), n_clusters=2)
    >>> sorted(text.get_text() for text in ax.get_yticklabels())
    ['/boots/1', '/boots/2', '/tents/3', '/tents/4']
    """
    check_count("max_leaves", max_leaves, 2)
    if clustering is not None and n_clusters is not None:
        raise InputError("Give a clustering or n_clusters, not both: each sets the colours.")
    if isinstance(tree, TopicTree):
        if clustering is not None or n_clusters is not None:
            raise InputError("A TopicTree has its own levels. Leave out clustering and n_clusters.")
        return fit_fonts(draw_topic_tree(tree, G, label, max_leaves, ax))
    if not isinstance(tree, Hierarchy | nx.Graph):
        raise InputError(f"Expected a tree or a graph, not a {type(tree).__name__}.")
    if not len(tree.nodes):
        raise InputError("There are no pages to draw. Widen the view.")
    G = tree if isinstance(tree, nx.Graph) else G
    if clustering is not None and not isinstance(clustering, Clustering):
        clustering = as_clustering(nx.empty_graph(tree.nodes) if G is None else G, clustering)
    cut = None
    if isinstance(tree, nx.Graph) and clustering is not None and tree.nodes - clustering.unplaced:
        labels_for(tree, list(tree), clustering)  # refuses a clustering of other pages
        branches = tree_of_clusters(tree, clustering, max_leaves)
    else:
        tree = (
            tree
            if isinstance(tree, Hierarchy)
            else average_link(tree, measure="combined", semantic=False)
        )
        clustering = clustering if n_clusters is None else tree.cut(n_clusters)
        size, count = len(tree.nodes), len(clustering or ())
        n_leaves = size if size <= max_leaves else min(max(count, _SUMMARY_LEAVES), max_leaves)
        branches = top_of_tree(tree, n_leaves)
        is_cut = clustering is not None and clustering.method == "average_link"
        cut = count if is_cut and 1 < count <= n_leaves and clustering == tree.cut(count) else None
    truth, names = true_labels(G, branches.nodes, label) if G is not None else (None, [])
    ax = axes(ax, 8 + STRIP_INCHES * bool(names), 1.7 + 0.2 * len(branches.names))
    _draw(ax, branches, clustering, cut, truth, names, label)
    return fit_fonts(ax)


def _draw(
    ax: "Axes",
    branches: Branches,
    clustering: Clustering | None,
    cut: int | None,
    truth: np.ndarray | None,
    names: list[str],
    label: str,
) -> None:
    from matplotlib.lines import Line2D

    heights, n_leaves = branches.similarities, len(branches.names)
    low, high = (heights.min(), heights.max()) if len(heights) else (0.0, 1.0)
    span = high - low or abs(high) or 1.0
    tips, order = high + 0.06 * span, leaf_order(branches.children, n_leaves)
    colors = leaf_colors(branches, clustering)
    entries: list[tuple[Any, str]] = []
    if clustering is not None and 1 < len(clustering) < n_leaves:
        named = zip(cluster_colors(clustering), clustering.names, strict=True)
        entries = [(Line2D([], [], color=c, lw=2), name) for c, name in named][:_LEGEND_ENTRIES]
    _draw_branches(ax, branches, np.argsort(order), tips, colors)
    if cut:
        above = heights[-cut] if cut < n_leaves else tips
        line = ax.axvline((above + heights[-cut + 1]) / 2, color="black", ls="--", lw=0.8)
        entries.append((line, f"cut into {cut} clusters"))
    end = tips + 0.01 * span
    if names and truth is not None:
        shares = leaf_shares(branches, truth)[order]
        draw_strip(ax, shares, names, tips + 0.015 * span, _STRIP_SHARE * span, label)
        end += (_STRIP_SHARE + 0.01) * span
    ax.yaxis.tick_right()
    ax.set_yticks(range(n_leaves), [branches.names[leaf] for leaf in order], **plain(8.5))
    ax.set(xlim=(low - 0.03 * span, end), ylim=(n_leaves - 0.4, -0.6), xlabel="similarity")
    ax.set_xticks([tick for tick in ax.get_xticks() if low - 0.03 * span <= tick <= tips])
    ax.tick_params(axis="y", length=0)
    ax.spines[["top", "left", "right"]].set_visible(False)
    if hidden := np.count_nonzero(branches.leaf_of < 0):
        ax.set_title(
            f"Not shown: {counted(hidden, 'page')}, unplaced or in further clusters",
            loc="left",
            **plain(8),
        )
    if entries:
        drop = -0.6 / (ax.get_position().height * ax.figure.bbox.height / ax.figure.dpi)
        legend(ax, entries, loc="upper left", bbox_to_anchor=(0, drop), ncols=3, borderaxespad=0)


def leaf_order(children: np.ndarray, n_leaves: int) -> list[int]:
    """Return the leaves from top to bottom, so that no branches cross."""
    under = [[leaf] for leaf in range(n_leaves)]
    for left, right in children.tolist():
        under.append(
            [leaf for side in sorted((under[left], under[right]), key=min) for leaf in side]
        )
    return under[-1]


def leaf_colors(branches: Branches, clustering: Clustering | None) -> list[str]:
    """Return the colour of the cluster that holds most of each leaf."""
    if clustering is None:
        return [color(0)] * len(branches.names)
    numbers = clustering._numbers(branches.nodes)
    palette, shares = cluster_colors(clustering), leaf_shares(branches, numbers)
    return [palette[row.argmax()] if row.max() > 0.5 else _TRUNK for row in shares]


def _draw_branches(
    ax: "Axes", branches: Branches, rows: np.ndarray, tips: float, colors: list[str]
) -> None:
    from matplotlib.collections import LineCollection

    ax.scatter([tips] * len(rows), rows, 22, colors, zorder=3, lw=0, clip_on=False)
    points, colors = [(tips, float(row)) for row in rows], list(colors)
    segments, segment_colors = [], []
    for (left, right), height in zip(
        branches.children.tolist(), branches.similarities, strict=True
    ):
        middle = (height, (points[left][1] + points[right][1]) / 2)
        for side in (left, right):
            segments.append([points[side], (height, points[side][1]), middle])
            segment_colors.append(colors[side])
        points.append(middle)
        colors.append(colors[left] if colors[left] == colors[right] else _TRUNK)
    ax.add_collection(LineCollection(segments, colors=segment_colors, lw=1.4))
