"""Placing new pages in existing clusters."""

from dataclasses import replace
from typing import Any

import networkx as nx
import numpy as np

from .._graph.pages import Pages
from .._results.clustering import Clustering
from .._results.placement import ASIDE, Placement
from .given import as_clustering
from .model.scoring import Scorer

_MAX_HOPS = 10


def assign(G: nx.Graph, clustering: Any, *, threads: int | None = None) -> Clustering:
    """Place the pages of a graph in existing clusters, which keep their numbers and names.

    A page that the clustering already holds stays where it is. A new page joins the cluster
    that it fits best, by the signals or the measure that made the clusters; one that fits
    none better than by chance is ``(unplaced)``.

    Parameters
    ----------
    G : networkx graph or view
        New pages, alone or with the old ones that they link to.
    clustering : Clustering or any partition
        From any method, or from `Clustering.load`, or in any form that `from_partition` takes.
    threads : int, optional
        For a sentence model. By default, one for each core.

    Returns
    -------
    Clustering
        Of the pages of `G`, so its sets may be empty and of any size. Its ``scores`` tell how
        well each page fits.

    See Also
    --------
    cluster, topic_tree, from_partition

    Examples
    --------
    >>> import webgraph_cluster as wc
    >>> old = wc.from_pages(["a.org/boots/1", "a.org/boots/2", "a.org/tents/3", "a.org/tents/4"])
    >>> groups = wc.cluster(old, 2)
    >>> placed = wc.assign(wc.from_pages(["a.org/sale/tents"]), groups)
    >>> placed.names[placed.membership["http://a.org/sale/tents"]]
    'Tents'
    """
    groups = as_clustering(G, clustering)
    pages = Pages.of(G, weight=groups._model.link_weight)
    placement = place(pages, groups, threads)
    # A coverage holds only while a cluster has the pages that it was measured on.
    before, k = groups._placement.labels, len(groups._fitted)
    labels = placement.labels
    stayed = labels[groups._numbers(pages.nodes) == labels]
    sizes = np.array(
        [np.bincount(own + 1, minlength=k + 1)[1:] for own in (before, stayed, labels)]
    )
    summaries = [
        summary if len(set(own)) == 1 else summary._replace(coverage=None)
        for summary, own in zip(groups._fitted, sizes.T, strict=True)
    ]
    return replace(
        groups, _nodes=pages.nodes, _placement=placement, _fitted=summaries, total_cost=None
    )


def place(pages: Pages, clustering: Clustering, threads: int | None) -> Placement:
    """Return where each page is or, if it is new, where it fits best."""
    model, pages = clustering._model, pages.as_recorded(clustering.parameters)
    placement = clustering._placement.take(clustering._rows(pages.nodes))
    # A page whose only neighbours are new waits until they are placed.
    for _ in range(_MAX_HOPS):
        waiting = np.flatnonzero((placement.labels < 0) & (placement.homes != ASIDE))
        placement = Scorer(pages, model, placement, threads=threads).score(waiting, move=True)
        is_placed = placement.labels[waiting] >= 0
        placed, left = waiting[is_placed], waiting[~is_placed]
        if "links" not in model.scales or not (pages.links + pages.links.T)[placed][:, left].nnz:
            break
    return placement
