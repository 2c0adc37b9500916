"""Dates, as spans of time that can be compared."""

import datetime
import re
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any

import pandas as pd

from .._support.errors import InputError, quoted
from .._text.names import plain_name
from .arrays import lines_of
from .values import as_key, present

# The attribute of a link that was seen on several dates.
TIMES = "times"

# The most exact first.
_DATE_NAMES = (
    "timestamp",
    "datetime",
    "date",
    "crawl date",
    "datum",
    "fecha",
    "time",
    "year",
    "start",
)
# A year, perhaps a month, a day and a time, with or without marks between them.
_ISO = re.compile(r"(?:19|20)\d\d(?:[-/](?:0[1-9]|1[0-2])(?:[-/]\d\d(?:[T ].*)?)?)?")
_COMPACT = re.compile(r"(?:19|20)\d\d(?:0[1-9]|1[0-2])(?:[0-3]\d(?:\d{6})?)?")
_UNIX_TIME = re.compile(r"(?:9|1\d)\d{8}")
# As feeds, HTTP headers and people write it: "Tue, 3 Mar 2026 09:00 GMT" or "March 2026".
_SPELLED = re.compile(r"(?=.*\b(?:19|20)\d\d\b).*\b[A-Za-z]{3}.*")
_SPELLED_MONTH = re.compile(r"[A-Za-z]+\.?[ -]\d{4}")
_UNIX_MILLISECONDS = 10**11


def date_column(names: Iterable[Any]) -> Any:
    """Return the name that holds a link's date, or None."""
    found = [name for name in names if plain_name(name) in _DATE_NAMES]
    return min(found, key=lambda name: _DATE_NAMES.index(plain_name(name)), default=None)


def dates_of(attributes: Mapping[str, Any]) -> list[Any]:
    """Return all the dates of a link."""
    if several := lines_of(attributes.get(TIMES)):
        return several
    date = present(attributes.get(date_column(attributes)))
    return [] if date is None else [date]


def is_full_date(text: str) -> bool:
    """Tell whether text is a date to the day, and so hardly a weight."""
    return len(text) >= 8 and any(form.fullmatch(text) for form in (_ISO, _COMPACT, _UNIX_TIME))


def time_span(date: Any) -> tuple[float, float]:
    """Return the first and last moment of a year, a month, a day or an instant, in Unix time.

    A number that is no date, such as the step of a simulation, stands for itself.
    """
    if isinstance(date, datetime.datetime):
        return _span(date.isoformat().removesuffix("T00:00:00"))
    return _span(as_key(date).strip())


@lru_cache(maxsize=65_536)
def _span(text: str) -> tuple[float, float]:
    try:
        if _COMPACT.fullmatch(text) and len(text) == 6:
            text = f"{text[:4]}-{text[4:]}"
        if _SPELLED_MONTH.fullmatch(text):
            text = pd.Timestamp(text).strftime("%Y-%m")
        elif _SPELLED.fullmatch(text) and not _ISO.fullmatch(text):
            text = pd.Timestamp(text).isoformat().removesuffix("T00:00:00")
        if _ISO.fullmatch(text) or _COMPACT.fullmatch(text):
            if len(text) > 10:
                return (pd.Timestamp(text).timestamp(),) * 2
            period = pd.Period(text)
            return period.start_time.timestamp(), (period + 1).start_time.timestamp() - 1e-3
        number = float(text)
    except ValueError as error:
        raise InputError(
            f"The date {quoted(text)} cannot be compared. Write dates with the year first, "
            "such as 2016, 2016-03 or 2016-03-31, or as Unix time."
        ) from error
    return (number / 1_000 if number > _UNIX_MILLISECONDS else number,) * 2
