"""The map of pages, as a figure."""

from typing import TYPE_CHECKING, Any

import networkx as nx
import numpy as np
import pandas as pd

from .._evaluation.labels import true_labels
from .._graph.pages import Pages
from .._graph.values import is_number, present
from .._map.layout import NO_EVIDENCE, PageMap, page_map
from .._results.clustering import Clustering
from .._similarity.cache import cached_pages
from .._support.errors import InputError, check_count, counted, quoted
from .._topics.cluster import cluster
from .._topics.given import as_clustering
from .._topics.partitions import labels_for
from .canvas import axes, footnote, legend, plain, shorten
from .captions import Caption, densest_point, wrapped, write_captions
from .colors import GREY, cluster_colors
from .colors import color as palette_color
from .fonts import fit_fonts

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_LEGEND_VALUES = 12
# A name would hide so small a cluster.
_FEW_PAGES = 8


def plot_map(
    G: nx.Graph,
    clustering: Any = None,
    *,
    color: str | None = None,
    max_names: int = 80,
    ax: "Axes | None" = None,
) -> "Axes":
    """Draw each page near those that it is most like, and name the clusters.

    This is the map of `explore` and `write_report`. It is laid out from the pages' signals, weighed
    as in the clustering, and never from the clusters: a poor partition looks like confetti. What is
    close is alike, but long distances and the directions mean nothing. Pages with no evidence
    stand apart, in grey.

    Parameters
    ----------
    G : networkx graph or view
    clustering : Clustering, any partition, or TopicTree, optional
        By default, ``cluster(G)``. A tree gives its main level.
    color : str, optional
        A node attribute to colour by, such as ``"label"`` or ``"clicks"``, in place of the cluster.
    max_names : int
        Only this many of the largest clusters are named, and the plot says so.
    ax : matplotlib.axes.Axes, optional

    Returns
    -------
    matplotlib.axes.Axes

    See Also
    --------
    plot_graph, plot_dendrogram, explore

    Examples
    --------
    >>> import webgraph_cluster as wc
    >>> G = wc.from_pages(["a.org/boots/1", "a.org/boots/2", "a.org/tents/3", "a.org/tents/4"])
    >>> [text.get_text() for text in wc.plot_map(G, wc.cluster(G, 2)).texts]
    ['Boots', 'Tents']
    """
    check_count("max_names", max_names, 0)
    groups, pages, labels = pages_to_draw(G, clustering)
    by_cluster = color is None or not any(color in page for page in G.nodes.values())
    if by_cluster and color not in (None, "cluster"):
        found = sorted({str(name) for page in G.nodes.values() for name in page})[:20]
        raise InputError(f"No page has the attribute {quoted(color)}. Choose among {found}.")
    layout, ax = map_of(G, groups), axes(ax, 10, 7.2)
    points = layout.points
    style: dict[str, Any] = {
        "s": dot_area(ax, len(points)),
        "lw": 0,
        "rasterized": len(points) > 20_000,
    }
    if by_cluster:
        ax.scatter(points[:, 0], points[:, 1], c=page_colors(groups, labels, layout), **style)
    else:
        _color_by(ax, G, pages, str(color), points, style)
    frame_points(ax, points)
    captions = cluster_captions(groups, labels, layout)
    size = caption_size(ax, min(len(captions), max_names))
    left_out = write_captions(ax, captions[:max_names], size) + len(captions[max_names:])
    if left_out and max_names:
        footnote(ax, f"Not named: {counted(left_out, 'smaller cluster')}")
    return fit_fonts(ax)


def pages_to_draw(G: nx.Graph, clustering: Any) -> tuple[Clustering, Pages, np.ndarray]:
    """Return the clusters, the pages, and their numbers. Pages that it lacks get one more."""
    if isinstance(G, nx.Graph) and not len(G):
        raise InputError("There are no pages to draw. Widen the view.")
    groups = cluster(G) if clustering is None else as_clustering(G, clustering)
    pages = cached_pages(groups, G).pages
    labels = labels_for(G, pages.nodes, groups)
    return groups, pages, np.where(labels < 0, len(groups), labels)


