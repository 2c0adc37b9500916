"""The report's pictures, as PNG images inside the page."""

import base64
import io
import warnings
from collections.abc import Callable
from typing import Any, NamedTuple

import networkx as nx
import numpy as np

from .._clustering.average_link.tree import average_link
from .._evaluation.labels import true_labels
from .._graph.arrays import sorted_nodes
from .._plotting.dendrogram import plot_dendrogram
from .._plotting.graph import plot_graph
from .._plotting.purity import plot_purity
from .._results.clustering import Clustering
from .._results.hierarchy import Hierarchy

_TREE_PAGES = 3_000


class Picture(NamedTuple):
    """A picture with its heading and caption."""

    heading: str
    caption: str
    source: str


def pictures(
    G: nx.Graph, clustering: Clustering, tree: Hierarchy | None, label: str
) -> list[Picture]:
    """Return the graph, the dendrogram and, if pages have labels, the purity curve."""
    if not len(G) or not len(clustering):
        return []
    measure = clustering.parameters.get("measure", "")
    is_remade = clustering.method == "average_link" and measure in ("urlsim", "ngram", "combined")
    if tree is None and is_remade and len(G) <= _TREE_PAGES:
        tree = average_link(G, measure=measure)
    leaves = min(max(len(clustering), 24 if tree else 4), 50)
    found = [
        Picture(
            "Graph",
            "Each circle is a cluster, and its area shows its number of pages.",
            _png(lambda ax: plot_graph(G, clustering, ax=ax), 7.5),
        ),
        Picture(
            "Dendrogram",
            "Branches that join further to the right are more alike.",
            _png(
                lambda ax: plot_dendrogram(tree or G, clustering, G=G, label=label, ax=ax),
                2.5 + 0.2 * (len(G) if tree and len(G) <= 50 else leaves),
            ),
        ),
    ]
    if np.count_nonzero(true_labels(G, sorted_nodes(G), label)[0] >= 0) > 1:
        caption = "The share of pages that bear the commonest label of their cluster."
        image = _png(lambda ax: plot_purity(G, clustering=clustering, label=label, ax=ax), 4.5)
        found.append(Picture("Purity", caption, image))
    return found


def _png(draw: Callable[[Any], Any], height: float) -> str:
    from matplotlib.figure import Figure

    figure, data = Figure(figsize=(10.5, height), layout="constrained"), io.BytesIO()
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph|Matplotlib currently")  # the tables show them
        draw(figure.add_subplot())
        figure.savefig(data, format="png", dpi=130, metadata={"Software": None})
    return "data:image/png;base64," + base64.b64encode(data.getvalue()).decode()
