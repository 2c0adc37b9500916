"""Tables in text, whose separator is found by trying each."""

import csv
import re
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice
from typing import IO

from ..._support.errors import InputError
from ..batches import Findings, mostly_urls
from ..contents import MAX_FIELD_LENGTH
from .column_names import header_evidence
from .table import SAMPLE_ROWS, Row, Table, find_layout, is_comment, table_from_rows

_SEPARATORS = ("\t", ",", ";", "|", " ")
_WHOLE_LINES = "\n"
# networkx writes an edge's attributes after its ends, as a dict.
_SPACED_FIELD = re.compile(r'"([^"]*)"|(\{.*\}|\S+)')
_URL_TAIL = re.compile(r"\S*(?:[/=&?]|\.[a-z]{3,4}$)\S*")


def read_delimited(
    stream: IO[str], origin: str, separator: str | None, findings: Findings
) -> Table:
    """Read a URL list, or a table separated by tabs, commas, semicolons, bars or spaces."""
    if separator is not None and len(separator) != 1:
        raise InputError(f"separator must be one character, not {separator!r}.")
    earlier_limit = csv.field_size_limit(MAX_FIELD_LENGTH)
    try:
        head = list(islice(filter(str.strip, stream), SAMPLE_ROWS))
        separator = separator or _find_separator([line[:20_000] for line in head])
        stream.seek(0)
        is_sound = _quotes_are_sound(stream, separator)
        stream.seek(0)
        table = table_from_rows(origin, _rows(stream, separator, origin, is_sound), findings)
    finally:
        csv.field_size_limit(earlier_limit)
    return replace(table, decimal_comma=separator == ";")


def _quotes_are_sound(stream: IO[str], separator: str) -> bool:
    """Tell quoted fields from stray quotation marks, which would swallow the lines after them."""
    if separator in (" ", _WHOLE_LINES):
        return True
    marked = (line for line in stream if '"' in line)
    try:
        deque(csv.reader(marked, delimiter=separator, skipinitialspace=True, strict=True), 0)
    except csv.Error:
        return False
    return True


def _rows(lines: Iterable[str], separator: str, origin: str, is_sound: bool) -> Iterator[Row]:
    if separator == _WHOLE_LINES:
        return enumerate(([_unquoted(line.strip())] for line in lines), 1)
    if separator == " ":
        return enumerate(map(_split_at_spaces, lines), 1)
    if separator == "\t" and not is_sound:
        return enumerate(
            (list(map(_unquoted, line.rstrip("\r\n").split("\t"))) for line in lines), 1
        )
    return _csv_rows(lines, separator, origin, is_sound)


def _csv_rows(lines: Iterable[str], separator: str, origin: str, is_sound: bool) -> Iterator[Row]:
    reader, line = csv.reader(lines, delimiter=separator, skipinitialspace=True), 1
    try:
        for row in reader:
            if not is_sound and reader.line_num > line and _swallows_a_row(row, separator):
                raise csv.Error("a quoted field runs on into the next rows")
            yield line, row
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(
            f"{origin}, line {line}: {error}. Look for a quotation mark that is never closed."
        ) from error


def _swallows_a_row(row: list[str], separator: str) -> bool:
    return any(separator in cell and "\n" in cell.replace("\r", "\n") for cell in row)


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
    scores = {separator: _plausibility(lines, separator) for separator in _SEPARATORS}
    best = max(scores, key=scores.__getitem__)
    return best if scores[best] else _WHOLE_LINES


def _plausibility(lines: list[str], separator: str) -> tuple[float, ...]:
    """Score a separator; an empty score means that it would only cut URLs apart."""
    rows = [row for _, row in _rows(lines, separator, "", True) if "".join(row).strip()]
    start, header, width = find_layout(rows)
    data = [row for row in rows[start:] if not is_comment(row)]
    if width < 2:
        return ()
    full = [row for row in data if len(row) >= 2]
    columns = [[row[place] for row in full if place < len(row)] for place in range(min(width, 60))]
    url_columns = sum(map(mostly_urls, columns))
    evidence = header_evidence(header or ())
    even = sum(len(row) == width for row in data) / max(len(data), 1)
    if separator == " " and header and even < 0.5:
        return ()
    if separator in ",;|" and not header and even < 1 and all("?" in row[0] for row in full):
        return ()
    is_doubtful = separator != "\t" and not evidence and url_columns == 1
    if is_doubtful and mostly_urls(columns[0]):
        rest = list(chain.from_iterable(row[1:] for row in full))
        in_query = all("?" in row[0] for row in full)
        in_url = in_query or separator == " " or all(_URL_TAIL.fullmatch(r[-1]) for r in full)
        is_padding = not "".join(rest).strip()
        if not is_padding and (even < 0.9 if header else even < 1 or in_url):
            return ()
    return evidence, separator == "\t", url_columns, bool(header) and separator != " ", even
