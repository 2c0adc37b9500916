"""The one reader of dates. It turns them into spans of time that can be compared."""

import datetime
import math
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import lru_cache
from typing import Any

import pandas as pd

from .._support.errors import InputError, quoted
from .._text.column_labels import plain_name
from .arrays import lines_of
from .values import as_key, present

# The first and the last moment, in Unix time.
Span = tuple[float, float]

# The attribute that has several dates, one to a line.
TIMES = "times"
# It stands between the ends of an interval, of which either may be left out.
UNTIL = ".."
HOW_TO_WRITE = "Write dates with the year first, as 2016, 2016-03 or 2016-03-31, or as Unix time."

# Those of publication first, and then the more exact.
_HEADINGS = (
    r"(?:date )?pub(?:lished|lication| ?date)(?: at| on| date| time)?",
    r"date(?: ?hour(?: ?minute)?(?: y{4}\w+)?)?|datum|fecha|jour|дата|日付|日期|날짜",
    r"(?:date )?(?:created|posted|added|shared)(?: at| on| date| utc)?|(?:crawl )?timestamp",
    r"last ?mod(?:ified)?|(?:modified|updated)(?: at| on)?|date ?time",
    r"crawl date",
    r"time",
    r"year ?month",
    r"year|jahr",
    r"start|day|month",
)
# These head durations and counts as well.
_VAGUE_HEADINGS = ("time", "start", "day", "month")

_YEAR = r"(?:19|20)\d\d"
_NUMBER = re.compile(r"[-+]?\d+(?:\.\d+)?(?:[eE][-+]?\d\d?)?")
# A year, and then as many as are given of month, day, hour, minute and second.
_COMPACT = re.compile(
    rf"{_YEAR}(?:(?:0[1-9]|1[0-2])(?:[0-3]\d(?:(?:[01]\d|2[0-3])(?:[0-5]\d){{0,2}})?)?)?"
)
_UNIX_TIME = re.compile(r"(?:9|1\d)\d{8}")
_DOT_NET = re.compile(r"/Date\((\d+)(?:[+-]\d{4})?\)/")
_YEAR_FIRST = re.compile(rf"{_YEAR}([-/.])(?:0?[1-9]|1[0-2])(?:\1\d\d?(?:[T ].*)?)?")
_YEAR_LAST = re.compile(rf"(\d\d?)([/.-])(\d\d?)\2({_YEAR})(?!\d),?( [\d:]{{4,}}(?: ?[AP]M)?)?.*")
# As feeds, HTTP headers and people write it: "Tue, 3 Mar 2026 09:00 GMT" or "March 2026".
_SPELLED = re.compile(rf"(?=.*\b{_YEAR}\b).*\b[A-Za-z]{{3}}.*")
_SHORT_YEAR = re.compile(r"^((?:\d\d?[ -])?[A-Za-z]{3}-|\d\d?[/.-]\d\d?[/.-])(\d\d)(?![\d/.-])")
_TIME_ZONE = re.compile(
    r"(?<=\d:\d\d)(?P<seconds>(?::[\d.]+)?(?: ?[AP]M)?) ?(?:Z|[A-Z]{3,5})?"
    r"(?:(?P<sign>[+-])(?P<hours>\d\d):?(?P<minutes>\d\d)?)?"
    r"(?: [A-Z]{3,5}| \(.*\)|\[.*\])?(?= \d{4}$|$)"
)

# Exports of traffic give their periods in comments and in the names of their files.
DAY_IN_TEXT = re.compile(r"(?<!\d)(20\d\d)-?(0[1-9]|1[0-2])-?([0-3]\d)(?!\d)")
# One date in a file's name is that of the download, so only a range or a month is a period.
_NAMED_RANGE = re.compile(r"\d{8}[-_]\d{8}|\d{4}-\d\d-\d\d[ _-]+(?:to[ _-])?\d{4}-\d\d-\d\d")
_NAMED_MONTH = re.compile(r"(?<!\d)20\d\d-(?:0[1-9]|1[0-2])(?![-_]?\d)")
_SPELLED_MONTH = re.compile(
    r"(?<![a-z])(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)(?![a-z])"
)
# A table that compares two periods gives them in its headings, as in "Last 28 days Clicks".
_DAY_IN_HEADING = r"\d{1,4}[./-] ?\d\d?[./-] ?\d{1,4}"
EARLIER_RANGE = re.compile(
    r"previous|same period|vorherige|précédent|anterior|precedent|vorige", re.I
)
DATE_RANGE = re.compile(
    rf"{_DAY_IN_HEADING}\.?(?: ?[-–~] ?{_DAY_IN_HEADING})?|same period last year"
    r"|(?:last|previous|letzte|vorherige|últimos|ultimi|afgelopen|vorige) \d+ \w+(?! anterior)"
    r"|\d+ (?:derniers \w+|\w+ (?:précédents|anteriores|precedenti))",
    re.IGNORECASE,
)

