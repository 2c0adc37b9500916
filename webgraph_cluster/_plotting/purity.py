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

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MAX_MISTAKE_MARKS = 400
_TREE_PAGES = 3_000


def plot_purity(
    curves: Any,
    *,
    x: Literal["merges", "clusters"] | None = None,
    G: nx.Graph | None = None,
    label: str = "label",
    clustering: Any = None,
    ax: "Axes | None" = None,
) -> "Axes":
    """Plot purity against the merges done or the clusters left.

    Ticks on a curve are its mistakes in the first half of the merges. The dashed line is the
    purity of doing nothing, and dotted lines mark 30% and 50% of the merges.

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
        on at most 3,000 labelled pages, and the plot says so.
    ax : matplotlib.axes.Axes, optional

    Returns
    -------
    matplotlib.axes.Axes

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
        G, note = _labelled_sample(curves, label)
        curves = {**_by_name(G, label), "these clusters": as_clustering(curves, clustering)}
    series = {name: _series(item, G, label) for name, item in _by_name(curves, label).items()}
    lines = [item for item in series.values() if isinstance(item, PurityCurve)]
    by_merges = x == "merges" or (x is None and len(lines) == len(series))
    sizes = {len(line.purity) for line in lines} or ({len(G)} if G else set())
    if by_merges and len(lines) < len(series) and len(sizes) != 1:
        raise InputError("Points can be set against merges only for one corpus. Use x='clusters'.")

    def position(counts: Any, size: int) -> Any:
        merges = size - np.asarray(counts)
        return counts if not by_merges else merges if len(sizes) == 1 else 100 * merges / size

    ax = axes(ax, 7, 4.2)
    entries: list[tuple[Any, str]] = []
    for number, (name, item) in enumerate(series.items()):
        if isinstance(item, PurityCurve):
            size = len(item.purity)
            xs = position(item.n_clusters, size)
            (handle,) = ax.plot(xs, item.purity, color=color(number), lw=1.8, label=str(name))
            wrong = np.flatnonzero(np.diff(item.purity[: size // 2 + 1]) < 0) + 1
            wrong = wrong[:: len(wrong) // _MAX_MISTAKE_MARKS + 1]
            ax.scatter(xs[wrong], item.purity[wrong], 40, color(number), marker="|", lw=0.6)
        else:
            xs = position(item[:, 0], max(sizes, default=0))
            (handle,) = ax.plot(
                xs, item[:, 1], "o:", color=color(number), mec="white", ms=7, zorder=3
            )
        entries.append((handle, str(name)))
    baselines = sorted({float(line.purity[-1]) for line in lines})
    if not lines and G is not None:
        baselines = [purity(G, [set(G)], label=label)]
    dashes = [ax.axhline(level, color="#777777", ls="--", lw=1) for level in baselines]
    entries += [(dashes[0], "baseline: one cluster")] if dashes else []
    if any(line.mistakes(0.5) for line in lines):
        entries.append((ax.scatter([], [], 40, "#777777", marker="|"), "mistakes, first half"))
    if lines and (by_merges or len(sizes) == 1):
        for fraction, side in ((0.3, "right"), (0.5, "left")):
            mark = position(max(sizes) * (1 - fraction), max(sizes))
            ax.axvline(mark, color="#999999", ls=":", lw=1)
            where = ax.get_xaxis_transform()
            ax.text(mark, 1.01, f"{fraction:.0%}", transform=where, ha=side, **plain(8))
    _finish_axes(ax, by_merges, len(sizes) == 1)
    legend(ax, entries, loc="best")
    ax.set_title(note, loc="left", pad=14, **plain(8))
    return ax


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

    if by_merges:
        ax.set_xlabel("merges done" if is_one_corpus else "merges done (% of pages)")
        ax.xaxis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10]))
    else:
        ax.set(xlabel="clusters left", xscale="log")
        ax.xaxis.set(inverted=True, major_formatter="{x:,.0f}", minor_formatter=NullFormatter())
        if max(ax.get_xlim()) < 3_000:
            ax.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
    ax.set(ylabel="purity", ylim=(0, 1.03))
    ax.spines[["top", "right"]].set_visible(False)


def _by_name(curves: Any, label: str) -> Mapping[Any, Any]:
    if isinstance(curves, nx.Graph):
        nodes = sorted_nodes(curves)
        require_labels(curves, nodes, label)
        trees = {"combined": average_link(curves, measure="combined")}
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
