"""Delimited files as partitions, in the layout that the ordinary reader finds for each file."""

import io
import os
import re
from itertools import pairwise
from typing import IO, NamedTuple

from .._io.contents import read_bytes, text_stream
from .._io.source_rows import Inventory
from .._io.sources import binary_kind, text_kind
from .._io.tables.delimited import Dialect, find_dialect, read_delimited
from .._io.tables.table import Table
from .._support.errors import InputError, either
from .._support.files import opened

_HEAD_BYTES = 2**20
_COMPRESSED = (b"\x1f\x8b", b"BZh", b"\xfd7zXZ", b"\x28\xb5\x2f\xfd")
_OPEN_CELL = re.compile(rb'[\t\n]"[^"]*(?:""[^"]*)*\Z')


class RemoteFile(NamedTuple):
    """A file on any of fsspec's file systems, which `opened` takes as it does a path."""

    url: str

    def __str__(self) -> str:
        return self.url.removeprefix("file://")

    def open(self, mode: str) -> IO[bytes]:
        import fsspec

        system, path = fsspec.core.url_to_fs(self.url)
        return system.open(path, mode)


class TextFile(NamedTuple):
    """A file with its first rows as a table. `size` is None if it can only be read whole."""

    file: RemoteFile
    dialect: Dialect
    head: Table
    size: int | None


def inspect_file(url: str) -> TextFile:
    """Find a file's layout from its start."""
    file = RemoteFile(url)
    with opened(file) as stream:
        data = stream.read(_HEAD_BYTES + 1)
    with file.open("rb") as raw:
        is_compressed, size = raw.read(6).startswith(_COMPRESSED), raw.seek(0, os.SEEK_END)
    if kind := binary_kind(data):
        raise _not_delimited(file, kind)
    # A line break is one byte in all but UTF-16 and UTF-32, whose text is full of zeros.
    is_wide, is_cut = b"\0" in data, len(data) > _HEAD_BYTES
    if is_cut:
        data = data[:_HEAD_BYTES] if is_wide else data[: data.rfind(b"\n") + 1]
    text = text_stream(data, str(file), None).read()
    if (kind := text_kind(text[:65_536], str(file))) != "table":
        raise _not_delimited(file, kind)
    if is_cut:
        text = _whole_rows(text)
    dialect = find_dialect(io.StringIO(text, newline=""), str(file), None)
    head = _table(io.StringIO(text, newline=""), file, dialect, is_first=True)
    has_breaks = any("\n" in cell for cells in head.columns.values() for cell in cells)
    return TextFile(file, dialect, head, None if is_compressed or is_wide or has_breaks else size)


def spans(text_file: TextFile, blocksize: int | None) -> list[tuple[int, int] | None]:
    """Return the first and the end byte of each partition, or None for the whole file."""
    size = text_file.size
    if size is None or blocksize is None or size <= blocksize:
        return [None]
    # The first must hold the header and all above it.
    first = max(blocksize, min(size, 200 * (text_file.dialect.layout.start + 1)))
    return list(pairwise([0, *range(first, size, blocksize), size]))


def read_span(file: RemoteFile, dialect: Dialect, span: tuple[int, int] | None) -> Table:
    """Read the lines that begin within a span of bytes."""
    if span is None:
        data = read_bytes(file)
    else:
        with file.open("rb") as stream:
            if span[0]:
                stream.seek(span[0] - 1)
                stream.readline()
            data = stream.read(max(span[1] - stream.tell(), 0))
            data += stream.readline() if data[-1:] not in (b"", b"\n") else b""
        if _cuts_a_cell(data, dialect.separator):
            remedy = either("blocksize=None", "--whole-files")
            raise InputError(
                f"{file}: has cells that hold line breaks or a stray quotation mark. Pass {remedy}."
            )
    text = text_stream(data, str(file), None) if data else io.StringIO()
    return _table(text, file, dialect, is_first=not span or not span[0])


def _cuts_a_cell(data: bytes, separator: str) -> bool:
    # Between tabs, quotation marks need not come in pairs, and only one that opens a cell counts.
    if separator == "\t":
        return bool(_OPEN_CELL.search(b"\n" + data))
    return separator in ",;|" and data.count(b'"') % 2 == 1


def _table(stream: IO[str], file: RemoteFile, dialect: Dialect, *, is_first: bool) -> Table:
    layout = dialect.layout if is_first else dialect.layout._replace(start=0)
    return read_delimited(stream, str(file), dialect.separator, Inventory(), layout)


def _whole_rows(text: str) -> str:
    """Drop the last lines of a file's start, as far as they leave a quoted field open."""
    lines, is_open, end = text.splitlines(keepends=True)[:-1], False, 0
    for count, line in enumerate(lines, 1):
        is_open ^= line.count('"') % 2 == 1
        end = end if is_open else count
    return "".join(lines[: end or len(lines)])


def _not_delimited(file: RemoteFile, kind: str) -> InputError:
    return InputError(
        f"{file}: is {kind}, and Dask reads only CSV, TSV, URL lists and Parquet. "
        "Convert it to one of those, or read it with read()."
    )