_LONGEST_DATE = 100
_MONTHS = 12
_DAY = 86_400
# Years of two digits from this one up are of the last century, as in POSIX.
_OLDEST_SHORT_YEAR = 69
_UNIX_MILLISECONDS = 10**11
# A smaller number is a count, or the zero that stands for a missing time.
_LEAST_UNIX_TIME, _MOST_UNIX_TIME = 10**8, 2**33
# A spreadsheet's numbers for the first days of 1970 and of 2100.
_DAY_OF_1970, _DAY_OF_2100 = 25_569, 73_051


@lru_cache(maxsize=1_024)
def date_rank(name: Any) -> float:
    """Return a heading's place among those of dates, the likeliest first, or else infinity."""
    ranks = (n for n, form in enumerate(_HEADINGS) if re.fullmatch(form, plain_name(name)))
    return next(ranks, math.inf)


def is_date_name(name: Any) -> bool:
    """Tell whether a column's heading says plainly that it holds dates."""
    return date_rank(name) < math.inf and plain_name(name) not in _VAGUE_HEADINGS


def date_column(names: Iterable[Any]) -> Any:
    """Return the name that holds a link's date, or None."""
    return min((name for name in names if date_rank(name) < math.inf), key=date_rank, default=None)


def dates_of(attributes: Mapping[str, Any]) -> list[str]:
    """Return all the dates of a link, as text."""
    if several := lines_of(attributes.get(TIMES)):
        return list(map(as_key, several))
    name = date_column(attributes)
    date = as_key(present(attributes.get(name)))
    if date and plain_name(name) == "start":
        ends = (as_key(end) for other, end in attributes.items() if plain_name(other) == "end")
        return [UNTIL.join([date, *filter(None, ends)])]
    return [date] if date else []


def is_full_date(date: Any) -> bool:
    """Tell whether a value is a date to the day, and so hardly a weight, an id or a version."""
    text = as_key(date).strip()
    if _NUMBER.fullmatch(text):
        return len(text) >= 8 and bool(_COMPACT.fullmatch(text) or _UNIX_TIME.fullmatch(text))
    if len(text) > _LONGEST_DATE:
        return False
    first, last = _span(text, False)
    return last - first < _DAY or bool(_YEAR_LAST.fullmatch(text))


def is_on_calendar(span: Span) -> bool:
    """Tell a date's span from a plain number's, and from that of what could not be read."""
    return any(_LEAST_UNIX_TIME < end < _MOST_UNIX_TIME for end in span) or (
        _DAY - 1 < span[1] - span[0] < math.inf
    )


def time_span(date: Any, heading: Any = None) -> Span:
    """Return the first and last moment of a year, a month, a day, an instant or an interval.

    A number that is no date, such as the step of a simulation, stands for itself.
    """
    text = as_key(date)
    span = time_spans([text], heading)[text]
    if math.isnan(span[0]):
        raise InputError(f"The date {quoted(text)} cannot be compared. {HOW_TO_WRITE}")
    return span


def time_spans(dates: Iterable[str], heading: Any, *, as_shown: bool = False) -> dict[str, Span]:
    """Return the span of each date of a column, or NaNs for what is none.

    Only the whole column tells whether the day or the month comes first, and whether its numbers
    are a spreadsheet's days. With `as_shown`, time zones are ignored.
    """
    ends = {date: [_in_full(end) for end in date.split(UNTIL, 1)] for date in dates}
    texts = list(dict.fromkeys(end for both in ends.values() for end in both if end))
    rewritten = _year_first(texts, heading) | (_from_days(texts) if is_date_name(heading) else {})
    spans = {text: _span(rewritten.get(text, text), as_shown) for text in texts}

    def between(start: str, end: str) -> Span:
        first, last = spans[start][0] if start else -math.inf, spans[end][1] if end else math.inf
        return (first, last) if first <= last and (start or end) else (math.nan, math.nan)

    return {date: between(both[0], both[-1]) for date, both in ends.items()}


def period_in_name(name: str) -> tuple[str, str] | None:
    """Return the range of days, or of months, that a file's name gives."""
    months = _NAMED_MONTH.findall(name)
    return period_of(_NAMED_RANGE.findall(name)) or ((min(months), max(months)) if months else None)


def month_in_name(name: str) -> str:
    """Return the one month that a file's name spells out, with any year."""
    months = _SPELLED_MONTH.findall(name.lower())
    return " ".join([months[0][:3], *re.findall(r"20\d\d", name)]) if len(months) == 1 else ""


def period_of(texts: Iterable[str]) -> tuple[str, str] | None:
    """Return the first and the last of the dates in some texts, if there are two or more."""
    dates = ["-".join(parts) for text in texts for parts in DAY_IN_TEXT.findall(text)]
    return (min(dates), max(dates)) if len(dates) > 1 else None


