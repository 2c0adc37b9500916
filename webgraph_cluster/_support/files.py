"""Opening a file of any compression, and writing one whole or not at all."""

import io
import os
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any, Literal, Protocol

from .errors import InputError

PathLike = str | os.PathLike[str]

_COMPRESSED = (".gz", ".bz2", ".xz", ".zst")
# A table cannot tell which file its data came from, so the process remembers each file that it
# read, as it then was. One that the package wrote itself may be written again.
_read: set[tuple[int, ...]] = set()
_replaceable: set[tuple[int, ...]] = set()


class Source(Protocol):
    """A file on disk, in a zip archive or elsewhere. Its text is its name in messages."""

    def open(self, mode: Literal["rb"], /) -> IO[bytes]: ...


@contextmanager
def atomic_path(path: PathLike) -> Iterator[Path]:
    """Yield a scratch path of the same name, and move it over `path` if nothing is raised."""
    target = Path(path).expanduser().resolve()
    try:
        if target.is_dir():
            raise IsADirectoryError("a folder has that name")
        if target.exists() and _state(target) in _read and _state(target) not in _replaceable:
            raise _overwriting(path)
        with tempfile.TemporaryDirectory(prefix=".writing-", dir=target.parent) as folder:
            scratch = Path(folder, target.name)
            yield scratch
            if target.is_file():
                shutil.copymode(target, scratch)
            os.replace(scratch, target)
        mark_replaceable(target)
    except OSError as error:
        raise InputError(
            f"{path}: cannot be written ({error.strerror or error}). "
            "Check that its folder exists, is writable and has room."
        ) from error


def mark_replaceable(path: Path) -> None:
    """Allow a file to be written over although it was read, until someone else changes it."""
    _replaceable.add(_state(path))


def _state(path: Path) -> tuple[int, ...]:
    found = path.stat()
    return found.st_dev, found.st_ino, found.st_size, found.st_mtime_ns


def format_of(path: PathLike) -> str:
    """Return the ending of a file's name in lower case, before that of any compression."""
    name = Path(str(path).lower())
    return (name.with_suffix("") if name.suffix in _COMPRESSED else name).suffix


class _Guarded(io.RawIOBase):
    """A nameless stream that turns any decompressor's errors into one that names the file."""

    def __init__(self, stream: IO[bytes], path: object) -> None:
        self.stream, self.path = stream, path

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            return self.stream.readinto(buffer)  # type: ignore[attr-defined]
        except (InputError, MemoryError):
            raise
        except Exception as error:
            raise _unreadable(self.path, error) from error


@contextmanager
def opened(path: Source) -> Iterator[IO[bytes]]:
    """Open a file, compressed or not, and name it in any error of reading."""
    from xopen import xopen

    try:
        raw = path.open("rb")
    except FileNotFoundError:
        raise InputError(
            f"{path}: no such file. Check its name and the folder you are in."
        ) from None
    except Exception as error:  # an archive's member may be encrypted, or oddly compressed
        raise _unreadable(path, error) from error
    if isinstance(path, Path):
        _read.add(_state(path))
    # Given no name, xopen goes by the content, and so reads a plain file that is named .gz.
    with raw, xopen(io.BufferedReader(_Guarded(raw, path)), "rb", threads=0) as stream:
        yield io.BufferedReader(_Guarded(stream, path), 2**16)


def refuse_inputs(inputs: Iterable[PathLike], outputs: Iterable[PathLike]) -> None:
    """Refuse to write over a file that was read, under any of its names."""
    existing = [path for output in outputs if (path := Path(output).expanduser()).exists()]
    for source in inputs if existing else ():
        for path in existing:
            if os.path.exists(source) and path.samefile(source):
                raise _overwriting(path)


def _overwriting(path: PathLike) -> InputError:
    return InputError(f"{path}: is an input, and would be overwritten. Write somewhere else.")


def _unreadable(path: object, error: Exception) -> InputError:
    return InputError(
        f"{path}: cannot be read ({getattr(error, 'strerror', None) or error}). "
        "Check that the file is whole and open to you."
    )
