"""Scratch folders, in which files are written before they take their place."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

_PREFIX = ".writing-"
# The system frees a lock when its process ends, however it ends.
_LOCK = "webgraph-cluster.lock"
# Another run holds the lock, or the file system has no locks.
_NOT_LOCKED = (OSError, NotImplementedError)


@contextmanager
def scratch_folder(parent: Path) -> Iterator[Path]:
    """Yield an empty folder within `parent`, having cleared those that killed runs left there."""
    from filelock import FileLock

    for new in list(parent.glob(f"{_PREFIX}*/new")):
        with suppress(*_NOT_LOCKED):
            if (lock := new.with_name(_LOCK)).exists():
                with FileLock(lock, timeout=0):
                    shutil.rmtree(new)
                shutil.rmtree(new.parent)
    with ExitStack() as held:
        folder = Path(tempfile.mkdtemp(prefix=_PREFIX, dir=parent))
        held.callback(shutil.rmtree, folder, ignore_errors=True)
        with suppress(*_NOT_LOCKED):
            held.enter_context(FileLock(folder / _LOCK, timeout=0))
        # This comes after the lock, so that no other run takes a new folder for an abandoned one.
        (folder / "new").mkdir()
        yield folder / "new"
