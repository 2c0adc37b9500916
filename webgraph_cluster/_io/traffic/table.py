"""The traffic of all sources in one long table."""

from typing import Any

import numpy as np
import pandas as pd

from ..._text.column_labels import plain_name
from .. import metrics
from ..metrics import numbers_in
from ..non_pages import ASSETS
from ..source_rows import Inventory
from . import overlaps
from .totals import best_queries, figures_of, page_totals, plain_number

# What became of a row's URL, where that is not the page itself.
MOVED = "moved from redirects to their destinations"
DEAD = "of URLs that are no pages"
ASSET = f"of {ASSETS}"
_ON_PAGES = ("", MOVED)

# Search Console's page and its API stop at these numbers of rows, and Analytics at the last.
_ROW_LIMITS = (1_000, 25_000, 50_000, 100_000)
_SEARCH = ["clicks", "impressions", "position"]


class Traffic:
    """The traffic of all sources, with rows that would count twice removed or kept apart.

    `rows` says what each observation counts: its URL, period, segment and query. `cells` has the
    same index, and holds the figures as the file had them. In `rows`, ``block`` numbers the
    exports, and ``series`` numbers the groups of exports whose figures may be added up.
    """

    def __init__(
        self, tables: list[tuple[pd.DataFrame, pd.DataFrame]], inventory: Inventory
    ) -> None:
        rows, self.cells = (
            pd.concat(part, ignore_index=True) for part in zip(*tables, strict=True)
        )
        rows["block"] = pd.factorize(rows["export"])[0]
        rows["series"] = rows.groupby(overlaps.SERIES).ngroup()
        self.given = rows
        rows = overlaps.without_copies(rows, inventory)
        overlaps.refuse_shared_days(rows)
        self.rows = overlaps.without_parts(rows, self.cells, inventory)
        overlaps.drop_section_impressions(self.rows, self.cells)
        self.apart = overlaps.labels_apart(self.rows, self.cells)
        self.inventory = inventory

    def pages(self) -> dict[str, dict[str, Any]]:
        """Return the attributes that traffic gives each page, and note what went elsewhere."""
        figures, pages = figures_of(self.rows, self.cells, self.apart), {}
        if len(figures):
            pages = page_totals(figures[figures["fate"].isin(_ON_PAGES)])
            counts = figures[(figures["fate"] != "") & figures["weight"].isna()]
            for (name, fate), amount in counts.groupby(["name", "fate"])["amount"].sum().items():
                self.inventory.skip(f"{name} {fate}", plain_number(amount))
        self._note()
        for url, queries in self._queries().items():
            pages.setdefault(url, {}).update(queries)
        return pages

    def files(self) -> list[dict[str, Any]]:
        """Describe each file of traffic."""
        found = []
        for _, rows in self.given[~self.given["is_built"]].groupby("file"):
            # A comparison's other range is not in the totals, so its days are not the file's.
            main = rows[rows["segment"] == rows["segment"].min()]
            start, end = _period(main)
            assets = main[main["fate"] == ASSET].groupby("headings", sort=False)
            clicks = (
                numbers_in(self.cells.loc[own.index, h.main]).sum() for h, own in assets if h.main
            )
            sizes = rows[~rows["is_crawl"]].groupby("block").size()
            found.append(
                {
                    "source": rows["source"].iloc[0],
                    "start": start,
                    "end": end,
                    "rows": len(rows),
                    "is_cut": bool(sizes.isin(_ROW_LIMITS).any()),
                    "asset_clicks": plain_number(sum(clicks)),
                }
            )
        return found

    def to_frame(self) -> pd.DataFrame:
        """Return the table of `read_traffic`."""
        rows = self.rows[self.rows["fate"].isin(_ON_PAGES)]
        table = pd.DataFrame(
            {"url": rows["url"], "start": _days(rows["first"]), "end": _days(rows["last"])}
        )
        table["query"] = rows["query"].where(rows["query"] != "")
        dimensions, figures = [], []
        for (headings, date), own in rows.groupby(["headings", "date"], sort=False):
            cells = self.cells.loc[own.index, headings.cells].drop(
                columns=[date, headings.query], errors="ignore"
            )
            plain = {c: _plain(c) for c in cells} | {c: n for n, c in headings.search.items()}
            numbers = [c for c in cells if c in headings.figures or c in headings.numbers]
            dimensions.append(cells.drop(columns=numbers).rename(columns=plain))
            figures.append(numbers_in(cells[numbers]).rename(columns=plain))
        table = table.join(_stacked(dimensions).infer_objects())
        if (rows["segment"] != "").any():
            table["segment"] = rows["segment"].where(rows["segment"] != "")
        if self.apart:
            table["is_apart"] = self._is_apart(rows)
        amounts = _stacked(figures)
        whole = [n for n in amounts if metrics.is_summed(n) and (amounts[n] % 1 == 0).all()]
        parts = [table, rows["source"], amounts.astype(dict.fromkeys(whole, int))]
        return _stacked([pd.concat(parts, axis=1)]).reset_index(drop=True)

    def _queries(self) -> dict[str, dict[str, Any]]:
        rows = self.rows[(self.rows["query"] != "") & self.rows["fate"].isin(_ON_PAGES)]
        # Two series that overlap would count a query twice.
        is_apart = self._is_apart(rows)
        rows = rows[rows["series"] == rows["series"].min()] if is_apart.all() else rows[~is_apart]
        table = rows[["url", "query"]].assign(**dict.fromkeys(_SEARCH, np.nan))
        for headings, own in rows.groupby("headings", sort=False):
            for name, column in ({"clicks": headings.main} | headings.search).items():
                if column:
                    table.loc[own.index, name] = numbers_in(self.cells.loc[own.index, column])
        return best_queries(table) if len(table) else {}

    def _is_apart(self, rows: pd.DataFrame) -> pd.Series:
        return rows["series"].isin([series for series, _ in self.apart])

    def _note(self) -> None:
        notes, rows = self.inventory.traffic_notes, self.rows
        again = rows[rows.duplicated(["series", "typed", "dimensions", "event"], keep=False)]
        for _, own in again.groupby("series"):
            counts, files = own["headings"].iloc[0].counts, own["source"].unique()
            is_dated = own.groupby(overlaps.PERIOD).ngroups > 1
            how = "as different periods" if is_dated else "though nothing tells some rows apart"
            if all(days := _period(own)):
                how += f", from {days[0]} to {days[1]}"
            if counts:
                notes.append(
                    f"{_listed([*map(repr, counts)])} of {_listed([*files])} were added up {how}."
                )
        if apart := [
            repr(metrics.kept_apart(name, label)) for (_, name), label in self.apart.items()
        ]:
            notes.append(
                f"Kept apart, and added to nothing: {_listed(apart)}. Another export has the same "
                "heading, and other columns or another segment."
            )


def _days(seconds: pd.Series) -> pd.Series:
    return pd.to_datetime(seconds.where(np.isfinite(seconds)) // 86_400, unit="D")


def _period(rows: pd.DataFrame) -> list[str | None]:
    days = _days(pd.Series([rows["first"].min(), rows["last"].max()]))
    return [None if pd.isna(day) else day.date().isoformat() for day in days]


def _plain(heading: str) -> str:
    name = plain_name(str(heading).replace("%", " percent ")).replace(" ", "_")
    return (
        f"{name}_original" if name in ("url", "start", "end", "query", "source", *_SEARCH) else name
    )


def _stacked(frames: list[pd.DataFrame]) -> pd.DataFrame:
    return pd.concat([f.loc[:, ~f.columns.duplicated()] for f in frames] or [pd.DataFrame()])


def _listed(names: list[str], most: int = 6) -> str:
    names = sorted(names)
    if len(names) > most:
        names[most - 1 :] = [f"{len(names) - most + 1} others"]
    return " and ".join(filter(None, (", ".join(names[:-1]), names[-1])))
