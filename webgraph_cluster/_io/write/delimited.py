"""Tables as CSV files that spreadsheets open safely."""

import csv
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import pandas as pd

from ..._graph.values import present
from ..._support.credentials import without_credentials
from ..._support.errors import InputError, import_extra, quoted
from ..._support.files import PathLike, atomic_path, format_of
from ..source_rows import Columns
from ..tables.cells import as_spreadsheet_text, to_json
from ..xml_text import NOT_IN_XML

_OTHER_FORMATS = frozenset(
    ".xls .xlsm .xlsb .ods .json .jsonl .jl .ndjson .parquet .pq .feather .html .htm .xml .pdf "  # noqa: SIM905
    ".zip .png .gexf .graphml .pkl .sqlite .db .docx .yaml .yml".split()
)
_SHEET_ROWS, _CELL_LENGTH = 1_048_576, 32_767


def write_csv(table: pd.DataFrame, path: PathLike) -> None:
    """Write a table, such as that of `match_urls`, whole or not at all.

    Text that begins like a formula gets an apostrophe before it, so that it stays text.

    Parameters
    ----------
    table : pandas.DataFrame
        Its index is written too, unless it merely numbers the rows.
    path : path
        A name that ends in ``.tsv`` gives tabs, and ``.xlsx`` a workbook (the ``excel`` extra).
        The endings of other formats are refused, and so is a file that was read as input.

    See Also
    --------
    write_tables, write_graph, write_report

    Examples
    --------
    >>> import pathlib, tempfile, pandas as pd, webgraph_cluster as wc
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     wc.write_csv(pd.DataFrame({"title": ["=1+1"]}), f"{folder}/table.csv")
    ...     pathlib.Path(folder, "table.csv").read_text().split()
    ['title', "'=1+1"]
    """
    if any(table.index.names) or table.index.inferred_type not in ("integer", "empty"):
        table = table.reset_index(allow_duplicates=True)
    columns: Columns = {}
    for name, values in table.items():
        columns = beside(columns, {name: values.tolist()})
    form = format_of(path)
    if form in _OTHER_FORMATS or (form == ".xlsx" and Path(path).suffix.lower() != form):
        raise InputError(
            f"{path}: a table cannot be written so. End its name in .csv, .tsv or .xlsx."
        )
    if form == ".xlsx":
        _write_workbook(columns, path)
    else:
        write_columns(columns, path, "\t" if form in (".tsv", ".tab") else ",")


def write_columns(columns: Columns, path: PathLike, separator: str = ",") -> None:
    """Write columns under a header, whole or not at all, compressed if the name asks for it."""
    from xopen import xopen

    cells = [list(map(_cell, (name, *values))) for name, values in columns.items()]
    # Excel needs the byte order mark to read anything but ASCII; other tools prefer none.
    is_ascii = all(cell.isascii() for column in cells for cell in column)
    encoding = "utf-8" if is_ascii or separator != "," else "utf-8-sig"
    with (
        atomic_path(path) as scratch,
        xopen(scratch, "wt", encoding=encoding, errors="replace", newline="", threads=0) as file,
    ):
        csv.writer(file, delimiter=separator).writerows(zip(*cells, strict=True))


def _write_workbook(columns: Columns, path: PathLike) -> None:
    from lxml.etree import SerialisationError

    openpyxl = import_extra("openpyxl", "excel", "Writing xlsx")
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet()

    def cell(value: Any) -> Any:
        if (value := present(value)) is None or isinstance(value, int | float):
            return value
        text = NOT_IN_XML.sub(" ", value if isinstance(value, str) else _cell(value))
        if len(text) > _CELL_LENGTH:
            raise InputError(f"{path}: {quoted(text)} is too long for a cell. Write CSV instead.")
        written = openpyxl.cell.WriteOnlyCell(sheet, text)
        written.data_type = "s"  # never a formula
        return written

    if max(map(len, columns.values()), default=0) >= _SHEET_ROWS:
        raise InputError(f"{path}: a sheet holds only {_SHEET_ROWS:,} rows. Write CSV instead.")
    rows = [list(map(cell, row)) for row in (columns, *zip(*columns.values(), strict=True))]
    with atomic_path(path) as scratch:
        try:
            for row in rows:
                sheet.append(row)
            book.save(scratch)
        except SerialisationError as error:  # how lxml reports a full disk
            with suppress(SerialisationError):
                sheet._writer.close()  # or else it complains again when it is collected
            raise OSError(str(error)) from error


def _cell(value: Any) -> str:
    if isinstance(value, str):
        return as_spreadsheet_text(without_credentials(value).replace("\0", " "))
    value = present(value)
    if value is None:
        return ""
    if isinstance(value, int | float):
        return str(value)
    is_collection = isinstance(value, Iterable)
    return to_json(value) if is_collection else as_spreadsheet_text(str(value))


def beside(ours: Columns, theirs: Mapping[Any, Sequence[Any]]) -> Columns:
    """Return both sets of columns; one of the user's that bears a name of ours is renamed."""
    joined = dict(ours)
    for name, values in theirs.items():
        name = str(name)
        while name in joined:
            name += "_original"
        joined[name] = values
    return joined
