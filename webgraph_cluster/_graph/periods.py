"""The periods in which pages were seen."""

import math
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

import networkx as nx
import numpy as np
import pandas as pd
from scipy import sparse

from .._support.errors import InputError, quoted
from .._text.names import plain_name
from .arrays import Node
from .dates import is_full_date, time_span
from .values import ALL_VALUES, as_key

_FREQUENCIES = {"day": "D", "week": "W", "month": "M", "quarter": "Q", "year": "Y"}
_MOST_PERIODS = 40
# Those of publication first.
_DATE_NAMES = (
    r"(?:date )?pub(?:lished|lication|date)(?: at| on| date| time)?|date|datum|fecha",
    r"(?:date )?(?:created|posted|added|shared)(?: at| on| date| utc)?|(?:crawl )?timestamp",
    r"last ?mod(?:ified)?|(?:modified|updated)(?: at| on)?|datetime|crawl date|year|jahr",
)
_YEAR_LAST = re.compile(r"(\d\d?)([/.-])(\d\d?)\2((?:19|20)\d\d)(?!\d).*")
_SHORT_YEAR = re.compile(r"^((?:\d\d?[ -])?[A-Za-z]{3}-|\d\d?[/.-]\d\d?[/.-])(\d\d)(?![\d/.-])")
_TIME_ZONE = re.compile(r"(?<=\d:\d\d)((?::[\d.]+)?) ?(?:Z|[+-]\d\d(?::?\d\d)?|[A-Z]{3,5}).*")
_MONTHS = 12
# Years of two digits from this one up are of the last century, as in POSIX.
_OLDEST_SHORT_YEAR = 69
# A smaller number is a count, or the zero that stands for a missing time.
_LEAST_UNIX_TIME, _MOST_UNIX_TIME = 10**8, 2**33


class Periods(NamedTuple):
    """The attribute that was read, the periods that have pages, and who is in which."""

    by: str
    periods: pd.PeriodIndex
    pages: sparse.csr_array  # pages × periods
    unread: list[str]  # values that are no date, or span several periods


def is_date_name(name: object) -> bool:
    """Tell whether a column's heading says that it holds dates."""
    return _date_rank(name) < len(_DATE_NAMES)


def find_periods(G: nx.Graph, nodes: Sequence[Node], freq: str | None = None) -> Periods | None:
    """Return the periods by the likeliest attribute of dates, or None if there is none.

    One with several periods is preferred. If none can be read, the first one's error is raised.
    """
    examples = {name: value for node in nodes for name, value in G.nodes[node].items()}
    found, errors = [], []
    for name in sorted(examples, key=lambda name: (_date_rank(name), str(name))):
        example = examples[name] if isinstance(examples[name], str) else ""
        # A number in a column of another name may be an id.
        if is_date_name(name) or (is_full_date(example) and not example.isdigit()):
            try:
                found.append(periods_of(G, nodes, name, freq))
            except InputError as error:
                errors.append(error)
    if errors and not found:
        raise errors[0]
    return max(found, key=lambda own: len(own.periods) > 1, default=None)


def periods_of(G: nx.Graph, nodes: Sequence[Node], by: str, freq: str | None) -> Periods:
    """Read the pages' dates. Without `freq`, take the shortest period that gives only a few."""
    seen = [(row, date) for row, node in enumerate(nodes) for date in _dates(G.nodes[node], by)]
    if not seen:
        names = sorted({str(name) for node in nodes for name in G.nodes[node]})[:20]
        raise InputError(f"No page has a date under {quoted(by)}. Choose among {names}.")
    rows = np.array([row for row, _ in seen])
    codes, texts = pd.factorize(np.array([date for _, date in seen], object))
    spans = np.array([_span(text) for text in _year_first(list(map(_plain, texts)), by)])
    is_read = ~np.isnan(spans[:, 0])
    if 2 * is_read[codes].sum() < len(codes):
        raise InputError(
            f"{quoted(by)} holds {quoted(texts[~is_read][0])}, which is no date. Write dates as "
            "2016, 2016-03 or 2016-03-31, or as Unix time."
        )
    moments = [pd.to_datetime(np.floor(ends), unit="s") for ends in spans.T]
    for code in _FREQUENCIES.values() if freq is None else [checked_frequency(freq)]:
        first, last = (ends.to_period(code) for ends in moments)
        fits = (first == last)[codes]
        is_exact_enough = fits.sum() >= 0.9 * is_read[codes].sum()
        if is_exact_enough and np.ptp(first.asi8[is_read]) < _MOST_PERIODS:
            break
    if not fits.any():
        raise InputError(f"Dates such as {quoted(texts[0])} are too rough for freq={freq!r}.")
    columns, periods = pd.factorize(first[codes[fits]], sort=True)
    pages = sparse.csr_array(
        (np.ones(len(columns)), (rows[fits], columns)), (len(nodes), len(periods))
    )
    return Periods(by, periods, pages.sign(), list(texts[codes[~fits]]))


def checked_frequency(freq: str) -> str:
    """Return pandas' code for a length of period."""
    for name, code in _FREQUENCIES.items():
        if str(freq).lower() in (name, *(code.lower() + edge for edge in ("", "s", "e"))):
            return code
    raise InputError(f"freq must be one of {', '.join(_FREQUENCIES)} or its letter, not {freq!r}.")


def _date_rank(name: object) -> int:
    ranks = (n for n, form in enumerate(_DATE_NAMES) if re.fullmatch(form, plain_name(name)))
    return next(ranks, len(_DATE_NAMES))


def _dates(page: Mapping[Any, Any], by: str) -> list[str]:
    dates, several = page.get(by), as_key(page.get(f"{by}{ALL_VALUES}")).split("; ")
    if several[0] and as_key(dates) in several:  # or else it was changed after reading
        dates = several
    dates = dates if isinstance(dates, list | tuple | set | frozenset) else [dates]
    return sorted(filter(None, (as_key(date).strip() for date in dates)))


def _plain(text: str) -> str:
    """Give a year four digits. Drop the time zone, since a page's date is the one that it shows."""

    def in_full(match: re.Match[str]) -> str:
        return f"{match[1]}{19 if int(match[2]) >= _OLDEST_SHORT_YEAR else 20}{match[2]}"

    return _SHORT_YEAR.sub(in_full, _TIME_ZONE.sub(r"\1", text))


def _span(text: str) -> tuple[float, float]:
    with suppress(InputError):
        # A date that came as a datetime has its midnight, and is a whole day.
        first, last = time_span(text.removesuffix(" 00:00:00"))
        if first != last or _LEAST_UNIX_TIME < first < _MOST_UNIX_TIME:
            return first, last
    return math.nan, math.nan


def _year_first(texts: list[str], by: str) -> list[str]:
    """Rewrite dates such as 31/03/2016, in the one order that all of them allow."""
    found = {text: match for text in texts if (match := _YEAR_LAST.fullmatch(text))}
    day_first = any(int(m[1]) > _MONTHS or m[2] == "." for m in found.values())
    month_first = any(int(m[3]) > _MONTHS for m in found.values())
    two_ways = [text for text, m in found.items() if int(m[1]) != int(m[3])]
    if day_first == month_first and two_ways:
        raise InputError(
            f"{quoted(by)} holds {quoted(two_ways[0])}, and does not show whether the day or the "
            "month comes first. Write dates with the year first, as 2016-03-31."
        )
    month, day = (3, 1) if day_first else (1, 3)
    turned = {text: f"{m[4]}-{m[month]:0>2}-{m[day]:0>2}" for text, m in found.items()}
    return [turned.get(text, text) for text in texts]
