"""Opening a file of any compression, and writing one whole or not at all."""

import io
import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import product
from pathlib import Path
from typing import IO, Any, Literal, Protocol

from .errors import InputError, either
from .scratch import scratch_folder

PathLike = str | os.PathLike[str]

_COMPRESSED = (".gz", ".bz2", ".xz", ".zst")
_ELSEWHERE = either("Write somewhere else.", "Change -o.")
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
    refuse_protected(path)
    target = real_path(path)
    try:
        with scratch_folder(target.parent) as folder:
            scratch = folder / Path(path).name
            yield scratch
            if target.is_file():
                shutil.copymode(target, scratch)
            os.replace(scratch, target)
        mark_replaceable(target)
    except OSError as error:
        raise unwritable(path, error) from error


def real_path(path: PathLike) -> Path:
    """Return where a path leads, through any symbolic links."""
    return Path(os.path.realpath(os.path.expanduser(path)))


def refuse_protected(path: PathLike) -> None:
    """Refuse to write over what is no file, a read-only file, or one that was read."""
    target = real_path(path)
    if not os.path.lexists(target):
        return
    if not target.is_file():
        raise InputError(f"{path}: cannot be written, as it is a folder or a device. {_ELSEWHERE}")
    if is_read_only(target):
        raise InputError(f"{path}: is read-only, and would be replaced. {_ELSEWHERE}")
    if _state(target) in _read and _state(target) not in _replaceable:
        raise _overwriting(path)


def is_read_only(file: Path) -> bool:
    """Tell whether a file is read-only. Its mode is checked too, since root may write anything."""
    return not os.access(file, os.W_OK) or not file.stat().st_mode & 0o222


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
    for source, path in product(inputs, existing):
        if os.path.exists(source) and path.samefile(source):
            raise _overwriting(path)


def _overwriting(path: PathLike) -> InputError:
    return InputError(f"{path}: is an input, and would be overwritten. {_ELSEWHERE}")


def unwritable(path: PathLike, error: OSError) -> InputError:
    """Return the error for a write that failed."""
    return InputError(
        f"{path}: cannot be written ({error.strerror or error}). Check that it is not open "
        "elsewhere, and that its folder exists, is writable and has room. No file was changed."
    )


def _unreadable(path: object, error: Exception) -> InputError:
    return InputError(
        f"{path}: cannot be read ({getattr(error, 'strerror', None) or error}). "
        "Check that the file is whole and open to you."
    )
