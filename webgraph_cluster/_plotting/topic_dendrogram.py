"""A topic tree as a dendrogram with a name on every branch."""

from typing import TYPE_CHECKING

import networkx as nx
import numpy as np

from .._evaluation.labels import true_labels
from .._results.topic_tree import TopicTree
from .._support.errors import InputError, counted
from .._support.matrices import indicator
from .canvas import axes, plain, shorten
from .colors import cluster_colors
from .label_strip import STRIP_INCHES, draw_strip

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_INCHES_PER_LEVEL = 2.6
_TRUNK = "#888888"
_STRIP_WIDTH = STRIP_INCHES / _INCHES_PER_LEVEL


def draw_topic_tree(
    tree: TopicTree, G: nx.Graph | None, label: str, max_leaves: int, ax: "Axes | None"
) -> "Axes":
    """Draw the levels side by side, with the colours of the main level."""
    if not tree.levels[0]._nodes:
        raise InputError("There are no pages to draw. Widen the view.")
    depth = max(sum(len(level) <= max_leaves for level in tree.levels), 1)
    leaves = tree.levels[depth - 1]
    ancestors = np.arange(min(len(leaves), max_leaves))[None]  # a row for each level
    for parents in reversed(tree._parents[1:depth]):
        ancestors = np.vstack([parents[ancestors[0]], ancestors])
    ancestors = ancestors[:, np.lexsort(ancestors[::-1])]
    truth, names = true_labels(G, leaves._nodes, label) if G is not None else (None, [])
    width = max(_INCHES_PER_LEVEL * depth + STRIP_INCHES * bool(names), 6)
    ax = axes(ax, width, 1 + 0.23 * ancestors.shape[1])
    _draw_topics(ax, tree, ancestors)

    end = float(depth)
    if names and truth is not None:
        members = indicator(leaves._labels, len(leaves))[ancestors[-1]]
        counts = (members @ indicator(truth, len(names)).T).toarray()
        shares = counts / np.maximum(members.sum(axis=1), 1)[:, None]
        draw_strip(ax, shares, names, end + 0.02, _STRIP_WIDTH, label)
        end += _STRIP_WIDTH + 0.02
    ticks = [f"level {n}: {counted(len(tree.levels[n]._fitted), 'topic')}" for n in range(depth)]
    ax.set_xticks(np.arange(depth) + 0.5, ticks, **plain(9))
    ax.set(xlim=(-0.02, end), ylim=(ancestors.shape[1] - 0.4, -1), yticks=[])
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)
    if hidden := len(tree.levels[-1]) - ancestors.shape[1]:
        finest = ancestors.shape[1] + hidden
        ax.set_title(f"max_leaves={finest} would show every topic", loc="left", **plain(8))
    return ax


def _draw_topics(ax: "Axes", tree: TopicTree, ancestors: np.ndarray) -> None:
    """Give each topic a line midway among its leaves, and join it to its parent's."""
    from matplotlib.collections import LineCollection

    palette, segments, colors = cluster_colors(tree.levels[tree.main_level]), [], []
    above = np.zeros(ancestors.shape[1])
    for depth, numbers in enumerate(ancestors):
        level, heights = tree.levels[depth], np.zeros(len(numbers))
        for number in np.unique(numbers).tolist():
            rows = np.flatnonzero(numbers == number)
            heights[rows] = y = rows.mean()
            joint = above[rows[0]] if depth else y
            segments.append([(depth, joint), (depth, y), (depth + 1, y)])
            colors.append(
                palette[ancestors[tree.main_level, rows[0]]] if depth >= tree.main_level else _TRUNK
            )
            text = f"{shorten(level.names[number], 32)} ({len(level[number]):,})"
            ax.text(depth + 0.03, y - 0.05, text, va="bottom", **plain(8.5))
        above = heights
    ax.add_collection(LineCollection(segments, colors=colors, lw=1.4))
