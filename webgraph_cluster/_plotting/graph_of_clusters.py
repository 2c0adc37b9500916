"""A circle for each cluster, and arrows for the links between them."""

from typing import TYPE_CHECKING, Any

import numpy as np
from scipy import sparse

from .._results.clustering import Clustering
from .._support.errors import counted
from .._support.matrices import indicator
from .canvas import footnote, legend, plain, shorten
from .captions import wrapped
from .colors import GREY, cluster_colors
from .fonts import fit_font
from .layout import lay_out
from .ring import Ring

if TYPE_CHECKING:
    from matplotlib.axes import Axes

EDGE_STYLES: dict[str, dict[str, Any]] = {
    "link": {"color": "#555555", "linestyle": "-"},
    "similarity": {"color": "#c2a13c", "linestyle": (0, (2, 2))},
}

_CLUSTERS_PER_INCH = 8
_TIES_PER_CLUSTER = 3
_THINNEST = 0.5  # points
_WIDEST = 3.0, 6.0  # where circles are crowded, and where they have room
_LETTERS_PER_INCH = 16  # of a footnote
_NOUNS = {"link": "link", "similarity": "similarity edge"}


def draw_clusters(
    ax: "Axes",
    groups: Clustering,
    labels: np.ndarray,
    edges: dict[str, sparse.csr_array],
    notes: list[str],
) -> None:
    """Draw the largest clusters with their strongest ties, above some lines of `notes`."""
    from matplotlib.patches import Circle

    sizes, names = np.bincount(labels), [*groups.names, "(not clustered)"]
    ax.set_axis_off()
    lay_out(ax)
    width, height = np.array(ax.get_window_extent().size) / ax.figure.dpi
    room = max(int(_CLUSTERS_PER_INCH * min(height, 0.72 * width)), 2)
    shown = np.argsort(-sizes, kind="stable")[: min(np.count_nonzero(sizes), room)]
    members = indicator(labels, len(sizes)).astype(np.int64)
    ties, totals = {}, {}
    for kind, matrix in edges.items():
        counts = members @ (matrix > 0).astype(np.int64) @ members.T
        totals[kind] = counts.sum() - counts.trace()
        ties[kind] = counts[shown][:, shown].toarray() * (1 - np.eye(len(shown), dtype=int))
    ring = Ring.of(sizes[shown], np.sum([counts + counts.T for counts in ties.values()], axis=0))
    colors = np.array([*cluster_colors(groups), GREY])[shown]
    for center, radius, color in zip(ring.centers, ring.radii, colors, strict=True):
        ax.add_patch(Circle(center, radius, fc=color, lw=0))
    strong = {kind: _strongest(counts) for kind, counts in ties.items() if counts.any()}
    _draw_ties(ax, ring, strong, colors, _widest(72 * height * ring.radii, strong))
    notes = notes + [
        f"Drawn: {counts.sum() / totals[kind]:.0%} of the {_NOUNS[kind]}s between clusters, from "
        f"each to at most {_TIES_PER_CLUSTER} others"
        for kind, counts in strong.items()
        if counts.sum() < totals[kind]
    ]
    if hidden := np.count_nonzero(sizes) - len(shown):
        notes.append(f"Not drawn: {counted(hidden, 'smaller cluster')}")
    if notes:
        footnote(ax, "\n".join(wrapped(note, int(_LETTERS_PER_INCH * width)) for note in notes))
    reach = 0.5 * max(width / height, 1.5)
    ax.set(xlim=(-reach, reach), ylim=(-0.5, 0.5), aspect="equal", autoscale_on=False)
    _write_names(ax, ring, [names[n] for n in shown], sizes[shown])


def _strongest(counts: np.ndarray) -> np.ndarray:
    """Keep the largest few counts of each row."""
    ranks = np.argsort(np.argsort(-counts, axis=1, kind="stable"), axis=1)
    return np.where(ranks < _TIES_PER_CLUSTER, counts, 0)


