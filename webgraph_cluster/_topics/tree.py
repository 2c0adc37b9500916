"""The default method at several scales."""

from collections.abc import Mapping
from itertools import islice
from typing import Literal

import networkx as nx
import numpy as np

from .._features.content import Semantic
from .._results.clustering import Clustering
from .._results.topic_tree import TopicTree
from .._support.kmeans import reproducible
from .._support.parallel import progress
from .cluster import Run, run_method
from .describe import describe
from .model.fitting import fit_signals
from .naming.names import Relatives

_MOST_COARSER = _MOST_FINER = 2


def topic_tree(
    G: nx.Graph,
    n_clusters: int | None = None,
    *,
    across: str | Literal[False] | None = None,
    semantic: Semantic = "auto",
    seed: int = 0,
    weights: Mapping[str, float] | None = None,
    weight: str | None = "weight",
    resolution: float = 1.0,
    min_size: int = 1,
    threads: int | None = None,
) -> TopicTree:
    """Find topics at up to five nested levels, one of which is what `cluster` gives.

    Coarser levels group those clusters, and finer ones split them. A level is added only where
    the pages show one beyond chance.

    Parameters
    ----------
    G : networkx graph or view
    n_clusters, across, semantic, seed, weights, weight, resolution, min_size, threads
        As for `cluster`. `n_clusters` and `resolution` set the count of the main level.

    Returns
    -------
    TopicTree

    See Also
    --------
    cluster, from_partition, assign

    Examples
    --------
    >>> import webgraph_cluster as wc
    >>> kinds = ["boots/hiking", "boots/riding", "tents/dome", "tents/tunnel"]
    >>> G = wc.from_pages(f"a.org/{kind}/{n}" for kind in kinds for n in range(10))
    >>> wc.topic_tree(G, 2).paths["http://a.org/tents/dome/3"]
    ('Tents', 'Dome')
    """
    from .divide.divide import Options
    from .divide.levels import coarser_levels, finer_levels

    settings = None, across, semantic, seed, weights, weight, resolution, min_size, threads
    run, options = run_method(G, n_clusters, *settings), Options(seed, 1.0, min_size, threads)
    levels = [run.clustering]
    if run.weighed is None:
        return TopicTree(tuple(levels), 0)
    labels = np.full(run.weighed.signals.size, -1)
    labels[run.rows] = run.clustering._placement.labels
    main = labels, np.array([summary.stability for summary in run.clustering._fitted])
    with reproducible():
        coarser = list(islice(coarser_levels(run.weighed, labels, options), _MOST_COARSER))
        below = finer_levels(run.weighed.signals, main, run.content.given, options)
        finer = list(progress(islice(below, _MOST_FINER), "Levels", _MOST_FINER))
    for found in coarser:
        levels.insert(0, _level(run, found, levels[0], levels, threads))
    for found in finer:
        levels.append(_level(run, found, levels[-1], levels, threads))
    return TopicTree(tuple(levels), len(coarser))


def _level(
    run: Run,
    level: tuple[np.ndarray, np.ndarray],
    beside: Clustering,
    others: list[Clustering],
    threads: int | None,
) -> Clustering:
    """Fit and name a level. `beside` is the next one towards the main level."""
    labels, stability = level[0][run.rows], level[1]
    placed, sizes, names = labels >= 0, np.bincount(beside._labels), beside.names
    relative_of = np.zeros(labels.max() + 1, np.int64)
    relative_of[labels[placed]] = beside._labels[placed]
    growth = np.bincount(labels[placed]) - sizes[relative_of]
    inside = {int(n): np.unique(beside._labels[labels == n]) for n in np.flatnonzero(growth > 0)}
    relatives = Relatives(
        same={int(n): names[relative_of[n]] for n in np.flatnonzero(growth == 0)},
        children={n: [names[child] for child in children] for n, children in inside.items()},
        taken=[name for level in others for name in level.names],
    )
    fit = fit_signals(run.content, labels, run.clustering.weights, threads)
    parameters = {**run.clustering.parameters, "n_clusters": len(relative_of)}
    return describe(
        run.content.words, fit, "topic_tree", parameters, relatives=relatives, stability=stability
    )
