"""Pictures of a corpus: its pages or, when those are too many, its clusters."""

from typing import TYPE_CHECKING, Any

import networkx as nx
import numpy as np
from scipy import sparse

from .._graph.arrays import similarity_weights
from .._graph.pages import Pages
from .._links.authority import HitsScores, hits_scores
from .._sites.cluster_links import counted_links
from .._support.errors import check_count, counted
from .canvas import axes, footnote, legend, short_urls, shorten
from .captions import Caption, write_captions
from .fonts import fit_fonts
from .graph_of_clusters import EDGE_STYLES, draw_clusters
from .map import (
    caption_size,
    cluster_captions,
    dot_area,
    frame_points,
    map_of,
    page_colors,
    pages_to_draw,
)

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MAX_EDGES = 8_000
_NAMED_PAGES = 30
_LEADERS = 2


def plot_graph(
    G: nx.Graph, clustering: Any = None, *, max_pages: int = 2_000, ax: "Axes | None" = None
) -> "Axes":
    """Draw pages in their named clusters, sized by authority, with links and similarity edges.

    Pages lie where `plot_map` puts them. Each cluster's centre page is ringed, and the top hubs
    and authorities are named.

    Parameters
    ----------
    G : networkx graph or view
    clustering : Clustering or any partition, optional
        By default, ``cluster(G)``.
    max_pages : int
        A larger graph is drawn as a graph of its clusters. A circle's area is its pages, and an
        arrow's width its links, as `cluster_graph` counts them. Each has its three largest.
    ax : matplotlib.axes.Axes, optional

    Returns
    -------
    matplotlib.axes.Axes

    See Also
    --------
    plot_map, plot_dendrogram, explore

    Examples
    --------
    >>> import webgraph_cluster as wc
    >>> G = wc.load_dataset("ten_pages")
    >>> ax = wc.plot_graph(G, wc.cluster(G, 2))
    >>> [text.get_text() for text in ax.get_legend().get_texts()]
    ['link']
    """
    from matplotlib.lines import Line2D

    check_count("max_pages", max_pages, 0)
    groups, pages, labels = pages_to_draw(G, clustering)
    edges = {
        "link": counted_links(G, pages.nodes, groups),
        "similarity": similarity_weights(G, pages.nodes, needed=False),
    }
    ax, scores = axes(ax, 10, 7.2), hits_scores(pages.links, 200)
    leaders = _leaders(pages, scores)
    if len(pages) > max_pages:
        homes = [*groups.names, "(not clustered)"]
        notes = [
            f"Top {role}: "
            + "; ".join(f"{name} ({shorten(homes[labels[row]], 30)})" for row, name in top.items())
            for role, top in leaders.items()
            if top
        ]
        draw_clusters(ax, groups, labels, edges, notes)
        return fit_fonts(ax)
    layout = map_of(G, groups)
    points, colors = layout.points, page_colors(groups, labels, layout)
    is_center = np.array(list(map(set(groups.centers).__contains__, pages.nodes)))
    _draw_pages(ax, points, colors, scores.authorities, is_center)
    notes = _draw_edges(ax, points, edges)
    captions = cluster_captions(groups, labels, layout)
    if kinds := [kind for kind, matrix in edges.items() if matrix.nnz]:
        entries = [(Line2D([], [], **EDGE_STYLES[kind]), kind) for kind in kinds]
        legend(ax, entries, loc="upper right", bbox_to_anchor=(1, 0.01), ncols=2)
    size = caption_size(ax, len(captions) + 2 * _LEADERS)
    if len(pages) <= _NAMED_PAGES:
        # Each page's name goes below it, and so leaves the page in sight.
        named = zip(short_urls(pages.nodes, 24), points - (0, 0.06), strict=True)
        captions += [Caption(name, point, {"fontsize": 8}) for name, point in named]
    box = {"boxstyle": "round,pad=0.15", "fc": "white", "ec": "#555555", "lw": 0.5}
    style = {"fontsize": min(size, 8), "bbox": box, "path_effects": []}
    captions += [
        Caption(f"{role}: {name}", points[row], style, is_beside=True)
        for role, top in leaders.items()
        for row, name in top.items()
    ]
    if left_out := write_captions(ax, captions, size):
        notes.append(f"no room for {counted(left_out, 'name')}")
    if notes:
        footnote(ax, "; ".join(notes).capitalize())
    return fit_fonts(ax)


def _draw_pages(
    ax: "Axes", points: np.ndarray, colors: np.ndarray, authority: np.ndarray, is_center: np.ndarray
) -> None:
    areas = dot_area(ax, len(points)) * (0.55 + 3 * np.sqrt(authority / (authority.max() or 1)))
    rims, widths = np.where(is_center, "black", "white"), np.where(is_center, 1.1, 0.3)
    ax.scatter(
        points[:, 0], points[:, 1], s=areas, c=colors, edgecolors=rims.tolist(), lw=widths, zorder=3
    )
    frame_points(ax, points)


def _draw_edges(ax: "Axes", points: np.ndarray, edges: dict[str, sparse.csr_array]) -> list[str]:
    """Draw the edges, or an even sample of them with a note that says so."""
    from matplotlib.collections import LineCollection

    notes = []
    for kind, matrix in edges.items():
        pairs = np.column_stack((matrix if kind == "link" else sparse.triu(matrix)).nonzero())
        segments = points[pairs[:: len(pairs) // _MAX_EDGES + 1]]
        if len(segments) < len(pairs):
            notes.append(f"{len(segments):,} of {len(pairs):,} {kind} edges are drawn")
        style = EDGE_STYLES[kind] | {"alpha": min(0.7, 5 / np.sqrt(len(segments) + 1)), "lw": 0.6}
        if kind == "link" and len(points) <= _NAMED_PAGES:
            arrow = style | {"arrowstyle": "-|>", "shrinkA": 9, "shrinkB": 12}
            for start, end in segments:
                ax.annotate("", tuple(end), tuple(start), arrowprops=arrow, zorder=2)
        elif len(segments):
            ax.add_collection(LineCollection(list(segments), **style))
    return notes


def _leaders(pages: Pages, scores: HitsScores) -> dict[str, dict[int, str]]:
    """Return the names of the top authorities and hubs, by their rows."""
    count, leaders = _LEADERS if len(pages) > _NAMED_PAGES else 1, {}
    for role, score in (("authority", scores.authorities), ("hub", scores.hubs)):
        top = np.argsort(-score.round(9), kind="stable")[:count].tolist()
        addresses = zip(top, short_urls([pages.nodes[row] for row in top], 36), strict=True)
        leaders[role] = {
            row: shorten(pages.titles[row], 36) or url for row, url in addresses if score[row]
        }
    return leaders
