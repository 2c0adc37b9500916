"""The true labels of a dendrogram's leaves, as a strip beside them."""

from typing import TYPE_CHECKING

import numpy as np

from .canvas import plain, shorten

if TYPE_CHECKING:
    from matplotlib.axes import Axes

STRIP_INCHES = 2.3
# Colours stand for clusters, so labels are written out, over bars in grey.
_BAR, _TRACK = "#cfcfcf", "#f3f3f3"


def draw_strip(
    ax: "Axes", shares: np.ndarray, names: list[str], start: float, width: float, label: str
) -> None:
    """Write each leaf's commonest label over a bar that is as long as its share of the leaf."""
    rows, largest = range(len(shares)), shares.max(axis=1)
    ax.barh(rows, width, 0.85, start, color=_TRACK, lw=0)
    ax.barh(rows, largest * width, 0.85, start, color=_BAR, lw=0)
    for row, (code, share) in enumerate(zip(shares.argmax(axis=1), largest, strict=True)):
        if share:
            text = shorten(names[code], 30) + f"  {share:.0%}" * bool(
                largest[largest > 0].min() < 1
            )
            ax.text(start + 0.02 * width, row, text, va="center", **plain(7.5))
    ax.text(start, -0.6, shorten(label, 30), va="bottom", **plain(8, weight="bold"))
