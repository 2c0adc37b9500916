"""A clustering as a table of pages and a table of clusters."""

from collections.abc import Iterable, Sequence
from typing import Any

import networkx as nx
import numpy as np
import pandas as pd

from .._graph.arrays import Node, sorted_nodes, source_files
from .._graph.values import is_number, present
from .._io.metrics import is_additive, traffic_column
from .._io.source_rows import OTHER_SPELLINGS, URL_AS_TYPED, Columns, columns_of
from .._io.tables.renumbered import AS_WRITTEN, as_written
from .._io.write.delimited import beside, write_columns
from .._results.audit_result import Audit
from .._results.topic_tree import PATH_SEPARATOR, TopicTree
from .._sites.changes.figures import grouped, page_figures
from .._support.errors import InputError
from .._support.files import PathLike
from .._support.masking import masked_value
from .._support.output_folder import OutputFolder
from .._topics.given import as_clustering
from .audit_report import audited_pages, finding_tables
from .changes import change_tables, is_comparison
from .hosts import HOSTS_FILE, topics_by_host
from .queries import hidden_columns, top_queries
from .result_columns import result_columns

# Features, which would fill a spreadsheet's cells past their limit.
_LEFT_OUT = ("text", "embedding")


def write_tables(
    G: nx.Graph,
    clustering: Any,
    folder: PathLike,
    *,
    totals: Iterable[str] | None = None,
    force: bool = False,
) -> None:
    """Write ``pages.csv`` and ``clusters.csv``.

    ``pages.csv`` has each URL as it was typed, its cluster and scores, and the user's own
    columns, all but ``text`` and ``embedding``. ``clusters.csv`` is `Clustering.to_frame` with
    the totals of such columns as clicks, their CTR and weighted position, and ``top_queries``.
    With traffic, it has each cluster's ``top_page``, and that page's part, ``top_page_share``.
    With 2 to 10 hosts, ``topics_by_host.csv`` has each cluster's pages on each.

    Parameters
    ----------
    G : networkx graph or view
    clustering : Clustering, any partition, TopicTree, Audit, or the table of `compare`
        A tree gives its main level, and each page's ``topic_path`` through all levels. An audit
        adds its findings and page types. A comparison gives ``changes.csv``, with a total row, and
        ``changed_pages.csv``.
    folder : path
        Made if it is missing.
    totals : iterable of str, optional
        The columns to sum for each cluster. By default those named like counts of traffic, which
        are followed by their rates.
    force : bool
        Replace tables that were edited, or that came from elsewhere. See `OutputFolder`.

    See Also
    --------
    write_graph, write_csv, write_report

    Examples
    --------
    >>> import tempfile, pandas as pd, webgraph_cluster as wc
    >>> G = wc.from_pages({"url": f"a.org/boots/{n}", "clicks": n} for n in (1, 2))
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     wc.write_tables(G, wc.cluster(G, 1), folder)
    ...     pd.read_csv(f"{folder}/clusters.csv")["clicks"].tolist()
    [3]
    """
    if is_comparison(clustering):
        tables = {name: _columns(table) for name, table in change_tables(clustering).items()}
    elif isinstance(clustering, Audit):
        site = audited_pages(G, clustering)
        tables = _cluster_tables(site, clustering.topics, totals, by_cluster=False)
        tables |= {name: _columns(table) for name, table in finding_tables(G, clustering).items()}
        if clustering.page_types is not None:
            by_type = _cluster_tables(site, clustering.page_types, totals)
            tables["page_types.csv"] = by_type["clusters.csv"]
    else:
        tables = _cluster_tables(G, clustering, totals)
    with OutputFolder(folder, tables, inputs=source_files(G), force=force).writing() as scratch:
        for name, columns in tables.items():
            write_columns(columns, scratch / name)


def _columns(table: pd.DataFrame) -> Columns:
    return {name: list(map(present, cells.tolist())) for name, cells in table.items()}


