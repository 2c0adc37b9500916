"""The table of `compare` as files to hand over."""

from importlib.resources import files
from pathlib import Path
from typing import Any

import networkx as nx
import numpy as np
import pandas as pd

from .._graph.arrays import SOURCES, source_files
from .._io.metrics import is_additive, is_position, main_count
from .._sites.changes.figures import PER_DAY, figure_names, grouped, side_by_side, with_per_day
from .._support.errors import counted
from .explorer.packing import shown_text

_LISTS = ["added_pages", "removed_pages", "changed_pages"]
_COUNTS = ["pages_before", "pages_after", "added", "removed"]
_UNLISTED = ["not_listed_before", "not_listed_after"]
_PERIODS = ["period_before", "period_after", "days_before", "days_after"]
_PAGES_SHOWN, _MOVERS = 25, 10


def is_comparison(result: Any) -> bool:
    """Tell the table of `compare` from a partition that is a table."""
    return isinstance(result, pd.DataFrame) and "changed_pages" in result


def change_tables(changes: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """Return the clusters with their total, and the pages, by the names of their files."""
    return {"changes.csv": _with_total(changes), "changed_pages.csv": _pages(changes)}


def changes_page(before: nx.Graph, changes: pd.DataFrame, title: str) -> str:
    """Return the pages and the clusters that gained and lost the most."""
    import jinja2

    figures, total = figure_names(changes), _with_total(changes).iloc[-1]
    known = [name for name in figures if changes[f"{name}_change"].notna().any()]
    main = main_count(known) or "pages"
    if main + PER_DAY in known:
        # Totals over unequal periods would show a change where there is none.
        main, known = main + PER_DAY, sorted(known, key=lambda name: not name.endswith(PER_DAY))
    table = changes.assign(pages_change=changes["pages_after"] - changes["pages_before"])
    total["pages_change"] = table["pages_change"].sum()
    table = table.sort_values(f"{main}_change", ascending=False, kind="stable")
    pages, count = _pages(changes), main.removesuffix(PER_DAY)
    # A page that fell out of an export has no known change, and may yet be the greatest loser.
    ends = pages.reindex(columns=[f"{main}_before", f"{main}_after"]).astype(float).fillna(0)
    shifts = ends[f"{main}_after"] - ends[f"{main}_before"]
    movers = {
        "Greatest losers": pages.loc[shifts[shifts < 0].nsmallest(_MOVERS).index],
        "Greatest gainers": pages.loc[shifts[shifts > 0].nlargest(_MOVERS).index],
    }
    if main == "pages":
        movers = {"The first pages that changed": pages.head(_PAGES_SHOWN)}
    template = files(__package__).joinpath("changes.html").read_text(encoding="utf-8")
    environment = jinja2.Environment(autoescape=True, trim_blocks=True)
    environment.filters |= {"shown": shown_text, "heading": _heading, "figure": _formatted}
    return environment.from_string(template).render(
        title=title,
        verdict=_verdict,
        periods={end: _period(total, end) for end in ("before", "after")},
        is_per_day=main.endswith(PER_DAY),
        has_lengths=all(pd.notna(total.get(f"days_{end}")) for end in ("before", "after")),
        main=main,
        figures=["pages", *known],
        of_pages=[name for name in known if name == main or is_position(name)],
        total=total,
        movers={heading: own.to_dict("records") for heading, own in movers.items() if len(own)},
        count=count,
        clusters=[row | _busiest_page(row, count) for row in table.to_dict("records")],
        widest=max(table[f"{main}_change"].abs().tolist(), default=0) or 1,
        most_pages=_PAGES_SHOWN,
        kinds=pages["change"].str.split(", ").explode().value_counts().to_dict(),
        inputs=_inputs(before, changes),
    )


def _inputs(before: nx.Graph, changes: pd.DataFrame) -> dict[str, str]:
    """Name each side's files. Exports often have one name, and then show their folder too."""
    first, every = list(source_files(before)), list(changes.attrs.get(SOURCES, ()))
    if every[: len(first)] != first:  # another graph was given, so the sides cannot be told
        return {}
    n_parts = 2 if len({Path(path).name for path in every}) < len(set(every)) else 1
    return {
        end: ", ".join("/".join(Path(path).parts[-n_parts:]) for path in paths)
        for end, paths in (("before", first), ("after", every[len(first) :]))
    }


def _busiest_page(cluster: dict[str, Any], count: str) -> dict[str, Any]:
    """Return a cluster's busiest page after the change, and its share, if they are known."""
    name = f"{count}_after"
    counts = {page["url"]: page.get(name) or 0 for page in cluster["changed_pages"]}
    most, total = max(counts.values(), default=0), cluster[name]
    # Only the pages that changed are listed, so the rest together must have no more.
    if not most or most < total - sum(counts.values()):
        return {}
    return {"top_page": max(counts, key=counts.__getitem__), "top_page_share": most / total}


def _heading(name: str) -> str:
    return "Pages" if name == "pages" else shown_text(name.replace(PER_DAY, " per day"))


def _period(total: pd.Series, end: str) -> str:
    period, days = total.get(f"period_{end}"), total.get(f"days_{end}")
    if pd.isna(period):
        return "no dates in the files"
    return period if pd.isna(days) else f"{period} ({counted(int(days), 'day')})"


def _with_total(changes: pd.DataFrame) -> pd.DataFrame:
    table, every = changes.drop(columns=_LISTS), figure_names(changes)
    names = [name for name in every if name not in [count + PER_DAY for count in every]]

    def total_of(side: str) -> pd.DataFrame:
        figures = table[[f"{name}_{side}" for name in names]].set_axis(names, axis=1)
        return grouped(figures.dropna(axis=1, how="all"), np.zeros(len(table), int))

    total = side_by_side(total_of("before"), total_of("after"), pd.RangeIndex(1))
    counts = table.filter([*_COUNTS, *_UNLISTED]).sum()
    total = total.assign(name="Total", is_new=False, **counts)
    total = total.join(table.filter(_PERIODS).head(1).reset_index(drop=True))
    if names != every:
        total = with_per_day(total, (total["days_before"][0], total["days_after"][0]))
    return pd.concat([table, total], ignore_index=True)[table.columns]


def _pages(changes: pd.DataFrame) -> pd.DataFrame:
    rows = [
        {"url": page["url"], "change": page["change"], "cluster_name": name, "is_new": is_new}
        | page
        for name, is_new, pages in changes[["name", "is_new", "changed_pages"]].values
        for page in pages
    ]
    if not rows:
        return pd.DataFrame(columns=["url", "change", "cluster_name", "is_new"], dtype=object)
    return pd.DataFrame(sorted(rows, key=lambda row: row["rank"]), dtype=object).drop(
        columns="rank"
    )


def _verdict(row: Any, name: str) -> str:
    """Return a count's change in percent, or whether a position is better or worse."""
    before, change = row[f"{name}_before"], row[f"{name}_change"]
    if pd.isna(change) or not change or not before:
        return ""
    if is_position(name):
        return "better" if change < 0 else "worse"
    if f"{name}{PER_DAY}_change" in row:
        return ""
    is_count = name == "pages" or is_additive(name.removesuffix(PER_DAY))
    return f"{change / before:+.0%}".replace("-", "−") if is_count else ""


def _formatted(value: Any, name: str, is_change: bool = False) -> str:
    if value is None or pd.isna(value):
        return ""
    sign = "+" if is_change and value else ""
    if name.endswith(PER_DAY):
        return f"{value:{sign},.2f}".replace("-", "−")
    if name == "pages" or is_additive(name):
        return f"{value:{sign},.0f}".replace("-", "−")
    rate = f"{100 * value:{sign}.2f}" + (" points" if is_change else "%")
    return (f"{value:{sign}.1f}" if is_position(name) else rate).replace("-", "−")
