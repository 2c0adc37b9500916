"""Tables that are not delimited text: DataFrames, Parquet and workbooks."""

import ast
import io
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from ..._graph.dates import is_full_date
from ..._graph.values import as_key
from ..._support.errors import InputError, import_extra
from ..._text.column_labels import plain_name
from ..source_rows import Columns, Inventory
from . import column_names as names
from .column_names import named
from .table import Table, table_from_rows, unique_names


def frame_table(frame: pd.DataFrame, origin: str = "the DataFrame") -> Table:
    """Return a DataFrame's columns, and its index if that has a name or holds text."""
    if any(frame.index.names) or frame.index.inferred_type == "string":
        frame = frame.reset_index(allow_duplicates=True)
    has_header = not all(isinstance(name, int) for name in frame.columns)
    titles = unique_names(frame.columns if has_header else [""] * frame.shape[1])
    columns = (frame.iloc[:, place].tolist() for place in range(frame.shape[1]))
    return typed_table(origin, dict(zip(titles, columns, strict=True)), has_header)


def typed_table(origin: str, columns: Columns, has_header: bool = True) -> Table:
    """Return a table of values. Scrapy's lists of one URL or one title become that value."""
    single = named(columns, names.URL + names.SOURCE + names.TARGET + names.TITLE + names.STATUS)
    for name, cells in columns.items():
        if not {list, np.ndarray} & set(map(type, cells)) or plain_name(name) == "embedding":
            continue
        cells = [cell.tolist() if isinstance(cell, np.ndarray) else cell for cell in cells]
        is_single = name in single and not named([name], names.OUTLINKS)
        if is_single and all(len(cell) <= 1 for cell in cells if isinstance(cell, list)):
            cells = [next(iter(cell), None) if isinstance(cell, list) else cell for cell in cells]
        columns[name] = cells
    return Table(origin, with_keys_split(columns), has_header)


def with_keys_split(columns: Columns) -> Columns:
    """Give a column to each dimension that Search Console's API lists, unnamed, under "keys"."""
    if "keys" not in columns or "clicks" not in columns:
        return columns
    found: Columns = {}
    with suppress(ValueError, SyntaxError, TypeError):
        lists = [ast.literal_eval(c) if isinstance(c, str) else c for c in columns["keys"]]
        for cells in list(zip(*lists, strict=True)):
            forms = {
                "page": all("://" in cell for cell in cells),
                "date": all(map(is_full_date, cells)),
                "device": set(cells) <= {"DESKTOP", "MOBILE", "TABLET"},
                "country": all(len(cell) == 3 and cell.islower() for cell in cells),
                "query": True,
            }
            free = (name for name, fits in forms.items() if fits and name not in found)
            found[next(free, f"key_{len(found) + 1}")] = list(cells)
    return found | {n: c for n, c in columns.items() if n != "keys"} if found else columns


def parquet_table(source: bytes | Path, origin: str) -> Table:
    """Read a Parquet file's bytes, or a folder of such files."""
    import_extra("pyarrow", "parquet", "Reading Parquet")
    try:
        frame = pd.read_parquet(io.BytesIO(source) if isinstance(source, bytes) else source)
    except Exception as error:  # pyarrow's errors have no common class with pandas' own
        raise InputError(f"{origin}: is damaged Parquet ({error}). Export it again.") from error
    return frame_table(frame, origin)


def sheet_tables(data: bytes, origin: str, inventory: Inventory) -> Iterator[Table]:
    """Yield each sheet of an xlsx workbook."""
    openpyxl = import_extra("openpyxl", "excel", "Reading xlsx")
    try:
        workbook = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
        sheets = {}
        for sheet in workbook.worksheets:
            sheet.reset_dimensions()  # some exporters state a size of one cell
            sheets[sheet.title] = list(sheet.iter_rows(values_only=True))
    except MemoryError:
        raise
    except Exception as error:  # openpyxl raises whatever a damaged part leads to
        raise InputError(f"{origin}: is a damaged workbook ({error}). Save it again.") from error
    for title, cells in sheets.items():
        width = max(map(len, cells), default=0)
        rows = ([*map(as_key, row), *[""] * (width - len(row))] for row in cells)
        table = table_from_rows(f"{origin}, sheet {title!r}", enumerate(rows, 1), inventory)
        # A cell that is a number has just been written with a point.
        has_fractions = any(type(cell) is float and cell % 1 for row in cells for cell in row)
        yield replace(table, decimal_mark="." if has_fractions else None)
