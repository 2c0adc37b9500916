"""What a clustering and HITS add to each page that is written out."""

from collections.abc import Sequence

import networkx as nx

from .._graph.arrays import Node
from .._graph.links import link_matrix
from .._io.source_rows import Columns
from .._links.authority import hits_scores, hits_within
from .._results.clustering import Clustering
from .._support.matrices import rows_by_label


def result_columns(G: nx.Graph, nodes: Sequence[Node], clustering: Clustering) -> Columns:
    """Return each page's cluster, score and runner-up, and with links its hubs and authorities."""
    numbers, names = clustering._numbers(nodes), [*clustering.names, None]
    placement = clustering._placement.take(clustering._rows(nodes))
    held = list(zip(numbers.tolist(), placement.scores.tolist(), strict=True))
    columns: Columns = {
        "cluster": [number if number >= 0 else None for number, _ in held],
        "cluster_name": [names[number] for number, _ in held],
        "cluster_score": [score if number >= 0 else None for number, score in held],
        "runner_up": [names[number] for number in placement.runners_up.tolist()],
    }
    if (links := link_matrix(G, nodes, clustering.parameters.get("weight", "weight"))).nnz:
        members = rows_by_label(placement.labels, len(clustering._fitted))
        for prefix, scores in (("", hits_scores(links)), ("cluster_", hits_within(links, members))):
            columns[prefix + "hub"] = scores.hubs.round(9).tolist()
            columns[prefix + "authority"] = scores.authorities.round(9).tolist()
    return columns
