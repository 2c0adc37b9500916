"""From rows of traffic to each page's totals and best queries."""

import json
from collections import defaultdict
from typing import Any

import numpy as np
import pandas as pd

from .. import metrics
from ..metrics import numbers_in

_MOST_QUERIES = 50


def figures_of(
    rows: pd.DataFrame, cells: pd.DataFrame, apart: dict[tuple[int, str], str]
) -> pd.DataFrame:
    """Return a row for each count or rate: as it was ``given``, and what it adds to its page."""
    found = []
    for (series, headings), own in rows.groupby(["series", "headings"], sort=False):
        numbers = numbers_in(cells.loc[own.index, headings.figures])
        for name in [*headings.counts, *headings.rates]:
            label = apart.get((series, name))
            figure = own[["url", "fate"]].assign(
                name=metrics.kept_apart(name, label) if label else name,
                given=cells[name],
                amount=numbers[name],
                weight=np.nan,
                clicks=np.nan,
            )
            if name in headings.rates:
                figure["weight"] = (
                    numbers[headings.rates[name]].fillna(0).where(numbers[name].notna())
                )
                figure["clicks"] = numbers.get(metrics.clicks_of(name, headings.counts), np.nan)
            elif metrics.counts_visitors(name):
                # One visitor sets off several events, so the commonest event stands for them all.
                key = [own[column] for column in ("typed", "first", "month", "dimensions")]
                ranked = numbers[name].sort_values(ascending=False).index
                event = own["event"][ranked].groupby(key).transform("first")
                figure.loc[own["event"] != event[own.index], "amount"] = 0
            found.append(figure[figure["given"].notna()])
    return pd.concat(found, ignore_index=True) if found else pd.DataFrame()


def page_totals(figures: pd.DataFrame) -> dict[str, dict[str, Any]]:
    """Add up each page's counts, and weigh its rates. A figure that has one row stays as given."""
    totals = (
        figures.assign(weighted=figures["amount"] * figures["weight"])
        .groupby(["url", "name"], sort=False)
        .agg(
            n_rows=("given", "size"),
            given=("given", "first"),
            n_numbers=("amount", "count"),
            amount=("amount", "sum"),
            n_rates=("weight", "count"),
            weight=("weight", "sum"),
            weighted=("weighted", "sum"),
            n_clicks=("clicks", "count"),
            clicks=("clicks", "sum"),
        )
    )
    pages: defaultdict[str, dict[str, Any]] = defaultdict(dict)
    for total in totals.itertuples():
        url, name = total.Index
        if total.n_rows == 1 or not total.n_numbers:
            pages[url][name] = total.given
        else:
            pages[url][name] = _mean(total) if total.n_rates else plain_number(total.amount)
    return pages


def best_queries(table: pd.DataFrame) -> dict[str, dict[str, Any]]:
    """Return the queries of each page, from rows that have ``clicks`` and the like."""
    # Rank trackers count no impressions, and then each of a query's rows weighs the same.
    weight = table["impressions"].fillna(1).where(table["position"].notna())
    table = table.assign(weight=weight, position=table["position"] * weight)
    queries = table.groupby(["url", "query"]).sum().reset_index()
    queries["position"] = (queries["position"] / queries["weight"]).round(6)
    queries = queries.sort_values(
        ["clicks", "impressions", "position", "query"], ascending=[False, False, True, True]
    )
    pages: dict[str, dict[str, Any]] = {}
    clicks: defaultdict[str, dict[str, float]] = defaultdict(dict)
    for row in queries.groupby("url").head(_MOST_QUERIES).itertuples():
        position = {metrics.TOP_POSITION: row.position} if row.weight else {}
        pages.setdefault(row.url, {metrics.TOP_QUERY: row.query} | position)
        clicks[row.url][row.query] = plain_number(row.clicks)
    return {
        url: page | {"queries": json.dumps(clicks[url], ensure_ascii=False)}
        for url, page in pages.items()
    }


def plain_number(total: float) -> float:
    """Return a sum without the noise of floating point, and as an integer if it is whole."""
    total = round(float(total), 9)
    return int(total) if total.is_integer() else total


def _mean(total: Any) -> Any:
    """Return the weighted mean, written as the rates were."""
    spelled = total.given if isinstance(total.given, str) else ""
    if not total.weight:
        mean = total.amount / total.n_rates
    elif total.n_clicks < total.n_rates:
        mean = total.weighted / total.weight
    else:
        # Counts are exact where a rate is rounded. A bare rate may still be in hundredths.
        is_scaled = "%" not in spelled and total.weighted > 10 * total.clicks
        mean = total.clicks / total.weight * (100 if is_scaled else 1)
    if "%" in spelled:
        return f"{round(100 * mean, 2):g}%".replace(".", "," if "," in spelled else ".")
    if ":" in spelled:
        return f"{round(mean) // 3600:02}:{round(mean) // 60 % 60:02}:{round(mean) % 60:02}"
    return round(mean, 6)
