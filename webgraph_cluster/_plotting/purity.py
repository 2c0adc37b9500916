"""Purity curves."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, Literal

import networkx as nx
import numpy as np

from .._clustering.average_link.tree import average_link
from .._evaluation.labels import require_labels
from .._evaluation.purity import purity, purity_curve
from .._graph.arrays import node_url, sorted_nodes
from .._results.clustering import Clustering
from .._results.hierarchy import Hierarchy
from .._results.purity_curve import PurityCurve
from .._results.topic_tree import TopicTree
from .._support.errors import InputError
from .._support.matrices import sample_rows
from .._topics.given import as_clustering
from .canvas import axes, legend, plain
from .colors import color
from .fonts import fit_fonts

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MAX_MISTAKE_MARKS = 400
_TREE_PAGES = 3_000
_RUG_HEIGHT = 0.06
_DASHES = ("-", "--", "-.", ":", (0, (6, 1, 1, 1, 1, 1)))
_MARKERS = "os^DvP"


def plot_purity(
    curves: Any,
    *,
    x: Literal["merges", "clusters"] | None = None,
    G: nx.Graph | None = None,
    label: str = "label",
    clustering: Any = None,
    mistakes: bool = True,
    ax: "Axes | None" = None,
) -> "Axes":
    """Plot purity against the merges done or the clusters left.

    Each curve has its own dashes and marker, so that it can be told in grey. The flat line is the
    purity of doing nothing, and upright ones mark 30% and 50% of the merges.

    Parameters
    ----------
    curves : PurityCurve, or a dict of them by name, or a graph
        A value may also be a `Hierarchy`, a `TopicTree` or, for a flat method, clusterings at
        one or more counts, or ``(count, purity)`` pairs.
        A graph gives its URL-Sim and combined curves.
    x : {"merges", "clusters"}, optional
        By default ``"clusters"``, on a log scale, if there are flat methods to show.
    G : networkx graph or view, optional
        Holds the labels for trees and clusterings.
    label : str
        The node attribute that holds the true labels.
    clustering : Clustering or any partition, optional
        With a graph for `curves`, mark these clusters beside its curves. Both are then scored
        on at most 3,000 labelled pages, and the plot says so. A `TopicTree` is its own curve.
    mistakes : bool
        Mark each curve's mistakes in the first half of the merges, in a row below the plot's 0.
    ax : matplotlib.axes.Axes, optional

    Returns
    -------
    matplotlib.axes.Axes

    See Also
    --------
    purity_curve

    Examples
    --------
    >>> import webgraph_cluster as wc
    >>> G = wc.load_dataset("postgres")
    >>> wc.plot_purity({"URL-Sim": wc.purity_curve(G, wc.average_link(G))}).get_ylabel()
    'purity'
    """
    if x not in (None, "merges", "clusters"):
        raise InputError(f"x must be 'merges' or 'clusters', not {x!r}.")
    note = ""
    if clustering is not None:
        series, note = curves_beside(curves, clustering, label)
    else:
        series = {name: _series(item, G, label) for name, item in _by_name(curves, label).items()}
    lines = [item for item in series.values() if isinstance(item, PurityCurve)]
    by_merges = x == "merges" or (x is None and len(lines) == len(series))
    sizes = {len(line.purity) for line in lines} or ({len(G)} if G else set())
    if by_merges and len(lines) < len(series) and len(sizes) != 1:
        raise InputError("Points can be set against merges only for one corpus. Use x='clusters'.")

    def position(counts: Any, size: int) -> Any:
        merges = size - np.asarray(counts)
        return counts if not by_merges else merges if len(sizes) == 1 else 100 * merges / size

    ax = axes(ax, 6.5, 4.4)
    entries: list[tuple[Any, str]] = []
    rugs = []
    for number, (name, item) in enumerate(series.items()):
        style = _style(number, str(name))
        if isinstance(item, PurityCurve):
            size = len(item.purity)
            xs = position(item.n_clusters, size)
            every = (0.04 * (number + 1), 0.25)
            (handle,) = ax.plot(xs, item.purity, markevery=every, lw=1.5, ms=5, **style)
            wrong = np.flatnonzero(np.diff(item.purity[: size // 2 + 1]) < 0) + 1
            rugs.append((xs[wrong[:: len(wrong) // _MAX_MISTAKE_MARKS + 1]], style))
        else:
            xs = position(item[:, 0], max(sizes, default=0))
            (handle,) = ax.plot(xs, item[:, 1], zorder=3, lw=0.7, ms=7, **style)
        entries.append((handle, str(name)))
    baselines = sorted({float(line.purity[-1]) for line in lines})
    if not lines and G is not None:
        baselines = [purity(G, [set(G)], label=label)]
    dashes = [ax.axhline(level, color="#999999", lw=0.8) for level in baselines]
    entries += [(dashes[0], "one cluster")] if dashes else []
    if lines and (by_merges or len(sizes) == 1):
        for fraction, side in ((0.3, "right"), (0.5, "left")):
            mark = position(max(sizes) * (1 - fraction), max(sizes))
            ax.axvline(mark, color="#999999", ls=":", lw=0.8)
            where = ax.get_xaxis_transform()
            ax.text(mark, 1.01, f"{fraction:.0%}", transform=where, ha=side, **plain(8))
    _finish_axes(ax, by_merges, len(sizes) == 1)
    if mistakes and any(len(wrong) for wrong, _ in rugs):
        entries.append(_draw_mistakes(ax, rugs))
    _legend_below(ax, entries)
    ax.set_title(note, loc="left", pad=14, wrap=True, **plain(8))
    return fit_fonts(ax)


def curves_beside(G: nx.Graph, clustering: Any, label: str) -> tuple[dict[str, Any], str]:
    """Return a graph's purity curves and a clustering's point, with any note on the sample."""
    if isinstance(clustering, TopicTree):
        items = {
            "topic tree": clustering,
            "these clusters": as_clustering(G, clustering),
        }
        return {name: _series(item, G, label) for name, item in items.items()}, ""
    sample, note = _labelled_sample(G, label)
    items = {**_by_name(sample, label), "these clusters": as_clustering(G, clustering)}
    return {name: _series(item, sample, label) for name, item in items.items()}, note


def _style(number: int, name: str) -> dict[str, Any]:
    dashes, marker = _DASHES[number % len(_DASHES)], _MARKERS[number % len(_MARKERS)]
    return {"label": name, "color": color(number), "ls": dashes, "marker": marker, "mec": "white"}


def _draw_mistakes(ax: "Axes", rugs: list[tuple[np.ndarray, dict[str, Any]]]) -> tuple[Any, str]:
    """Give each curve a row of ticks below 0, which its marker ends. Return a legend entry."""
    for row, (wrong, style) in enumerate(rugs, 1):
        height = -_RUG_HEIGHT * row
        ax.scatter(wrong, np.full(len(wrong), height), 25, style["color"], marker="|", lw=0.5)
        if len(rugs) > 1:  # a lone marker would pass for a point of the curve
            key = {"transform": ax.get_yaxis_transform(), "marker": style["marker"], "lw": 0}
            ax.scatter([0.98], [height], 20, style["color"], **key)
    ax.set_ylim(bottom=-_RUG_HEIGHT * (len(rugs) + 0.7))
    return ax.scatter([], [], 40, "#777777", marker="|"), "mistakes, first half"


def _legend_below(ax: "Axes", entries: list[tuple[Any, str]]) -> None:
    from matplotlib.transforms import offset_copy

    inches = ax.get_window_extent().width / ax.figure.dpi
    entry_inches = 0.5 + 0.06 * min(max(len(name) for _, name in entries), 40)
    below = offset_copy(ax.transAxes, ax.figure.figure, y=-0.45)
    place = {"loc": "upper center", "bbox_to_anchor": (0.5, 0), "bbox_transform": below}
    columns = max(int((inches + 0.9) / entry_inches), 1)
    legend(ax, entries, ncols=columns, borderaxespad=0, columnspacing=1, handlelength=3, **place)


def _labelled_sample(G: nx.Graph, label: str) -> tuple[nx.Graph, str]:
    """Return a view of the labelled pages, or of a sample of them with a note that says so."""
    nodes = sorted_nodes(G)
    labelled = np.flatnonzero(require_labels(G, nodes, label) >= 0)
    rows = labelled[sample_rows(len(labelled), _TREE_PAGES, np.random.default_rng(0))]
    note = f"From a sample of {len(rows):,} of the {len(labelled):,} labelled pages"
    sample = G if len(rows) == len(G) else G.subgraph(nodes[row] for row in rows)
    return sample, note if len(rows) < len(labelled) else ""


def _finish_axes(ax: "Axes", by_merges: bool, is_one_corpus: bool) -> None:
    from matplotlib.ticker import LogLocator, MaxNLocator, NullFormatter

    n_ticks = max(int(1.6 * ax.get_window_extent().width / ax.figure.dpi), 5)
    if by_merges:
        ax.set_xlabel("merges done" if is_one_corpus else "merges done (% of pages)")
        ax.xaxis.set_major_locator(MaxNLocator(n_ticks - 1, integer=True, steps=[1, 2, 5, 10]))
    else:
        ax.set(xlabel="clusters left", xscale="log")
        decades = abs(np.diff(np.log10(ax.get_xlim()))[0])
        steps = (1, 2, 5) if 3 * decades <= n_ticks else (1,)
        ax.xaxis.set_major_locator(LogLocator(subs=steps, numticks=12))
        ax.xaxis.set(inverted=True, minor_formatter=NullFormatter())
    ax.xaxis.set_major_formatter("{x:,.0f}")
    ax.set(ylabel="purity", yticks=np.linspace(0, 1, 6), ylim=(0, 1.03))
    ax.spines[["top", "right"]].set_visible(False)


def _by_name(curves: Any, label: str) -> Mapping[Any, Any]:
    if isinstance(curves, nx.Graph):
        nodes = sorted_nodes(curves)
        require_labels(curves, nodes, label)
        trees = {"combined": average_link(curves, measure="combined", semantic=False)}
        if all(map(node_url, nodes)):
            trees["URL-Sim"] = average_link(curves)
        return {name: purity_curve(curves, tree, label=label) for name, tree in trees.items()}
    if isinstance(curves, Mapping | list | tuple) and not curves:
        raise InputError("There is nothing to plot. Give at least one purity curve.")
    if isinstance(curves, list | tuple) and isinstance(
        curves[0], PurityCurve | Hierarchy | TopicTree
    ):
        return {f"curve {number}": curve for number, curve in enumerate(curves, 1)}
    return curves if isinstance(curves, Mapping) else {"purity": curves}


def _series(item: Any, G: nx.Graph | None, label: str) -> PurityCurve | np.ndarray:
    """Return a curve, or rows of count and purity."""
    if isinstance(item, PurityCurve):
        return item
    items: Any = [item] if isinstance(item, Clustering) or not isinstance(item, Iterable) else item
    items = list(items.items() if isinstance(items, Mapping) else items)
    if items and isinstance(items[0], Hierarchy | TopicTree | Clustering):
        if G is None:
            raise InputError("Trees and clusterings hold no labels. Pass their graph as G=.")
        if isinstance(item, Hierarchy | TopicTree):
            return purity_curve(G, item, label=label)
        items = [(len(one) - bool(one.unplaced), purity(G, one, label=label)) for one in items]
    try:
        return np.array(sorted(items), float).reshape(len(items), 2)
    except (TypeError, ValueError):
        raise InputError(
            "Expected a PurityCurve, a Hierarchy, clusterings or (count, purity) pairs."
        ) from None
