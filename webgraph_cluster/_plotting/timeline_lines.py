"""Topics over time, as a small chart for each."""

import textwrap
import unicodedata
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from .._support.errors import InputError, counted
from .._topics.timeline_table import count_by_period
from .._topics.trends import share_changes
from .canvas import axes, plain, printable
from .colors import GREY, INK
from .fonts import fit_fonts
from .periods import period_ticks

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MOST_COLUMNS = 5
_PANEL_WIDTH, _PANEL_HEIGHT, _LEAST_WIDTH = 1.6, 1.2, 5.0  # inches
_TITLE_WIDTH = 22
# A period is thin if it has under this part of the median period's pages.
_THIN = 0.2


def draw_lines(
    table: pd.DataFrame,
    names: list[str],
    colors: dict[str, str],
    share: bool,
    left_out: list[str],
    ax: "Axes | None",
) -> "Axes":
    """Divide the room of `ax` among some topics of a checked timeline. It becomes the first."""
    pages, totals, is_whole = count_by_period(table)
    heights = 100 * pages.div(totals, axis=0) if share else pages
    is_thin = (totals < _THIN * totals.median()) & share
    captions = {}
    notes = [f"{'Share of the period’s pages' if share else 'Pages'}, each on its own scale."]
    if is_whole and len(totals) > 1:
        changes = share_changes(pages[names].to_numpy(float), totals.to_numpy(float))
        captions = {name: _caption(*own) for name, own in zip(names, changes.T, strict=True)}
        names = [names[place] for place in np.argsort(-changes[0], kind="stable")]
        notes.append("Under each name: the change in share, in points, with 95% bounds.")
    if is_thin.any():
        most = counted(round(totals[is_thin].max()), "page")
        notes.append(f"Hollow marks: periods of at most {most}, as triangles if off the scale.")
    if left_out:
        notes.append(f"Not drawn: {' and '.join(left_out)}.")

    panels, columns = _panels(ax, len(names))
    places, texts = period_ticks(pages.index, 3 if columns > 2 else 4)
    slant = {"rotation": 30, "ha": "right"} if len(texts[0]) > len("2026-01") else {}
    for place, (name, panel) in enumerate(zip(names, panels, strict=True)):
        _draw_topic(panel, heights[name], is_thin, colors.get(name, GREY))
        panel.set_title(_title(name), loc="left", pad=13 if captions else 4, **plain(7.5))
        if captions:
            panel.annotate(
                captions[name], (0, 1), (0, 4), "axes fraction", "offset points", **plain(6.5)
            )
        panel.set_xticks(places, texts, **plain(6.5, **slant))
        panel.tick_params(labelsize=6.5, length=2, labelbottom=place + columns >= len(names))
        panel.locator_params("y", nbins=3, steps=[1, 2, 5, 10], integer=not share)
        panel.yaxis.set_major_formatter("{x:g}%" if share else "{x:,.0f}")
    if ax is None:
        panels[0].figure.supxlabel(" ".join(notes), x=0.01, ha="left", wrap=True, **plain(7))
    else:
        # The foot of the user's figure is not ours to write on.
        corner = panels[(len(names) - 1) // columns * columns]
        corner.set_xlabel("\n".join(notes), loc="left", **plain(7))
    for panel in panels:
        fit_fonts(panel)
    return panels[0]


def _panels(ax: "Axes | None", count: int) -> tuple[list["Axes"], int]:
    """Return the axes of a grid, row by row, and how many columns it has."""
    columns = min(int(np.ceil(np.sqrt(count))), _MOST_COLUMNS)
    rows = -(-count // columns)
    ax = axes(ax, max(columns * _PANEL_WIDTH, _LEAST_WIDTH), rows * _PANEL_HEIGHT + 1)
    if (room := ax.get_subplotspec()) is None:
        raise InputError('With kind="lines", ax must be a subplot, as plt.subplots makes them.')
    grid = room.subgridspec(rows, columns)
    ax.set_subplotspec(grid[0])
    return [ax, *(ax.figure.add_subplot(grid[place]) for place in range(1, count))], columns


def _draw_topic(ax: "Axes", heights: pd.Series, is_thin: pd.Series, color: str) -> None:
    # The line breaks at a period that is empty or thin, and a thin one does not set the scale.
    every = pd.period_range(heights.index[0], heights.index[-1])
    line = heights.mask(is_thin).reindex(every)
    top = 1.1 * next((most for most in (line.max(), heights.max()) if most > 0), 1)
    ax.fill_between(every.asi8, line, color=color, alpha=0.35, lw=0)
    ax.plot(every.asi8, line.to_numpy(), ".-", color=INK, lw=0.9, ms=2, clip_on=False)
    for marker, is_marked in (("o", heights <= top), ("^", heights > top)):
        if len(thin := heights[is_thin & is_marked].clip(upper=top)):
            style: dict[str, Any] = {
                "mfc": "white",
                "mec": INK,
                "mew": 0.6,
                "ms": 3,
                "clip_on": False,
            }
            ax.plot(thin.index.asi8, thin.to_numpy(), marker, zorder=3, **style)
    ax.set(xlim=(every.asi8[0] - 0.5, every.asi8[-1] + 0.5), ylim=(0, top))
    ax.spines[["top", "right"]].set_visible(False)


def _title(name: str) -> str:
    """Return a name on at most two lines. Letters of East Asian scripts take twice the room."""
    text = printable(name)
    room = len(text) + sum(unicodedata.east_asian_width(letter) in "WF" for letter in text)
    width = _TITLE_WIDTH * len(text) // room if text else 1
    lines = textwrap.wrap(text, width)
    return "\n".join(lines[:2]) + "…" * (len(lines) > 2)


def _caption(change: float, low: float, high: float) -> str:
    mark = "▲ " if low > 0 else "▼ " if high < 0 else ""
    return f"{mark}{100 * change:+.1f} ({100 * low:+.1f} to {100 * high:+.1f})".replace("-", "−")
