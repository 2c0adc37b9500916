"""Files and DataFrames as partitioned Dask tables, whose columns the ordinary reader finds."""

import os
import warnings
from dataclasses import replace
from typing import Any, NamedTuple

import pandas as pd

from .._graph.values import as_key
from .._io.options import ReadOptions
from .._io.source_rows import Columns, Inventory, mostly_urls
from .._io.tables import column_names as names
from .._io.tables.column_names import chosen, named
from .._io.tables.link_table import is_undirected
from .._io.tables.page_table import read_page_table
from .._io.tables.records import frame_table, typed_table
from .._io.tables.roles import LinkRoles, PageRoles, find_roles
from .._io.tables.table import SAMPLE_ROWS, Table
from .._support.errors import InputError, either, import_extra, option, warn
from .text_files import TextFile, inspect_file, read_span, spans

# A worker needs some fifty times a block's size while it turns URLs into terms.
BLOCK_BYTES = 4_000_000

_PARQUET = (".parquet", ".pq")


class Plan(NamedTuple):
    """What is decided once, from the first rows: how cells are read, and which hold pages."""

    template: Table
    roles: PageRoles | LinkRoles

    def table(self, rows: pd.DataFrame) -> Table:
        """Return one partition as the ordinary reader would have it."""
        columns: Columns = {str(name): cells.tolist() for name, cells in rows.items()}
        if self.template.is_text:
            return replace(self.template, columns=columns)
        return typed_table(self.template.origin, columns, self.template.has_header)


def as_frame(source: Any, options: ReadOptions, blocksize: int | None) -> tuple[Any, Plan]:
    """Return a Dask DataFrame, and the plan for reading each of its partitions."""
    dd = import_extra("dask.dataframe", "dask", "Working with Dask")
    if isinstance(source, pd.DataFrame):
        source = dd.from_pandas(source, chunksize=50_000, sort=False)
    if isinstance(source, dd.DataFrame):
        return _planned(source, "the DataFrame", options)
    given = [source] if isinstance(source, str | os.PathLike) else source
    if not isinstance(given, list | tuple) or not given:
        raise InputError(
            f"Expected a Dask DataFrame or a glob of files, not {type(source).__name__}."
        )
    paths = [path for pattern in given for path in _matching(os.fspath(pattern))]
    if all(path.endswith(_PARQUET) for path in paths):
        return _planned(dd.read_parquet(paths), str(given[0]), options)
    return _text_frame(dd, list(map(inspect_file, paths)), options, blocksize)


def _planned(frame: Any, origin: str, options: ReadOptions) -> tuple[Any, Plan]:
    heads = (frame.partitions[n].head(10 * SAMPLE_ROWS) for n in range(frame.npartitions))
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Insufficient elements")
        head = next((head for head in heads if len(head)), frame._meta)
    table = frame_table(head.reset_index(drop=True), origin)
    frame = frame.rename(columns=dict(zip(frame.columns, table.columns, strict=True)))
    return frame, Plan(replace(table, columns={}), _roles(table, options))


def _text_frame(
    dd: Any, files: list[TextFile], options: ReadOptions, blocksize: int | None
) -> tuple[Any, Plan]:
    """Join files by the names of their columns. Those of pages take the first file's names."""
    filled = [file for file in files if len(file.head)]
    if not filled:
        raise InputError(f"{files[0].file}: is empty, with no pages or links. Export it again.")
    first, roles = filled[0].head, [_roles(file.head, options) for file in filled]
    parts, columns = [], {}  # type: ignore[var-annotated]
    for file, its_roles in zip(filled, roles, strict=True):
        head = file.head
        if head.has_header != first.has_header or is_undirected(head) != is_undirected(first):
            raise InputError(
                f"{file.file}: is laid out unlike {first.origin}. Give them the same first lines."
            )
        renamed = {old: new for old, new in zip(its_roles, roles[0], strict=True) if old and new}
        columns |= dict.fromkeys(renamed.get(name, name) for name in file.head.columns)
        parts += [(file.file, file.dialect, span, renamed) for span in spans(file, blocksize)]
    meta = pd.DataFrame(columns=list(columns), dtype="string")
    frame = dd.from_map(_read_part, parts, args=[list(columns)], meta=meta, enforce_metadata=False)
    return frame, Plan(replace(first, columns={}, short_rows=()), roles[0])


def _read_part(part: tuple[Any, ...], wanted: list[str]) -> pd.DataFrame:
    file, dialect, span, renamed = part
    rows = pd.DataFrame(read_span(file, dialect, span).columns, dtype="string")
    return rows.rename(columns=renamed).reindex(columns=wanted, fill_value="").astype("string")


def _roles(table: Table, options: ReadOptions) -> PageRoles | LinkRoles:
    """Find the columns as `read` does, but never assume that the first one holds the pages."""
    for choice in options.columns().values():
        if chosen(table.columns, choice) is None:
            raise InputError(
                f"{table.origin}: has no column {choice!r} among {list(table.columns)[:20]}."
            )
    roles = find_roles(table, options)
    if isinstance(roles, LinkRoles):
        return roles
    if table.has_header and options.url_column is None:
        is_named = roles.host or named([roles.key], names.URL + names.ID)
        if not is_named and not mostly_urls(list(map(as_key, table.sample(roles.key)))):
            raise InputError(
                f"{table.origin}: no URLs were found in {list(table.columns)[:20]}. "
                f"Name the column with {option('url_column')}."
            )
    if len(read_page_table(table, roles, options, Inventory())) < len(table):
        warn(
            "Rows that are no pages, such as assets, errors and redirects, are left out. "
            f"{either('keep_non_pages=True', '--keep-non-pages')} keeps them."
        )
    return roles


def _matching(pattern: str) -> list[str]:
    import fsspec

    system, path = fsspec.core.url_to_fs(pattern)
    found = system.find(path) if system.exists(path) else system.glob(path)
    found = [name for name in found if name.rpartition("/")[2][0] not in "._"]
    if not found:
        raise InputError(f"{pattern}: matches no file. Check the name and the folder you are in.")
    return [system.unstrip_protocol(name) for name in sorted(found)]