def is_earlier_range(first: str, second: str) -> bool:
    """Tell whether one `DATE_RANGE` is known to come before another, by its days or its words."""
    # 1/2/26 may be in January or in February, so all possible readings must agree.
    verdicts = {
        first_days < second_days
        for is_day_first in (False, True)
        if (first_days := _days_in(first, is_day_first))
        and (second_days := _days_in(second, is_day_first))
    }
    return all(verdicts) if verdicts else bool(EARLIER_RANGE.search(first))


def _days_in(heading: str, is_day_first: bool) -> list[datetime.date]:
    """Return the days in a heading, or none if they cannot be read in this order."""

    def parsed(text: str) -> datetime.date:
        first, second, third = map(int, re.findall(r"\d+", text))
        if first > 31:
            return datetime.date(first, second, third)
        month, day = (second, first) if is_day_first else (first, second)
        return datetime.date(2000 + third % 2000, month, day)

    try:
        return list(map(parsed, re.findall(_DAY_IN_HEADING, heading)))
    except ValueError:
        return []


def _in_full(text: str) -> str:
    """Give a year four digits. A day loses the midnight, and a year the decimals, of its type."""

    def with_century(match: re.Match[str]) -> str:
        return f"{match[1]}{19 if int(match[2]) >= _OLDEST_SHORT_YEAR else 20}{match[2]}"

    text = text.strip().removesuffix(" 00:00:00").removesuffix(".0")
    return _SHORT_YEAR.sub(with_century, text)


def _year_first(texts: list[str], heading: Any) -> dict[str, str]:
    """Rewrite dates such as 31/03/2016, in the one order that all of them allow."""
    found = {text: match for text in texts if (match := _YEAR_LAST.fullmatch(text))}
    day_first = any(int(m[1]) > _MONTHS or m[2] == "." for m in found.values())
    month_first = any(int(m[3]) > _MONTHS for m in found.values())
    two_ways = [text for text, m in found.items() if int(m[1]) != int(m[3])]
    if day_first == month_first and two_ways:
        place = "" if heading is None else f" under {quoted(heading)}"
        raise InputError(
            f"Dates such as {quoted(two_ways[0])}{place} do not show whether the day or the month "
            f"comes first. {HOW_TO_WRITE}"
        )
    month, day = (3, 1) if day_first else (1, 3)
    return {text: f"{m[4]}-{m[month]:0>2}-{m[day]:0>2}{m[5] or ''}" for text, m in found.items()}


def _from_days(texts: list[str]) -> dict[str, str]:
    """Rewrite a spreadsheet's day numbers, if all the plain numbers but zero can be such."""
    days = {
        text: float(text)
        for text in filter(_NUMBER.fullmatch, texts)
        if float(text) and not is_on_calendar(_span(text, False))
    }
    if not all(_DAY_OF_1970 <= day < _DAY_OF_2100 for day in days.values()):
        return {}
    return {
        text: _in_full(str(pd.Timestamp(round((day - _DAY_OF_1970) * _DAY), unit="s")))
        for text, day in days.items()
    }


@lru_cache(maxsize=65_536)
def _span(text: str, as_shown: bool) -> Span:
    if match := _DOT_NET.fullmatch(text):
        return (float(match[1]) / 1_000,) * 2
    if _COMPACT.fullmatch(text):
        day = "-".join(filter(None, (text[:4], text[4:6], text[6:8])))
        text = f"{day}T{text[8:]:0<6}" if text[8:] else day
    elif _NUMBER.fullmatch(text):
        number = float(text)
        return (number / 1_000 if number > _UNIX_MILLISECONDS else number,) * 2
    elif len(text) > _LONGEST_DATE or not (_YEAR_FIRST.fullmatch(text) or _SPELLED.fullmatch(text)):
        # pandas would make up what such a text leaves out.
        return math.nan, math.nan
    with suppress(ValueError, OverflowError):
        return _parsed(text, as_shown)
    return math.nan, math.nan


def _parsed(text: str, as_shown: bool) -> Span:
    """Have pandas read a date. It refuses most names of time zones, so the zone is read apart."""
    zone = _TIME_ZONE.search(text)
    if zone is None and not re.search(r"T\d", text):
        period = pd.Period(text.replace(".", "-") if _YEAR_FIRST.fullmatch(text) else text)
        return period.start_time.timestamp(), (period + 1).start_time.timestamp() - 1e-3
    moment = pd.Timestamp(_TIME_ZONE.sub(r"\g<seconds>", text)).timestamp()
    if zone and zone["sign"] and not as_shown:
        minutes = 60 * int(zone["hours"]) + int(zone["minutes"] or 0)
        moment -= 60 * int(f"{zone['sign']}{minutes}")
    return moment, moment
