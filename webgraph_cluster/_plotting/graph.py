"""Pictures of a corpus: its pages or, when those are too many, its clusters."""

from typing import TYPE_CHECKING, Any

import networkx as nx
import numpy as np
from scipy import sparse

from .._graph.arrays import similarity_weights
from .._graph.pages import Pages
from .._links.authority import HitsScores, hits_scores
from .._map.circles import pack_circles
from .._results.clustering import Clustering
from .._support.errors import check_count, counted
from .._support.matrices import indicator
from .canvas import axes, footnote, legend, short_urls, shorten
from .captions import Caption, wrapped, write_captions
from .colors import GREY, cluster_colors
from .fonts import fit_fonts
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

_MAX_CLUSTERS = 80
_MAX_EDGES = 8_000
_NAMED_PAGES = 30
_LEADERS = 2
_TIES_PER_CLUSTER = 3
_EDGE_STYLES: dict[str, dict[str, Any]] = {
    "link": {"color": "#555555", "linestyle": "-"},
    "similarity": {"color": "#c2a13c", "linestyle": (0, (2, 2))},
}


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
        A larger graph is drawn as a graph of its clusters, each with its strongest ties.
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
        "link": pages.links.sign(),
        "similarity": similarity_weights(G, pages.nodes, needed=False),
    }
    ax, scores = axes(ax, 10, 7.2), hits_scores(pages.links, 200)
    notes: list[str] = []
    if len(pages) <= max_pages:
        layout = map_of(G, groups)
        points, colors = layout.points, page_colors(groups, labels, layout)
        is_center = np.array(list(map(set(groups.centers).__contains__, pages.nodes)))
        _draw_pages(ax, points, colors, scores.authorities, is_center)
        notes += _draw_edges(ax, points, edges)
        captions = cluster_captions(groups, labels, layout)
    else:
        points, captions = _draw_clusters(ax, groups, labels, edges)
        if hidden := len(set(labels)) - len(captions):
            notes.append(f"{counted(hidden, 'smaller cluster')} are not drawn")
    if kinds := [kind for kind, matrix in edges.items() if matrix.nnz]:
        entries = [(Line2D([], [], **_EDGE_STYLES[kind]), kind) for kind in kinds]
        legend(ax, entries, loc="upper right", bbox_to_anchor=(1, 0.01), ncols=2)
    size = caption_size(ax, len(captions) + 2 * _LEADERS)
    if len(pages) <= _NAMED_PAGES:
        # Each page's name goes below it, and so leaves the page in sight.
        named = zip(short_urls(pages.nodes, 24), points - (0, 0.06), strict=True)
        captions += [Caption(name, point, {"fontsize": 8}) for name, point in named]
    captions += _leaders(pages, scores, points, min(size, 8))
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
        style = _EDGE_STYLES[kind] | {"alpha": min(0.7, 5 / np.sqrt(len(segments) + 1)), "lw": 0.6}
        if kind == "link" and len(points) <= _NAMED_PAGES:
            arrow = style | {"arrowstyle": "-|>", "shrinkA": 9, "shrinkB": 12}
            for start, end in segments:
                ax.annotate("", tuple(end), tuple(start), arrowprops=arrow, zorder=2)
        elif len(segments):
            ax.add_collection(LineCollection(list(segments), **style))
    return notes


def _draw_clusters(
    ax: "Axes",
    groups: Clustering,
    labels: np.ndarray,
    edges: dict[str, sparse.csr_array],
) -> tuple[np.ndarray, list[Caption]]:
    """Draw a circle for each of the largest clusters. Return its pages' points, and the names."""
    from matplotlib.patches import Circle

    sizes, names = np.bincount(labels), [*groups.names, "(not clustered)"]
    shown = np.argsort(-sizes, kind="stable")[: min(np.count_nonzero(sizes), _MAX_CLUSTERS)]
    members = indicator(labels, len(sizes))[shown]
    ties = {kind: (members @ matrix.sign() @ members.T).toarray() for kind, matrix in edges.items()}
    ties = {kind: (counts + counts.T) * (1 - np.eye(len(shown))) for kind, counts in ties.items()}
    radii = np.sqrt(sizes[shown] / sizes[shown].sum())
    centers = pack_circles(radii + 0.5 / np.sqrt(len(shown)), sum(ties.values(), np.zeros(1)))
    _draw_ties(ax, centers, ties)
    palette = np.array([*cluster_colors(groups), GREY])
    for center, radius, shade in zip(centers, radii, palette[shown], strict=True):
        ax.add_patch(Circle(center, radius, fc=shade, ec="white", zorder=2))
    frame_points(ax, np.vstack([centers - radii[:, None], centers + radii[:, None]]))
    places = np.full((len(sizes), 2), np.nan)
    places[shown] = centers
    captions = [Caption(wrapped(f"{names[n]} ({sizes[n]:,})", 18), places[n], {}) for n in shown]
    return places[labels], captions


def _draw_ties(ax: "Axes", centers: np.ndarray, ties: dict[str, np.ndarray]) -> None:
    from matplotlib.collections import LineCollection

    for kind, counts in ties.items():
        ranks = np.argsort(np.argsort(-counts, axis=1), axis=1)
        is_strong = (np.minimum(ranks, ranks.T) < _TIES_PER_CLUSTER) & (counts > 0)
        if len(pairs := np.argwhere(np.triu(is_strong))):
            widths = 0.4 + 5 * np.sqrt(counts[tuple(pairs.T)] / counts.max())
            style = _EDGE_STYLES[kind] | {"alpha": 0.35, "linewidths": widths, "zorder": 1}
            ax.add_collection(LineCollection(list(centers[pairs]), **style))


def _leaders(pages: Pages, scores: HitsScores, points: np.ndarray, size: float) -> list[Caption]:
    """Return captions for the top authorities and hubs."""
    box = {"boxstyle": "round,pad=0.15", "fc": "white", "ec": "#555555", "lw": 0.5}
    style = {"fontsize": size, "bbox": box, "path_effects": []}
    count, captions = _LEADERS if len(pages) > _NAMED_PAGES else 1, []
    for role, score in (("authority", scores.authorities), ("hub", scores.hubs)):
        top = np.argsort(-score.round(9), kind="stable")[:count].tolist()
        for row, address in zip(top, short_urls([pages.nodes[r] for r in top], 36), strict=True):
            if score[row] and np.isfinite(points[row]).all():
                name = shorten(pages.titles[row], 36) or address
                captions.append(Caption(f"{role}: {name}", points[row], style, is_beside=True))
    return captions
