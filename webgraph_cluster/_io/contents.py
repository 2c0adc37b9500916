"""From a file to its bytes and text, within stated limits."""

import io
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from lzma import LZMAError
from pathlib import Path
from typing import IO, Any

from .._support.errors import InputError, warn

MAX_FILE_BYTES = 4 * 2**30
MAX_SITEMAP_BYTES = 256 * 2**20
MAX_PAGE_BYTES = 32 * 2**20
MAX_FIELD_LENGTH = 16 * 2**20

# Exports come in these. With every code page allowed, a short file of URLs is often misjudged.
_EXPORT_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]


@contextmanager
def opened(path: Path) -> Iterator[IO[bytes]]:
    """Open a file, compressed or not, and name it in any error of reading."""
    from xopen import xopen

    try:
        with xopen(path, "rb", threads=0) as stream:
            yield stream
    except FileNotFoundError:
        raise InputError(
            f"{path}: no such file. Check its name and the folder you are in."
        ) from None
    except (OSError, EOFError, ImportError, LZMAError, zlib.error) as error:
        raise InputError(
            f"{path}: cannot be read ({error}). Check that the file is whole and open to you."
        ) from error


def read_bytes(path: Path, limit: int = MAX_FILE_BYTES) -> bytes:
    """Return a file's bytes after decompression."""
    with opened(path) as stream, io.BytesIO() as data:
        while chunk := stream.read(2**24):
            if data.write(chunk) and data.tell() > limit:
                raise InputError(
                    f"{path}: is over the limit of {limit // 2**20:,} MiB for such a file, "
                    "after decompression. Split it into smaller files."
                )
        return data.getvalue()


def text_stream(data: bytes, origin: str, encoding: str | None) -> IO[str]:
    """Return the text of an exported file, with its line ends as they are."""
    match = _decoding(data, encoding, _EXPORT_ENCODINGS)
    if match is None:
        raise InputError(
            f"{origin}: is not text in {encoding or 'UTF-8, UTF-16 or Windows-1252'}. "
            "Save it as UTF-8, or name its encoding with encoding=."
        )
    if match.encoding == "cp1252" and not encoding:
        warn(f"{origin}: is read as Windows-1252. If its letters look wrong, give encoding=.")
    codec = "utf_8_sig" if match.encoding == "utf_8" else match.encoding
    return io.TextIOWrapper(io.BytesIO(data), codec, newline="")


def page_text(data: bytes, encoding: str | None) -> str:
    """Return the text of a web page, which may declare its own encoding."""
    return str(_decoding(data, encoding, None) or "")


def _decoding(data: bytes, encoding: str | None, allowed: list[str] | None) -> Any:
    import charset_normalizer

    allowed = [encoding] if encoding else allowed
    matches = charset_normalizer.from_bytes(data, cp_isolation=allowed, threshold=10)
    # The library ranks by how much a reading looks like prose, which URLs and prices do not.
    return min(matches, key=lambda match: match.encoding != "utf_8", default=None)
