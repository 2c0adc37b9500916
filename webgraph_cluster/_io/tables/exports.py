"""Which export each row of a table of traffic comes from: its segment and its dates."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile

from ..._graph.dates import DAY_IN_TEXT, period_of
from ..._graph.values import as_key
from ..source_rows import Columns, Export
from . import column_names as names
from .column_names import named
from .table import Table, is_address

_MOST_FILTERS = 10


def row_exports(
    table: Table, keys: Sequence[str], columns: Columns, is_crawl: bool
) -> list[Export]:
    """Return each row's export. A repeated header begins another, as does each segment."""
    exports: list[Export] = []
    parts = [(0, table.comments), *table.parts]
    ends = [*(start for start, _ in table.parts), len(keys)]
    main = None
    for (start, lines), end in zip(parts, ends, strict=True):
        period = period_of(lines)
        # Above a lone table with no dates, a comment is a remark and names no segment.
        export = Export(columns, _segment(lines) if period or table.parts else "", period, is_crawl)
        # Analytics begins a download with a banner, and puts a compared range below the main one.
        if not main or _has_banner(lines):
            main = period
        elif period and (period < main or (period != main and _has_banner(table.comments))):
            export.segment = f"{export.segment} {' to '.join(period)}".strip()
        exports += [export] * (min(end, len(keys)) - start)
    for column in named(table.columns, names.SEGMENT)[:1]:
        segments = list(map(as_key, table.columns[column]))
        # A user's own segments may sort pages, and then each page is in one.
        if len(set(zip(keys, segments, strict=True))) > len(set(keys)):
            pairs = list(zip(exports, segments, strict=True))
            split = {pair: replace(pair[0], segment=pair[1]) for pair in set(pairs)}
            exports = [split[pair] for pair in pairs]
    return exports


def is_list_of_filters(table: Table) -> bool:
    """Tell whether a table pairs settings with their values, of which one may be a URL."""
    first, *others = ([as_key(cell) for cell in cells] for cells in table.columns.values())
    if len(others) != 1 or len(table) > _MOST_FILTERS or any(map(is_address, first)):
        return False
    return not any(map(str.isdigit, first)) and not named(table.columns, names.URL + names.TARGET)


def _has_banner(lines: Sequence[str]) -> bool:
    return any("---" in line for line in lines)


def _segment(lines: Sequence[str]) -> str:
    """Return the caption just above a header, less its dates. A rule or a gap sets it off."""
    block = takewhile(bool, (line.strip("#%-= ") for line in reversed(lines)))
    return ", ".join(line for line in block if not DAY_IN_TEXT.search(line))
