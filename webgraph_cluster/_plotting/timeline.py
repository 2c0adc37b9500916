"""Topics over time, as stacked bars."""

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from .._support.errors import InputError, check_count, counted
from .canvas import axes, legend, plain
from .colors import GREY, color
from .fonts import fit_fonts

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MOST_TICKS = 12


def plot_timeline(
    table: pd.DataFrame, *, share: bool = False, max_topics: int = 15, ax: "Axes | None" = None
) -> "Axes":
    """Draw a bar for each period, divided among its topics.

    Parameters
    ----------
    table : pandas.DataFrame
        From `timeline`, or some of its rows.
    share : bool
        Draw each topic's share of the period in place of its pages.
    max_topics : int
        Only this many of the largest topics get a colour and a name.
    ax : matplotlib.axes.Axes, optional

    Returns
    -------
    matplotlib.axes.Axes

    See Also
    --------
    timeline

    Examples
    --------
    >>> import webgraph_cluster as wc
    >>> years = {"boots/1": 2023, "boots/2": 2024, "tents/3": 2024, "tents/4": 2025}
    >>> G = wc.from_pages({"url": f"a.org/{path}", "year": year} for path, year in years.items())
    >>> ax = wc.plot_timeline(wc.timeline(G, wc.cluster(G, 2), by="year"))
    >>> [text.get_text() for text in ax.get_xticklabels()]
    ['2023', '2024', '2025']
    """
    from matplotlib.patches import Patch

    check_count("max_topics", max_topics)
    is_timeline = isinstance(getattr(table, "dtypes", {}).get("period"), pd.PeriodDtype)
    if not is_timeline or not len(dated := table.dropna(subset="period")):
        raise InputError("plot_timeline takes the table of timeline, with a dated row or more.")
    ax, values = axes(ax, 10, 5), "share" if share else "pages"
    heights = dated.pivot_table(values, "period", "name", "sum", fill_value=0)
    names = dated.groupby("name")["pages"].sum().sort_values(ascending=False, kind="stable").index
    colors = table.attrs.get("colors") or {name: place for place, name in enumerate(names)}
    shown = [name for name in names if name in colors][:max_topics]
    layers = [(name, color(colors[name]), heights[name]) for name in shown]
    if len(rest := names.difference(shown)):
        layers.append(
            (rest[0] if len(rest) == 1 else "all others", GREY, heights[rest].sum(axis=1))
        )
    places, bottom = heights.index.asi8, np.zeros(len(heights))
    for _, shade, height in layers:
        ax.bar(places, height, 0.85, bottom, color=shade, lw=0)
        bottom = bottom + height.to_numpy()
    every = pd.period_range(heights.index[0], heights.index[-1])
    ticks = every[:: -(-len(every) // _MOST_TICKS)]
    # A week is known by its first day.
    texts = [str(period).partition("/")[0] for period in ticks]
    slant = {"rotation": 30, "ha": "right"} if len(texts[0]) > len("2026-01") else {}
    ax.set_xticks(ticks.asi8, texts, **plain(9, **slant))
    ax.set_ylabel("share of the period's pages" if share else "pages", **plain())
    ax.locator_params("y", integer=not share)
    ax.spines[["top", "right"]].set_visible(False)
    entries = [(Patch(color=shade), name) for name, shade, _ in reversed(layers)]
    legend(ax, entries, loc="center left", bbox_to_anchor=(1, 0.5))
    if undated := int(table["pages"].sum() - dated["pages"].sum()):
        ax.set_title(f"Not drawn: {counted(undated, 'undated page')}", loc="left", **plain(8))
    return fit_fonts(ax)
