"""One table's rows of traffic: what each counts, for which days, and its figures."""

import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import PurePath
from typing import Any

import numpy as np
import pandas as pd

from ..._graph.dates import is_on_calendar, month_in_name, period_in_name, time_spans
from ..._graph.values import as_key, is_number
from ..._support.errors import InputError
from ..._text.column_labels import plain_name
from .. import metrics
from ..source_rows import RARE, Columns, Export
from ..tables import column_names as names
from ..tables.column_names import named

_DATES = (*names.DAY, "data date", "month", "year month", "monat", "mois", "mes", "period")
_TIMES = (*_DATES, "year", "quarter", "week", "year week", "hour", "date hour")
_EVENTS = ("event name", "ereignisname", "nom de l evenement", "nombre del evento", "イベント名")
_NO_DIMENSION = re.compile(r"text|embedding|column \d+|unnamed \d+")


class Headings:
    """What the columns of a table measure.

    `counts` are summed, and `rates` maps each rate to the count that weights it. `dimensions`,
    such as the device, tell a page's rows apart. Tables with equal headings have the same `kind`.
    """

    def __init__(self, columns: Columns, is_crawl: bool) -> None:
        self.counts = [
            n for n in columns if metrics.is_summed(n) and any(map(is_number, columns[n]))
        ]
        self.rates = {n: weight for n in columns if (weight := metrics.weight_of(n, self.counts))}
        others = [n for n in columns if n != RARE and not _NO_DIMENSION.fullmatch(plain_name(n))]
        named_so = filter(metrics.is_metric_or_rate, others)
        self.search = metrics.search_figures([n for n in named_so if _are_numbers(columns[n])])
        # A table that was written from a corpus has a page's totals beside its best query.
        queries = [] if is_crawl or metrics.TOP_QUERY in columns else named(columns, names.QUERY)
        self.query = next(iter(queries), None)
        ranks = [self.search["position"]] if self.query and "position" in self.search else []
        self.figures = list(dict.fromkeys([*self.counts, *self.rates, *ranks]))
        self.main = metrics.main_count(self.counts) or next(iter(self.counts), None)
        self.kind = "\t".join(sorted(map(plain_name, others)))
        # A crawl's other columns describe a page, and never tell its rows apart.
        self.cells = sorted(
            others if self.figures and not is_crawl else self.figures, key=plain_name
        )
        rest = [n for n in self.cells if n not in (*self.figures, self.query, "title", "label")]
        self.numbers = [n for n in rest if plain_name(n) not in _TIMES and _are_numbers(columns[n])]
        self.dimensions = [name for name in rest if name not in self.numbers]

    def rank(self, cells: dict[str, Any]) -> tuple[float, float]:
        """Return a key that sorts rows by the most traffic, and then by the best position."""
        count, position = (
            metrics.rate_number(cells.get(n or ""))
            for n in (self.main, self.search.get("position"))
        )
        return -(count or 0), position or np.inf


def observations(
    rows: pd.DataFrame, cells: pd.DataFrame, headings: Headings, origin: str
) -> pd.DataFrame:
    """Add to each row's ``url``, ``typed`` address and ``export`` what tells it from other rows.

    ``first`` and ``last`` are in Unix time, and infinite where the file does not say. ``content``
    is a hash of all else in the row.
    """
    name = PurePath(origin).name
    named_period = period_in_name(name) or period_in_name(rows["source"].iloc[0])
    spans = {export: _span(export, named_period) for export in set(rows["export"])}
    rows[["first", "last"]] = [spans[export] for export in rows["export"]]
    texts = cells.map(as_key)
    # Beside its title, a page's one date is likely that of its publication.
    is_catalogue = "title" in cells and rows["typed"].is_unique
    rows["date"] = ""
    date = None if is_catalogue else next(iter(named(headings.dimensions, _DATES)), None)
    if date and (days := _days(set(texts[date]), date)):
        rows[["first", "last"]] = [days[text] for text in texts.pop(date)]
        rows["date"] = date
    dimensions = [name for name in headings.dimensions if name in texts]
    events = named(dimensions, _EVENTS)
    rows["query"] = texts[headings.query] if headings.query else ""
    rows["event"] = texts[events[0]] if events else ""
    rows["dimensions"] = _hashes(
        texts[[name for name in dimensions if name not in events]], rows["query"]
    )
    rows["content"] = _hashes(texts, rows["typed"])
    rows["total_level"] = texts[dimensions].map(metrics.is_total).sum(axis=1)
    rows["segment"] = ["" if metrics.is_total(e.segment) else e.segment for e in rows["export"]]
    rows["is_crawl"] = [export.is_crawl for export in rows["export"]]
    rows["month"] = "" if np.isfinite(rows["first"]).all() else month_in_name(name)
    source = rows["source"].iloc[0]
    where = name if name.startswith(source) else f"{source}/{name}"
    return rows.assign(origin=where, kind=headings.kind, headings=headings)


def _are_numbers(cells: Sequence[Any]) -> bool:
    """Tell whether most cells are numbers, as those of a figure are beside a few such as "<10"."""
    given = [metrics.rate_number(cell) is not None for cell in cells if cell is not None]
    return any(given) and 2 * sum(given) >= len(given)


def _hashes(texts: pd.DataFrame, first: pd.Series) -> pd.Series:
    return pd.util.hash_pandas_object(
        pd.concat([first, texts], axis=1, ignore_index=True), index=False
    )


def _span(export: Export, named_period: tuple[str, str] | None) -> tuple[float, float]:
    period = export.period or named_period
    days = _days(set(period or ()), "date")
    return (days[period[0]][0], days[period[1]][1]) if period and days else (-np.inf, np.inf)


def _days(texts: set[str], heading: str) -> dict[str, tuple[float, float]]:
    """Return the span of each date, or nothing if any is not a full date, such as "January"."""
    with suppress(InputError):  # which comes first, the day or the month, may not be known
        spans = time_spans(texts, heading, as_shown=True)
        if all(map(is_on_calendar, spans.values())):
            return spans
    return {}
