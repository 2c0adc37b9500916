"""A side's counts and rates, for each page and for groups of pages."""

from collections.abc import Sequence
from typing import Any

import networkx as nx
import numpy as np
import pandas as pd

from ..._graph.arrays import Node
from ..._graph.values import is_number, present
from ..._io.metrics import clicks_of, is_additive, is_metric_or_rate, rate_number, weight_of

PER_DAY = "_per_day"


def page_figures(G: nx.Graph, nodes: Sequence[Node]) -> pd.DataFrame:
    """Return a row for each page: its counts, then its positions and click-through rates."""
    pages = [G.nodes[node] for node in nodes]
    names = sorted({name for page in pages for name in page if is_metric_or_rate(name)})
    columns: dict[str, Any] = {}
    for name in filter(is_additive, names):
        values = [present(page.get(name)) for page in pages]
        if any(map(is_number, values)):
            columns[name] = [value if is_number(value) else 0 for value in values]
    counts = list(columns)
    for name in names:
        if weight_of(name, counts):
            columns[name] = np.array([rate_number(page.get(name)) for page in pages], float)
    has_ctr = any(clicks_of(name, counts) for name in columns if name not in counts)
    if not has_ctr and clicks_of("CTR", counts) and (shown := weight_of("CTR", counts)):
        impressions = pd.Series(columns[shown], dtype=float).replace(0, np.nan)
        columns["CTR"] = columns[str(clicks_of("CTR", counts))] / impressions
    return pd.DataFrame(columns, index=range(len(pages)))


def grouped(figures: pd.DataFrame, groups: np.ndarray | pd.Index) -> pd.DataFrame:
    """Add up the counts of each group's rows, and weigh each rate by the count that it is of."""
    counts = list(filter(is_additive, figures))
    by = np.asarray(groups)
    found = figures[counts].groupby(by).sum().round(9)
    for name in figures.columns.difference(counts, sort=False):
        weight = str(weight_of(name, counts))
        if clicks := clicks_of(name, counts):
            rates = found[clicks] / found[weight]
        else:
            weights = figures[weight].where(figures[name].notna(), 0)
            rates = (figures[name] * weights).groupby(by).sum() / weights.groupby(by).sum()
        found[name] = rates.replace(np.inf, np.nan).round(6)
    return found


def side_by_side(before: pd.DataFrame, after: pd.DataFrame, index: pd.Index) -> pd.DataFrame:
    """Return each figure before, after, and its change. One that a side lacks is unknown there."""
    sides = [{name.lower(): side[name] for name in side} for side in (before, after)]
    columns: dict[str, pd.Series] = {}
    for key in sorted(sides[0] | sides[1], key=lambda key: not is_additive(key)):
        name = (sides[1] | sides[0])[key].name
        first, last = (
            side[key].reindex(index, fill_value=0 if is_additive(key) else np.nan)
            if key in side
            else pd.Series(np.nan, index)
            for side in sides
        )
        columns |= {f"{name}_before": first, f"{name}_after": last}
        columns[f"{name}_change"] = (last - first).round(6)
    return pd.DataFrame(columns, index)


def figure_names(table: pd.DataFrame) -> list[str]:
    """Return the figures that stand side by side in a table."""
    return [name.removesuffix("_change") for name in table if name.endswith("_change")]


def with_per_day(table: pd.DataFrame, days: tuple[int, int] | None) -> pd.DataFrame:
    """Add each count per day, given the lengths of two periods that differ."""
    if days is None:
        return table
    columns = {}
    for name in filter(is_additive, figure_names(table)):
        first, last = table[f"{name}_before"] / days[0], table[f"{name}_after"] / days[1]
        for end, values in (("before", first), ("after", last), ("change", last - first)):
            columns[f"{name}{PER_DAY}_{end}"] = values.round(6)
    return table.assign(**columns)
