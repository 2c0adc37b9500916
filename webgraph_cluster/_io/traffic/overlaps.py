"""Rows that would count the same visits twice: copies, totals, segments and shared days."""

import numpy as np
import pandas as pd

from ..._support.errors import InputError, quoted
from ..._urls.identity import canonical_url
from ..metrics import SUM_POSITION, impressions_among, numbers_in
from ..source_rows import Inventory

# Exports with the same headings and segment are a series, whose rows add up.
SERIES = ["kind", "segment", "is_crawl"]
PERIOD = ["first", "last", "month"]


def without_copies(rows: pd.DataFrame, inventory: Inventory) -> pd.DataFrame:
    """Drop repeated copies of a whole export, or of a whole day of one."""
    equal = rows.groupby(["block", *PERIOD, "content"])
    n_equal = equal["url"].transform("size")
    # If an export was pasted in n times, every one of its rows occurs a multiple of n times.
    n_pasted = n_equal.groupby(rows["block"]).transform(np.gcd.reduce)
    # Search Console's bulk export does not merge its rows, so equal ones are different searches.
    n_pasted[rows["kind"].str.contains(SUM_POSITION)] = 1
    reports_first = rows.sort_values("lists_pages", kind="stable")
    is_restated = (
        rows["lists_pages"] & reports_first.duplicated([*SERIES, *PERIOD, "content"]).sort_index()
    )
    kept = rows[(equal.cumcount() < n_equal // n_pasted) & ~is_restated]
    by_day = kept.groupby(["block", *SERIES, *PERIOD])
    days = by_day["content"].sum().reset_index()
    is_undated = np.isinf(days["first"]) & (days["month"] == "")
    days = days.loc[is_undated.sort_values(kind="stable").index]
    is_copy = days.duplicated([*SERIES, "content", *PERIOD]) | (
        is_undated & days.duplicated([*SERIES, "content"])
    )
    kept = kept[~by_day.ngroup().isin(is_copy.index[is_copy])]
    for origin, count in rows["origin"].drop(kept.index).value_counts().items():
        inventory.skip("copied rows of traffic, counted once", count, origin)
    return kept


def refuse_shared_days(rows: pd.DataFrame) -> None:
    """Refuse two exports that count the same thing, unless their dates are known to differ."""
    has_months = (rows["month"] != "").groupby(rows["kind"]).transform("all")
    rows = rows.assign(month=rows["month"].where(has_months, ""))
    key = [*SERIES, "typed", "dimensions", "event", "month"]
    rows = rows.drop_duplicates([*key, "block", *PERIOD[:2]]).sort_values("first", kind="stable")
    earlier = rows.groupby(key)[["last", "origin"]].shift()
    for row in rows[rows["first"] <= earlier["last"]].head(1).itertuples():
        first, second = sorted([earlier["origin"][row.Index], row.origin])
        both = (
            f"{first} and another table of that name"
            if first == second
            else f"{first} and {second}"
        )
        start = f"{both} both have traffic for {quoted(row.url)}"
        if np.isfinite([row.first, earlier["last"][row.Index]]).all():
            raise InputError(
                f"{start} on the same days. Leave one out, or export periods that do not overlap."
            )
        raise InputError(
            f"{start}, and do not say for which days. If they are different periods, put those "
            "in the files' names, as in pages_2026-01.csv or pages_2026-01-01_2026-03-31.csv, or "
            "in a Period column, or give Search Console's whole zip files. Otherwise leave one "
            "out, or compare them."
        )


def without_parts(rows: pd.DataFrame, cells: pd.DataFrame, inventory: Inventory) -> pd.DataFrame:
    """Where a URL has a row that is marked as its total, drop the rows that the total includes."""
    page = rows.groupby([*SERIES, *PERIOD, "typed", "query"]).ngroup()
    is_part = rows["total_level"] < rows["total_level"].groupby(page).transform("max")
    for headings, parts in rows[is_part & (rows["total_level"] == 0)].groupby(
        "headings", sort=False
    ):
        counts = numbers_in(cells.loc[rows.index, headings.counts])
        whole, summed = (counts.loc[at].groupby(page).sum() for at in (~is_part, parts.index))
        if whole.loc[summed.index].lt(summed).all(axis=1).any():
            raise InputError(
                f"{parts['origin'].iloc[0]} has a row that is marked as a total, but the other "
                "rows of its page add up to more. Delete either the totals or their parts."
            )
    inventory.skip("rows of traffic that a row of totals includes", int(is_part.sum()))
    return rows[~is_part]


def drop_section_impressions(rows: pd.DataFrame, cells: pd.DataFrame) -> None:
    """Count once a result that was shown with links to its sections. Clicks on those are real."""
    marked = rows["typed"][rows["typed"].str.contains("#")]
    pages = {url: url.partition("#")[0] for url in marked if "#" not in (canonical_url(url) or "")}
    rows = rows.assign(page=rows["typed"].map(lambda url: pages.get(url, url)))
    rows = rows[rows["page"].isin(pages.values())]
    for headings, own in rows.groupby("headings", sort=False):
        for name in impressions_among(headings.counts):
            # Without the page's own row, its most shown section is the best that is known.
            shown = numbers_in(cells.reindex(rows.index)[name]).mask(
                rows["typed"] == rows["page"], np.inf
            )
            ranked = rows.assign(shown=shown).sort_values(["shown", "typed"], ascending=False)
            best = ranked.groupby([*SERIES, *PERIOD, "page", "dimensions"])["typed"].transform(
                "first"
            )
            cells.loc[own.index[own["typed"] != best[own.index]], name] = 0


def labels_apart(rows: pd.DataFrame, cells: pd.DataFrame) -> dict[tuple[int, str], str]:
    """Return a label for each series and figure that may not be added to another of its heading."""

    def rank(series: pd.DataFrame) -> tuple[bool, bool, bool, float, int, str, str]:
        row = series.iloc[0]
        size = numbers_in(cells.loc[series.index, row["headings"].counts]).sum(axis=None)
        is_partial = bool(row["segment"]), bool(row["headings"].query), row["is_crawl"]
        return *is_partial, -size, len(row["kind"]), series["source"].min(), row["segment"]

    labels: dict[tuple[int, str], str] = {}
    added: dict[str, list[pd.DataFrame]] = {}
    every = [series for _, series in rows.groupby("series")]
    for series in sorted(every, key=rank) if len(every) > 1 else ():
        label = f"{series['source'].min()} {series['segment'].iloc[0]}".strip()
        if label in labels.values():
            label += f" {len(set(labels.values())) + 1}"
        for name in dict.fromkeys(
            n
            for headings in series["headings"].unique()
            for n in [*headings.counts, *headings.rates]
        ):
            if any(_overlap(series, other) for other in added.setdefault(name, [])):
                labels[series["series"].iloc[0], name] = label
            else:
                added[name].append(series)
    return labels


def _overlap(ours: pd.DataFrame, theirs: pd.DataFrame) -> bool:
    if ours["segment"].iloc[0] != theirs["segment"].iloc[0]:
        return True
    a, b = (side[["first", "last"]].drop_duplicates().to_numpy() for side in (ours, theirs))
    share_days = ((a[:, :1] <= b[:, 1]) & (b[:, 0] <= a[:, 1:])).any()
    return bool(share_days and ours["url"].isin(theirs["url"]).any())
