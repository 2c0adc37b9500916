"""The true labels of a dendrogram's leaves, as a strip beside them."""

from typing import TYPE_CHECKING, Any

import numpy as np

from .colors import GREY, color

if TYPE_CHECKING:
    from matplotlib.axes import Axes

LEGEND_ENTRIES = 12


def draw_strip(
    ax: "Axes", shares: np.ndarray, names: list[str], start: float, width: float, label: str
) -> list[tuple[Any, str]]:
    """Draw each leaf's mix of true labels, and return the commonest labels' legend entries."""
    common = np.argsort(-shares.sum(axis=0), kind="stable")[:LEGEND_ENTRIES]
    parts = [
        (shares[:, code], color(n), f"{label}: {names[code]}") for n, code in enumerate(common)
    ]
    if len(names) > len(common):
        parts.append((shares.sum(axis=1) - shares[:, common].sum(axis=1), GREY, "other labels"))
    entries, left = [], np.full(len(shares), start)
    for share, shade, name in parts:
        bars = ax.barh(range(len(shares)), share * width, 0.85, left, color=shade, alpha=0.75, lw=0)
        entries.append((bars[0], name))
        left = left + share * width
    return entries
