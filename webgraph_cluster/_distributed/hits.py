"""HITS on an edge list that stays on the workers."""

from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple, cast

import numpy as np
import pandas as pd
from scipy import sparse

from .._graph.links import checked_weights
from .._io.join_links import LinkEnds
from .._io.options import ReadOptions
from .._io.resolver import Resolver
from .._io.source_rows import Inventory
from .._io.tables.link_table import read_link_table
from .._io.tables.roles import LinkRoles
from .._links.authority import MAX_ITERATIONS, power_iteration
from .._links.hits import require_links, warn_unconverged
from .._support.errors import check_count, counted, warn
from .._urls.folding import Folding
from .client import connected
from .frames import Plan, as_frame

_BLOCK_BYTES = 64_000_000


def dask_hits(
    links: Any,
    *,
    client: Any = None,
    source_column: str | None = None,
    target_column: str | None = None,
    max_iter: int = MAX_ITERATIONS,
    tol: float = 1e-10,
    weight: str | None = "weight",
) -> Any:
    """Do as `hits` on a partitioned edge list. Needs the ``dask`` extra.

    URLs and links stay on the workers. The calling process holds a few numbers for each page.

    Parameters
    ----------
    links : Dask DataFrame, or a glob or folder of CSV or Parquet files
        With a source and a target, as URLs or ids.
    client : dask.distributed.Client, optional
        By default, Dask's current one.
    source_column, target_column : str, optional
    max_iter, tol, weight
        As in `hits`.

    Returns
    -------
    dask.dataframe.DataFrame
        ``page``, ``hub`` and ``authority``.

    See Also
    --------
    hits, hits_clusters

    Examples
    --------
    >>> import pandas as pd, webgraph_cluster as wc
    >>> links = pd.DataFrame({"source": ["a", "b"], "target": ["c", "c"]})
    >>> wc.dask_hits(links).compute().set_index("page")["authority"].to_dict()
    {'a': 0.0, 'b': 0.0, 'c': 1.0}
    """
    check_count("max_iter", max_iter)
    options = ReadOptions(source_column=source_column, target_column=target_column, expect="links")
    frame, plan = as_frame(links, options, _BLOCK_BYTES)
    import dask
    import dask.dataframe as dd

    delayed, count = dask.delayed, frame.npartitions
    with connected(client) as scheduler:
        compute = partial(dask.compute, scheduler=scheduler)
        persist = partial(dask.persist, scheduler=scheduler)
        read = [delayed(partial(_read_links, plan=plan))(rows) for rows in frame.to_delayed()]
        known = delayed(_all_known)([delayed(_known_in)(part) for part in read])
        # Each page belongs to one shard, by a hash of its URL, and is numbered within it.
        parts = [delayed(_index_links)(part, known, count, weight) for part in read]
        asked = [[delayed(_keys_in)(part, shard) for part in parts] for shard in range(count)]
        shards = [delayed(_number_keys)(keys) for keys in asked]
        parts, shards = persist(parts, shards)
        sizes, lost = compute([delayed(len)(s[0]) for s in shards], [p.n_lost for p in parts])
        starts = np.cumsum([0, *sizes])
        is_weighted = any(compute([part.is_weighted for part in parts])[0])
        pairs = [
            delayed(_number_links)(part, [shard[1][place] for shard in shards], starts)
            for place, part in enumerate(parts)
        ]
        bands = [
            delayed(_band)(
                [numbered[shard] for numbered in pairs], starts[shard], sizes[shard], is_weighted
            )
            for shard in range(count)
        ]
        (bands,) = persist(bands)
        (targets,) = compute([band[1] for band in bands])
        if sum(lost):
            warn(f"Skipped {counted(sum(lost), 'link')} with an end that is no page.")
        require_links(sum(map(len, targets)))

        def gather(authorities: np.ndarray | None) -> np.ndarray:
            sent = [None if authorities is None else authorities[its] for its in targets]
            total = np.zeros(starts[-1])
            found = compute(*map(delayed(_round_trip, pure=False), bands, sent))
            for its, scores in zip(targets, found, strict=True):
                total[its] += scores
            return total

        authorities, converged = power_iteration(gather(None), gather, max_iter, tol)
        if not converged:
            warn_unconverged(max_iter)
        hub_length = np.sqrt(authorities @ gather(authorities))
    tables = [
        delayed(_scores)(shard[0], band, authorities[its] / hub_length, authorities[start:end])
        for shard, band, its, start, end in zip(
            shards, bands, targets, starts, starts[1:], strict=False
        )
    ]
    return dd.from_delayed(tables, meta={"page": "string", "hub": float, "authority": float})


