"""Placing more pages than a graph can hold."""

import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Literal

import numpy as np
import pandas as pd
from scipy import sparse

from .._graph.arrays import node_url
from .._graph.pages import Pages
from .._graph.values import as_key
from .._io.tables import column_names as names
from .._io.tables.cells import as_spreadsheet_text, from_json
from .._io.tables.column_names import named
from .._results.clustering import Clustering
from .._results.summary import UNPLACED_NAME
from .._support.credentials import without_credentials
from .._support.errors import InputError, import_extra
from .._support.files import PathLike
from .._support.parallel import blocks
from .._topics.assign import place
from .frames import BLOCK_BYTES, as_frame, column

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
    blocksize: int | None = BLOCK_BYTES,
) -> Any:
    """Do as `assign` for each row of a partitioned table. Needs the ``dask`` extra.

    Parameters
    ----------
    pages : Dask DataFrame, or a glob or folder of CSV or Parquet files
        With a column of URLs, and perhaps ``title``, ``text`` and ``embedding``.
    clustering : Clustering
        Usually made from a sample.
    output : path, optional
        A new folder, to get one file for each partition. It appears only once it is complete.
    client : dask.distributed.Client or str, optional
        A client, or a scheduler's address, to write `output` with. By default, Dask's current one.
    output_format : {"parquet", "csv"}
    url_column : str, optional
    blocksize : int or None
        The bytes of CSV in a partition. None, one partition a file, is needed if cells hold
        line breaks.

    Returns
    -------
    dask.dataframe.DataFrame
        The rows with ``cluster``, ``cluster_name`` and ``cluster_score`` added, still lazy.

    Examples
    --------
    >>> import pandas as pd, webgraph_cluster as wc
    >>> old = wc.from_pages(["a.org/boots/1", "a.org/boots/2", "a.org/tents/3", "a.org/tents/4"])
    >>> rows = pd.DataFrame({"url": ["a.org/sale/tents", "a.org/zzz"]})
    >>> wc.dask_assign(rows, wc.cluster(old, 2)).compute()["cluster_name"].tolist()
    ['tents', '(unplaced)']
    """
    if not isinstance(clustering, Clustering):
        raise InputError(
            f"Expected a Clustering, not a {type(clustering).__name__}. Use cluster(G), "
            "from_partition(G, partition) or Clustering.load(path)."
        )
    if output_format not in ("parquet", "csv"):
        raise InputError(f"output_format must be 'parquet' or 'csv', not {output_format!r}.")
    frame = as_frame(pages, ["url"], blocksize)
    url = column(frame.columns, url_column, names.URL, "url_column")
    import dask

    # Wrapped, so that Dask sends the clustering once and does not take it for a list.
    shared = dask.delayed(_Box(clustering), name=f"clustering-{uuid.uuid4().hex}", traverse=False)
    meta = _assign_rows(frame._meta, _Box(clustering), url)
    placed = frame.map_partitions(_assign_rows, shared, url, meta=meta)
    if output is not None:
        with connected(client) as scheduler:
            _write(placed, os.fspath(output), output_format, scheduler)
    return placed


class _Box:
    def __init__(self, clustering: Clustering) -> None:
        self.clustering = clustering


@contextmanager
def connected(client: Any) -> Iterator[Any]:
    """Yield a client, or one for a scheduler's address, to pass to each call as `scheduler`.

    It must stay out of Dask's configuration, which a local cluster pickles to restart a worker.
    """
    if not isinstance(client, str):
        yield client
        return
    distributed = import_extra("distributed", "dask", "Working with Dask")
    try:
        opened = distributed.Client(client, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"No Dask scheduler answers at {client}. Check its address.") from error
    with opened:
        yield opened


def _assign_rows(rows: pd.DataFrame, box: _Box, url: str) -> pd.DataFrame:
    clustering, k = box.clustering, len(box.clustering._fitted)
    labels, scores = np.zeros(len(rows), np.int64), np.zeros(len(rows))
    for block in blocks(len(rows), _ROWS_AT_ONCE):
        placement = place(_pages(rows.iloc[block], url), clustering, 1)
        labels[block], scores[block] = placement.labels, placement.scores
    labels[labels < 0] = k
    cluster_names = np.array([*clustering.names[:k], UNPLACED_NAME], object)[labels]
    rows = rows.rename(columns={name: f"{name}_original" for name in _ADDED})
    rows[url] = pd.array([without_credentials(as_key(v)) for v in rows[url].tolist()], "string")
    added = (labels, pd.array(cluster_names, "string"), scores)
    return rows.assign(**dict(zip(_ADDED, added, strict=True)))


def _pages(rows: pd.DataFrame, url: str) -> Pages:
    def cells(known: tuple[str, ...]) -> list[Any]:
        found = named(rows.columns, known)
        return rows[found[0]].tolist() if found else [""] * len(rows)

    typed = list(map(as_key, rows[url].tolist()))
    urls = list(map(node_url, typed))
    return Pages(
        [canonical or key.strip() for canonical, key in zip(urls, typed, strict=True)],
        urls,
        list(map(as_key, cells(names.TITLE))),
        list(map(as_key, cells(names.TEXT))),
        [from_json(v or "null") if isinstance(v, str) else v for v in cells(names.EMBEDDING)],
        sparse.csr_array((len(rows), len(rows)), dtype=np.float32),
    )


def _write(placed: Any, output: str, output_format: str, scheduler: Any) -> None:
    import fsspec

    system, path = fsspec.core.url_to_fs(output)
    if system.exists(path) and (not system.isdir(path) or system.ls(path)):
        raise InputError(f"{output}: already holds files. Name a new folder, or empty this one.")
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
        if system.exists(path):
            system.rmdir(path)
        system.mv(scratch, path, recursive=True)
    except pd.errors.ParserError as error:
        raise InputError(
            f"A CSV file cannot be read ({str(error).strip()}). Mend that line or, if cells "
            "hold line breaks, pass blocksize=None."
        ) from error
    finally:
        if system.exists(scratch):
            system.rm(scratch, recursive=True)


def _spreadsheet_safe(rows: pd.DataFrame) -> pd.DataFrame:
    texts = [name for name, kind in rows.dtypes.items() if kind.kind in "OUT"]
    return rows.assign(**{name: rows[name].map(as_spreadsheet_text) for name in texts})
