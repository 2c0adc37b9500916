"""The pages that came, went, or differ in anything that an analyst watches."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ..._graph.arrays import STATUSES, record_of
from ..._graph.pages import plain_text
from ..._io.metrics import is_additive, is_position, main_count
from ..._io.non_pages import status_code
from ..._io.source_rows import URL_AS_TYPED
from ..._io.tables import column_names as names
from ..._results.clustering import Clustering
from ..._topics.assign import place
from ..indexability import indexability, tells_indexability
from .coverage import unequal_days
from .figures import PER_DAY, figure_names, grouped, side_by_side, with_per_day
from .sides import Side

# A smaller change in Search Console's mean position is noise.
_LEAST_SHIFT = 0.1
NOT_LISTED = "not listed"


def changed_pages(old: Side, new: Side, groups: Clustering, threads: int | None) -> pd.DataFrame:
    """Return a row for each page that changed, the largest change of traffic first."""
    before, after = _facts(old), _facts(new)
    keys = before.index.union(after.index)
    was, now = before.reindex(keys), after.reindex(keys)
    was_page, is_page = was["cluster"].notna(), now["cluster"].notna()
    figures = side_by_side(grouped(old.figures, old.keys), grouped(new.figures, new.keys), keys)
    days = unequal_days(old.covered, new.covered)
    measured, figures = figure_names(figures), with_per_day(figures, days)
    counts = list(filter(is_additive, measured))
    positions = list(filter(is_position, measured))
    # Over periods of different lengths, counts are compared per day.
    changes = {
        name: figures[
            f"{name}{PER_DAY}_change" if days and name in counts else f"{name}_change"
        ].abs()
        for name in measured
    }

    def any_changed(columns: list[str], least: float) -> pd.Series:
        return (pd.DataFrame({name: changes[name] for name in columns}, keys) >= least).any(axis=1)

    both = was_page & is_page
    unlisted = {"before": _unlisted(old, new, keys), "after": _unlisted(new, old, keys)}
    # For each kind of change, this marks the pages that have it.
    marks = {
        "added": is_page & ~was_page & (not old.covered.lacks_pages),
        "removed": was_page & ~is_page & (not new.covered.lacks_pages),
        NOT_LISTED: unlisted["before"] | unlisted["after"],
        "moved": both & (was["address"] != now["address"]),
        "traffic": both & any_changed(counts, 1e-9),
        "position": both & any_changed(positions, _LEAST_SHIFT),
    }
    marks["traffic"] &= ~marks[NOT_LISTED]
    # Past an export's last row, a page's figures are unknown, and not 0.
    for end, is_unknown in unlisted.items():
        if is_unknown.any():
            unknown = [name for name in figures if name.endswith((f"_{end}", "_change"))]
            figures[unknown] = figures[unknown].astype(object).mask(is_unknown, axis=0)
    table = pd.DataFrame({"url": now["url"].fillna(was["url"])})
    table["cluster"] = now["cluster"].fillna(was["cluster"]).fillna(-1).astype(int)
    table = table.join(figures)
    for name in ("status", "indexability", "title"):
        if name in was and name in now and (was[name].count() or now[name].count()):
            table[f"{name}_before"], table[f"{name}_after"] = was[name], now[name]
            is_known = (was[name].notna() & now[name].notna()) | (both & (name == "title"))
            marks[name] = is_known & (was[name].astype(str) != now[name].astype(str))
    if topics := _other_topics(old, new, groups, threads):
        table["topic_after"] = pd.Series(topics, dtype=object)
        marks["topic"] = table["topic_after"].notna()
    if marks["moved"].any():
        table["url_before"] = was["url"].where(marks["moved"])
    kinds, has_kind = np.array(list(marks)), np.column_stack(list(marks.values())).astype(bool)
    table.insert(1, "change", [", ".join(kinds[row]) for row in has_kind])
    order = [*filter(None, [main_count(counts)]), *counts, *positions]
    # lexsort goes by its last key first.
    sort_keys = [-changes[name].fillna(0) for name in reversed(order)]
    table = table.iloc[np.lexsort([np.arange(len(keys)), *sort_keys])]
    return table[table["change"] != ""]


def _unlisted(side: Side, other: Side, keys: pd.Index) -> pd.Series:
    """Mark the pages that only the other side has figures for, where this one's export is cut."""
    is_missing = ~keys.isin(side.keys) & side.covered.lacks_pages
    is_silent = keys.isin(side.keys) & ~keys.isin(side.keys[~side.covered.is_unlisted])
    has_figures = keys.isin(other.keys[other.figures.fillna(0).any(axis=1).to_numpy()])
    return pd.Series(keys.isin(other.keys) & is_missing | is_silent & has_figures, keys)


def _facts(side: Side) -> pd.DataFrame:
    """Return a row for each page, and for each error and redirect that reading left out."""
    G, rows = side.G, {}
    for url, status in record_of(G, STATUSES).items():
        rows[url] = {"url": url, "status": status}
    statuses = names.named({n for page in G.nodes.values() for n in page}, names.STATUS)
    # Of several old pages that became one, the page that was there already stands for all.
    for row in sorted(
        range(len(side.keys)), key=lambda n: side.keys[n] == side.pages.exact_urls[n]
    ):
        node, key = side.pages.nodes[row], side.keys[row]
        page: dict[str, Any] = G.nodes[node]
        codes = (status_code(page.get(name)) for name in statuses)
        rows[key] = {
            "url": page.get(URL_AS_TYPED, node),
            "address": side.pages.exact_urls[row],
            "cluster": side.labels[row],
            "status": next(
                filter(None, codes), 200 if page.get("title") or page.get("text") else None
            ),
            "title": " ".join(plain_text(page.get("title")).split()) or None,
            "indexability": indexability(G, node),
        }
    columns = ["url", "address", "cluster", "status"]
    if tells_indexability(G):
        columns.append("indexability")
    if any(side.pages.titles):
        columns.append("title")
    return pd.DataFrame(list(rows.values()), list(rows), columns, object)


def _other_topics(old: Side, new: Side, groups: Clustering, threads: int | None) -> dict[str, str]:
    """Return the cluster that each rewritten page would now join, and would not have before."""
    row_of = {key: row for row, key in enumerate(old.keys)}
    contents = [list(zip(side.pages.titles, side.pages.texts, strict=True)) for side in (old, new)]
    pairs = [
        (row_of[key], row)
        for row, key in enumerate(new.keys)
        if key in row_of
        and any(
            a and b and a != b
            for a, b in zip(contents[0][row_of[key]], contents[1][row], strict=True)
        )
    ]
    if not pairs:
        return {}
    old_rows, new_rows = np.array(pairs).T
    # The pages get made-up nodes, or the clustering would know them and keep them where they are.
    made_up = [("", n) for n in range(len(pairs))]
    then, now = (
        place(replace(side.pages.take(rows), nodes=made_up), groups, threads).labels
        for side, rows in ((old, old_rows), (new, new_rows))
    )
    has_left = (now >= 0) & (now != then) & (now != new.labels[new_rows])
    return {
        new.keys[row]: groups.names[n]
        for row, n in zip(new_rows[has_left], now[has_left], strict=True)
    }
