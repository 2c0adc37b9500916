"""Correcting a clustering. Each edit leaves other clusters' names, members and colours alone."""

from collections.abc import Iterable
from typing import Any

import networkx as nx
import numpy as np

from .._features.page_features import PageFeatures
from .._graph.arrays import in_order
from .._graph.lookup import NodeFinder, as_pages, is_collection
from .._results.clustering import Clustering
from .._results.summary import UNPLACED_NAME, checked_name
from .._support.errors import InputError, check_count, counted, quoted, warn
from .._support.kmeans import reproducible
from .draft import Draft
from .model.fitting import place_others
from .settings import Settings
from .summaries import by_size


def merge_clusters(
    G: nx.Graph, clustering: Any, clusters: Iterable[str | int], *, name: str | None = None
) -> Clustering:
    """Join clusters into one, which takes the place and colour of the first in the table.

    Parameters
    ----------
    G : networkx graph or view
    clustering : Clustering or any partition
    clusters : iterable of str or int
        Two or more, by name or number.
    name : str, optional
        By default a name that you gave one of them (the first, if several have one), or else
        new words.

    Returns
    -------
    Clustering

    See Also
    --------
    split_cluster, move_pages, explain

    Examples
    --------
    >>> import webgraph_cluster as wc
    >>> folders = ["boots", "sandals", "tents"]
    >>> G = wc.from_pages(f"a.org/{folder}/{n}{folder[0]}" for folder in folders for n in "xy")
    >>> wc.merge_clusters(G, wc.cluster(G, 3), ["boots", "sandals"], name="Footwear").names
    ['Footwear', 'Tents']
    """
    draft = Draft(G, clustering)
    listed = list(clusters) if is_collection(clusters) else [clusters]
    if isinstance(clusters, set | frozenset):
        listed.sort(key=draft.number)
    numbers = list(dict.fromkeys(map(draft.number, listed)))
    if len(numbers) < 2:
        raise InputError(f"Merging needs two or more different clusters, not {quoted(listed)}.")
    proper = [number for number in numbers if number >= 0]
    given = [draft.summaries[n].name for n in proper if draft.summaries[n].is_named_by_user]
    kept = draft.merge(proper)
    if -1 in numbers:
        unplaced = np.flatnonzero(draft.labels < 0)
        draft.move(unplaced, np.full(len(unplaced), kept))
    if name is not None or given:
        draft.set_name(kept, given[0] if name is None else name)
    draft.renew(kept)
    return draft.finish()


def split_cluster(
    G: nx.Graph,
    clustering: Any,
    cluster: str | int,
    n_clusters: int | None = None,
    *,
    seed: int = 0,
    threads: int | None = None,
) -> Clustering:
    """Divide one cluster by the default method.

    The largest part keeps the cluster's place and colour, and its name if you gave it one. So
    do any of its pages that `G` hides or that have nothing to go on. The other parts come last.

    Parameters
    ----------
    G : networkx graph or view
    clustering : Clustering or any partition
    cluster : str or int
        Its name or number.
    n_clusters : int, optional
        The number of parts. By default it is found from the pages, and is at least 2.
    seed, threads
        As in `cluster`.

    Returns
    -------
    Clustering

    See Also
    --------
    merge_clusters, move_pages, explain

    Examples
    --------
    >>> import webgraph_cluster as wc
    >>> G = wc.from_pages(["a.org/boots/1", "a.org/boots/2", "a.org/tents/3", "a.org/tents/4"])
    >>> wc.split_cluster(G, wc.cluster(G, 1), 0).names
    ['Boots', 'Tents']
    """
    check_count("seed", seed, 0)
    draft = Draft(G, clustering, threads)
    number = draft.number(cluster)
    members = np.flatnonzero(draft.labels == number)
    if n_clusters is not None:
        check_count("n_clusters", n_clusters, 2)
    if len(members) < (n_clusters or 2):
        raise InputError(
            f"Cannot split the cluster {quoted(cluster)} in {n_clusters or 2}, since this graph "
            f"shows {counted(len(members), 'page')} of it. Ask for fewer parts, or widen the view."
        )
    parts, stability = _parts(G, draft, members, n_clusters, seed)
    added = draft.add_clusters(parts.max() + (number < 0))
    targets = np.array([*[number] * (number >= 0), *added, number])
    is_moved = (parts >= 0) | (number >= 0)
    draft.move(members[is_moved], targets[parts[is_moved]], recenter=True)
    for target, value in zip(targets.tolist(), stability.tolist(), strict=False):
        draft.renew(target, value)
    return draft.finish()


