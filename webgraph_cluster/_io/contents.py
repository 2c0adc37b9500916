"""From a file to its bytes and text, within stated limits."""

import io
import os
from contextlib import suppress
from pathlib import Path
from typing import IO

from .._support.errors import InputError, option, warn
from .._support.files import Source, opened

MAX_FILE_BYTES = 4 * 2**30
MAX_SITEMAP_BYTES = 256 * 2**20
MAX_PAGE_BYTES = 32 * 2**20
MAX_FIELD_LENGTH = 16 * 2**20


def read_bytes(path: Source, limit: int = MAX_FILE_BYTES) -> bytes:
    """Return a file's bytes after decompression."""
    with opened(path) as stream, io.BytesIO() as data:
        # A file that is too large as it lies on disk need not be read to know it.
        size = path.stat().st_size if isinstance(path, Path) else 0
        while size <= limit and (chunk := stream.read(2**24)):
            data.write(chunk)
            size = data.tell()
        if size > limit:
            raise InputError(
                f"{path}: is over the limit of {limit // 2**20:,} MiB for such a file, "
                "after any decompression. Split it into smaller files."
            )
        return data.getvalue()


def page_bytes(path: Path) -> bytes:
    """Return a saved page after decompression, or its start if it is over `MAX_PAGE_BYTES`."""
    # Setting up to decompress takes longer than reading a plain page. Errors are left to `opened`.
    with suppress(OSError), path.open("rb", buffering=0) as file:
        if os.fstat(file.fileno()).st_size <= MAX_PAGE_BYTES:
            data = file.readall()
            if data[:64].lstrip().startswith(b"<"):
                return data
    with opened(path) as stream:
        return stream.read(MAX_PAGE_BYTES + 1)


def text_stream(data: bytes, origin: str, encoding: str | None) -> IO[str]:
    """Return the text of an exported file, with its line ends as they are."""
    from w3lib.encoding import read_bom

    marked, mark = read_bom(data)
    data, encoding = data.removeprefix(mark or b""), marked or encoding
    # Spreadsheets on Windows save Windows-1252, which nothing marks.
    for codec in [encoding] if encoding else ["utf-8", "cp1252"]:
        with suppress(UnicodeError, LookupError):
            data.decode(codec)
            break
    else:
        raise InputError(
            f"{origin}: is not text in {encoding or 'UTF-8, UTF-16 or Windows-1252'}. "
            f"Save it as UTF-8, or name its encoding with {option('encoding')}."
        )
    if codec == "cp1252" and not encoding:
        warn(
            f"{origin}: is read as Windows-1252. If its letters look wrong, give "
            f"{option('encoding')}."
        )
    return io.TextIOWrapper(io.BytesIO(data), codec, newline="")


def page_text(data: bytes, encoding: str | None, content_type: str | None = None) -> str:
    """Return the text of a web page, by HTML's rules. The user's `encoding` acts as its header."""
    from w3lib.encoding import html_to_unicode

    return html_to_unicode(f"text/html; charset={encoding}" if encoding else content_type, data)[1]