class _Part(NamedTuple):
    """The links of one partition."""

    keys: np.ndarray  # the pages that they name
    shards: np.ndarray  # the shard that each of those pages belongs to
    pairs: np.ndarray  # each link's source and target, as places in `keys`
    weights: np.ndarray
    is_weighted: bool
    n_lost: int  # links with an end that is no page


def _read_links(rows: pd.DataFrame, plan: Plan) -> Inventory:
    inventory = Inventory()
    read_link_table(plan.table(rows), cast(LinkRoles, plan.roles), ReadOptions(), inventory)
    return inventory


def _known_in(inventory: Inventory) -> Inventory:
    """Return what one partition says that bears on the links of all: its redirects and errors."""
    return Inventory(non_pages=inventory.non_pages, redirects=inventory.redirects)


def _all_known(parts: list[Inventory]) -> Inventory:
    known = Inventory()
    for part in parts:
        known.non_pages |= part.non_pages
        known.redirects |= part.redirects
    return known


def _index_links(inventory: Inventory, known: Inventory, count: int, weight: str | None) -> _Part:
    """Find the pages at the ends of a partition's links."""
    given: list[Any] = []
    resolver = Resolver(replace(_known_in(known), fetched=inventory.fetched), Folding())
    found: list[str | None] = []
    pairs = [np.zeros((0, 2), np.int64)]
    for batch in inventory.links:
        ends = LinkEnds.of(batch, resolver)
        pairs.append(len(found) + np.column_stack([ends.sources, ends.targets]))
        given += batch.columns.get(weight or "", [None] * len(batch.sources))
        is_asset = ends.assets(inventory.fetched)
        found += [None if asset else key for key, asset in zip(ends.keys, is_asset, strict=True)]
    found += [resolver.key(typed, pages) for pages in inventory.pages for typed in pages.keys]
    numbers, keys = pd.factorize(np.array(found, object))
    links = numbers[np.concatenate(pairs)]
    is_whole = (links >= 0).all(axis=1)
    kept = np.flatnonzero(is_whole & (links[:, 0] != links[:, 1]))
    weights = checked_weights([given[row] for row in kept], weight, lambda n: keys[links[kept[n]]])
    return _Part(
        keys,
        (pd.util.hash_array(keys) % np.uint64(count)).astype(np.int64),
        links[kept],
        weights,
        any(value is not None for value in given),
        int((~is_whole).sum()),
    )


def _keys_in(part: _Part, shard: int) -> np.ndarray:
    return part.keys[part.shards == shard]


def _number_keys(asked: list[np.ndarray]) -> tuple[np.ndarray, list[np.ndarray]]:
    """Number the pages of one shard. `asked` lists those that each partition names.

    Returns the shard's pages in order, and for each partition the numbers of those it named.
    """
    numbers, keys = pd.factorize(np.concatenate(asked), sort=True)
    return keys, np.split(numbers, np.cumsum(list(map(len, asked)))[:-1])


def _number_links(part: _Part, answers: list[np.ndarray], starts: np.ndarray) -> list[Any]:
    """Rewrite a partition's links with the numbers that the shards gave their pages.

    Returns, for each shard, the links that start at its pages, and their weights.
    """
    numbers = np.empty(len(part.keys), np.int64)
    for shard, answer in enumerate(answers):
        numbers[part.shards == shard] = starts[shard] + answer
    chosen = (part.shards[part.pairs[:, 0]] == shard for shard in range(len(answers)))
    return [(numbers[part.pairs[rows]], part.weights[rows]) for rows in chosen]


def _band(
    pieces: list[Any], start: int, size: int, is_weighted: bool
) -> tuple[sparse.csr_array, np.ndarray]:
    """Return the rows of the link matrix for one shard's pages, and the page of each column.

    Only the pages that this shard links to get a column.
    """
    pairs, weights = map(np.concatenate, zip(*pieces, strict=True))
    used, columns = np.unique(pairs[:, 1], return_inverse=True)
    values = weights.astype(np.float64) if is_weighted else np.ones(len(pairs))
    matrix = sparse.csr_array((values, (pairs[:, 0] - start, columns)), shape=(size, len(used)))
    return matrix if is_weighted else matrix.sign(), used


def _round_trip(band: Any, authorities: np.ndarray | None) -> np.ndarray:
    """Pass authority to one shard's hubs and back. With None, every hub counts as 1."""
    matrix = band[0]
    return matrix.T @ (np.ones(matrix.shape[0]) if authorities is None else matrix @ authorities)


def _scores(keys: np.ndarray, band: Any, linked: np.ndarray, own: np.ndarray) -> pd.DataFrame:
    """Return one shard's table, from the authority of the pages it links to and of its own."""
    return pd.DataFrame(
        {"page": pd.array(keys, "string"), "hub": band[0] @ linked, "authority": own}
    )
