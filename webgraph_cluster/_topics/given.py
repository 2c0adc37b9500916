"""Clusterings from partitions that were made elsewhere."""

from collections.abc import Mapping
from typing import Any

import networkx as nx

from .._features.page_features import PageFeatures, Semantic
from .._graph.pages import Pages
from .._results.clustering import Clustering
from .._results.placement import ASIDE
from .._results.topic_tree import TopicTree
from .._support.errors import InputError
from .model.fitting import fit_signals
from .partitions import Partition, read_partition
from .summaries import named_clustering


def from_partition(
    G: nx.Graph,
    partition: Any,
    *,
    semantic: Semantic = "auto",
    weights: Mapping[str, float] | None = None,
    encoding: str | None = None,
    threads: int | None = None,
) -> Clustering:
    """Turn any partition into a `Clustering`, which can be named, explained, edited and saved.

    Text labels become the names, and other clusters are named by their words. Pages that are
    left out are ``(unplaced)`` until `assign` places them, and those labelled ``(unplaced)`` stay
    so. Each signal is weighted by how well it tells these clusters apart.

    Parameters
    ----------
    G : networkx graph or view
    partition : sets of pages, dict, Series, str, DataFrame or pathlib.Path
        Sets, as networkx's community functions return them; a dict or Series from page to
        label, or from label to pages; the name of a node attribute; or a table with ``url`` and
        ``cluster_name``, such as an edited ``pages.csv``.
    semantic, weights, threads
        As in `cluster`.
    encoding : str, optional
        For a file that is not in UTF-8, UTF-16 or Windows-1252.

    Returns
    -------
    Clustering
        Numbered from the largest cluster down, whatever the labels were.

    See Also
    --------
    cluster, topic_tree, assign

    Examples
    --------
    >>> import networkx as nx, webgraph_cluster as wc
    >>> G = wc.from_pages(["a.org/boots/1", "a.org/boots/2", "a.org/tents/3", "a.org/tents/4"])
    >>> groups = wc.from_partition(G, {"a.org/boots/1": "Footwear", "a.org/tents/3": "Camping"})
    >>> groups.names
    ['Footwear', 'Camping', '(unplaced)']
    >>> [len(group) for group in wc.assign(G, groups)]
    [2, 2]
    """
    pages = Pages.of(G)
    given = read_partition(G, pages.nodes, partition, strict=True, encoding=encoding)
    return fitted_to(PageFeatures(pages, semantic, weights, threads), given, threads)


def as_clustering(G: nx.Graph, groups: Any) -> Clustering:
    """Return a clustering as it is, a tree's main level, or any other partition as one."""
    if isinstance(groups, TopicTree):
        return groups.levels[groups.main_level]
    if isinstance(groups, Clustering):
        return groups
    pages = Pages.of(G)
    return fitted_to(PageFeatures(pages), read_partition(G, pages.nodes, groups), None)


def fitted_to(features: PageFeatures, given: Partition, threads: int | None) -> Clustering:
    """Fit a model to a partition, and describe its clusters."""
    if len(given.labels) and given.labels.max() < 0:
        raise InputError("The partition puts no page of this graph in a cluster. Fill some in.")
    labels, names = given.labels, given.names
    fit = fit_signals(features, labels, threads=threads)
    fit.placement.homes[list(given.aside)] = ASIDE
    fit.placement.is_pinned[:] = fit.placement.homes != -1
    return named_clustering(
        features.words, fit, "from_partition", features.parameters, names=names, threads=threads
    )
