"""Pictures of a corpus: its pages or, when those are too many, its clusters."""

import textwrap
from typing import TYPE_CHECKING, Any, NamedTuple

import networkx as nx
import numpy as np
from scipy import sparse

from .._graph.arrays import similarity_weights, sorted_nodes
from .._graph.links import link_matrix
from .._links.authority import hits_scores
from .._map.circles import pack_circles, sunflower
from .._support.errors import InputError, check_count, counted
from .._support.matrices import indicator
from .._topics.cluster import cluster
from .._topics.given import as_clustering
from .._topics.partitions import labels_for
from .canvas import axes, legend, plain, short_urls, shorten
from .colors import GREY, cluster_colors

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MAX_CLUSTERS = 80
_MAX_EDGES = 8_000
_NAMED_PAGES = 30
_TIES_PER_CLUSTER = 3
_EDGE_STYLES: dict[str, dict[str, Any]] = {
    "link": {"color": "#555555", "linestyle": "-"},
    "similarity": {"color": "#c2a13c", "linestyle": (0, (2, 2))},
}


class _Circles(NamedTuple):
    numbers: np.ndarray
    centers: np.ndarray
    radii: np.ndarray
    colors: list[str]


def plot_graph(
    G: nx.Graph, clustering: Any = None, *, max_pages: int = 2_000, ax: "Axes | None" = None
) -> "Axes":
    """Draw pages in their named clusters, sized by authority, with links and similarity edges.

    Each cluster's centre page is ringed, in the middle of its circle.

    Parameters
    ----------
    G : networkx graph or view
    clustering : Clustering or any partition, optional
        By default, ``cluster(G)``.
    max_pages : int
        A larger graph is drawn as a graph of its clusters, each with its strongest ties.
    ax : matplotlib.axes.Axes, optional

    Returns
    -------
    matplotlib.axes.Axes

    Examples
    --------
    >>> import webgraph_cluster as wc
    >>> G = wc.load_dataset("ten_pages")
    >>> ax = wc.plot_graph(G, wc.cluster(G, 2))
    >>> [text.get_text() for text in ax.get_legend().get_texts()]
    ['link']
    """
    check_count("max_pages", max_pages, 0)
    nodes = sorted_nodes(G)
    if not nodes:
        raise InputError("There are no pages to draw. Widen the view.")
    groups = cluster(G) if clustering is None else as_clustering(G, clustering)
    labels = labels_for(G, nodes, groups)
    labels[labels < 0] = len(groups)
    names, palette = [*groups.names, "(not clustered)"], [*cluster_colors(groups), GREY]
    edges = {
        "link": link_matrix(G, nodes),
        "similarity": similarity_weights(G, nodes, needed=False),
    }
    sizes = np.bincount(labels)
    shown = np.argsort(-sizes, kind="stable")[: min(np.count_nonzero(sizes), _MAX_CLUSTERS)]
    members = indicator(labels, len(sizes))[shown]
    ties = {kind: (members @ matrix.sign() @ members.T).toarray() for kind, matrix in edges.items()}
    ties = {kind: (counts + counts.T) * (1 - np.eye(len(shown))) for kind, counts in ties.items()}
    radii = np.sqrt(sizes[shown] / sizes[shown].sum())
    centers = pack_circles(radii + 0.4 / np.sqrt(len(shown)), sum(ties.values(), np.zeros(1)))
    circles = _Circles(shown, centers, radii, [palette[number] for number in shown])
    ax, notes = axes(ax, 10, 7), []
    if len(shown) < np.count_nonzero(sizes):
        notes.append(f"the {len(shown)} largest of {counted(np.count_nonzero(sizes), 'cluster')}")
    if len(nodes) <= max_pages:
        is_center = np.array(list(map(set(groups.centers).__contains__, nodes)))
        page_names = short_urls(nodes, 24) if len(nodes) <= _NAMED_PAGES else []
        notes += _draw_pages(ax, circles, labels, edges, is_center, page_names)
        captions = [names[number] for number in shown]
    else:
        _draw_clusters(ax, circles, ties)
        captions = [f"{names[number]} ({sizes[number]:,})" for number in shown]
    _finish(ax, circles, [kind for kind, matrix in edges.items() if matrix.nnz], notes)
    _name_circles(ax, circles, captions)
    return ax