def _cluster_tables(
    G: nx.Graph, clustering: Any, totals: Iterable[str] | None, *, by_cluster: bool = True
) -> dict[str, Columns]:
    """Return the pages, the busiest first, and the clusters."""
    tree = clustering if isinstance(clustering, TopicTree) else None
    clustering = as_clustering(G, clustering)
    nodes, count = sorted_nodes(G), len(clustering)
    own = columns_of([G.nodes[node] for node in nodes])
    typed, others = own.pop(URL_AS_TYPED, [None] * len(nodes)), own.pop(OTHER_SPELLINGS, None)
    urls = [url or node for url, node in zip(typed, nodes, strict=True)]
    results = result_columns(G, nodes, clustering)
    numbers = results["cluster"]
    traffic = own.get(traffic_column(G) or "", [0] * len(nodes))
    traffic = [value if is_number(value) else 0 for value in traffic]

    pages: Columns = {"url": urls, **results, "node": nodes}
    if others:
        pages[OTHER_SPELLINGS] = others
    if tree:
        paths = tree.paths
        pages["topic_path"] = [PATH_SEPARATOR.join(paths.get(node, ())) for node in nodes]
    pages[AS_WRITTEN] = as_written(numbers, results["cluster_name"])
    left_out = (*_LEFT_OUT, *hidden_columns(G))
    pages = beside(pages, {name: values for name, values in own.items() if name not in left_out})
    order = sorted(range(len(nodes)), key=lambda row: -traffic[row])
    if by_cluster:
        order.sort(key=lambda row: (numbers[row] is None, numbers[row] or 0))
    pages = {name: [cells[row] for row in order] for name, cells in pages.items()}

    frame = clustering.to_frame().round({"coverage": 3}).reset_index()
    clusters: Columns = {name: masked_value(cells.tolist()) for name, cells in frame.items()}
    clusters["size"] = _sums([1] * len(nodes), numbers, count)
    if any(queries := top_queries(G, nodes, numbers, count)):
        clusters["top_queries"] = list(map("; ".join, queries))
    figures = _totals(own, totals, numbers, count)
    if totals is None:
        figures |= _rates(G, nodes, numbers, count)
    if any(traffic):
        figures |= _top_pages(urls, traffic, numbers, count)

    tables = {"pages.csv": pages, "clusters.csv": beside(clusters, figures)}
    if (by_host := topics_by_host(G, clustering)) is not None:
        tables[HOSTS_FILE] = _columns(by_host)
    return tables


def _totals(
    own: Columns, names: Iterable[str] | None, numbers: Sequence[int | None], count: int
) -> Columns:
    """Sum the named columns for each cluster. With no names, sum the counts of traffic."""
    names = [names] if isinstance(names, str) else names
    sums: Columns = {}
    for name in filter(is_additive, map(str, own)) if names is None else names:
        values = list(map(present, own.get(name, ())))
        if any(map(is_number, values)):
            sums[name] = _sums(values, numbers, count)
        elif names is not None:
            raise InputError(f"No page has a number under {name!r}. Choose among {list(own)[:20]}.")
    return sums


def _top_pages(
    urls: Sequence[Any], traffic: Sequence[float], numbers: Sequence[int | None], count: int
) -> Columns:
    """Return each cluster's busiest page, and that page's share of the cluster's traffic."""
    order = sorted(range(len(urls)), key=lambda row: -traffic[row])
    busiest = {numbers[row]: row for row in reversed(order) if traffic[row] > 0}
    rows = [busiest.get(number) for number in range(count)]
    return {
        "top_page": [None if row is None else masked_value(urls[row]) for row in rows],
        "top_page_share": [
            round(traffic[row] / total, 3) if row is not None and total else None
            for row, total in zip(rows, _sums(traffic, numbers, count), strict=True)
        ],
    }


def _rates(
    G: nx.Graph, nodes: Sequence[Node], numbers: Sequence[int | None], count: int
) -> Columns:
    """Return each cluster's CTR, position and other rates, weighted as in a comparison."""
    labels = np.array([-1 if number is None else number for number in numbers], int)
    figures = grouped(page_figures(G, nodes), labels).reindex(range(count))
    return _columns(figures.drop(columns=list(filter(is_additive, figures))))


def _sums(values: Sequence[Any], numbers: Sequence[int | None], count: int) -> list[float]:
    sums: list[float] = [0] * count
    for value, number in zip(values, numbers, strict=True):
        if number is not None and is_number(value):
            sums[number] += value
    return [round(total, 9) for total in sums]
