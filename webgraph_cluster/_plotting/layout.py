"""Settling where axes lie, before text is fitted to them."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def lay_out(ax: "Axes") -> None:
    """Give the axes the size that they will have when they are drawn."""
    figure: Any = ax.figure.figure  # the whole one, if the axes are in a subfigure
    if engine := figure.get_layout_engine():
        engine.execute(figure)
    ax.apply_aspect()