def _draw_pages(
    ax: "Axes",
    circles: _Circles,
    labels: np.ndarray,
    edges: dict[str, sparse.csr_array],
    is_center: np.ndarray,
    page_names: list[str],
) -> list[str]:
    from matplotlib.collections import LineCollection
    from matplotlib.patches import Circle

    authority = hits_scores(edges["link"], 200).authorities
    area = min(12_000 / len(labels), 150)
    areas = area * (0.55 + 3 * np.sqrt(authority / (authority.max() or 1)))
    points, notes = np.full((len(labels), 2), np.nan), []
    for number, center, radius, shade in zip(*circles, strict=True):
        rows = np.flatnonzero(labels == number)
        rows = rows[np.lexsort((-authority[rows], ~is_center[rows]))]
        points[rows] = center + sunflower(len(rows)) * radius * (1 - 0.5 / np.sqrt(len(rows) + 1))
        ax.add_patch(Circle(center, radius, color=shade, alpha=0.1, lw=0))
        rims = np.where(is_center[rows], "black", "white").tolist()
        widths = np.where(is_center[rows], 1.1, 0.3)
        x, y = points[rows].T
        ax.scatter(x, y, areas[rows], shade, edgecolors=rims, lw=widths, zorder=3)
    for kind, matrix in edges.items():
        pairs = np.column_stack((matrix if kind == "link" else sparse.triu(matrix)).nonzero())
        segments = points[pairs[:: len(pairs) // _MAX_EDGES + 1]]
        if len(segments) < len(pairs):
            notes.append(f"{len(segments):,} of {len(pairs):,} {kind} edges")
        style = _EDGE_STYLES[kind] | {"alpha": min(0.7, 5 / np.sqrt(len(segments) + 1)), "lw": 0.6}
        if kind == "link" and page_names:
            arrow = style | {"arrowstyle": "-|>", "shrinkA": 9, "shrinkB": 12}
            for start, end in segments:
                ax.annotate("", tuple(end), tuple(start), arrowprops=arrow, zorder=2)
        elif len(segments):
            ax.add_collection(LineCollection(list(segments), **style))
    for name, point, size in zip(page_names, points, areas, strict=False):
        below: dict[str, Any] = {
            "xytext": (0, -2 - np.sqrt(size) / 2),
            "textcoords": "offset points",
            "va": "top",
        }
        ax.annotate(name, tuple(point), ha="center", path_effects=_halo(), **below, **plain(8))
    return notes


def _draw_clusters(ax: "Axes", circles: _Circles, ties: dict[str, np.ndarray]) -> None:
    from matplotlib.collections import LineCollection
    from matplotlib.patches import Circle

    for kind, counts in ties.items():
        ranks = np.argsort(np.argsort(-counts, axis=1), axis=1)
        pairs = np.argwhere(
            np.triu((np.minimum(ranks, ranks.T) < _TIES_PER_CLUSTER) & (counts > 0))
        )
        if len(pairs):
            widths = 0.4 + 5 * np.sqrt(counts[tuple(pairs.T)] / counts.max())
            style = _EDGE_STYLES[kind] | {"alpha": 0.35, "linewidths": widths, "zorder": 1}
            ax.add_collection(LineCollection(list(circles.centers[pairs]), **style))
    for _, center, radius, shade in zip(*circles, strict=True):
        ax.add_patch(Circle(center, radius, fc=shade, ec="white", zorder=2))


def _finish(ax: "Axes", circles: _Circles, kinds: list[str], notes: list[str]) -> None:
    from matplotlib.lines import Line2D

    low = (circles.centers - circles.radii[:, None]).min(axis=0) - 0.1
    high = (circles.centers + circles.radii[:, None]).max(axis=0) + 0.15
    ax.set(xlim=(low[0], high[0]), ylim=(low[1], high[1]), aspect="equal")
    ax.set_axis_off()
    if kinds:
        entries = [(Line2D([], [], **_EDGE_STYLES[kind]), kind) for kind in kinds]
        legend(ax, entries, loc="upper right", bbox_to_anchor=(1, 0.01), ncols=2)
    if notes:
        ax.text(0, -0.02, "Shown: " + "; ".join(notes), transform=ax.transAxes, **plain(8))


def _name_circles(ax: "Axes", circles: _Circles, captions: list[str]) -> None:
    """Write each name above its circle, unless a larger cluster's name is in the way."""
    ax.apply_aspect()
    taken: list[Any] = []
    size = 9 if len(captions) <= 30 else 7.5
    for center, radius, caption in zip(circles.centers, circles.radii, captions, strict=True):
        lines = textwrap.fill(shorten(caption, 44), 20, break_long_words=False)
        style = plain(size, ha="center", va="bottom", path_effects=_halo(), zorder=5, linespacing=1)
        text = ax.text(center[0], center[1] + radius, lines, **style)
        box = text.get_window_extent().expanded(0.85, 0.8)
        if box.count_overlaps(taken):
            text.remove()
        else:
            taken.append(box)


def _halo() -> list[Any]:
    from matplotlib.patheffects import withStroke

    return [withStroke(linewidth=2.5, foreground="white")]
