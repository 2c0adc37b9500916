"""Tables in text, whose separator is found by trying each."""

import csv
import io
import re
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from itertools import chain, islice
from typing import IO, Any, Literal, NamedTuple

from ..._support.errors import InputError
from ..contents import MAX_FIELD_LENGTH
from ..source_rows import Inventory, columns_of, mostly_urls
from .column_names import header_evidence
from .records import typed_table, with_keys_split
from .table import (
    SAMPLE_ROWS,
    Layout,
    Row,
    Table,
    filled_width,
    find_layout,
    is_address,
    is_comment,
    table_from_rows,
)
from .url_lists import capture_records, is_archive_index, is_titled_list, titled_records

_SEPARATORS = ("\t", ",", ";", "|", " ")
_WHOLE_LINES = "\n"
# networkx writes an edge's attributes after its ends, as a dict.
_SPACED_FIELD = re.compile(r'"([^"]*)"|(\{.*\}|\S+)')
_URL_TAIL = re.compile(r"\S*(?:[/=&?]|\.[a-z]{3,4}$)\S*|(?:[_+-][^\W\d]|%20)\S*|[\d.]+z")
_BLOCK_LENGTH = 4_096
_FIELD_LIMIT_LOCK = threading.Lock()

# A quotation mark inside a quoted field is doubled or escaped. "stray" marks are never closed.
Quoting = Literal["doubled", "escaped", "stray"]


class Dialect(NamedTuple):
    """How a file's lines are split, and its columns named."""

    separator: str
    layout: Layout


def read_delimited(
    stream: IO[str],
    origin: str,
    separator: str | None,
    inventory: Inventory,
    layout: Layout | None = None,
) -> Table:
    """Read a URL list, or a table separated by tabs, commas, semicolons, bars or spaces."""
    with _long_fields():
        head = _head(stream)
        is_found, separator = separator is None, _separator(head, separator)
        stream.seek(0)
        if is_found and is_archive_index(head):
            return typed_table(origin, columns_of(list(capture_records(stream, origin))))
        if is_found and separator == _WHOLE_LINES and is_titled_list(head):
            return typed_table(origin, columns_of(list(titled_records(stream))))
        quoting = _quoting(stream, separator)
        stream.seek(0)
        table = table_from_rows(
            origin, _rows(stream, separator, origin, quoting), inventory, layout
        )
    if is_found and separator == "," and _may_be_cut_urls(table):
        inventory.notes.append(
            f"{origin}: has no header, and was split at its commas. If those belong to the URLs, "
            "put the line 'url' above them."
        )
    return replace(
        table, columns=with_keys_split(table.columns), likely_mark="," if separator == ";" else "."
    )


def find_dialect(stream: IO[str], origin: str, separator: str | None) -> Dialect:
    """Return what `read_delimited` finds from the start of a file."""
    with _long_fields():
        head = _head(stream)
        separator = _separator(head, separator)
        if is_archive_index(head) or (separator == _WHOLE_LINES and is_titled_list(head)):
            raise InputError(f"{origin}: has more than a URL on each line. Save it as CSV.")
        quoting = _quoting(stream, separator)
        stream.seek(0)
        rows = (
            cells for _, cells in _rows(stream, separator, origin, quoting) if filled_width(cells)
        )
        return Dialect(separator, find_layout(list(islice(rows, SAMPLE_ROWS))))


@contextmanager
def _long_fields() -> Iterator[None]:
    """Raise the csv module's limit, which the whole process shares, one reader at a time."""
    with _FIELD_LIMIT_LOCK:
        earlier = csv.field_size_limit(MAX_FIELD_LENGTH)
        try:
            yield
        finally:
            csv.field_size_limit(earlier)


def _head(stream: IO[str]) -> list[str]:
    return [line[:20_000] for line in islice(filter(str.strip, stream), SAMPLE_ROWS)]


def _separator(head: list[str], given: str | None) -> str:
    if given is not None and len(given) != 1:
        raise InputError(f"The separator must be one character, not {given!r}.")
    return given or _find_separator(head)


def _may_be_cut_urls(table: Table) -> bool:
    samples = [table.sample(name) for name in table.columns]
    if table.has_header or len(samples) < 2 or not mostly_urls(samples[0]):
        return False
    return not any(
        mostly_urls(cells) or any(" " in cell for cell in cells) for cells in samples[1:]
    )


def _quoting(stream: IO[str], separator: str) -> Quoting:
    """Tell quoted fields from stray quotation marks, which would swallow the lines after them."""
    if separator in (" ", _WHOLE_LINES):
        return "doubled"
    escapes: dict[Quoting, str | None] = {"doubled": None, "escaped": "\\"}
    for quoting, escape in escapes.items():
        stream.seek(0)
        options: dict[str, Any] = {"escapechar": escape, "skipinitialspace": True, "strict": True}
        with suppress(csv.Error):
            rows = csv.reader(_lines_with_quotes(stream), delimiter=separator, **options)
            if not any(_holds_rows(row, separator) for row in rows):
                return quoting
    return "stray"


