"""The second paper's total cost."""

from collections.abc import Iterable, Mapping

import networkx as nx
import numpy as np

from .._clustering.centers import nearest_centers
from .._graph.arrays import Node
from .._graph.lookup import rows_of
from .._graph.pages import Pages
from .._results.clustering import Clustering
from .._similarity.choose import READ_LINKS, MeasureName, measure_on
from .._support.errors import InputError


def total_cost(G: nx.Graph, centers: Iterable[Node], *, measure: MeasureName = "text") -> float:
    """Return the summed similarity of all other pages to their nearest centre.

    Dutta et al. call this a cost, but higher is better.

    Parameters
    ----------
    G : networkx graph or view
    centers : iterable of nodes
        Any pages of `G`, such as a clustering's ``centers``.
    measure : {"text", "urlsim", "ngram", "ranksum", "combined", "edges"} or URLSim
        By default the cosine of term frequencies, as in the paper.

    Returns
    -------
    float

    See Also
    --------
    evaluate, purity, purity_curve, c_index

    References
    ----------
    .. [1] R. Dutta, I. Ghosh, A. Kundu and D. Mukhopadhyay, "An Advanced Partitioning Approach of
       Web Page Clustering utilizing Content & Link Structure", Table 3.

    Examples
    --------
    >>> import webgraph_cluster as wc
    >>> G = wc.from_pages([{"url": "1", "text": "cat dog"}, {"url": "2", "text": "cats, cow"}])
    >>> round(wc.total_cost(G, ["1"]), 3)
    0.5
    """
    if isinstance(centers, Clustering | Mapping):
        raise InputError("total_cost takes centres, not a partition. Pass clustering.centers.")
    pages = Pages.of(G, links=measure in READ_LINKS)
    rows = np.unique(rows_of(G, pages.nodes, (page for page in centers if page is not None)))
    if not len(rows):
        raise InputError("total_cost needs at least one centre. Give pages of the graph.")
    return float(nearest_centers(measure_on(G, pages, measure), rows)[1].sum())
