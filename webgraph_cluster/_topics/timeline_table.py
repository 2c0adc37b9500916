"""A timeline's table as users hand it back: whole, filtered, or read from a file."""

from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from .._support.errors import InputError, quoted

_COLUMNS = ["period", "name", "pages", "share"]
_UNDATED = ("", "undated", "NaT")


class Counts(NamedTuple):
    """Each topic's pages in each period that has any, and all the pages of those periods."""

    pages: pd.DataFrame  # periods × names, with NaN where a row may have been filtered out
    totals: pd.Series
    is_whole: bool  # whether the topics are known to have lost no row


def checked_timeline(table: Any) -> pd.DataFrame:
    """Return the table with periods for its ``period``, unless it is no timeline."""
    if not isinstance(table, pd.DataFrame) or not set(_COLUMNS) <= set(table):
        raise InputError(f"This takes the table of timeline, with {', '.join(_COLUMNS)}.")
    if table["name"].isna().any():
        raise InputError(
            "A row of the timeline has no name. pandas reads names such as 'null' as missing: "
            "give read_csv keep_default_na=False."
        )
    pages, share = (pd.to_numeric(table[name], errors="coerce") for name in ("pages", "share"))
    if not ((pages >= 0) & (pages % 1 == 0) & share.between(0, 1)).all():
        raise InputError("A timeline's pages must be counts, and its share from 0 to 1.")
    codes, values = pd.factorize(table["period"])
    periods = [*map(_period, values), pd.NaT]
    if len({period.freqstr for period in periods if period is not pd.NaT}) != 1:
        raise InputError("This takes the table of timeline, with dated rows of one freq.")
    return table.assign(
        period=pd.PeriodIndex(periods)[codes],
        name=table["name"].astype(str),
        pages=pages.astype(int),
        share=share.astype(float),
    )


def _period(value: Any) -> Any:
    if isinstance(value, pd.Period):
        return value
    # A column of years with an empty cell is read as floats.
    text = str(value).removesuffix(".0")
    if text in _UNDATED:
        return pd.NaT
    # A week is written as its first day and its last.
    first_day, slash, _ = text.partition("/")
    with suppress(ValueError):
        if str(period := pd.Period(first_day, "W" if slash else None)) == text:
            return period
    raise InputError(
        f"{quoted(text)} is no period as timeline writes them, such as 2024, 2024Q1 or 2024-03. "
        "If a spreadsheet or parse_dates changed it, read the first file again, as text."
    )


def count_by_period(table: pd.DataFrame) -> Counts:
    """Spread a checked timeline out. A missing row is 0 pages only if it was not filtered out."""
    dated = table.dropna(subset="period")
    pages = dated.pivot_table("pages", "period", "name", "sum")
    totals = pages.sum(axis=1)
    if np.allclose(dated["pages"] / dated["period"].map(totals), dated["share"], 0, 1e-6):
        return Counts(pages.fillna(0).loc[totals > 0], totals[totals > 0], True)
    # Some topics were left out, and with them any period in which the others had no page.
    sizes = table.attrs.get("topic_pages", {})
    if all(sizes.get(name) == size for name, size in pages.sum().items()):
        totals = pd.Series(table.attrs["period_pages"])
        totals.index = pd.PeriodIndex(list(map(_period, totals.index)))
        if pages.index.isin(totals.index).all():
            return Counts(pages.reindex(totals.index).fillna(0), totals, True)
    sums = dated.groupby("period")[["pages", "share"]].sum()
    return Counts(pages, sums["pages"] / sums["share"], False)
