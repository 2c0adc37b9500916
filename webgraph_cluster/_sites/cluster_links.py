"""The links between clusters."""

from collections.abc import Sequence
from typing import Any

import networkx as nx
import numpy as np
from scipy import sparse

from .._graph.arrays import SIMILARITY, SOURCES, Node, sorted_nodes
from .._graph.links import link_matrix
from .._results.clustering import Clustering
from .._support.matrices import indicator
from .._topics.given import as_clustering
from .._topics.partitions import labels_for


def cluster_graph(G: nx.Graph, clustering: Any) -> nx.DiGraph:
    """Count the links from each cluster to each other one, beside what chance would give.

    Chance is the configuration model, in which links are rewired at random and each page keeps
    its in-degree and out-degree. From A to B it expects ``out_links(A) × in_links(B) / links``.

    Parameters
    ----------
    G : networkx graph or view
        ``link_view(G, sitewide=False)`` leaves out menus and footers.
    clustering : Clustering or any partition
        Pages that it does not hold are left out, with their links.

    Returns
    -------
    networkx.DiGraph
        A node is a cluster's number, with its ``name``, its ``size`` in `G`, and the ``out_links``
        and ``in_links`` of its pages, among which are its ``internal_links``. An edge has its
        number of links as ``weight``, their ``share`` of all that start in the source, and the
        ``source_name`` and ``target_name``. Edges have the ``expected`` count and the ``ratio`` of
        the real one to it, and nodes have the same for their internal links.

    Notes
    -----
    A link counts once whatever its weight, and an undirected edge once each way. Self-links and
    links of weight 0 do not count. The unplaced pages are a node like any other. Two clusters with
    no link have no edge, and a node that is expected to have no internal links has no ``ratio``.

    See Also
    --------
    evaluate, plot_graph, url_templates, audit

    References
    ----------
    .. [1] E. A. Leicht and M. E. J. Newman, "Community structure in directed networks" (2008).

    Examples
    --------
    >>> import networkx as nx, webgraph_cluster as wc
    >>> G = nx.DiGraph([(1, 2), (1, 3), (3, 4), (4, 3)])
    >>> flows = wc.cluster_graph(G, {"Blog": [1, 2], "Shop": [3, 4]})
    >>> nx.to_pandas_edgelist(flows)[["source_name", "target_name", "weight", "expected", "ratio"]]
      source_name target_name  weight  expected     ratio
    0        Blog        Shop       1       1.5  0.666667
    """
    groups, nodes = as_clustering(G, clustering), sorted_nodes(G)
    members, names = indicator(labels_for(G, nodes, groups), len(groups)), groups.names
    members = members.astype(np.int64)
    counts = (members @ counted_links(G, nodes, groups) @ members.T).sorted_indices()
    sizes, inside = members.sum(axis=1), counts.diagonal()
    leaving, arriving, total = counts.sum(axis=1), counts.sum(axis=0), int(counts.sum())

    def against_chance(source: int, target: int, count: int) -> dict[str, float]:
        expected = int(leaving[source]) * int(arriving[target]) / max(total, 1)
        return {"expected": expected} | ({"ratio": int(count) / expected} if expected else {})

    flows = nx.DiGraph(**{key: G.graph[key] for key in G.graph.keys() & {SOURCES}})
    for number in np.flatnonzero(sizes).tolist():
        flows.add_node(
            number,
            name=names[number],
            size=int(sizes[number]),
            out_links=int(leaving[number]),
            in_links=int(arriving[number]),
            internal_links=int(inside[number]),
            **against_chance(number, number, inside[number]),
        )
    for (source, target), count in sorted(counts.todok().items()):
        if source != target:
            flows.add_edge(
                int(source),
                int(target),
                source_name=names[source],
                target_name=names[target],
                weight=int(count),
                share=round(float(count / leaving[source]), 4),
                **against_chance(source, target, count),
            )
    return flows


def counted_links(G: nx.Graph, nodes: Sequence[Node], groups: Clustering) -> sparse.csr_array:
    """Return 1 for each link, less those whose weight was 0 to the clustering."""
    weight = groups._model.link_weight
    return (link_matrix(G, nodes, None if weight == SIMILARITY else weight) > 0).astype(np.int64)
