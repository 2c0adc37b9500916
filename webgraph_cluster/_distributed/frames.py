"""Files and DataFrames as partitioned Dask tables."""

import os
from collections.abc import Iterable
from typing import Any

import pandas as pd

from .._io.tables.column_names import header_evidence, named
from .._support.errors import InputError, import_extra

# A worker needs some fifty times a block's size while it turns URLs into terms.
BLOCK_BYTES = 4_000_000

_COMPRESSED = (".gz", ".bz2", ".xz")


def as_frame(source: Any, unnamed: list[str], blocksize: int | None) -> Any:
    """Return a Dask DataFrame. The columns of text files with no header are named `unnamed`."""
    dd = import_extra("dask.dataframe", "dask", "Working with Dask")
    if isinstance(source, dd.DataFrame):
        return source
    if isinstance(source, pd.DataFrame):
        return dd.from_pandas(source, chunksize=50_000, sort=False)
    import fsspec

    given = [source] if isinstance(source, str | os.PathLike) else source
    if not isinstance(given, list | tuple):
        raise InputError(
            f"Expected a Dask DataFrame or a glob of files, not {type(source).__name__}."
        )
    paths = [path for pattern in given for path in _matching(os.fspath(pattern))]
    if paths[0].endswith((".parquet", ".pq")):
        return dd.read_parquet(paths)
    with fsspec.open(
        paths[0], "rt", compression="infer", encoding="utf-8-sig", errors="replace"
    ) as file:
        line = file.readline(2**20).strip()
    if not line:
        raise InputError(f"{paths[0]}: begins with no header and no data. Remove it or mend it.")
    separator = next((s for s in "\t,;" if header_evidence(line.split(s)) and s in line), None)
    options: dict[str, Any] = {"sep": separator or "\t"}
    if not header_evidence(line.split(options["sep"])):
        if len(unnamed) > 1 and "\t" not in line:
            options["sep"] = r"\s+" if " " in line else ","
        options |= {"header": None, "names": unnamed, "usecols": range(len(unnamed))}
    blocksize = None if paths[0].endswith(_COMPRESSED) else blocksize
    return dd.read_csv(paths, dtype=str, na_filter=False, blocksize=blocksize, **options)


def _matching(pattern: str) -> list[str]:
    import fsspec

    system, path = fsspec.core.url_to_fs(pattern)
    found = system.glob(f"{path}/*" if system.isdir(path) else path)
    found = [name for name in found if name.rpartition("/")[2][0] not in "._"]
    if not found:
        raise InputError(f"{pattern}: matches no file. Check the name and the folder you are in.")
    return [system.unstrip_protocol(name) for name in sorted(found)]


def column(columns: Iterable[str], given: str | None, known: tuple[str, ...], option: str) -> str:
    """Return the column that the user named, or else the likeliest by its name."""
    columns = list(columns)
    found = named(columns, known) if given is None else [given] * (given in columns)
    if not found:
        raise InputError(f"Cannot tell the column among {columns[:20]}. Name one with {option}=.")
    return found[0]
