"""The output folder. Only what the command wrote, and nobody has changed, is replaced there."""

import hashlib
import json
import os
import re
import shutil
import tempfile
from argparse import Namespace
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import webgraph_cluster as wc

# The name and SHA-256 digest of each file that the command wrote in a folder.
MANIFEST = ".webgraph-cluster.json"

TABLES = ("pages.csv", "clusters.csv", "report.html")
_PLOTS = ("graph.png", "dendrogram.png", "keywords.png", "purity.png", "timeline.png")
RESULTS = (*TABLES, "clustering.json", "timeline.csv", *_PLOTS)
AUDIT_FILES = (
    "summary.txt",
    "page_types.csv",
    "page_types.json",
    "cluster_links.csv",
    "link_suggestions.csv",
    "orphans.csv",
    "misfiled.csv",
    "duplicates.csv",
)
COMPARISON_FILES = ("changes.csv", "changed_pages.csv", "report.html")

_FILE_ENDINGS = (
    ".csv",
    ".tsv",
    ".xlsx",
    ".xls",
    ".json",
    ".html",
    ".txt",
    ".parquet",
    ".png",
    ".pdf",
)


@dataclass
class OutputFolder:
    """A folder that is checked before the work, and gets all of a run's files or none."""

    path: Path
    inputs: Sequence[str | Path]
    written: Sequence[str]
    force: bool

    @classmethod
    def of(
        cls, options: Namespace, inputs: Sequence[str | Path], written: Sequence[str]
    ) -> "OutputFolder":
        """Return the folder that -o names."""
        path = Path(options.output).expanduser()
        if path.suffix.lower() in _FILE_ENDINGS and not path.is_dir():
            raise wc.InputError(
                f"{options.output}: names a file, but several are written. Change -o to a folder."
            )
        return cls(path, inputs, written, options.force)

    def __post_init__(self) -> None:
        if any(path.exists() and not path.is_dir() for path in (self.path, *self.path.parents)):
            raise wc.InputError(
                f"{self.path}: cannot be made a folder, as a file is in the way. Change -o."
            )
        self._refuse_losses()

    @contextmanager
    def writing(self) -> Iterator[Path]:
        """Yield a scratch folder, whose files replace the earlier run if nothing is raised."""
        try:
            self.path.mkdir(parents=True, exist_ok=True)
            scratch = tempfile.TemporaryDirectory(prefix=".writing-", dir=self.path)
        except OSError as error:
            raise _unwritable(self.path, error) from error
        with scratch:
            new, old = Path(scratch.name, "new"), Path(scratch.name, "old")
            new.mkdir()
            old.mkdir()
            try:
                yield new
                self._refuse_losses()  # a file may have been edited during the work
                stale = self._stale()
                kept = {name: d for name, d in self._manifest().items() if name not in stale}
                fresh = {file.name: _digest(file) for file in sorted(new.iterdir())}
                (new / MANIFEST).write_text(json.dumps(kept | fresh, indent=1), encoding="ascii")
            except (wc.InputError, OSError) as error:
                cause = error if isinstance(error, OSError) else error.__cause__
                if not isinstance(cause, OSError):
                    raise
                named = (file for file in self.written if str(new / file) in str(error))
                raise _unwritable(self.path / next(named, ""), cause) from error
            self._swap(new, old, stale)

    def _refuse_losses(self) -> None:
        manifest = self._manifest()
        present = [self.path / name for name in self.written if (self.path / name).exists()]
        for file in present:
            if self._is_input(file):
                raise wc.InputError(f"{file}: is an input, and would be overwritten. Change -o.")
            if not file.is_file():
                raise wc.InputError(f"{file}: is a folder or a device. Change -o.")
        theirs = [] if self.force else [f for f in present if manifest.get(f.name) != _digest(f)]
        if theirs:
            was_ours = all(file.name in manifest for file in theirs)
            cause = "changed since this command wrote it" if was_ours else "not this command's own"
            raise wc.InputError(
                f"{', '.join(map(str, theirs))}: would be replaced, but is {cause}. "
                "Change -o, or add --force to replace it."
            )

    def _stale(self) -> list[str]:
        """Return the untouched files of an earlier run that new tables would contradict."""
        earlier = {*RESULTS, *AUDIT_FILES} if "pages.csv" in self.written else set()
        if "clustering.json" not in self.written:  # only a new model outdates a saved one
            earlier -= {"clustering.json", "page_types.json"}
        return [
            name
            for name, digest in self._manifest().items()
            if name in earlier
            and (file := self.path / name).is_file()
            and _digest(file) == digest
            and not self._is_input(file)
        ]

    def _is_input(self, file: Path) -> bool:
        return any(os.path.exists(source) and file.samefile(source) for source in self.inputs)

    def _manifest(self) -> dict[str, str]:
        try:
            return dict(json.loads((self.path / MANIFEST).read_bytes()))
        except (OSError, TypeError, ValueError):  # then no file is known to be the command's
            return {}

    def _swap(self, new: Path, old: Path, stale: list[str]) -> None:
        names = sorted(file.name for file in new.iterdir())
        leaving = [self.path / name for name in sorted({*stale, *names})]
        moves = [(file, old / file.name) for file in leaving if file.is_file()]
        moves += [(new / name, self.path / name) for name in names]
        done = []
        try:
            for source, target in moves:
                if (old / source.name).exists():
                    shutil.copymode(old / source.name, source)
                os.replace(source, target)
                done.append((source, target))
        except BaseException as error:
            for moved_from, moved_to in reversed(done):
                os.replace(moved_to, moved_from)
            if isinstance(error, OSError):  # as on Windows, while a spreadsheet has it open
                raise _unwritable(self.path / source.name, error) from error
            raise


def with_final_paths(message: str) -> str:
    """A writer's message names the scratch file, and the user knows it by its final place."""
    return re.sub(r"\.writing-\w+[/\\]new[/\\]", "", message)


def _digest(file: Path) -> str:
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def _unwritable(path: Path, error: OSError) -> wc.InputError:
    return wc.InputError(
        f"{path}: cannot be written ({error.strerror or error}). Check that it is not open "
        "elsewhere, and that its folder is writable and has room. No file was changed."
    )
