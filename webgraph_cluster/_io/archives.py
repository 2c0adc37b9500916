"""Zip archives, such as Search Console's export and WACZ, and folders of Parquet."""

import io
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path

from .._support.errors import InputError
from .._support.files import Source
from .contents import MAX_FILE_BYTES, read_bytes
from .tables.roles import NoPagesError


@contextmanager
def archive_members(path: Source) -> Iterator[list[zipfile.Path] | None]:
    """Yield the files of an archive that may hold pages, or None if it is an xlsx workbook."""
    is_on_disk = isinstance(path, Path) and zipfile.is_zipfile(path)
    try:
        archive = zipfile.ZipFile(str(path) if is_on_disk else io.BytesIO(read_bytes(path)))
    except (zipfile.BadZipFile, NotImplementedError, OSError, UnicodeError) as error:
        raise InputError(f"{path}: is a damaged archive or workbook. Save it again.") from error
    with archive:
        archive.filename = str(path)
        sizes = {e.filename: e.file_size for e in archive.infolist() if e.filename[-1:] not in "/"}
        warcs = [name for name in sizes if re.fullmatch(r"archive/.*\.warc(?:\.gz)?", name)]
        if not warcs and sum(sizes.values()) > MAX_FILE_BYTES:
            raise InputError(f"{path}: unpacks to over {MAX_FILE_BYTES >> 30} GiB. Split it.")
        if "xl/workbook.xml" in sizes:
            yield None
            return
        if "content.xml" in sizes or not isinstance(path, Path):
            raise NoPagesError(f"{path}: is no table. Unpack it, or save it as CSV or xlsx.")
        if not warcs and any(name.lower().endswith((".html", ".htm")) for name in sizes):
            raise InputError(f"{path}: holds web pages. Unpack it, and give the folder.")
        names = warcs or [name for name in sizes if not re.search(r"(?:^|/)(?:\.|__MACOSX)", name)]
        yield [zipfile.Path(archive, name) for name in sorted(names)]


def is_parquet_folder(folder: Path) -> bool:
    """Tell whether a folder holds nothing but Parquet files, and the notes of their writer."""
    files = (file for file in folder.rglob("*") if file.name[0] not in "._" and file.is_file())
    first = next(files, None)
    return first is not None and all(f.suffix in (".parquet", ".pq") for f in chain([first], files))
