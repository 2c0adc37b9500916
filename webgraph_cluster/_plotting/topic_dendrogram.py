"""A topic tree as a dendrogram with a name on every branch."""

from collections import defaultdict
from typing import TYPE_CHECKING, NamedTuple

import networkx as nx
import numpy as np

from .._evaluation.labels import true_labels
from .._results.topic_tree import TopicTree
from .._support.errors import InputError, counted
from .._support.matrices import indicator
from .canvas import axes, plain, shorten
from .colors import cluster_colors
from .fonts import fit_font
from .label_strip import STRIP_INCHES, draw_strip
from .layout import lay_out
from .topic_rows import Row, topic_rows

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_INCHES_PER_LEVEL = 2.6
_TRUNK = "#888888"
_STRIP_WIDTH = STRIP_INCHES / _INCHES_PER_LEVEL


class _Name(NamedTuple):
    """What stands on a branch."""

    level: int
    y: float
    text: str
    size: int
    is_folded: bool


def draw_topic_tree(
    tree: TopicTree, G: nx.Graph | None, label: str, max_leaves: int, ax: "Axes | None"
) -> "Axes":
    """Draw the levels side by side, with the colours of the main level."""
    if not tree.levels[0]._nodes:
        raise InputError("There are no pages to draw. Widen the view.")
    rows = topic_rows(tree, max_leaves)
    depth = max(len(row.path) + bool(row.folded) for row in rows)
    truth, names = true_labels(G, tree.levels[0]._nodes, label) if G is not None else (None, [])
    width = max(_INCHES_PER_LEVEL * depth + STRIP_INCHES * bool(names), 6)
    ax = axes(ax, width, 1 + 0.23 * len(rows))
    captions = _draw_topics(ax, tree, rows, depth)

    end = float(depth)
    if names and truth is not None:
        members = indicator(_row_of_pages(tree, rows), len(rows))
        counts = (members @ indicator(truth, len(names)).T).toarray()
        shares = counts / np.maximum(members.sum(axis=1), 1)[:, None]
        draw_strip(ax, shares, names, end + 0.02, _STRIP_WIDTH, label)
        end += _STRIP_WIDTH + 0.02
    ticks = [f"level {n}: {counted(len(tree.levels[n]._fitted), 'topic')}" for n in range(depth)]
    ax.set_xticks(np.arange(depth) + 0.5, ticks, **plain(9))
    ax.set(xlim=(-0.02, end), ylim=(len(rows) - 0.4, -1), yticks=[])
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)
    if len(rows) < (finest := len(tree.levels[-1])):
        ax.set_title(f"max_leaves={finest} would show every topic", loc="left", **plain(8))
    _write_names(ax, captions)
    return ax


def _row_of_pages(tree: TopicTree, rows: list[Row]) -> np.ndarray:
    found = np.full(len(tree.levels[0]._nodes), -1)
    for place, (path, folded) in enumerate(rows):
        level = tree.levels[len(path) if folded else len(path) - 1]
        found[np.isin(level._labels, folded or path[-1])] = place
    return found


def _draw_topics(ax: "Axes", tree: TopicTree, rows: list[Row], n_levels: int) -> list[_Name]:
    """Give each topic a line midway among its leaves, and join it to its parent's."""
    from matplotlib.collections import LineCollection

    palette, segments, colors, dashes = cluster_colors(tree.levels[tree.main_level]), [], [], []
    heights: dict[tuple[int, ...], float] = {(): (len(rows) - 1) / 2}
    names: list[_Name] = []

    def branch(parent: tuple[int, ...], path: tuple[int, ...], y: float) -> None:
        x, is_folded = len(parent), path == parent
        segments.append([(x, heights[parent]), (x, y), (n_levels if is_folded else x + 1, y)])
        colors.append(palette[path[tree.main_level]] if len(path) > tree.main_level else _TRUNK)
        dashes.append(":" if is_folded else "-")

    for depth, level in enumerate(tree.levels[:n_levels]):
        places_of = defaultdict(list)
        for place, row in enumerate(rows):
            places_of[row.path[: depth + 1]].append(place)
        for path, places in places_of.items():
            if len(path) > depth:
                heights[path] = float(np.mean(places))
                branch(path[:-1], path, heights[path])
                size = len(level[path[-1]])
                # A topic that is not split goes on as a bare line.
                if not depth or size < len(tree.levels[depth - 1][path[-2]]):
                    names.append(_Name(depth, heights[path], level.names[path[-1]], size, False))
            elif len(path) == depth:
                folded = rows[places[0]].folded
                size = sum(len(level[number]) for number in folded)
                branch(path, path, places[0])
                names.append(_Name(depth, places[0], f"{len(folded):,} smaller topics", size, True))
    ax.add_collection(LineCollection(segments, colors=colors, linestyles=dashes, lw=1.4))
    return names


def _write_names(ax: "Axes", names: list[_Name]) -> None:
    """Write each name on its branch, cut to the width of a level."""
    lay_out(ax)
    room = 0.95 * ax.get_window_extent().width / np.ptp(ax.get_xlim())
    for level, y, name, size, is_folded in names:
        style = plain(8.5, style="italic", color="#666666") if is_folded else plain(8.5)
        text = ax.text(level + 0.03, y - 0.05, "", va="bottom", in_layout=False, **style)
        for letters in range(44, 4, -2):
            text.set_text(f"{shorten(name, letters)} ({size:,})")
            fit_font(text)
            if text.get_window_extent().width <= room:
                break
