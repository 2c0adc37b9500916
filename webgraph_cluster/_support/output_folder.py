"""A folder of results. Only what the package wrote, and nobody has changed, is replaced there."""

import hashlib
import json
import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from .errors import InputError, either
from .files import (
    PathLike,
    is_read_only,
    mark_replaceable,
    real_path,
    refuse_inputs,
    refuse_protected,
    unwritable,
)
from .scratch import scratch_folder

# The name and SHA-256 digest of each file that the package wrote in a folder.
MANIFEST = ".webgraph-cluster.json"


class OutputFolder:
    """A folder that is checked before the work, and gets all of a run's files or none.

    `write_tables` and the command write through this. A file is replaced only if it was written
    so and nobody has changed it. Inputs and read-only files never are. A symbolic link stays,
    and the file that it leads to is written.

    Parameters
    ----------
    path : path
        Made if it is missing.
    names : iterable of str
        The files that the run may write. An earlier run's file of such a name is removed if this
        run writes none.
    inputs : iterable of paths
        The files that the run reads.
    force : bool
        Replace files that were changed, or that came from elsewhere, too.

    Examples
    --------
    >>> import tempfile, webgraph_cluster as wc
    >>> G = wc.load_dataset("ten_pages")
    >>> with tempfile.TemporaryDirectory() as path:
    ...     folder = wc.OutputFolder(path, ["graph.gexf", "clustering.json"])
    ...     with folder.writing() as scratch:
    ...         wc.write_graph(G, scratch / "graph.gexf")
    ...         wc.cluster(G, 2).save(scratch / "clustering.json")
    ...     (folder.path / "graph.gexf").exists()
    True
    """

    path: Path

    def __init__(
        self,
        path: PathLike,
        names: Iterable[str],
        *,
        inputs: Iterable[PathLike] = (),
        force: bool = False,
    ) -> None:
        self.path = Path(path).expanduser()
        self._names, self._inputs, self._force = list(names), list(inputs), force
        if any(os.path.isfile(place) for place in (self.path, *self.path.parents)):
            raise InputError(
                f"{self.path}: cannot be made a folder, as a file is in the way. "
                + either("Choose another.", "Change -o.")
            )
        self._refuse_losses(self._names)

    @property
    def edited(self) -> list[str]:
        """The files that were written here, and that somebody has changed since."""
        return [name for name, own in self._manifest().items() if _differs(self.path / name, own)]

    @contextmanager
    def writing(self) -> Iterator[Path]:
        """Yield a scratch folder, whose files take their places if nothing is raised."""
        try:
            real_path(self.path).mkdir(parents=True, exist_ok=True)
            with scratch_folder(self.path) as new:
                yield new
                self._take(new)
        except (InputError, OSError) as error:
            cause = error if isinstance(error, OSError) else error.__cause__
            if not isinstance(cause, OSError):
                raise
            named = (name for name in self._names if f"{os.sep}{name}" in str(error))
            raise unwritable(self.path / next(named, ""), cause) from cause

    def _refuse_losses(self, names: list[str]) -> None:
        files, manifest = [self.path / name for name in names], self._manifest()
        refuse_inputs(self._inputs, files)
        for file in (*files, self.path / MANIFEST):
            refuse_protected(file)
        theirs = [] if self._force else [f for f in files if _differs(f, manifest.get(f.name))]
        if theirs:
            was_ours = all(file.name in manifest for file in theirs)
            cause = "changed since it was written" if was_ours else "not a recorded result"
            remedy = either("Write somewhere else, or give force=True", "Change -o, or add --force")
            raise InputError(
                f"{', '.join(map(str, theirs))}: would be replaced, but is {cause}. "
                f"{remedy} to replace it."
            )

    def _manifest(self) -> dict[str, str]:
        try:
            return dict(json.loads((self.path / MANIFEST).read_bytes()))
        except (OSError, TypeError, ValueError):  # then no file is known to be the package's
            return {}

    def _take(self, new: Path) -> None:
        """Put the new files in the place of the earlier run's, and record them."""
        fresh = {f.name: _digest(f) for f in sorted(new.iterdir()) if f.name != MANIFEST}
        self._refuse_losses(list(fresh))  # a file may have been edited during the work
        manifest = self._manifest()
        outdated = [
            file
            for name in self._names
            if name not in fresh
            and (file := self.path / name).is_file()
            and not (file.is_symlink() or is_read_only(file) or _differs(file, manifest.get(name)))
        ]
        kept = {name: d for name, d in manifest.items() if self.path / name not in outdated}
        (new / MANIFEST).write_text(json.dumps(kept | fresh, indent=1), encoding="ascii")
        _swap({real_path(self.path / name): new / name for name in (*fresh, MANIFEST)}, outdated)


def _swap(sources: dict[Path, Path], outdated: list[Path]) -> None:
    """Move each source to its target and remove the outdated files, or else change nothing."""
    with ExitStack() as scratches:
        leaving, arriving = [], []
        for target in (*outdated, *sources):
            # A link may lead to another disk, and only a move within a disk is done in one step.
            scratch = scratches.enter_context(scratch_folder(target.parent))
            if target.exists():
                leaving.append((target, scratch / "old"))
            if target in sources:
                arriving.append((Path(shutil.move(sources[target], scratch / "new")), target))
                if target.exists():
                    shutil.copymode(target, scratch / "new")
        with ExitStack() as undoing:
            for source, target in (*leaving, *arriving):
                os.replace(source, target)  # fails on Windows while a spreadsheet has the file open
                undoing.callback(os.replace, target, source)
            undoing.pop_all()
    for target in sources:
        mark_replaceable(target)


def _differs(file: Path, digest: str | None) -> bool:
    """Tell whether a file exists with other content than was recorded."""
    return file.exists() and (digest is None or _digest(file) != digest)


def _digest(file: Path) -> str:
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()
