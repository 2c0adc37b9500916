"""Placing more pages than a graph can hold."""

import os
import uuid
from typing import Any, Literal

import numpy as np
import pandas as pd

from .._io.options import ReadOptions
from .._io.tables.cells import as_spreadsheet_text
from .._results.clustering import Clustering
from .._results.summary import UNPLACED_NAME
from .._support.credentials import scrubbed
from .._support.errors import InputError
from .._support.files import PathLike
from .._support.parallel import blocks
from .._topics.assign import place
from .client import connected
from .frames import BLOCK_BYTES, as_frame
from .page_rows import Job, pages_of, sent_once, with_repeats

_ROWS_AT_ONCE = 50_000
_ADDED = ("cluster", "cluster_name", "cluster_score")


def dask_assign(
    pages: Any,
    clustering: Clustering,
    output: PathLike | None = None,
    *,
    client: Any = None,
    output_format: Literal["parquet", "csv"] = "parquet",
    url_column: str | None = None,
    title_column: str | None = None,
    text_column: str | None = None,
    blocksize: int | None = BLOCK_BYTES,
    keep_non_pages: bool = False,
) -> Any:
    """Do as `assign` for each row of a partitioned table. Needs the ``dask`` extra.

    Rows of one page all get its cluster. A table that lists links is refused if the clustering
    would place pages by them.

    Parameters
    ----------
    pages : Dask DataFrame, or a glob or folder of CSV or Parquet files
        With a column of URLs, and perhaps ``title``, ``text`` and ``embedding``.
    clustering : Clustering
        Usually made from a sample.
    output : path, optional
        A new folder, to get one file for each partition. It appears only once it is complete.
    client : dask.distributed.Client or str, optional
        A client, or a scheduler's address, to do the work with. By default, Dask's current one.
    output_format : {"parquet", "csv"}
    url_column, title_column, text_column : str, optional
        As in `read`.
    blocksize : int or None
        The bytes of CSV in a partition. None, one partition a file, is needed if cells hold
        line breaks and the first rows do not show it.
    keep_non_pages : bool
        Keep the rows that `read` leaves out: a crawl's assets, errors and redirects, and a
        report's totals.

    Returns
    -------
    dask.dataframe.DataFrame
        The rows with ``cluster``, ``cluster_name`` and ``cluster_score`` added, still lazy.

    See Also
    --------
    assign

    Examples
    --------
    >>> import pandas as pd, webgraph_cluster as wc
    >>> old = wc.from_pages(["a.org/boots/1", "a.org/boots/2", "a.org/tents/3", "a.org/tents/4"])
    >>> rows = pd.DataFrame({"url": ["a.org/sale/tents", "a.org/zzz"]})
    >>> wc.dask_assign(rows, wc.cluster(old, 2)).compute()["cluster_name"].tolist()
    ['Tents', '(unplaced)']
    """
    if not isinstance(clustering, Clustering):
        raise InputError(
            f"Expected a Clustering, not a {type(clustering).__name__}. Use cluster(G), "
            "from_partition(G, partition) or Clustering.load(path)."
        )
    if output_format not in ("parquet", "csv"):
        raise InputError(f"output_format must be 'parquet' or 'csv', not {output_format!r}.")
    options = ReadOptions(
        url_column=url_column,
        title_column=title_column,
        text_column=text_column,
        keep_non_pages=keep_non_pages,
        expect="pages",
    )
    frame, plan = as_frame(pages, options, blocksize)
    if output is not None:
        _free_folder(os.fspath(output))
    with connected(client) as scheduler:
        job = with_repeats(frame, Job(clustering, plan, options), scheduler)
        meta = _assign_rows(frame._meta, job)
        placed = frame.map_partitions(_assign_rows, sent_once(job), meta=meta)
        if output is not None:
            _write(placed, os.fspath(output), output_format, scheduler)
    return placed


def _assign_rows(rows: pd.DataFrame, job: Job) -> pd.DataFrame:
    clustering, k = job.clustering, len(job.clustering._fitted)
    kept: list[int] = []
    labels, scores = [np.zeros(0, np.int64)], [np.zeros(0)]
    for block in blocks(len(rows), _ROWS_AT_ONCE):
        page_rows, pages = pages_of(rows.iloc[block], job)
        placement = place(pages, clustering, 1)
        kept += (block.start + row for row in page_rows)
        labels.append(np.where(placement.labels < 0, k, placement.labels))
        scores.append(placement.scores)
    rows = _without_passwords(rows.iloc[kept]).rename(columns={n: f"{n}_original" for n in _ADDED})
    numbers = np.concatenate(labels)
    cluster_names = np.array([*clustering.names[:k], UNPLACED_NAME], object)[numbers]
    added = (numbers, pd.array(cluster_names, "string"), np.concatenate(scores))
    return rows.assign(**dict(zip(_ADDED, added, strict=True)))


def _without_passwords(rows: pd.DataFrame) -> pd.DataFrame:
    rows = rows.copy()
    for name, cells in rows.items():
        if isinstance(cells.dtype, pd.CategoricalDtype):
            rows[name] = cells = cells.astype("string")
        if cells.dtype.kind in "OUT":
            rows[name] = pd.Series(scrubbed(cells.tolist()), rows.index, cells.dtype)
    return rows


def _free_folder(output: str) -> tuple[Any, str]:
    """Return the file system and the path of a folder that is missing or empty."""
    import fsspec

    system, path = fsspec.core.url_to_fs(output)
    if system.exists(path) and (not system.isdir(path) or system.ls(path)):
        raise InputError(f"{output}: already holds files. Name a new folder, or empty this one.")
    return system, path


def _write(placed: Any, output: str, output_format: str, scheduler: Any) -> None:
    system, path = _free_folder(output)
    scratch = f"{path.rstrip('/')}.writing-{uuid.uuid4().hex[:8]}"
    folder, run = system.unstrip_protocol(scratch), {"scheduler": scheduler}
    try:
        if output_format == "parquet":
            placed.to_parquet(folder, write_index=False, compute_kwargs=run)
        else:
            safe = placed.map_partitions(
                _spreadsheet_safe, meta=placed._meta, enforce_metadata=False
            )
            safe.to_csv(f"{folder}/part-*.csv", index=False, compute_kwargs=run)
        _free_folder(output)  # files may have come during the work
        if system.exists(path):
            system.rmdir(path)
        system.mv(scratch, path, recursive=True)
    finally:
        if system.exists(scratch):
            system.rm(scratch, recursive=True)


def _spreadsheet_safe(rows: pd.DataFrame) -> pd.DataFrame:
    texts = [name for name, kind in rows.dtypes.items() if kind.kind in "OUT"]
    return rows.assign(**{name: rows[name].map(as_spreadsheet_text) for name in texts})
