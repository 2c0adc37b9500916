"""Tables that are not delimited text: DataFrames, workbooks and JSON."""

import io
import json
import zipfile
from collections.abc import Iterator
from dataclasses import replace
from typing import IO, Any

import pandas as pd

from ..._graph.values import as_key
from ..._support.errors import InputError, import_extra
from ..batches import Findings, columns_of
from ..contents import MAX_FILE_BYTES, MAX_PAGE_BYTES
from .table import Table, table_from_rows, unique_names


def frame_table(frame: pd.DataFrame) -> Table:
    """Return a DataFrame's columns, and its index if that has a name or holds text."""
    if any(frame.index.names) or frame.index.inferred_type == "string":
        frame = frame.reset_index(allow_duplicates=True)
    has_header = not all(isinstance(name, int) for name in frame.columns)
    names = unique_names(frame.columns if has_header else [""] * frame.shape[1])
    columns = (frame.iloc[:, place].tolist() for place in range(frame.shape[1]))
    return Table("the DataFrame", dict(zip(names, columns, strict=True)), has_header)


def sheet_tables(data: bytes, origin: str, findings: Findings) -> Iterator[Table]:
    """Yield each sheet of an xlsx workbook."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            sizes = {entry.filename: entry.file_size for entry in archive.infolist()}
        if "xl/workbook.xml" not in sizes:
            raise InputError(f"{origin}: is a zip archive but no xlsx workbook. Unpack it first.")
        if sum(sizes.values()) > MAX_FILE_BYTES:
            raise InputError(f"{origin}: unpacks to over {MAX_FILE_BYTES >> 30} GiB. Split it.")
        openpyxl = import_extra("openpyxl", "excel", "Reading xlsx")
        workbook = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
        for sheet in workbook.worksheets:
            sheet.reset_dimensions()  # some exporters state a size of one cell
            rows = [list(map(as_key, row)) for row in sheet.iter_rows(values_only=True)]
            width = max(map(len, rows), default=0)
            padded = (row + [""] * (width - len(row)) for row in rows)
            name = f"{origin}, sheet {sheet.title!r}"
            yield table_from_rows(name, enumerate(padded, 1), findings)
    except InputError:
        raise
    except (zipfile.BadZipFile, KeyError, SyntaxError, ValueError) as error:
        raise InputError(f"{origin}: is a damaged workbook ({error}). Save it again.") from error


def json_table(stream: IO[str], origin: str, findings: Findings) -> Table:
    """Read JSON Lines, or one JSON array, of records or of URLs."""
    items = [
        item
        for value in _json_values(stream.read(), origin, findings)
        for item in (value if _is_array(value) else [value])
    ]
    if items and all(isinstance(item, list) for item in items):
        return replace(frame_table(pd.DataFrame(items)), origin=origin)
    records = [item if isinstance(item, dict) else {"url": item} for item in items]
    return Table(origin, columns_of(records))


def _is_array(value: Any) -> bool:
    is_pair = isinstance(value, list) and len(value) == 2 and all(type(v) is int for v in value)
    return isinstance(value, list) and not is_pair


def _json_values(text: str, origin: str, findings: Findings) -> Iterator[Any]:
    """Yield the values in `text`, however they are spread over lines."""
    decoder, position = json.JSONDecoder(strict=False), 0
    while (position := json.decoder.WHITESPACE.match(text, position).end()) < len(text):  # type: ignore[attr-defined]
        try:
            value, end = decoder.raw_decode(text, position)
        except (ValueError, RecursionError) as error:
            line = text.count("\n", 0, position) + 1
            if position and "\n" not in text[position:].strip():
                findings.skip("last records that were cut off", 1, f"{origin}, line {line}")
                return
            raise InputError(
                f"{origin}, line {line}: is not valid JSON ({getattr(error, 'msg', 'too deep')}). "
                "Mend or remove the record that starts there."
            ) from error
        if end - position > MAX_PAGE_BYTES and isinstance(value, dict):
            findings.skip(f"pages over {MAX_PAGE_BYTES >> 20} MiB")
        else:
            yield value
        position = end
