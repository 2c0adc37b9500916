"""Names on a picture, each as near to its place as there is room."""

import textwrap
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from .._map.sunflower import sunflower
from .canvas import plain, printable
from .fonts import fit_font
from .layout import lay_out

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_TRIED_PLACES = 600
_CLEARANCE = 0.12  # inches


class Caption(NamedTuple):
    """A text, the point that it names, any style of its own, and whether the point must show."""

    text: str
    point: np.ndarray
    style: dict[str, Any]
    is_beside: bool = False


def wrapped(text: str, width: int, lines: int = 3) -> str:
    """Break a name between words. Only the end of a very long one is cut."""
    width = min(max(width, *map(len, text.split()), 0), 2 * width)
    return "\n".join(
        textwrap.wrap(printable(text), width, max_lines=lines, placeholder="…") or [""]
    )


def write_captions(ax: "Axes", captions: Sequence[Caption], size: float) -> int:
    """Write captions in order, with a line to any that had to move. Count those with no room."""
    from matplotlib.patheffects import withStroke

    lay_out(ax)
    frame, to_data = ax.get_window_extent(), ax.transData.inverted().transform
    offsets = sunflower(_TRIED_PLACES) ** 3 + sunflower(_TRIED_PLACES)
    offsets *= 0.15 * max(frame.size)
    taken, left_out = np.zeros((0, 2, 2)), 0
    halo = [withStroke(linewidth=2.5, foreground="white")]
    for content, point, own, is_beside in captions:
        style = plain(size, ha="center", va="center", path_effects=halo, zorder=6, linespacing=1)
        text = ax.text(point[0], point[1], content, in_layout=False, **style | own)
        fit_font(text)
        half, origin = (
            np.array(text.get_window_extent().size) / 2 + 1,
            ax.transData.transform(point),
        )
        centers = origin + offsets
        is_inside = ((centers - half >= frame.min) & (centers + half <= frame.max)).all(axis=1)
        collides = (np.abs(centers[:, None] - taken[:, 0]) < half + taken[:, 1]).all(axis=2)
        covers = is_beside & (np.abs(offsets) < half + _CLEARANCE * ax.figure.dpi).all(axis=1)
        free = np.flatnonzero(is_inside & ~covers & ~collides.any(axis=1))
        if not len(free):
            text.remove()
            left_out += 1
            continue
        center = centers[free[0]]
        text.set_position(tuple(to_data(center)))
        taken = np.concatenate([taken, [[center, half]]])
        if (reach := np.abs((origin - center) / half).max()) > 1:
            edge = to_data(center + (origin - center) / reach)
            ax.plot(*np.column_stack([point, edge]), color="#555555", lw=0.5, zorder=5)
    return left_out


def densest_point(points: np.ndarray) -> np.ndarray:
    """Return the middle of the main body of some points, even if they lie in several."""
    center = np.median(points, axis=0)
    for share in (0.7, 0.5):
        distances = np.linalg.norm(points - center, axis=1)
        center = points[distances <= np.quantile(distances, share)].mean(axis=0)
    return center
