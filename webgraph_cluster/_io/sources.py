"""Telling what a source is by its content, and handing it to its reader."""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import IO, Any

import networkx as nx
import pandas as pd

from .._graph.dates import period_of
from .._support.errors import InputError, either, quoted
from .._support.files import Source, format_of, opened
from .archives import archive_members, is_parquet_folder
from .contents import MAX_FILE_BYTES, MAX_SITEMAP_BYTES, page_text, read_bytes, text_stream
from .crawls import sitemap
from .crawls.html_folder import HTML_START, read_html_folder
from .crawls.warc import read_warc
from .graphs.graph_files import is_node_link, read_graph_file
from .graphs.networkx_graph import read_graph
from .options import ReadOptions
from .source_rows import Inventory, LinkBatch, PageBatch, sparse_columns_of
from .tables.bookmarks import BOOKMARKS_START, html_bookmarks
from .tables.column_names import chosen
from .tables.delimited import read_delimited
from .tables.exports import is_list_of_filters
from .tables.json_records import json_table, json_values
from .tables.link_table import read_link_table
from .tables.page_table import read_page_table
from .tables.records import frame_table, parquet_table, sheet_tables, typed_table
from .tables.roles import LinkRoles, NoPagesError, find_roles
from .tables.table import Table
from .tables.url_lists import single_urls
from .xml_text import declared_encoding, root_name

# A file's format is told from this much of its start.
_HEAD = 65_536
_GML = re.compile(r"(?:\s*+(?:#|Creator|Version).*\n)*+\s*graph\s*\[")
_PAJEK = re.compile(r"(?:\s*+%.*\n)*+\s*\*(?:network|vertices)\b", re.IGNORECASE)
_JSON = re.compile(r'\s*(?:\{\s*["}]|\[\s*[\[\]{"\d])')
_MARKUP = re.compile(r"\s*<[?!\w](?!\w*://)")
_UNSUPPORTED = {
    b"\xd0\xcf\x11\xe0": "an old Excel file",
    b"%PDF": "a PDF",
    b"SQLite format": "a database",
}
# These formats would be misread as tables. Each is known by its start, and has a remedy.
_UNSUPPORTED_TEXT = {
    r'.*(?<!\\)"(?:GET|POST|HEAD) \S+ HTTP/\d|(?:#.*\n)*#Fields: date': (
        "a server's access log. Give a list of the paths that were asked for"
    ),
    r"nodedef>": "a GDF graph. Export it as GEXF or GraphML",
    r"%%?MatrixMarket": "a MatrixMarket matrix. Give nx.from_scipy_sparse_array's graph of it",
    r"(?:strict )?(?:di)?graph\b[^\n\[]*\s*\{": "a DOT graph. Export it as GraphML",
    r"dl\s+n\s*=": "a UCINET DL graph. Export it as an edge list",
}


def binary_kind(head: bytes) -> str | None:
    """Return the format that a file's first bytes show, or None if it must be decoded to tell."""
    if BOOKMARKS_START.match(head):
        return "bookmarks"
    if HTML_START.match(head[:1_024]):
        return "HTML"
    kinds = {b"WARC/": "WARC", b"PAR1": "Parquet", b"PK\x03\x04": "zip", **_UNSUPPORTED}
    for signature, kind in kinds.items():
        if head.lstrip().startswith(signature):
            return kind
    return "a tar archive" if head[257:262] == b"ustar" else None


def text_kind(head: str, origin: str) -> str:
    """Return the format that a text's start shows: "XML", "GML", "Pajek", "JSON" or "table"."""
    for start, refusal in _UNSUPPORTED_TEXT.items():
        if re.match(start, head.lstrip(), re.IGNORECASE):
            raise NoPagesError(f"{origin}: is {refusal}.")
    if (ending := format_of(origin)) in (".sif", ".tgf", ".adjlist"):  # nothing else marks these
        raise NoPagesError(f"{origin}: is a {ending} graph. Export it as GraphML or an edge list.")
    patterns = {"XML": _MARKUP, "GML": _GML, "Pajek": _PAJEK, "JSON": _JSON}
    return next((kind for kind, pattern in patterns.items() if pattern.match(head)), "table")


