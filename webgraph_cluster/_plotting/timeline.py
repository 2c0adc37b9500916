"""Topics over time, as stacked bars or as lines."""

from itertools import islice
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from .._support.errors import InputError, check_count, counted, quoted
from .._topics.timeline_table import checked_timeline
from .canvas import axes, legend, plain
from .colors import GREY, color
from .fonts import fit_fonts
from .periods import period_ticks
from .timeline_lines import draw_lines

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MOST_TICKS = 12
_MOST_TOPICS = {"bars": 15, "lines": 40}


def plot_timeline(
    table: pd.DataFrame,
    *,
    kind: str = "bars",
    share: bool | None = None,
    max_topics: int | None = None,
    ax: "Axes | None" = None,
) -> "Axes":
    """Draw a bar for each period, divided among its topics, or a small chart for each topic.

    Parameters
    ----------
    table : pandas.DataFrame
        From `timeline`, or some of its rows, or read back from a file.
    kind : {"bars", "lines"}
        Lines run from the greatest rise to the greatest fall, each with its change from `trends`.
    share : bool, optional
        Draw each topic's share of the period in place of its pages. By default, only lines do.
    max_topics : int, optional
        Only this many of the largest topics are named: by default 15 in bars, and 40 as lines.
    ax : matplotlib.axes.Axes, optional
        Lines divide its room among them.

    Returns
    -------
    matplotlib.axes.Axes
        Of lines, the first chart. Its ``figure`` has them all.

    See Also
    --------
    timeline, trends

    Examples
    --------
    >>> import webgraph_cluster as wc
    >>> years = {"boots/1": 2023, "boots/2": 2024, "tents/3": 2024, "tents/4": 2025}
    >>> G = wc.from_pages({"url": f"a.org/{path}", "year": year} for path, year in years.items())
    >>> ax = wc.plot_timeline(wc.timeline(G, wc.cluster(G, 2), by="year"))
    >>> [text.get_text() for text in ax.get_xticklabels()]
    ['2023', '2024', '2025']
    """
    if kind not in ("bars", "lines"):
        raise InputError(f'kind must be "bars" or "lines", not {quoted(kind)}.')
    max_topics = _MOST_TOPICS[kind] if max_topics is None else max_topics
    check_count("max_topics", max_topics)
    table = checked_timeline(table)
    dated = table.dropna(subset="period")
    names = dated.groupby("name")["pages"].sum().sort_values(ascending=False, kind="stable").index
    places = table.attrs.get("colors") or {name: place for place, name in enumerate(names)}
    colors = {name: color(places[name]) for name in names if name in places}
    undated = int(table["pages"].sum() - dated["pages"].sum())
    left_out = [counted(undated, "undated page")] if undated else []
    if kind == "bars":
        return _draw_bars(
            dated, dict(islice(colors.items(), max_topics)), bool(share), left_out, ax
        )
    if len(names) > max_topics:
        left_out.append(counted(len(names) - max_topics, "smaller topic"))
    return draw_lines(table, list(names[:max_topics]), colors, share is None or share, left_out, ax)


def _draw_bars(
    dated: pd.DataFrame, colors: dict[str, str], share: bool, left_out: list[str], ax: "Axes | None"
) -> "Axes":
    """Stack the topics that have `colors`, and all others in grey."""
    from matplotlib.patches import Patch

    ax, values = axes(ax, 10, 5), "share" if share else "pages"
    heights = dated.pivot_table(values, "period", "name", "sum", fill_value=0)
    layers = [(name, shade, heights[name]) for name, shade in colors.items()]
    if len(rest := heights.columns.difference(list(colors))):
        layers.append(
            (rest[0] if len(rest) == 1 else "all others", GREY, heights[rest].sum(axis=1))
        )
    places, bottom = heights.index.asi8, np.zeros(len(heights))
    for _, shade, height in layers:
        ax.bar(places, height, 0.85, bottom, color=shade, lw=0)
        bottom = bottom + height.to_numpy()
    ticks, texts = period_ticks(heights.index, _MOST_TICKS)
    slant = {"rotation": 30, "ha": "right"} if len(texts[0]) > len("2026-01") else {}
    ax.set_xticks(ticks, texts, **plain(9, **slant))
    ax.set_ylabel("share of the period's pages" if share else "pages", **plain())
    ax.locator_params("y", integer=not share)
    ax.spines[["top", "right"]].set_visible(False)
    entries = [(Patch(color=shade), name) for name, shade, _ in reversed(layers)]
    legend(ax, entries, loc="center left", bbox_to_anchor=(1, 0.5))
    if left_out:
        ax.set_title(f"Not drawn: {' and '.join(left_out)}", loc="left", **plain(8))
    return fit_fonts(ax)
