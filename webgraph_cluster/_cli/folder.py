"""The output folder, which holds one run and never an input."""

import itertools
import os
import re
import shutil
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import webgraph_cluster as wc

TABLES = ("pages.csv", "clusters.csv", "report.html")
OWN_FILES = (
    *TABLES,
    "clustering.json",
    "graph.png",
    "dendrogram.png",
    "keywords.png",
    "purity.png",
)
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
COMPARISON_FILES = ("changes.csv", "changed_pages.csv")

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


def refuse_overwriting(inputs: Iterable[str | Path], outputs: Iterable[Path]) -> None:
    """Refuse, before any work, to write over an input under any of its names."""
    for source, output in itertools.product(inputs, outputs):
        if os.path.exists(source) and output.exists() and output.samefile(source):
            raise wc.InputError(f"{output}: is an input, and would be overwritten. Change -o.")


class OutputFolder:
    """A folder that is checked before the work, and gets all of a run's files or none."""

    def __init__(
        self,
        name: str,
        inputs: Sequence[str | Path],
        written: Sequence[str] = OWN_FILES,
        *,
        replaces_a_run: bool = True,
    ) -> None:
        self.path = Path(name).expanduser()
        if self.path.suffix.lower() in _FILE_ENDINGS and not self.path.is_dir():
            raise wc.InputError(
                f"{name}: names a file, but several are written. Change -o to a folder."
            )
        if any(path.exists() and not path.is_dir() for path in (self.path, *self.path.parents)):
            raise wc.InputError(
                f"{name}: cannot be made a folder, as a file is in the way. Change -o."
            )
        # Files of these names are the user's own, unless an earlier run left them.
        self.stale = [self.path / file for file in self._earlier_run() if replaces_a_run]
        self.written = written
        targets = [self.path / file for file in written]
        refuse_overwriting(inputs, [*targets, *self.stale])
        for target in targets:
            is_inside = any(
                target.resolve().is_relative_to(Path(source).resolve()) for source in inputs
            )
            if target.is_dir() or (is_inside and target.exists() and not self.stale):
                raise wc.InputError(f"{target}: is a folder or part of an input. Change -o.")

    @contextmanager
    def writing(self) -> Iterator[Path]:
        """Yield a scratch folder, whose files replace the earlier run if nothing is raised."""
        try:
            self.path.mkdir(parents=True, exist_ok=True)
            scratch = tempfile.TemporaryDirectory(prefix=".writing-", dir=self.path)
        except OSError as error:
            raise self._unwritable(self.path, error) from error
        with scratch:
            new, old = Path(scratch.name, "new"), Path(scratch.name, "old")
            new.mkdir()
            old.mkdir()
            try:
                yield new
            except (wc.InputError, OSError) as error:
                cause = error if isinstance(error, OSError) else error.__cause__
                if not isinstance(cause, OSError):
                    raise
                # The message names the scratch file, and the user knows it by its final place.
                named = (file for file in self.written if str(new / file) in str(error))
                raise self._unwritable(self.path / next(named, ""), cause) from error
            self._swap(new, old)

    def _swap(self, new: Path, old: Path) -> None:
        names = sorted(file.name for file in new.iterdir())
        leaving = {*self.stale, *(self.path / name for name in names)}
        moves = [(file, old / file.name) for file in sorted(leaving) if file.is_file()]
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
                raise self._unwritable(self.path / source.name, error) from error
            raise

    def _earlier_run(self) -> list[str]:
        """Return the names of the files that an earlier run may have left."""
        if not re.search(rb"cluster.name.size.keywords", self._start_of("clusters.csv")[:100]):
            return []
        # An audit's summary lists its files, and others of such names are the user's own.
        summary = self._start_of("summary.txt")
        listed = [name for name in AUDIT_FILES if f"\n{name}".encode() in b"\n" + summary]
        is_audit = b"pages.csv and clusters.csv: " in summary
        return [*OWN_FILES, *(["summary.txt", *listed] if is_audit else [])]

    def _start_of(self, name: str) -> bytes:
        try:
            with (self.path / name).open("rb") as file:
                return file.read(10_000)
        except OSError:
            return b""

    @staticmethod
    def _unwritable(path: Path, error: OSError) -> wc.InputError:
        return wc.InputError(
            f"{path}: cannot be written ({error.strerror or error}). Check that it is not open "
            "elsewhere, and that its folder is writable and has room. No file was changed."
        )