class SourceReader:
    """Reads sources one after another into the same inventory. `paths` are the files read."""

    def __init__(self) -> None:
        self.inventory = Inventory()
        self.columns_seen: dict[str, None] = {}
        self.roles_seen: set[str] = set()  # the roles whose chosen column was found
        self.paths: dict[Path, None] = {}
        self.days: tuple[str, str] | None = None  # the period of the last table of dates

    def read(self, source: Any, options: ReadOptions) -> None:
        """Read a path, a DataFrame, a graph, or a list of paths, URLs or records."""
        if isinstance(source, str) and re.match(r"https?://", source, re.IGNORECASE):
            remedy = either("give a list of URLs to from_pages()", "put the URLs in a text file")
            raise InputError(
                f"{quoted(source)} is an address, and nothing is ever fetched. "
                f"Download the file first, or {remedy}."
            )
        if isinstance(source, str | os.PathLike):
            with self._source(str(source)):
                self._read_path(Path(source).expanduser(), options)
        elif isinstance(source, pd.DataFrame | pd.Series):
            with self._source("the DataFrame"):
                self._read_table(frame_table(pd.DataFrame(source)), options)
        elif isinstance(source, nx.Graph):
            with self._source("the graph"):
                read_graph(source, "the graph", self.inventory)
        elif isinstance(source, list | tuple | set) or hasattr(source, "__next__"):
            self._read_items(source, options)
        else:
            raise InputError(f"Cannot read a {type(source).__name__}. Give a path or a DataFrame.")

    def check_columns(self, options: ReadOptions) -> None:
        """Refuse a column that the user named and no table has."""
        for role, choice in options.columns().items():
            if role not in self.roles_seen:
                found = ", ".join(map(repr, list(self.columns_seen)[:30]))
                place = " in a table of pages" if role in ("title", "text") else ""
                raise InputError(f"There is no column {choice!r}{place}. Choose among {found}.")

    @contextmanager
    def _source(self, name: str) -> Iterator[None]:
        """Mark the rows read within this block as coming from one of the user's sources."""
        inventory = self.inventory
        n_pages, n_links = len(inventory.pages), len(inventory.links)
        yield
        batches: list[PageBatch | LinkBatch] = [
            *inventory.pages[n_pages:],
            *inventory.links[n_links:],
        ]
        for batch in batches:
            batch.source = len(inventory.source_names)
        inventory.source_names.append(name)

    def _read_items(self, source: Iterable[Any], options: ReadOptions) -> None:
        if hasattr(source, "read"):
            raise InputError("Cannot read an open file. Give its path instead.")
        items = list(source)
        if all(isinstance(item, str | os.PathLike) and os.path.exists(item) for item in items):
            for item in items:
                self.read(item, options)
            return
        with self._source("the list"):
            if all(isinstance(item, dict) for item in items):
                self._read_table(typed_table("the records", sparse_columns_of(items)), options)
            else:
                self._read_table(frame_table(pd.DataFrame(items)), options)

    def _read_path(self, path: Path, options: ReadOptions) -> None:
        if path.resolve() in self.paths and options.expect is None:
            return self.inventory.skip("files that were given twice", 1, str(path))
        self.paths[path.resolve()] = None
        if path.is_dir():
            if is_parquet_folder(path):
                return self._read_table(parquet_table(path, str(path)), options)
            return read_html_folder(path, options, self.inventory)
        if path.exists() and not path.is_file():
            raise InputError(f"{path}: is a pipe or a device. Save its content to a file first.")
        return self._read_file(path, options)

    def _read_file(self, path: Source, options: ReadOptions) -> None:
        with opened(path) as stream:
            head = stream.read(_HEAD)
        kind = binary_kind(head)
        if kind == "WARC":
            read_warc(path, options, self.inventory)
        elif kind == "Parquet":
            self._read_table(parquet_table(read_bytes(path), str(path)), options)
        elif kind == "bookmarks":
            records = list(html_bookmarks(page_text(read_bytes(path), options.encoding)))
            self._read_table(typed_table(str(path), sparse_columns_of(records)), options)
        elif kind == "zip":
            self._read_zip(path, options)
        elif kind == "HTML" and isinstance(path, Path):
            read_html_folder(path, options, self.inventory)
        elif kind:
            raise NoPagesError(f"{path}: is {kind}. Unpack it, or save it as CSV or xlsx.")
        else:
            is_sitemap = b"<urlset" in head or b"<sitemapindex" in head
            self._read_text(path, MAX_SITEMAP_BYTES if is_sitemap else MAX_FILE_BYTES, options)

    def _read_text(self, path: Source, limit: int, options: ReadOptions) -> None:
        origin, data = str(path), read_bytes(path, limit)
        stream = text_stream(data, origin, options.encoding or declared_encoding(data))
        del data
        head = stream.read(_HEAD)
        stream.seek(0)
        if "\0" in head:
            raise NoPagesError(f"{path}: is not a text file. Export it as CSV in UTF-8.")
        kind = text_kind(head, origin)
        if kind == "XML":
            self._read_xml(path, root_name(head), stream, options)
        elif kind in ("GML", "Pajek"):
            read_graph_file(stream.read(), kind, origin, self.inventory)
        elif kind == "JSON":
            values = list(json_values(stream.read(), origin, self.inventory))
            if len(values) == 1 and is_node_link(values[0]):
                read_graph_file(values[0], "node-link JSON", origin, self.inventory)
            else:
                self._read_table(json_table(values, origin), options)
        else:
            table = read_delimited(stream, origin, options.separator, self.inventory)
            stream.close()
            self._read_table(table, options)

    def _read_xml(self, path: Source, root: str, stream: IO[str], options: ReadOptions) -> None:
        if root in sitemap.ROOTS:
            self.paths |= dict.fromkeys(
                sitemap.read_sitemap(path, options.encoding, self.inventory)
            )
        elif root in ("gexf", "graphml"):
            form = "GEXF" if root == "gexf" else "GraphML"
            read_graph_file(stream.read(), form, str(path), self.inventory)
        else:
            raise NoPagesError(
                f"{path}: is XML with the root <{root}>. Give a sitemap, a feed, GEXF or GraphML."
            )

    def _read_zip(self, path: Source, options: ReadOptions) -> None:
        with archive_members(path) as members:
            if members is None:
                sheets = list(sheet_tables(read_bytes(path), str(path), self.inventory))
                readers = {
                    t.origin: partial(self._read_table, t)
                    for t in sheets
                    if len(t) or len(sheets) == 1
                }
                return self._read_parts(path, readers, "sheets", options)
            readers = {str(member): partial(self._read_file, member) for member in members}
            return self._read_parts(path, readers, "files of an archive", options)

    def _read_parts(
        self,
        path: Source,
        readers: Mapping[str, Callable[..., None]],
        noun: str,
        options: ReadOptions,
    ) -> None:
        """Read a workbook's sheets or an archive's files, passing over those with no pages."""
        errors, n_batches, self.days = [], len(self.inventory.pages), None
        for origin, read in readers.items():
            try:
                read(replace(options, has_siblings=len(readers) > 1))
            except NoPagesError as error:
                errors.append(error)
                self.inventory.skip(f"{noun} with no pages", 1, origin)
        if len(errors) == len(readers):
            raise errors[0] if errors else NoPagesError(f"{path}: is empty. Export it again.")
        # Search Console gives the dates of its table of pages only in a table beside it.
        exports = {export for batch in self.inventory.pages[n_batches:] for export in batch.exports}
        if len(exports) == 1:
            export = exports.pop()
            export.period = export.period or self.days

    def _read_table(self, table: Table, options: ReadOptions) -> None:
        if not len(table):
            raise NoPagesError(
                f"{table.origin}: is empty, with no pages or links. Export it again."
            )
        self.columns_seen |= dict.fromkeys(table.columns)
        if len(table.columns) == 1 and table.is_text:
            table.columns = {name: single_urls(cells) for name, cells in table.columns.items()}
        try:
            if options.has_siblings and is_list_of_filters(table):
                raise NoPagesError(f"{table.origin}: lists a report's filters. Give its pages.")
            roles = find_roles(table, options)
        except NoPagesError:
            self.days = period_of(map(str, next(iter(table.columns.values())))) or self.days
            raise
        self.roles_seen |= {
            role
            for role, choice in options.columns().items()
            if chosen(table.columns, choice) is not None
            and not (isinstance(roles, LinkRoles) and role in ("title", "text"))
        }
        self.inventory.readings.append(f"{Path(table.origin).name}: {roles}")
        if isinstance(roles, LinkRoles):
            read_link_table(table, roles, options, self.inventory)
        else:
            read_page_table(table, roles, options, self.inventory)
