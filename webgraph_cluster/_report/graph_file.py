"""A corpus and its clusters as a graph file."""

from typing import Any

import networkx as nx

from .._graph.arrays import sorted_nodes
from .._io.write.graph import write_graph_file
from .._support.files import PathLike
from .result_columns import result_columns


def write_graph(G: nx.Graph, path: PathLike, clustering: Any = None) -> None:
    """Write a graph as GEXF, GraphML or an edge list, so that `read` gets it back.

    Parameters
    ----------
    G : networkx graph or view
    path : path
        Ends in ``.gexf``, ``.graphml``, ``.csv``, ``.tsv``, ``.txt``, ``.edges`` or
        ``.edgelist``, and then perhaps in ``.gz``, ``.bz2`` or ``.xz``.
    clustering : Clustering, optional
        Adds ``cluster``, ``cluster_name`` and ``cluster_score`` to each page and, if there are
        links, ``hub`` and ``authority``.

    Examples
    --------
    >>> import tempfile, webgraph_cluster as wc
    >>> G = wc.load_dataset("ten_pages")
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     wc.write_graph(G, f"{folder}/site.gexf", wc.cluster(G, 2))
    ...     round(wc.read(f"{folder}/site.gexf").nodes["I"]["authority"], 4)
    0.5046
    """
    write_graph_file(G, path, result_columns(G, sorted_nodes(G), clustering))