def _widest(radii: np.ndarray, ties: dict[str, np.ndarray]) -> float:
    """Return the width of the largest tie at which each circle has room for all of its own."""
    loads = sum((counts + counts.T).sum(axis=1) / counts.max() for counts in ties.values())
    return float(np.clip(np.min(radii / np.maximum(loads, 1e-9)), *_WIDEST))


def _draw_ties(
    ax: "Axes", ring: Ring, ties: dict[str, np.ndarray], colors: np.ndarray, widest: float
) -> None:
    """Draw links as arrows in their source's colour, similarity as dashes, and a scale for each."""
    from matplotlib.lines import Line2D
    from matplotlib.patches import FancyArrowPatch
    from matplotlib.path import Path

    pairs, widths, styles, scale = [], [], [], []
    for kind, counts in ties.items():
        if kind != "link":
            counts = np.triu(np.maximum(counts, counts.T))
        most = int(counts.max())
        for source, target in sorted(np.argwhere(counts).tolist(), key=lambda at: counts[*at]):
            arrow = {"arrowstyle": "-|>", "color": colors[source]}
            pairs.append((source, target))
            widths.append(max(widest * counts[source, target] / most, _THINNEST))
            styles.append(arrow if kind == "link" else EDGE_STYLES[kind] | {"arrowstyle": "-"})
        for count in _round_counts(most):
            line = Line2D(
                [],
                [],
                lw=max(widest * count / most, _THINNEST),
                solid_capstyle="butt",
                **EDGE_STYLES[kind],
            )
            scale.append((line, counted(count, _NOUNS[kind])))
    if not pairs:
        return
    paths = ring.paths(np.array(pairs), np.array(widths))
    for points, width, style in zip(paths, widths, styles, strict=True):
        size: dict[str, Any] = {
            "lw": width,
            "mutation_scale": 9 + width,
            "joinstyle": "miter",
            "capstyle": "butt",
        }
        # add_patch would also measure each arrow, for limits that are set anyway.
        ax.add_artist(FancyArrowPatch(path=Path(_flattened(points)), **size, **style))
    legend(ax, scale, loc="lower center", bbox_to_anchor=(0.5, 1), ncols=3 if len(ties) < 2 else 2)


def _flattened(points: np.ndarray) -> np.ndarray:
    """Return a path of the ring as short lines, since arrows cannot follow a cubic curve."""
    from matplotlib.bezier import BezierSegment

    curve = BezierSegment(points[1:-1])(np.linspace(0, 1, 48))
    return np.vstack([points[0], curve, points[-1]])


def _round_counts(most: int) -> list[int]:
    """Return up to three of 1, 2, 5, 10, 20 and so on, the last that do not exceed `most`."""
    steps = [digit * 10**power for power in range(len(str(most))) for digit in (1, 2, 5)]
    return [step for step in steps if step <= most][-3:]


def _write_names(ax: "Axes", ring: Ring, names: list[str], sizes: np.ndarray) -> None:
    """Write each name outside its circle, on as many lines as its band has room for."""
    lay_out(ax)
    points = ax.get_window_extent().height * 72 / ax.figure.dpi
    font = float(np.clip(ring.bands.min() * points / 1.6, 1, np.clip(points / 54, 6, 9)))
    for (x, y), radius, band, name, size in zip(*ring, names, sizes, strict=True):
        start, count = abs(x) + radius + 0.008, f" ({size:,})"
        letters = max(int((ax.get_xlim()[1] - start) * points / (0.58 * font)) - len(count), 4)
        lines = int(np.clip(band * points / (1.4 * font), 1, 3))
        style = plain(font, ha="left" if x > 0 else "right", va="center", in_layout=False)
        text = (wrapped(name, letters, lines) if lines > 1 else shorten(name, letters)) + count
        fit_font(ax.text(np.sign(x) * start, y, text, **style))
