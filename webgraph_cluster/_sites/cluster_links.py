"""The links between clusters."""

from typing import Any

import networkx as nx
import numpy as np

from .._graph.arrays import SOURCES, sorted_nodes
from .._graph.links import link_matrix
from .._support.matrices import indicator
from .._topics.given import as_clustering
from .._topics.partitions import labels_for


def cluster_graph(G: nx.Graph, clustering: Any) -> nx.DiGraph:
    """Count the links from each cluster to each other one.

    Parameters
    ----------
    G : networkx graph or view
        ``link_view(G, sitewide=False)`` leaves out menus and footers.
    clustering : Clustering or any partition
        Pages that it does not hold are left out, with their links.

    Returns
    -------
    networkx.DiGraph
        A node is a cluster's number, with its ``name``, its ``size`` in `G` and its
        ``internal_links``. An edge has its number of links as ``weight``, their ``share`` of all
        that start in the source, and the ``source_name`` and ``target_name``.

    See Also
    --------
    url_templates, audit

    Examples
    --------
    >>> import networkx as nx, webgraph_cluster as wc
    >>> G = wc.from_pages([], [("a.org/1", "a.org/2"), ("a.org/1", "a.org/3")])
    >>> flows = wc.cluster_graph(G, {"Blog": ["a.org/1"], "Shop": ["a.org/2", "a.org/3"]})
    >>> nx.to_pandas_edgelist(flows)[["source_name", "target_name", "weight"]]
      source_name target_name  weight
    0        Blog        Shop       2
    """
    groups, nodes = as_clustering(G, clustering), sorted_nodes(G)
    members, names = indicator(labels_for(G, nodes, groups), len(groups)), groups.names
    members = members.astype(np.int64)
    counts = (members @ link_matrix(G, nodes).astype(np.int64) @ members.T).sorted_indices()
    sizes, inside, leaving = members.sum(axis=1), counts.diagonal(), counts.sum(axis=1)
    flows = nx.DiGraph(**{key: G.graph[key] for key in G.graph.keys() & {SOURCES}})
    for number in np.flatnonzero(sizes).tolist():
        size, internal = int(sizes[number]), int(inside[number])
        flows.add_node(number, name=names[number], size=size, internal_links=internal)
    for (source, target), count in sorted(counts.todok().items()):
        if source != target:
            flows.add_edge(
                int(source),
                int(target),
                source_name=names[source],
                target_name=names[target],
                weight=int(count),
                share=round(float(count / leaving[source]), 4),
            )
    return flows
