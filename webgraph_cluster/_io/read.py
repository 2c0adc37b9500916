"""The public readers."""

from collections.abc import Collection
from dataclasses import replace
from typing import Any, Literal

import networkx as nx

from .._graph.arrays import FOLDING, SOURCES
from .._support.errors import InputError, either, quoted
from .._support.parallel import thread_count
from .._urls.folding import Folding
from .._urls.identity import canonical_url
from .exclude import exclude_pages, read_patterns
from .join import describe_skipped, join
from .options import ReadOptions
from .sources import SourceReader


def read(
    *sources: Any,
    base_url: str | None = None,
    fold: bool | str | Collection[str] = False,
    roll_up: Literal["host", "domain"] | None = None,
    keep_non_pages: bool = False,
    crawled_only: bool = False,
    exclude: str | Collection[str] | None = None,
    url_column: str | int | None = None,
    source_column: str | int | None = None,
    target_column: str | int | None = None,
    title_column: str | int | None = None,
    text_column: str | int | None = None,
    separator: str | None = None,
    encoding: str | None = None,
    threads: int | None = None,
) -> nx.MultiDiGraph:
    """Read any files of pages and links, and join them into one corpus.

    What is skipped or merged is counted by reason, told in one warning, and kept in
    ``G.graph["skipped"]``. Nothing is fetched from the network.

    Parameters
    ----------
    *sources : path, DataFrame or networkx graph
        URL lists, page tables and edge lists (CSV, TSV, text, xlsx, Parquet, JSON), folders of
        HTML, WARC, WACZ, sitemaps, feeds, GEXF, GraphML, GML and Pajek, compressed or not, and
        zip archives of tables.
    base_url : str, optional
        The address of a folder of HTML, or of a table that holds only paths.
    fold : bool or collection of {"scheme", "www", "slash", "tracking"}
        Treat URLs as one page if they differ only in http and https, in ``www.``, in a
        trailing slash, or in tracking parameters. True folds all four.
    roll_up : {"host", "domain"}, optional
        Make one node of each host, or of each registered domain.
    keep_non_pages : bool
        Keep images, scripts, style sheets, errors and redirects.
    crawled_only : bool
        Leave out the pages that are known only as targets of links, such as other sites'.
    exclude : str or collection of str, optional
        Leave out the pages that match a pattern, with their links and traffic: ``/tag/**``,
        ``/item/*/reviews``, ``blog.example.com/**`` or ``*?replytocom=*``. ``*`` stays within a
        segment of the path, and ``**`` does not.
    url_column, source_column, target_column : str or int, optional
        The name of a column, or its place from 0, where a table is ambiguous.
    title_column, text_column : str or int, optional
        The columns of a table of pages that become ``title`` and ``text``. By default, those
        with a known heading, such as "Page Title" and "Abstract".
    separator : str, optional
        The character between fields, where that is ambiguous.
    encoding : str, optional
        For text that is not in UTF-8, UTF-16 or Windows-1252.
    threads : int, optional
        How many processes parse a large crawl's HTML. By default, one for each core.

    Returns
    -------
    networkx.MultiDiGraph

    See Also
    --------
    read_edgelist, from_pages, add_pages

    Examples
    --------
    >>> import pandas as pd
    >>> import webgraph_cluster as wc
    >>> export = pd.DataFrame({"Top pages": ["https://example.com/"], "Clicks": [120]})
    >>> dict(wc.read(export).nodes(data=True))
    {'https://example.com/': {'Clicks': 120}}
    """
    options = ReadOptions(
        base_url, url_column, source_column, target_column, separator, encoding, keep_non_pages
    )
    options = replace(options, title_column=title_column, text_column=text_column)
    options = replace(options, threads=thread_count(threads))
    return _read_all(
        [(source, options) for source in sources], Folding.of(fold, roll_up), crawled_only, exclude
    )


def read_edgelist(
    path: Any,
    *,
    pages: Any = None,
    base_url: str | None = None,
    fold: bool | str | Collection[str] = False,
    roll_up: Literal["host", "domain"] | None = None,
    keep_non_pages: bool = False,
    crawled_only: bool = False,
    exclude: str | Collection[str] | None = None,
    url_column: str | int | None = None,
    source_column: str | int | None = None,
    target_column: str | int | None = None,
    title_column: str | int | None = None,
    text_column: str | int | None = None,
    separator: str | None = None,
    encoding: str | None = None,
) -> nx.MultiDiGraph:
    """Read a link graph from an edge list.

    Parameters
    ----------
    path : path or DataFrame
        A source and a target on each line, as URLs or ids, with or without a header.
    pages : path or DataFrame, optional
        A table of pages, whose titles, text, labels and other columns are joined by URL or id.
    base_url, fold, roll_up, keep_non_pages, crawled_only, exclude
        As in `read`.
    url_column, source_column, target_column, title_column, text_column, encoding
        As in `read`.
    separator : str, optional
        The character between the edge list's fields, where that is ambiguous.

    Returns
    -------
    networkx.MultiDiGraph

    See Also
    --------
    read, from_pages, add_pages

    Examples
    --------
    >>> import pathlib, tempfile
    >>> import webgraph_cluster as wc
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = pathlib.Path(folder, "links.txt")
    ...     _ = path.write_text("a.org/x#top a.org/y\\na.org/y a.org/x\\n")
    ...     G = wc.read_edgelist(path)
    >>> len(G), G.number_of_edges()
    (2, 2)
    """
    options = ReadOptions(
        base_url, url_column, source_column, target_column, separator, encoding, keep_non_pages
    )
    options = replace(options, title_column=title_column, text_column=text_column)
    sources = [] if pages is None else [(pages, replace(options, expect="pages", separator=None))]
    return _read_all(
        [*sources, (path, replace(options, expect="links"))],
        Folding.of(fold, roll_up),
        crawled_only,
        exclude,
    )


def read_sources(sources: list[tuple[Any, ReadOptions]]) -> SourceReader:
    """Read each source with its own options, and refuse options that fit none of them."""
    if not sources:
        raise InputError("There is nothing to read. Give at least one file, folder or DataFrame.")
    options, reader = sources[0][1], SourceReader()
    if options.base_url is not None and not canonical_url(options.base_url):
        raise InputError(
            f"{either('base_url', '--base-url')} must be like https://example.com/, "
            f"not {quoted(options.base_url)}."
        )
    for source, its_options in sources:
        reader.read(source, its_options)
    reader.check_columns(options)
    return reader


def _read_all(
    sources: list[tuple[Any, ReadOptions]],
    folding: Folding,
    crawled_only: bool,
    exclude: str | Collection[str] | None,
) -> nx.MultiDiGraph:
    patterns = read_patterns(exclude)
    reader = read_sources(sources)
    G, inventory = nx.MultiDiGraph(skipped=""), reader.inventory
    if folding.rules:
        G.graph[FOLDING] = " ".join(folding.rules)
    if reader.paths:
        G.graph[SOURCES] = "\n".join(map(str, reader.paths))
    join(G, inventory, crawled_only=crawled_only)
    if not G:
        name = next(iter(inventory.source_names), "the list")
        skipped = f" Skipped: {describe_skipped(inventory)}." if inventory.skipped else ""
        raise InputError(f"{name}: holds no pages.{skipped} Check what was exported.")
    if patterns:
        exclude_pages(G, patterns)
    return G
