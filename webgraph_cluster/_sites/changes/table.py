"""The table that `compare` returns, with a row for each cluster."""

from typing import Any

import numpy as np
import pandas as pd

from ..._graph.arrays import Node
from ..._support.matrices import rows_by_label
from .coverage import unequal_days
from .figures import grouped, side_by_side, with_per_day
from .sides import Side


def comparison_table(
    old: Side, new: Side, changed: pd.DataFrame, *, names: list[str], new_names: list[str]
) -> pd.DataFrame:
    """Return the table. The label -1 stands for the last of the `names`."""
    count, index = len(names), pd.RangeIndex(len(names), name="cluster")
    old, new = (side._replace(labels=side.labels % max(count, 1)) for side in (old, new))
    added, not_listed_before = _only_in(new, old, count)
    removed, not_listed_after = _only_in(old, new, count)
    counts = {
        "name": names,
        "pages_before": np.bincount(old.labels, minlength=count),
        "pages_after": np.bincount(new.labels, minlength=count),
        "added": list(map(len, added)),
        "removed": list(map(len, removed)),
        "is_new": [name in new_names for name in names],
    }
    if old.covered.lacks_pages or new.covered.lacks_pages:
        counts |= {"not_listed_before": not_listed_before, "not_listed_after": not_listed_after}
    totals = side_by_side(grouped(old.figures, old.labels), grouped(new.figures, new.labels), index)
    table = pd.DataFrame(counts, index)
    table = table.join(with_per_day(totals, unequal_days(old.covered, new.covered)))
    if old.covered.period or new.covered.period:
        table["period_before"], table["period_after"] = old.covered.period, new.covered.period
        table["days_before"], table["days_after"] = old.covered.days, new.covered.days
    table["added_pages"] = pd.Series(added, index, object)
    table["removed_pages"] = pd.Series(removed, index, object)
    table["changed_pages"] = pd.Series(_records_by_cluster(changed, count), index, object)
    return table


def _only_in(side: Side, other: Side, count: int) -> tuple[list[list[Node]], list[int]]:
    """Return each cluster's pages that the other side lacks, and how many it merely fails to list.

    Where the other side is an export that was cut short, a page that it lacks may still exist.
    """
    labels = np.where(side.keys.isin(other.keys), -1, side.labels)
    pages = [[side.pages.nodes[row] for row in rows] for rows in rows_by_label(labels, count)]
    if other.covered.lacks_pages:
        return [[] for _ in pages], list(map(len, pages))
    return pages, [0] * count


def _records_by_cluster(changed: pd.DataFrame, count: int) -> list[list[dict[str, Any]]]:
    """Return each cluster's changed pages as dicts, each with its `rank` among all of them."""
    table = changed.drop(columns="cluster").astype(object)
    table = table.where(table.notna(), None).assign(rank=range(1, len(table) + 1))
    records, labels = table.to_dict("records"), changed["cluster"].to_numpy() % max(count, 1)
    return [[records[row] for row in rows] for rows in rows_by_label(labels, count)]