def _parts(
    G: nx.Graph, draft: Draft, members: np.ndarray, n_clusters: int | None, seed: int
) -> tuple[np.ndarray, np.ndarray]:
    """Return each member's part, the largest first, or -1 for a stray; and their stability."""
    from .divide.divide import divide
    from .method import connect_pages, sample_size

    parameters, no_examples = draft.original.parameters, np.full(len(members), -1)
    features = PageFeatures.as_recorded(draft.pages.take(members), parameters, draft.threads)
    has_edges = (
        draft.original.method in ("cluster", "topic_tree") and parameters.get("measure") == "edges"
    )
    settings = Settings(
        "edges" if has_edges else "combined",
        parameters.get("across"),
        seed=seed,
        threads=draft.threads,
    )
    with reproducible():
        limit = sample_size(n_clusters)
        graph, shares = connect_pages(
            G, features, None, settings, n_clusters or 2, no_examples, limit
        )
        division = divide(graph, n_clusters, settings)
        if division.labels.max() < 1:
            division = divide(graph, 2, settings)
        parts = graph.of_pages(division.labels)
        if len(unsampled := np.flatnonzero(graph.node_of < 0)):
            parts = place_others(features, parts, shares, unsampled, False, draft.threads)
    if not division.beats_chance:
        warn(
            "This cluster has no more structure than chance would give, so its parts are arbitrary."
        )
    parts = by_size(parts)
    return parts, division.stability(graph.of_nodes(parts))


def move_pages(
    G: nx.Graph, clustering: Any, pages: Any, to: str | int, *, create: bool = False
) -> Clustering:
    """Move pages to another cluster. New pages like them will lean that way too.

    No name changes. A cluster that loses all its pages is removed.

    Parameters
    ----------
    G : networkx graph or view
    clustering : Clustering or any partition
    pages : node, or iterable of nodes
    to : str or int
        A cluster's name or number. ``"(unplaced)"`` sets the pages aside, and `assign` then
        leaves them so.
    create : bool
        Make a new cluster named `to`.

    Returns
    -------
    Clustering

    See Also
    --------
    merge_clusters, split_cluster, explain

    Examples
    --------
    >>> import webgraph_cluster as wc
    >>> G = wc.from_pages(["a.org/boots/1", "a.org/boots/2", "a.org/tents/3", "a.org/tents/4"])
    >>> groups = wc.move_pages(G, wc.cluster(G, 2), "a.org/boots/2", "tents")
    >>> [len(group) for group in groups]
    [1, 3]
    """
    draft, finder = Draft(G, clustering), NodeFinder.of(G)
    row_of = {node: row for row, node in enumerate(draft.pages.nodes)}
    nodes = in_order({finder.require(page) for page in as_pages(pages, finder)})
    if strangers := [node for node in nodes if node not in row_of]:
        raise InputError(
            f"The clustering does not hold the page {quoted(strangers[0])}. "
            "Place it first, with assign(G, clustering)."
        )
    if create:
        if not nodes:
            raise InputError(f"The new cluster {quoted(to)} needs at least one page.")
        (target,) = draft.add_clusters(1)
        draft.set_name(target, checked_name(to))
    else:
        try:
            target = -1 if to == UNPLACED_NAME else draft.number(to)
        except InputError as error:
            remedy = " To make it, pass create=True." * isinstance(to, str)
            raise InputError(f"{error}{remedy}") from None
    rows = np.array([row_of[node] for node in nodes], np.int64)
    draft.move(rows, np.full(len(rows), target), recenter=create)
    return draft.finish()
