"""A corpus and its clusters as a graph file."""

from typing import Any

import networkx as nx

from .._graph.arrays import sorted_nodes, source_files
from .._io.write.graph import write_graph_file
from .._support.files import PathLike, refuse_inputs
from .._topics.given import as_clustering
from .result_columns import result_columns


def write_graph(G: nx.Graph, path: PathLike, clustering: Any = None) -> None:
    """Write a graph as GEXF, GraphML or an edge list, so that `read` gets it back.

    Parameters
    ----------
    G : networkx graph or view
    path : path
        Ends in ``.gexf``, ``.graphml``, ``.csv``, ``.tsv``, ``.txt``, ``.edges`` or
        ``.edgelist``, and then perhaps in ``.gz``, ``.bz2`` or ``.xz``.
    clustering : Clustering or any partition, optional
        Adds the columns of ``pages.csv`` to each page: ``cluster``, ``cluster_name``,
        ``cluster_score``, ``runner_up`` and, if there are links, hub and authority scores.

    Examples
    --------
    >>> import tempfile, webgraph_cluster as wc
    >>> G = wc.load_dataset("ten_pages")
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     wc.write_graph(G, f"{folder}/site.gexf", wc.cluster(G, 2))
    ...     round(wc.read(f"{folder}/site.gexf").nodes["I"]["authority"], 4)
    0.5046
    """
    nodes, results = sorted_nodes(G), {}
    refuse_inputs(source_files(G), [path])
    if clustering is not None:
        results = result_columns(G, nodes, as_clustering(G, clustering))
    if isinstance(clustering, list | tuple):
        # Callers join on the numbers of their own sets.
        number_of = {node: number for number, group in enumerate(clustering) for node in group}
        if number_of.keys() & set(nodes):
            results["cluster"] = list(map(number_of.get, nodes))
    write_graph_file(G, path, results)
