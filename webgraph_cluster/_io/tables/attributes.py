"""A table's columns as addresses and as the attributes of pages and links."""

from collections.abc import Collection, Sequence
from typing import Any

from ..._graph.values import as_key, present
from ..._urls.hosts import is_reversed_hosts
from ..._urls.identity import canonical_url, resolve
from ..batches import Columns
from .cells import JSON_SUFFIX, from_json, from_spreadsheet_text, parse_column
from .table import Table


def addresses(table: Table, column: str, base_url: str | None) -> list[str]:
    """Return a column of URLs or ids as text, with paths and reversed hosts made into URLs."""
    cells = table.columns[column]
    if table.is_text:
        found = [from_spreadsheet_text(cell) if "'" in cell else cell for cell in cells]
    else:
        found = list(map(as_key, cells))
    if is_reversed_hosts([as_key(cell) for cell in table.sample(column)]):
        return [".".join(reversed(host.split("."))) for host in found]
    if base_url:
        return [
            c if canonical_url(c) or c.isdigit() or not c else resolve(base_url, c) for c in found
        ]
    return found


def attributes(table: Table, used: Collection[str | None], renamed: dict[str, str]) -> Columns:
    """Return the columns other than `used` as typed values, with None for empty cells."""
    columns: Columns = {}
    for original, cells in table.columns.items():
        name = renamed.get(original, original)
        if original in used:
            continue
        if original not in renamed and name in renamed.values():
            name += "_original"
        bare = name.removeprefix("source.").removeprefix("target.")
        values = (
            parse_column(bare, cells, table.decimal_comma)
            if table.is_text
            else list(map(present, cells))
        )
        if name.endswith(JSON_SUFFIX) or bare == "embedding":
            name, values = name.removesuffix(JSON_SUFFIX), list(map(from_json, values))
        columns[name] = values
    return columns


def pick(values: Sequence[Any], rows: Sequence[int]) -> Sequence[Any]:
    """Return the values at `rows`; a range stands for all of them."""
    return values if isinstance(rows, range) else [values[row] for row in rows]


def pick_rows(columns: Columns, rows: Sequence[int]) -> Columns:
    """Return every column's values at `rows`."""
    return {name: pick(values, rows) for name, values in columns.items()}
