"""A table's columns as addresses and as the attributes of pages and links."""

import re
from collections.abc import Collection, Sequence
from typing import Any

from ..._graph.values import as_key, is_number, present
from ..._support.credentials import scrubbed
from ..._support.errors import InputError, quoted
from ..._urls.hosts import is_likely_host, is_reversed_hosts
from ..._urls.identity import canonical_url, resolve
from ..metrics import is_summed
from ..source_rows import Columns, even_sample
from . import column_names as names
from .cells import (
    JSON_SUFFIX,
    find_decimal_mark,
    from_json,
    from_spreadsheet_text,
    parse_column,
    parse_vector,
)
from .column_names import named
from .table import Table

_NOFOLLOW = re.compile(r"\b(?:nofollow|sponsored|ugc|true|yes|1)\b", re.IGNORECASE)
_SUMMARY = re.compile(
    r"\(.*\)|.* - Others|(?:grand |sub)?totals?:?|totaal|totale|gesamt(?:summe|ergebnis)?|summe"
    r"|итого|合計|总计",
    re.IGNORECASE,
)


def addresses(table: Table, column: str, base_url: str | None) -> list[str]:
    """Return a column of URLs or ids as text, with paths and reversed hosts made into URLs."""
    cells = table.columns[column]
    if table.is_text:
        found = [from_spreadsheet_text(cell) if "'" in cell else cell for cell in cells]
    elif {list, dict} & set(map(type, cells)):
        raise InputError(
            f"{table.origin}: {quoted(column)} holds lists or objects, not one address each. "
            "Give each page or link a record of its own."
        )
    else:
        found = list(map(as_key, cells))
    if is_reversed_hosts([as_key(cell) for cell in table.sample(column)]):
        return [".".join(reversed(host.split("."))) for host in found]
    if base_url:
        are_rooted = mostly_paths(found)
        return [
            _on_site(base_url, c.strip()) if _is_path(c.strip(), are_rooted) else c for c in found
        ]
    return found


def mostly_paths(cells: Sequence[str]) -> bool:
    """Tell whether half or more of an even sample of addresses begin with a slash."""
    sample = [cell.strip() for cell in even_sample(cells) if not is_summary(cell)]
    return any(sample) and 2 * sum(cell[:1] == "/" for cell in sample) >= sum(map(bool, sample))


def is_summary(cell: str) -> bool:
    """Tell whether an analytics report has this in place of a page, as ``(not set)`` or Total."""
    return bool(_SUMMARY.fullmatch(cell.strip()))


def _on_site(base_url: str, path: str) -> str:
    """A browser would take ``//basket/`` for a host, but analytics report it as a path."""
    is_doubled = path.startswith("//") and not is_likely_host(path[2:].partition("/")[0])
    return resolve(base_url, "/." + path if is_doubled else path)


def _is_path(cell: str, are_rooted: bool) -> bool:
    if cell.startswith("/") or are_rooted:
        return cell.startswith("/") and not is_summary(cell)
    return bool(cell) and not (canonical_url(cell) or cell.isdigit() or is_summary(cell))


def attributes(table: Table, used: Collection[str | None], renamed: dict[str, str]) -> Columns:
    """Return the columns other than `used` as typed values, with None for empty cells."""
    columns: Columns = {}
    marks = table.decimal_mark, table.likely_mark
    if table.is_text and not table.decimal_mark and len(table.columns) > len(set(used) - {None}):
        marks = find_decimal_mark(map(table.sample, table.columns)), table.likely_mark
    for original, cells in table.columns.items():
        name = renamed.get(original, original)
        if original in used:
            continue
        if original not in renamed and name in renamed.values():
            name += "_original"
        bare = name.removeprefix("source.").removeprefix("target.")
        # A DataFrame holds counts as text if one of their cells is no number.
        if table.is_text or (is_summed(bare) and any(isinstance(cell, str) for cell in cells)):
            is_mixed = not table.is_text and any(map(is_number, cells))
            texts = cells if table.is_text else list(map(as_key, cells))
            # Cells that were numbers have just been written with a decimal point.
            values = parse_column(bare, texts, *((".",) if is_mixed else marks))
        else:
            values = list(map(present, cells))
        if name.endswith(JSON_SUFFIX):
            name, values = name.removesuffix(JSON_SUFFIX), scrubbed(list(map(from_json, values)))
        elif bare == "embedding":
            values = list(map(parse_vector, values))
        columns[name] = values
    return columns


def with_anchors(columns: Columns) -> None:
    """Fill links' ``anchor`` and ``nofollow``, whatever their own columns for those are called."""
    if "nofollow" not in columns:
        if found := named(columns, names.NOFOLLOW):
            columns["nofollow"] = [bool(_NOFOLLOW.search(str(c))) for c in columns[found[0]]]
        elif found := named(columns, names.FOLLOW):
            columns["nofollow"] = [not c if type(c) is bool else None for c in columns[found[0]]]
    if "anchor" not in columns and (found := named(columns, names.ANCHOR)):
        cells = zip(*(columns[name] for name in found), strict=True)
        columns["anchor"] = [next(filter(None, map(as_key, row)), None) for row in cells]


def pick(values: Sequence[Any], rows: Sequence[int]) -> Sequence[Any]:
    """Return the values at `rows`; a range stands for all of them."""
    return values if isinstance(rows, range) else [values[row] for row in rows]


def pick_rows(columns: Columns, rows: Sequence[int]) -> Columns:
    """Return every column's values at `rows`."""
    return {name: pick(values, rows) for name, values in columns.items()}
