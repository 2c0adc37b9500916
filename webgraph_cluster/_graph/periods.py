"""The periods in which pages were seen."""

import math
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import networkx as nx
import numpy as np
import pandas as pd
from scipy import sparse

from .._support.errors import InputError, quoted
from .arrays import Node
from .dates import (
    HOW_TO_WRITE,
    TIMES,
    UNTIL,
    date_rank,
    is_date_name,
    is_full_date,
    is_on_calendar,
    time_spans,
)
from .values import ALL_VALUES, as_key

_FREQUENCIES = {"day": "D", "week": "W", "month": "M", "quarter": "Q", "year": "Y"}
_MOST_PERIODS = 40
_DAYS_OF_CRAWL = 7


class Periods(NamedTuple):
    """The attribute that was read, the periods that have pages, and who is in which."""

    by: str
    periods: pd.PeriodIndex
    pages: sparse.csr_array  # pages × periods
    unread: list[str]  # values that are no date, or span several periods


def find_periods(G: nx.Graph, nodes: Sequence[Node], freq: str | None = None) -> Periods | None:
    """Return the periods by the likeliest attribute of dates, or None if there is none.

    One with several periods is preferred. If none can be read, the first one's error is raised.
    """
    examples = {name: value for node in nodes for name, value in G.nodes[node].items()}
    found, errors = [], []
    ranks = {name: date_rank("time" if name == TIMES else name) for name in examples}
    for name in sorted(examples, key=lambda name: (ranks[name], str(name))):
        try:
            if _may_hold_dates(name, examples[name]):
                found.append(periods_of(G, nodes, name, freq))
        except InputError as error:
            errors.append(error)
    found = [own for own in found if not _is_one_crawl(own)]
    if errors and not found:
        raise errors[0]
    return max(found, key=lambda own: len(own.periods) > 1, default=None)


def _is_one_crawl(found: Periods) -> bool:
    """A crawl that runs past midnight has several days, which say nothing of its pages."""
    is_brief = found.periods.freqstr == "D" and 1 < len(found.periods) <= _DAYS_OF_CRAWL
    return is_brief and "crawl" in str(found.by).lower()


def periods_of(G: nx.Graph, nodes: Sequence[Node], by: str, freq: str | None) -> Periods:
    """Read the pages' dates. Without `freq`, take the shortest period that gives only a few."""
    seen = [(row, date) for row, node in enumerate(nodes) for date in _dates(G.nodes[node], by)]
    if not seen:
        names = sorted({str(name) for node in nodes for name in G.nodes[node]})[:20]
        raise InputError(f"No page has a date under {quoted(by)}. Choose among {names}.")
    rows = np.array([row for row, _ in seen])
    codes, texts = pd.factorize(np.array([date for _, date in seen], object))
    read = time_spans(texts, by, as_shown=True).values()
    spans = np.array([span if is_on_calendar(span) else (math.nan, math.nan) for span in read])
    is_read, is_interval = ~np.isnan(spans[:, 0]), np.array([UNTIL in text for text in texts])
    if 2 * is_read[codes].sum() < len(codes):
        raise InputError(
            f"{quoted(by)} holds {quoted(texts[~is_read][0])}, which is no date. {HOW_TO_WRITE}"
        )
    # An interval with no end lasts as long as there are dates.
    known = spans[np.isfinite(spans)]
    spans = spans.clip(known.min(), known.max())
    moments = [pd.to_datetime(np.floor(ends), unit="s") for ends in spans.T]
    for code in _FREQUENCIES.values() if freq is None else [checked_frequency(freq)]:
        first, last = (ends.to_period(code) for ends in moments)
        fits = ((first == last) | (is_interval & is_read))[codes]
        is_exact_enough = fits.sum() >= 0.9 * is_read[codes].sum()
        if is_exact_enough and last.asi8[is_read].max() - first.asi8[is_read].min() < _MOST_PERIODS:
            break
    if not fits.any():
        raise InputError(f"Dates such as {quoted(texts[0])} are too rough for freq={freq!r}.")
    lengths = (last.asi8 - first.asi8)[codes[fits]] + 1
    steps = np.arange(lengths.sum()) - np.repeat(lengths.cumsum() - lengths, lengths)
    columns, periods = pd.factorize(first[codes[fits]].repeat(lengths) + steps, sort=True)
    pages = sparse.csr_array(
        (np.ones(len(columns)), (rows[fits].repeat(lengths), columns)), (len(nodes), len(periods))
    )
    return Periods(by, periods, pages.sign(), list(texts[codes[~fits]]))


def checked_frequency(freq: str) -> str:
    """Return pandas' code for a length of period."""
    for name, code in _FREQUENCIES.items():
        if str(freq).lower() in (name, *(code.lower() + edge for edge in ("", "s", "e"))):
            return code
    raise InputError(f"freq must be one of {', '.join(_FREQUENCIES)} or its letter, not {freq!r}.")


def _may_hold_dates(name: Any, example: Any) -> bool:
    if is_date_name(name):
        return True
    if name == TIMES and isinstance(example, str):
        return any(map(is_on_calendar, time_spans(_dates({name: example}, name), name).values()))
    if date_rank(name) < math.inf:
        return is_full_date(example)
    # A number in a column of another name may be an id.
    return isinstance(example, str) and not example.isdigit() and is_full_date(example)


def _dates(page: Mapping[Any, Any], by: str) -> list[str]:
    dates, several = page.get(by), as_key(page.get(f"{by}{ALL_VALUES}")).split("; ")
    if several[0] and as_key(dates) in several:  # or else it was changed after reading
        dates = several
    dates = (
        dates if isinstance(dates, list | tuple | set | frozenset) else as_key(dates).splitlines()
    )
    return sorted(filter(None, (as_key(date).strip() for date in dates)))
