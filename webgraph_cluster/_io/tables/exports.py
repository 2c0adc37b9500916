"""Which export each row of a table of traffic comes from: its kind, its segment and its dates."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import takewhile

from ..._graph.values import as_key
from ..._text.names import plain_name
from ..batches import Export
from . import column_names as names
from .column_names import named
from .table import Table, is_address

_MOST_FILTERS = 10
_DATE = re.compile(r"(?<!\d)(20\d\d)-?(0[1-9]|1[0-2])-?([0-3]\d)(?!\d)")


def row_exports(table: Table, keys: Sequence[str], is_crawl: bool) -> list[Export]:
    """Return each row's export. A repeated header begins another, as does each segment or day."""
    headings = frozenset(map(plain_name, table.columns))
    exports: list[Export] = []
    parts = [(0, table.comments), *table.parts]
    ends = [*(start for start, _ in table.parts), len(keys)]
    for (start, lines), end in zip(parts, ends, strict=True):
        export = Export(headings, _segment(lines), period_of(lines), is_crawl)
        exports += [export] * (min(end, len(keys)) - start)
    for column in named(table.columns, names.SEGMENT)[:1]:
        segments = list(map(as_key, table.columns[column]))
        # A user's own segments may sort pages, and then each page is in one.
        if len(set(zip(keys, segments, strict=True))) > len(set(keys)):
            pairs = list(zip(exports, segments, strict=True))
            split = {pair: replace(pair[0], segment=pair[1]) for pair in set(pairs)}
            exports = [split[pair] for pair in pairs]
    for column in () if is_crawl else named(table.columns, names.DAY)[:1]:
        days = list(map(as_key, table.columns[column]))
        # With one date for each page, it may be the day of publication.
        if len(set(days)) == 1 or len(set(zip(keys, days, strict=True))) > len(set(keys)):
            spans = {day: period_of([day, day]) or (day, day) for day in set(days) if day}
            dated = [(e, spans.get(day, e.period)) for e, day in zip(exports, days, strict=True)]
            by_day = {pair: replace(pair[0], period=pair[1]) for pair in set(dated)}
            exports = [by_day[pair] for pair in dated]
    return exports


def period_of(texts: Iterable[str]) -> tuple[str, str] | None:
    """Return the first and the last of the dates in some texts, if there are two or more."""
    dates = ["-".join(parts) for text in texts for parts in _DATE.findall(text)]
    return (min(dates), max(dates)) if len(dates) > 1 else None


def is_list_of_filters(table: Table) -> bool:
    """Tell whether a table pairs settings with their values, of which one may be a URL."""
    first, *others = ([as_key(cell) for cell in cells] for cells in table.columns.values())
    if len(others) != 1 or len(table) > _MOST_FILTERS or any(map(is_address, first)):
        return False
    return not any(map(str.isdigit, first)) and not named(table.columns, names.URL + names.TARGET)


def _segment(lines: Sequence[str]) -> str:
    """Return the caption just above a header, less its dates. A rule or a gap sets it off."""
    block = takewhile(bool, (line.strip("#%-= ") for line in reversed(lines)))
    return ", ".join(line for line in block if not _DATE.search(line))