def map_of(G: nx.Graph, groups: Clustering) -> PageMap:
    """Return the map of a graph's pages, with their signals weighed as in a clustering."""
    return page_map(cached_pages(groups, G).similarity(G, groups, None))


def page_colors(groups: Clustering, labels: np.ndarray, layout: PageMap) -> np.ndarray:
    """Return the colour of each page's cluster, or grey if it stands apart."""
    return np.array([*cluster_colors(groups), GREY])[np.where(layout.is_apart, -1, labels)]


def cluster_captions(groups: Clustering, labels: np.ndarray, layout: PageMap) -> list[Caption]:
    """Return the names of the clusters that have pages here, from the largest down."""
    names = [*groups.names, "(not clustered)", NO_EVIDENCE]
    labels = np.where(layout.is_apart, len(names) - 1, labels)
    sizes = np.bincount(labels)
    return [
        Caption(
            wrapped(names[n], 18),
            densest_point(layout.points[labels == n]),
            {"weight": "bold"},
            is_beside=sizes[n] <= _FEW_PAGES,
        )
        for n in np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes)]
    ]


def dot_area(ax: "Axes", count: int) -> float:
    """Return the area in square points at which dots nearly fill their clusters."""
    return float(np.clip(_square_inches(ax) * 400 / count, 0.3, 120))


def caption_size(ax: "Axes", count: int) -> float:
    """Return the largest font size at which this many names are likely to fit."""
    return float(np.clip(6.5 * (_square_inches(ax) / max(count, 1)) ** 0.35, 6, 11))


def frame_points(ax: "Axes", points: np.ndarray) -> None:
    """Show all the points at one scale, with no axes."""
    low, high = points.min(axis=0) - 0.12, points.max(axis=0) + 0.12
    ax.set(xlim=(low[0], high[0]), ylim=(low[1], high[1]), aspect="equal", autoscale_on=False)
    ax.set_axis_off()


def _square_inches(ax: "Axes") -> float:
    return float(np.prod(ax.get_window_extent().size) / ax.figure.dpi**2)


def _color_by(
    ax: "Axes", G: nx.Graph, pages: Pages, name: str, points: np.ndarray, style: dict[str, Any]
) -> None:
    from matplotlib.colors import SymLogNorm
    from matplotlib.lines import Line2D

    values = [present(G.nodes[node].get(name)) for node in pages.nodes]
    numbers = np.array([value if is_number(value) else np.nan for value in values], float)
    known = np.isfinite(numbers)
    if len(set(numbers[known])) > _LEGEND_VALUES or (known.any() and (numbers[known] % 1).any()):
        ax.scatter(points[~known, 0], points[~known, 1], c=GREY, **style)
        order = np.flatnonzero(known)[np.argsort(numbers[known], kind="stable")]
        is_skewed = numbers[order[-1]] > 30 * max(np.median(numbers[known]), 1)
        norm = SymLogNorm(1) if is_skewed else None
        dots = ax.scatter(
            points[order, 0],
            points[order, 1],
            c=numbers[order],
            cmap="viridis_r",
            norm=norm,
            **style,
        )
        bar = ax.figure.colorbar(dots, ax=ax, shrink=0.5, format="{x:,g}")
        bar.set_label(shorten(name, 40), **plain())
        fit_fonts(bar.ax)
        return
    codes, texts = true_labels(G, pages.nodes, name)
    common = pd.Series(codes[codes >= 0]).value_counts(sort=True).index[:_LEGEND_VALUES]
    shades = np.full(len(texts) + 1, GREY)
    shades[common] = [palette_color(place) for place in range(len(common))]
    ax.scatter(points[:, 0], points[:, 1], c=shades[codes], **style)
    named = [(shades[code], texts[code]) for code in common]
    named += [(GREY, "other or none")] * bool((shades[codes] == GREY).any())
    entries = [(Line2D([], [], color=shade, marker="o", ls=""), text) for shade, text in named]
    legend(ax, entries, loc="center left", bbox_to_anchor=(1, 0.5))
