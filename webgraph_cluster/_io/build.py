"""Building a corpus from pages and links in memory."""

import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import networkx as nx
import numpy as np
import pandas as pd

from .._graph.values import as_key, present
from .._support.errors import InputError, quoted
from .._text.column_labels import plain_name
from .crawls.html_text import without_markup
from .join import join
from .source_rows import Columns, Inventory, LinkBatch, PageBatch, mostly_urls, sparse_columns_of

_READ_BY_ALGORITHMS = ("title", "text", "label", "embedding")


def from_pages(pages: Iterable[Any], links: Iterable[Any] | None = None) -> nx.MultiDiGraph:
    """Build a corpus from pages and links in memory.

    Parameters
    ----------
    pages : iterable of str, iterable of dict, or DataFrame
        URLs, or records with a ``url`` and any of ``title``, ``text``, ``label``,
        ``embedding`` and columns of your own. Ids may stand in for the URLs.
    links : iterable of pairs, or DataFrame, optional
        Pairs of URLs, or a table with ``source`` and ``target``. Their ends become pages.

    Returns
    -------
    networkx.MultiDiGraph
        A node for each page, keyed by its canonical URL, and an edge for each link.

    See Also
    --------
    read, read_edgelist, add_pages

    Examples
    --------
    >>> import webgraph_cluster as wc
    >>> G = wc.from_pages(
    ...     [{"url": "HTTPS://Example.com", "title": "Home"}],
    ...     links=[("https://example.com/", "https://example.com/shop#top")],
    ... )
    >>> list(G)
    ['https://example.com/', 'https://example.com/shop']
    """
    G = nx.MultiDiGraph(skipped="")
    add_pages(G, pages, links)
    return G


def add_pages(G: nx.Graph, pages: Iterable[Any], links: Iterable[Any] | None = None) -> None:
    """Add pages and links to a corpus. Pages already there take the new attributes.

    Parameters
    ----------
    G : networkx graph
        Changed in place. Its similarity edges are left as they are.
    pages, links
        As in `from_pages`.

    See Also
    --------
    read, read_edgelist, from_pages

    Examples
    --------
    >>> import webgraph_cluster as wc
    >>> G = wc.from_pages(["example.com/a"])
    >>> wc.add_pages(G, ["example.com/b"], links=[("example.com/b", "example.com/a")])
    >>> len(G), G.number_of_edges()
    (2, 1)
    """
    if not isinstance(G, nx.Graph) or nx.is_frozen(G):
        raise InputError("Pages are added to a whole graph. For a read-only view, use view.copy().")
    (keys,), page_columns = _split(pages, "pages", ["url"])
    (sources, targets), link_columns = _split(links, "links", ["source", "target"])
    ids = [as_key(value) for value in page_columns.get("id", ())]
    allow_ids = not mostly_urls(keys or [*sources, *targets])
    inventory = Inventory()
    page_columns = without_markup(page_columns, inventory)
    inventory.pages.append(PageBatch("pages", keys, page_columns, ids, allow_ids))
    if sources:
        inventory.links.append(LinkBatch("links", sources, targets, link_columns, allow_ids))
    join(G, inventory)


def _split(rows: Any, argument: str, required: list[str]) -> tuple[list[list[str]], Columns]:
    """Return the required columns as text, and the others as they are."""
    columns = _columns(() if rows is None else rows, argument, required)
    for name in (*required, *_READ_BY_ALGORITHMS):
        spelled = [column for column in columns if plain_name(column) == name]
        if spelled and name not in columns:
            columns[name] = columns.pop(spelled[0])
    if missing := [name for name in required if name not in columns]:
        raise InputError(
            f"{argument} has no {missing[0]!r} among its columns {list(columns)[:20]}. "
            "Rename one, or use read(), which finds columns by their content."
        )
    keys = [list(map(as_key, columns.pop(name))) for name in required]
    return keys, {name: list(map(present, values)) for name, values in columns.items()}


def _columns(rows: Any, argument: str, required: list[str]) -> Columns:
    if isinstance(rows, pd.DataFrame):
        if plain_name(rows.index.name) in required and rows.index.name not in rows:
            rows = rows.reset_index()
        return {name: values.tolist() for name, values in rows.items()}
    if isinstance(rows, str | bytes | os.PathLike | Mapping) or not isinstance(rows, Iterable):
        raise InputError(
            f"{argument} must be a list or a DataFrame, not one {type(rows).__name__}. "
            "Put it in a list, or use read() for a file."
        )
    rows = list(rows)
    if len(required) == 1 and all(type(row) is str for row in rows):
        return {required[0]: rows}
    records = [_record(row, argument, required) for row in rows]
    return sparse_columns_of(records) or dict.fromkeys(required, ())


def _record(row: Any, argument: str, required: list[str]) -> Mapping[str, Any]:
    if isinstance(row, Mapping):
        return row
    values = (
        list(row) if isinstance(row, Sequence | np.ndarray) and not isinstance(row, str) else [row]
    )
    extra = values.pop() if values and isinstance(values[-1], Mapping) else {}
    if len(values) != len(required):
        raise InputError(f"Each of {argument} needs its {' and '.join(required)}: {quoted(row)}.")
    return {**extra, **dict(zip(required, values, strict=True))}
