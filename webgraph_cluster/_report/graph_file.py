"""A corpus and its clusters as a graph file."""

from typing import Any

import networkx as nx
import numpy as np

from .._graph.arrays import sorted_nodes, source_files
from .._io.write.graph import write_graph_file
from .._io.write.xml_graphs import Viz, gephis_layout
from .._plotting.colors import GREY, cluster_colors
from .._plotting.map import map_of, page_colors, pages_to_draw
from .._results.clustering import Clustering
from .._support.files import PathLike, format_of, refuse_inputs
from .._topics.given import as_clustering
from .result_columns import result_columns

# In Gephi's units, in which neighbours then just clear one another.
_SPACING, _LEAST_SIZE = 25, 4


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
        GEXF also gets the map of `plot_map`, with the clusters' colours and sizes by authority.
        Positions and sizes that were read from Gephi are kept.

    See Also
    --------
    write_tables, write_csv, write_report

    Examples
    --------
    >>> import tempfile, webgraph_cluster as wc
    >>> G = wc.load_dataset("ten_pages")
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     wc.write_graph(G, f"{folder}/site.gexf", wc.cluster(G, 2))
    ...     round(wc.read(f"{folder}/site.gexf").nodes["I"]["authority"], 4)
    0.5046
    """
    nodes, results, drawn = sorted_nodes(G), {}, None
    refuse_inputs(source_files(G), [path])
    if clustering is not None:
        groups = as_clustering(G, clustering)
        results = result_columns(G, nodes, groups)
        if nodes and format_of(path) == ".gexf":
            drawn = _layouts(G, groups, np.array(results.get("authority", [0] * len(nodes))))
    if isinstance(clustering, list | tuple):
        # Callers join on the numbers of their own sets.
        number_of = {node: number for number, group in enumerate(clustering) for node in group}
        if number_of.keys() & set(nodes):
            results["cluster"] = list(map(number_of.get, nodes))
    write_graph_file(G, path, results, drawn)


def _layouts(G: nx.Graph, clustering: Clustering, authorities: np.ndarray) -> list[Viz]:
    """Return each page's position, size and colour."""
    groups, pages, labels = pages_to_draw(G, clustering)
    layouts = [gephis_layout(G.nodes[node]) for node in pages.nodes]
    colors = np.array([*cluster_colors(groups), GREY])[labels]
    # Positions from Gephi cannot be mixed with the map's, so they are kept only if all have one.
    if not all("position" in layout for layout in layouts):
        found = map_of(G, groups)
        points = (found.points * _SPACING * len(pages) ** 0.5).round(2).tolist()
        sizes = (_LEAST_SIZE * (1 + 3 * np.sqrt(authorities / (authorities.max() or 1)))).round(2)
        colors = page_colors(groups, labels, found)
        layouts = [
            {"position": {"x": x, "y": y, "z": 0.0}, "size": size}
            for (x, y), size in zip(points, sizes.tolist(), strict=True)
        ]
    return [
        layout | {"color": dict(zip("rgb", bytes.fromhex(color[1:]), strict=True))}
        for layout, color in zip(layouts, colors, strict=True)
    ]
