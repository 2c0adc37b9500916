"""Bars of keyword scores."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import networkx as nx

from .._results.clustering import Clustering
from .._support.errors import check_count
from .._topics.given import as_clustering
from .._topics.keywords import keywords
from .canvas import axes, plain, shorten
from .captions import wrapped
from .colors import cluster_colors, color
from .fonts import fit_fonts

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_PANELS_ACROSS = 4
# A panel is 1 wide: its words end at the first, and its longest bar at the second.
_BAR_START, _BAR_END = 0.45, 0.92


def plot_keywords(
    source: nx.Graph | Clustering | Sequence[tuple[str, float]],
    clustering: Any = None,
    *,
    top: int | None = None,
    max_clusters: int = 16,
    ax: "Axes | None" = None,
) -> "Axes":
    """Draw the keywords of a corpus, or of each cluster, as bars.

    Parameters
    ----------
    source : networkx graph or view, Clustering, or list of (word, score)
        A graph gives its URL-Sim `keywords`; a clustering, the words that set each cluster apart.
    clustering : Clustering or any partition, optional
        With a graph, draw these clusters' words.
    top : int, optional
        The words to show: by default 15 for a corpus, and 5 for each cluster.
    max_clusters : int
        Only this many of the largest clusters are drawn.
    ax : matplotlib.axes.Axes, optional

    Returns
    -------
    matplotlib.axes.Axes

    See Also
    --------
    keywords, keyword_accuracy

    Examples
    --------
    >>> import webgraph_cluster as wc
    >>> G = wc.from_pages(["www.kerala.gov.in", "www.newkerala.com", "keralatourism.org"])
    >>> wc.plot_keywords(G).get_yticklabels()[0].get_text()
    'kerala'
    """
    check_count("top", 1 if top is None else top)
    check_count("max_clusters", max_clusters)
    if isinstance(source, nx.Graph) and clustering is not None:
        source = as_clustering(source, clustering)
    if isinstance(source, Clustering):
        return fit_fonts(_cluster_bars(source, top or 5, max_clusters, ax))
    found = keywords(source, top=top or 15) if isinstance(source, nx.Graph) else list(source)[:top]
    ax = axes(ax, 6, 1 + 0.25 * max(len(found), 2))
    ax.barh(range(len(found)), [score for _, score in found], color=color(0))
    ax.set_yticks(range(len(found)), [shorten(word, 30) for word, _ in found], **plain())
    ax.set(xlabel="keyword score", ylim=(len(found) - 0.4, -0.7))
    ax.tick_params(axis="y", length=0)
    ax.spines[["top", "right"]].set_visible(False)
    return fit_fonts(ax)


def _cluster_bars(clustering: Clustering, top: int, limit: int, ax: "Axes | None") -> "Axes":
    filled = [number for number in range(len(clustering._fitted)) if clustering[number]]
    total, shown, names, listed = len(filled), filled[:limit], clustering.names, clustering.keywords
    found, colors = [listed[number][:top] for number in shown], cluster_colors(clustering)
    across = max(min(len(found), _PANELS_ACROSS), 1)
    titles = [f"{wrapped(names[number], 24)} ({len(clustering[number]):,})" for number in shown]
    heading = max((title.count("\n") for title in titles), default=0) + 1
    down, height = max(-(-len(found) // across), 1), max(map(len, found), default=1) + heading + 1
    ax = axes(ax, max(2.7 * across, 4), 0.4 + 0.21 * height * down)
    longest = max((words[0][1] for words in found if words), default=1)
    for number, words in enumerate(found):
        shade = colors[shown[number]]
        left, first = number % across, number // across * height + heading
        ax.text(left + 0.02, first - 0.6, titles[number], va="bottom", **plain(9, weight="bold"))
        widths = [score / longest * (_BAR_END - _BAR_START) for _, score in words]
        ax.barh(range(first, first + len(words)), widths, 0.75, left + _BAR_START, color=shade)
        for row, (word, _) in enumerate(words, first):
            ax.text(
                left + _BAR_START - 0.02,
                row,
                shorten(word, 16),
                ha="right",
                va="center",
                **plain(8.5),
            )
    ax.set(xlim=(0, across), ylim=(down * height - 1, -1))
    ax.set_axis_off()
    if len(found) < total:
        ax.set_title(f"The {len(found)} largest of {total:,} clusters", loc="right", **plain(8))
    return ax
