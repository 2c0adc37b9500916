"""Tables as CSV files that spreadsheets open safely."""

import csv
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import pandas as pd

from ..._graph.values import present
from ..._support.credentials import without_credentials
from ..._support.files import PathLike, atomic_path
from ..batches import Columns
from ..tables.cells import as_spreadsheet_text, to_json


def write_csv(table: pd.DataFrame, path: PathLike) -> None:
    """Write a table, such as that of `match_urls`, whole or not at all.

    Text that begins like a formula gets an apostrophe before it, so that it stays text.

    Parameters
    ----------
    table : pandas.DataFrame
        Its index is written too, unless it merely numbers the rows.
    path : path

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
    write_columns(columns, path)


def write_columns(columns: Columns, path: PathLike, separator: str = ",") -> None:
    """Write columns under a header, compressed if the name asks for it."""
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
