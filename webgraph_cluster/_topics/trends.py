"""Which topics rise and which fall."""

import numpy as np
import pandas as pd
import scipy  # which imports scipy.special on first use

from .._results.summary import UNPLACED_NAME
from .._support.errors import InputError
from .timeline_table import checked_timeline, count_by_period

# Each bound leaves out this much, which makes a 95% interval.
_TAIL = 0.025


def trends(timeline: pd.DataFrame) -> pd.DataFrame:
    """Tell when each topic began and peaked, and how far its share rose or fell.

    Parameters
    ----------
    timeline : pandas.DataFrame
        From `timeline`, or read back from a file. It may be cut down to some periods or, unless
        it was read back, to some topics. Undated rows count for nothing.

    Returns
    -------
    pandas.DataFrame
        A row for each ``name``, from the greatest rise to the greatest fall. ``first`` is the
        first period with a page of it, and ``peak`` that in which its share is most surely high,
        which is never a period of one page. ``change`` is the trend in its share from the first
        period of the table to the last: 0.05 is five points up. ``low`` and ``high`` are 95%
        bounds. A topic is rising if ``low > 0``, and falling if ``high < 0``.

    See Also
    --------
    timeline, plot_timeline

    Notes
    -----
    The pages are lined up by period, and a straight line is fitted to the topic's share along
    them. So a period counts by its pages, and a gap or a stray date has no leverage. The bounds
    allow for chance, for the periods' scatter about the line, and for one page more or less.
    Two periods show no scatter, and with one the bounds are -1 and 1.

    Examples
    --------
    >>> import webgraph_cluster as wc
    >>> G = wc.from_pages(
    ...     {"url": f"a.org/{year}/{n}", "year": year, "topic": "Tents" if n < tents else "Boots"}
    ...     for year, tents in {2022: 0, 2023: 10, 2024: 20, 2025: 30}.items()
    ...     for n in range(50)
    ... )
    >>> found = wc.trends(wc.timeline(G, "topic", by="year"))
    >>> print(found.to_string(float_format="{:.2f}".format))
        name first  peak  change   low  high
    0  Tents  2023  2025    0.60  0.41  0.79
    1  Boots  2022  2022   -0.60 -0.79 -0.41
    """
    table = checked_timeline(timeline)
    counts = count_by_period(table)
    if not counts.is_whole:
        raise InputError(
            "This timeline's shares do not add up to 1 in each period, so a missing row may not "
            "mean 0 pages. Give all the rows of the periods that you want, unrounded, and choose "
            "topics from the result."
        )
    # Pages in no topic count among all pages, but have no trend of their own.
    names = table.loc[table["name"] != UNPLACED_NAME, "name"].unique()
    pages = counts.pages.reindex(columns=names, fill_value=0).to_numpy(float)
    totals = counts.totals.to_numpy(float)
    change, low, high = share_changes(pages, totals)
    periods = counts.pages.index
    found = {
        "name": names,
        "first": periods[(pages > 0).argmax(axis=0)].where(pages.any(axis=0)),
        "peak": periods.insert(len(periods), pd.NaT)[_peaks(pages, totals)],
        "change": change,
        "low": low,
        "high": high,
    }
    return pd.DataFrame(found).sort_values(
        ["change", "name"], ascending=[False, True], ignore_index=True
    )


def share_changes(pages: np.ndarray, totals: np.ndarray) -> np.ndarray:
    """Return three rows: each topic's change in share, its low bound and its high bound.

    `pages` is periods × topics, in the order of time, and `totals` has all the pages of each
    period, at least 1. The line is that of least squares over the pages, each at its period's
    midrank. The variance between periods is estimated by the method of moments.
    """
    if len(totals) < 2:
        return np.outer([0.0, -1.0, 1.0], np.ones(pages.shape[1]))
    midranks = totals.cumsum() - totals / 2
    times = (midranks - np.average(midranks, weights=totals)) / np.ptp(midranks)
    weights = totals * times / (totals @ times**2)
    shares, mean = pages / totals[:, None], pages.sum(axis=0) / totals.sum()
    slope, page_variance = weights @ shares, mean * (1 - mean)

    squared_margin = scipy.special.ndtri(_TAIL) ** 2 * page_variance * (weights**2 / totals).sum()
    if len(totals) > 2:
        scatter = totals @ (shares - mean - np.outer(times, slope)) ** 2
        divisor, freedom = _scatter_moments(totals, times)
        between = (scatter - (len(totals) - 2) * page_variance).clip(0) / divisor
        squared_margin += scipy.special.stdtrit(freedom, _TAIL) ** 2 * between * (weights @ weights)
    one_page = np.abs(weights / totals).max()
    margin = np.sqrt(squared_margin) + one_page

    # A line through a step overshoots it at both ends.
    reach = np.ptp(shares, axis=0)
    change = slope.clip(-reach, reach) + 0.0  # which turns -0.0 into 0.0
    return np.clip([change, change - margin, change + margin], -1, 1)


def _scatter_moments(totals: np.ndarray, times: np.ndarray) -> tuple[float, float]:
    """Return the scatter that a variance of 1 between periods adds, and its degrees of freedom.

    These are Satterthwaite's, which are few if a few periods hold most of the pages. The scatter
    is the shares' quadratic form in ``diag(totals) - fitted @ fitted.T``.
    """
    fitted = np.column_stack([totals, totals * times]) / np.sqrt([totals.sum(), totals @ times**2])
    diagonal = (fitted**2).sum(axis=1)
    trace = (totals - diagonal).sum()
    trace_of_square = totals @ (totals - 2 * diagonal) + ((fitted.T @ fitted) ** 2).sum()
    # Rounding may spoil the second where two periods hold nearly all.
    return trace, trace**2 / np.clip(trace_of_square, trace**2 / (len(totals) - 2), trace**2)


def _peaks(pages: np.ndarray, totals: np.ndarray) -> np.ndarray:
    """Return the period in which each topic's share has the highest low bound, or -1 for none."""
    sizes = totals[:, None]
    # This is the exact binomial bound, had the topic one page less.
    bounds = np.nan_to_num(scipy.special.betaincinv(pages - 1, sizes - pages + 2, _TAIL))
    shares = np.where(sizes > 1, pages / sizes, 0)
    best = np.where(bounds.any(axis=0), bounds.argmax(axis=0), shares.argmax(axis=0))
    return np.where(shares.any(axis=0), best, -1)
