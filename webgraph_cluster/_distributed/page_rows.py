"""The rows of a partition as the pages that `read` would make of the whole table."""

import uuid
from collections.abc import Collection, Iterable, Sequence
from typing import Any, cast

import numpy as np
import pandas as pd
from scipy import sparse

from .._graph.arrays import node_url
from .._graph.headings import h1_attributes
from .._graph.pages import Pages, as_text
from .._io.options import ReadOptions
from .._io.source_rows import Inventory
from .._io.tables.page_table import read_page_table
from .._io.tables.roles import PageRoles
from .._results.clustering import Clustering
from .._support.errors import InputError, either
from .._support.masking import masked
from .frames import Plan

_CELLS = ("title", "text", "embedding")
# The sentence model reads the anchors of a page that has no words of its own.
_SIGNALS_OF_LINKS = frozenset({"links", "anchors", "semantic"})

# A page's key, and its value or None for each of `_CELLS` and for its heading.
Record = tuple[str, tuple[Any, ...]]


class Job:
    """All that a worker needs. `merged` has the cells of each page whose rows differ."""

    def __init__(self, clustering: Clustering, plan: Plan, options: ReadOptions) -> None:
        self.clustering, self.plan, self.options = clustering, plan, options
        self.merged: dict[str, tuple[Any, ...]] = {}


def pages_of(rows: pd.DataFrame, job: Job) -> tuple[Sequence[int], Pages]:
    """Return the rows that are pages, and a page for each."""
    page_rows, records = _records(rows, job)
    nodes, size = [page for page, _ in records], len(records)
    cells = [job.merged.get(page, own) for page, own in records]
    return page_rows, Pages(
        nodes,
        [masked(node_url(node)) for node in nodes],
        [as_text(title) for title, *_ in cells],
        [as_text(text) for _, text, *_ in cells],
        [embedding for _, _, embedding, _ in cells],
        [""] * size,
        sparse.csr_array((size, size), dtype=np.float32),
        h1s={node: as_text(h1) for node, (*_, h1) in zip(nodes, cells, strict=True) if h1},
    )


def with_repeats(frame: Any, job: Job, scheduler: Any) -> Job:
    """Find the pages whose rows differ, in whatever partitions, and merge them for the job."""
    import dask

    if len(frame.columns) == 1:
        return job
    # Only keys and digests travel between workers.
    digests = frame.map_partitions(_digests, sent_once(job), meta=_digests(frame._meta, job))
    together = digests.shuffle("page", shuffle_method="tasks")
    pages = set(together.map_partitions(_differing).compute(scheduler=scheduler)["page"])
    if pages:
        arguments = sent_once(job), sent_once(pages)
        parts = [dask.delayed(_records_of)(part, *arguments) for part in frame.to_delayed()]
        found = dask.compute(*parts, scheduler=scheduler)
        job.merged = _first_values(record for part in found for record in part)
    return job


def sent_once(value: object) -> Any:
    """Wrap an argument of many tasks, so that Dask sends it to each worker only once."""
    import dask

    return dask.delayed(value, name=f"shared-{uuid.uuid4().hex}", traverse=False)


def _records(rows: pd.DataFrame, job: Job) -> tuple[Sequence[int], list[Record]]:
    inventory, roles = Inventory(), cast(PageRoles, job.plan.roles)
    page_rows = read_page_table(job.plan.table(rows), roles, job.options, inventory)
    has_links = any(batch.targets for batch in inventory.links)
    if has_links and not _SIGNALS_OF_LINKS.isdisjoint(job.clustering._model.scales):
        raise InputError(
            f"{job.plan.template.origin}: lists links, by which this clustering places pages, and "
            f"Dask cannot follow them. {either('Use assign', 'Leave out --scheduler')}, or drop "
            "the column of links to place each page by its own words."
        )
    batch = inventory.pages[-1]
    pages = [node_url(key) or key.strip() for key in batch.keys]
    names = *_CELLS, max(h1_attributes(batch.columns), default="h1")
    columns = (batch.columns.get(name, [None] * len(pages)) for name in names)
    return page_rows, list(zip(pages, zip(*columns, strict=True), strict=True))


def _digests(rows: pd.DataFrame, job: Job) -> pd.DataFrame:
    records = _records(rows, job)[1]
    # numpy prints only the ends of a long array.
    texts = [
        repr((title, text, np.asarray(v, object).tolist(), h1))
        for _, (title, text, v, h1) in records
    ]
    pages = pd.array([page for page, _ in records], "string")
    return pd.DataFrame({"page": pages, "digest": pd.util.hash_array(np.array(texts, object))})


def _differing(digests: pd.DataFrame) -> pd.DataFrame:
    distinct = digests.drop_duplicates()
    return distinct[distinct.duplicated("page")]


def _records_of(rows: pd.DataFrame, job: Job, pages: Collection[str]) -> list[Record]:
    records = (record for record in _records(rows, job)[1] if record[0] in pages)
    return list(_first_values(records).items())


def _first_values(records: Iterable[Record]) -> dict[str, tuple[Any, ...]]:
    """Give each page the first value that its rows have in each column, as `read` does."""
    merged: dict[str, tuple[Any, ...]] = {}
    for page, cells in records:
        pairs = zip(merged.get(page, cells), cells, strict=True)
        merged[page] = tuple(later if first is None else first for first, later in pairs)
    return merged
