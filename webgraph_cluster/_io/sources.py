"""Telling what a source is by its content, and handing it to its reader."""

import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import networkx as nx
import pandas as pd

from .._support.errors import InputError, quoted
from .._support.files import opened
from .._text.names import plain_name
from .batches import Findings, columns_of
from .contents import MAX_SITEMAP_BYTES, read_bytes, text_stream
from .crawls.html_folder import HTML_START, read_html_folder
from .crawls.sitemap import read_sitemap
from .crawls.warc import read_warc
from .graphs.graph_files import read_graph, read_graph_file
from .options import ReadOptions
from .tables.delimited import read_delimited
from .tables.link_table import read_link_table
from .tables.page_table import read_page_table
from .tables.records import frame_table, json_table, sheet_tables
from .tables.roles import LinkRoles, PageRoles, find_roles
from .tables.table import Table
from .xml_text import root_name

_HEAD = 65_536
_GML = re.compile(r"(?:\s*(?:#|Creator|Version).*\n)*\s*graph\s*\[")
_PAJEK = re.compile(r"(?:\s*%.*\n)*\s*\*(?:network|vertices)\b", re.IGNORECASE)
_JSON = re.compile(r'\s*(?:\{\s*["}]|\[\s*[\[\]{"\d])')
_BINARY = {b"\xd0\xcf\x11\xe0": "an old Excel file", b"PAR1": "a Parquet file", b"%PDF": "a PDF"}


class SourceReader:
    """Reads sources one after another into the same findings."""

    def __init__(self) -> None:
        self.findings = Findings()
        self.columns_seen: dict[str, None] = {}

    def read(self, source: Any, options: ReadOptions) -> None:
        """Read a path, a DataFrame, a graph, or a list of paths, URLs or records."""
        if isinstance(source, str) and re.match(r"https?://", source, re.IGNORECASE):
            raise InputError(
                f"{quoted(source)} is an address, and nothing is ever fetched. "
                "Download the file first, or give a list of URLs to from_pages()."
            )
        if isinstance(source, str | os.PathLike):
            self._read_path(Path(source).expanduser(), options)
        elif isinstance(source, pd.DataFrame | pd.Series):
            self._read_table(frame_table(pd.DataFrame(source)), options)
        elif isinstance(source, nx.Graph):
            read_graph(source, "the graph", self.findings)
        elif isinstance(source, list | tuple | set) or hasattr(source, "__next__"):
            self._read_items(source, options)
        else:
            raise InputError(f"Cannot read a {type(source).__name__}. Give a path or a DataFrame.")

    def check_columns(self, options: ReadOptions) -> None:
        """Refuse a column that the user named and no table has."""
        seen = set(map(plain_name, self.columns_seen))
        for choice in (options.url_column, options.source_column, options.target_column):
            if isinstance(choice, str) and plain_name(choice) not in seen:
                found = ", ".join(map(repr, list(self.columns_seen)[:30]))
                raise InputError(f"There is no column {choice!r}. Choose among {found}.")

    def _read_items(self, source: Iterable[Any], options: ReadOptions) -> None:
        if hasattr(source, "read"):
            raise InputError("Cannot read an open file. Give its path instead.")
        items = list(source)
        if items and all(isinstance(item, dict) for item in items):
            self._read_table(Table("the records", columns_of(items)), options)
        elif all(isinstance(item, str | os.PathLike) and os.path.exists(item) for item in items):
            for item in items:
                self.read(item, options)
        else:
            self._read_table(frame_table(pd.DataFrame(items)), options)

    def _read_path(self, path: Path, options: ReadOptions) -> None:
        if path.is_dir():
            return read_html_folder(path, options, self.findings)
        if path.exists() and not path.is_file():
            raise InputError(f"{path}: is a pipe or a device. Save its content to a file first.")
        with opened(path) as stream:
            head = stream.read(_HEAD)
        for mark, kind in _BINARY.items():
            if head.startswith(mark):
                raise InputError(f"{path}: is {kind}. Save it as CSV or xlsx, or pass a DataFrame.")
        if head.lstrip().startswith(b"WARC/"):
            return read_warc(path, options, self.findings)
        if HTML_START.match(head[:1_024]):
            return read_html_folder(path, options, self.findings)
        if head.startswith(b"PK\x03\x04"):
            return self._read_workbook(path, options)
        is_sitemap = b"<urlset" in head or b"<sitemapindex" in head
        data = read_bytes(path, MAX_SITEMAP_BYTES) if is_sitemap else read_bytes(path)
        return self._read_text(path, data, options)

    def _read_text(self, path: Path, data: bytes, options: ReadOptions) -> None:
        origin, stream = str(path), text_stream(data, str(path), options.encoding)
        head = stream.read(_HEAD)
        stream.seek(0)
        if "\0" in head:
            raise InputError(f"{path}: is not a text file. Export it as CSV in UTF-8.")
        root = root_name(head) if re.match(r"\s*<[?!\w](?!\w*://)", head) else None
        if root in ("urlset", "sitemapindex"):
            read_sitemap(path, options.encoding, self.findings)
        elif root in ("gexf", "graphml"):
            form = "GEXF" if root == "gexf" else "GraphML"
            read_graph_file(stream.read(), form, origin, self.findings)
        elif root is not None:
            raise InputError(
                f"{path}: is XML with the root <{root}>. Give a sitemap, GEXF or GraphML."
            )
        elif _GML.match(head) or _PAJEK.match(head):
            form = "GML" if _GML.match(head) else "Pajek"
            read_graph_file(stream.read(), form, origin, self.findings)
        elif _JSON.match(head):
            self._read_table(json_table(stream, origin, self.findings), options)
        else:
            table = read_delimited(stream, origin, options.separator, self.findings)
            del data
            stream.close()
            self._read_table(table, options)

    def _read_workbook(self, path: Path, options: ReadOptions) -> None:
        errors, read_any = [], False
        for table in sheet_tables(read_bytes(path), str(path), self.findings):
            try:
                self._roles(table, options)
            except InputError as error:
                if "several columns" in str(error):
                    raise
                errors.append(error)
                self.findings.skip("sheets with no pages", bool(len(table)), table.origin)
            else:
                self._read_table(table, options)
                read_any = True
        if errors and not read_any:
            raise errors[0]

    def _roles(self, table: Table, options: ReadOptions) -> PageRoles | LinkRoles:
        if not len(table):
            raise InputError(f"{table.origin}: is empty, with no pages or links. Export it again.")
        self.columns_seen |= dict.fromkeys(table.columns)
        return find_roles(table, options)

    def _read_table(self, table: Table, options: ReadOptions) -> None:
        roles = self._roles(table, options)
        if isinstance(roles, LinkRoles):
            read_link_table(table, roles, options, self.findings)
        else:
            read_page_table(table, roles, options, self.findings)