def _lines_with_quotes(stream: IO[str]) -> Iterator[str]:
    # Most blocks hold none, and need not be split into lines.
    while block := stream.read(_BLOCK_LENGTH) + stream.readline():
        if '"' in block:
            yield from (line for line in io.StringIO(block, newline="") if '"' in line)


def _holds_rows(row: list[str], separator: str) -> bool:
    """Tell whether the last line inside a quoted field is itself the start of a row."""
    place = next((at for at, cell in enumerate(row) if "\n" in cell and separator in cell), None)
    if place is None:
        return False
    inner = row[place].rpartition("\n")[2].split(separator)
    urls = [at for at, cell in enumerate(row[:place]) if is_address(cell)]
    return len(inner) == place + 1 and bool(urls) and all(is_address(inner[at]) for at in urls)


def _rows(lines: Iterable[str], separator: str, origin: str, quoting: Quoting) -> Iterator[Row]:
    if separator == _WHOLE_LINES:
        return enumerate(([_unquoted(line.strip())] for line in lines), 1)
    if separator == " ":
        return enumerate(map(_split_at_spaces, lines), 1)
    if separator == "\t" and quoting == "stray":
        return enumerate(
            (list(map(_unquoted, line.rstrip("\r\n").split("\t"))) for line in lines), 1
        )
    return _csv_rows(lines, separator, origin, quoting)


def _csv_rows(lines: Iterable[str], separator: str, origin: str, quoting: Quoting) -> Iterator[Row]:
    escape = "\\" if quoting == "escaped" else None
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, escapechar=escape)
    line = 1
    try:
        for row in reader:
            may_run_on = quoting == "stray" and reader.line_num > line
            if may_run_on and any(separator in c and ("\n" in c or "\r" in c) for c in row):
                raise csv.Error("a quoted field runs on into the next rows")
            yield line, _with_whole_dict(row) if row and row[-1][-1:] == "}" else row
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(
            f"{origin}, line {line}: {error}. Look for a quotation mark that is never closed."
        ) from error


def _with_whole_dict(row: list[str]) -> list[str]:
    """networkx puts no quotes around a dict, though it holds commas."""
    return [*row[:2], ", ".join(row[2:])] if len(row) > 3 and row[2].startswith("{'") else row


def _split_at_spaces(line: str) -> list[str]:
    if line.lstrip().startswith(("# ", "% ")):  # its words must not pass for a header's cells
        return [line.strip()]
    if '"' in line or "{" in line:
        return [quoted or bare for quoted, bare in _SPACED_FIELD.findall(line)]
    return line.split()


def _unquoted(line: str) -> str:
    is_quoted = len(line) > 1 and line[0] == line[-1] == '"'
    return line[1:-1].replace('""', '"') if is_quoted else line


def _find_separator(lines: list[str]) -> str:
    scores = {separator: _plausibility(lines, separator) for separator in _SEPARATORS[:-1]}
    # Splitting long texts at spaces is slow, and needless once several headings are known.
    if max(scores.values()) < (2,):
        scores[" "] = _plausibility(lines, " ")
    best = max(scores, key=scores.__getitem__)
    return best if scores[best] else _WHOLE_LINES


def _plausibility(lines: list[str], separator: str) -> tuple[float, ...]:
    """Score a separator, as a tuple to compare. It is empty if the separator would only cut URLs.

    Known headings count most, then being a tab, the columns of URLs, a header, and even rows.
    """
    rows = [row for _, row in _rows(lines, separator, "", "doubled") if "".join(row).strip()]
    start, header, width = find_layout(rows)
    data = [row for row in rows[start:] if not is_comment(row)]
    if width < 2:
        return ()
    full = [row for row in data if len(row) >= 2]
    columns = [[row[place] for row in full if place < len(row)] for place in range(min(width, 60))]
    url_columns = sum(map(mostly_urls, columns))
    evidence = header_evidence(header or ()) + ("keys" in (header or ()))
    # The share of rows that have the usual number of fields.
    even = sum(len(row) == width for row in data) / max(len(data), 1)
    # Titles have any number of spaces and bars in them, and Markdown puts marks around a URL.
    is_ragged = not url_columns or (separator in " |" and (even < 1 or header))
    if is_ragged and not evidence and is_titled_list(lines):
        return ()
    if separator == " " and header and (even < 0.5 or all("," in row[0] for row in rows)):
        return ()
    if separator in ",;|" and not header and even < 1 and all("?" in row[0] for row in full):
        return ()
    is_doubtful = separator != "\t" and not evidence and url_columns == 1
    if is_doubtful and mostly_urls(columns[0]):
        rest = list(chain.from_iterable(row[1:] for row in full))
        in_query = all("?" in row[0] for row in full)
        tails = sum(bool(_URL_TAIL.fullmatch(row[-1])) for row in full)
        in_url = in_query or separator == " " or 2 * tails > len(full)
        if separator == " " and len(full) > 1 and "://" in columns[0][0]:
            in_url = not any(all(map(str.isdigit, cells)) for cells in columns)
        is_padding = not "".join(rest).strip()
        if not is_padding and (even < 0.9 if header else even < 1 or in_url):
            return ()
    return evidence, separator == "\t", url_columns, bool(header) and separator != " ", even
