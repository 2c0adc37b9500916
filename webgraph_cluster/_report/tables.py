"""A clustering as a table of pages and a table of clusters."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import networkx as nx

from .._graph.arrays import sorted_nodes, source_files
from .._graph.values import is_number, present
from .._io.batches import OTHER_SPELLINGS, URL_AS_TYPED, Columns, columns_of
from .._io.metrics import is_additive
from .._io.tables.renumbered import AS_WRITTEN, as_written
from .._io.write.delimited import beside, fill_file, write_columns
from .._results.topic_tree import PATH_SEPARATOR, TopicTree
from .._support.errors import InputError
from .._support.files import PathLike, atomic_path, refuse_inputs
from .._support.masking import masked_value
from .._topics.given import as_clustering
from .result_columns import result_columns

# Features, which would fill a spreadsheet's cells past their limit.
_LEFT_OUT = ("text", "embedding")


def write_tables(
    G: nx.Graph, clustering: Any, folder: PathLike, *, totals: Iterable[str] | None = None
) -> None:
    """Write ``pages.csv`` and ``clusters.csv``.

    ``pages.csv`` has each URL as it was typed, its cluster and scores, and the user's own
    columns, all but ``text`` and ``embedding``. ``clusters.csv`` is `Clustering.to_frame` with
    the totals of such columns as clicks.

    Parameters
    ----------
    G : networkx graph or view
    clustering : Clustering, any partition, or TopicTree
        A tree gives its main level, and each page's ``topic_path`` through all levels.
    folder : path
        Made if it is missing.
    totals : iterable of str, optional
        The columns to sum for each cluster. By default those named like counts of traffic.

    Examples
    --------
    >>> import tempfile, pandas as pd, webgraph_cluster as wc
    >>> G = wc.from_pages({"url": f"a.org/boots/{n}", "clicks": n} for n in (1, 2))
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     wc.write_tables(G, wc.cluster(G, 1), folder)
    ...     pd.read_csv(f"{folder}/clusters.csv")["clicks"].tolist()
    [3]
    """
    tree = clustering if isinstance(clustering, TopicTree) else None
    clustering = tree.levels[tree.main_level] if tree else clustering
    clustering, target = as_clustering(G, clustering), Path(folder).expanduser()
    pages_path, clusters_path = target / "pages.csv", target / "clusters.csv"
    refuse_inputs(source_files(G), [pages_path, clusters_path])
    nodes = sorted_nodes(G)
    own = columns_of([G.nodes[node] for node in nodes])
    typed, others = own.pop(URL_AS_TYPED, [None] * len(nodes)), own.pop(OTHER_SPELLINGS, None)
    results = result_columns(G, nodes, clustering)
    numbers = results["cluster"]
    ours: Columns = {"url": [url or node for url, node in zip(typed, nodes, strict=True)]}
    ours |= results | {"node": nodes} | ({OTHER_SPELLINGS: others} if others else {})
    if tree:
        paths = tree.paths
        ours["topic_path"] = [PATH_SEPARATOR.join(paths.get(node, ())) for node in nodes]
    ours[AS_WRITTEN] = as_written(numbers, results["cluster_name"])
    pages = beside(ours, {name: values for name, values in own.items() if name not in _LEFT_OUT})
    frame = clustering.to_frame().reset_index()
    clusters: Columns = {n: masked_value(c.tolist()) for n, c in frame.items()}
    clusters["size"] = _sums([1] * len(nodes), numbers, len(clustering))
    summed = [totals] if isinstance(totals, str) else totals
    sums = {}
    for name in filter(is_additive, map(str, own)) if summed is None else summed:
        values = list(map(present, own.get(name, ())))
        if any(map(is_number, values)):
            sums[name] = _sums(values, numbers, len(clustering))
        elif summed is not None:
            raise InputError(f"No page has a number under {name!r}. Choose among {list(own)[:20]}.")
    order = sorted(range(len(nodes)), key=lambda row: (numbers[row] is None, numbers[row] or 0))
    try:
        target.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"{folder}: cannot be made ({error.strerror}). Choose another.") from error
    # Both are written before either takes the place of an old one.
    with atomic_path(clusters_path) as scratch:
        fill_file(beside(clusters, sums), scratch)
        write_columns({n: [c[row] for row in order] for n, c in pages.items()}, pages_path)


def _sums(values: Sequence[Any], numbers: Sequence[int | None], count: int) -> list[float]:
    sums: list[float] = [0] * count
    for value, number in zip(values, numbers, strict=True):
        if number is not None and is_number(value):
            sums[number] += value
    return [round(total, 9) for total in sums]
