"""A table that this package wrote, and that a person may have edited in a spreadsheet."""

import codecs
from pathlib import Path

import pandas as pd

from ..._support.files import PathLike
from ..contents import read_bytes, text_stream
from ..source_rows import Inventory
from .delimited import read_delimited
from .records import frame_table, sheet_tables
from .table import Table


def edited_tables(source: pd.DataFrame | PathLike, encoding: str | None) -> list[Table]:
    """Return a DataFrame or a text file as one table, or each sheet of a workbook."""
    if isinstance(source, pd.DataFrame):
        return [frame_table(source)]
    path = Path(source).expanduser()
    data = read_bytes(path)
    if data.startswith(b"PK\x03\x04"):
        return list(sheet_tables(data, str(path), Inventory()))
    # The file may still be as it was written, whatever the other inputs are in.
    encoding = None if data.startswith(codecs.BOM_UTF8) else encoding
    return [read_delimited(text_stream(data, str(path), encoding), str(path), None, Inventory())]
