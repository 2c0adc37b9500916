"""What a clustering and HITS add to each page that is written out."""

from collections.abc import Sequence
from typing import Any

import networkx as nx

from .._graph.arrays import Node, link_matrix
from .._io.batches import Columns
from .._links.authority import hits_scores
from .._results.clustering import Clustering
from .._support.errors import InputError


def result_columns(G: nx.Graph, nodes: Sequence[Node], clustering: Any) -> Columns:
    """Return each page's cluster, name and score, and with links its hub and authority."""
    columns: Columns = {}
    if isinstance(clustering, Clustering):
        numbers, names = list(map(clustering.membership.get, nodes)), clustering.names
        columns["cluster"] = numbers
        columns["cluster_name"] = [None if number is None else names[number] for number in numbers]
        columns["cluster_score"] = list(map(clustering.scores.get, nodes))
    elif isinstance(clustering, Sequence) and all(
        isinstance(c, set | frozenset) for c in clustering
    ):
        number_of = {node: number for number, group in enumerate(clustering) for node in group}
        columns["cluster"] = list(map(number_of.get, nodes))
    elif clustering is not None:
        raise InputError(
            f"Expected a Clustering or a list of sets of pages, not a {type(clustering).__name__}."
        )
    if clustering is not None and (links := link_matrix(G, nodes)).nnz:
        hubs, authorities, _ = hits_scores(links)
        columns |= {"hub": hubs.round(9).tolist(), "authority": authorities.round(9).tolist()}
    return columns
