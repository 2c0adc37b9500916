"""The default method at several scales."""

from collections.abc import Mapping
from itertools import islice
from typing import TYPE_CHECKING, Any, Literal

import networkx as nx
import numpy as np

from .._features.page_features import PageFeatures, Semantic
from .._results.clustering import Clustering
from .._results.placement import ASIDE
from .._results.topic_tree import TopicTree
from .._support.errors import InputError
from .._support.kmeans import reproducible
from .._support.parallel import progress
from .assign import assign
from .cluster import topics_of
from .model.fitting import fit_signals, place_within
from .naming.names import Relatives
from .settings import Settings
from .summaries import named_clustering

if TYPE_CHECKING:
    from .._similarity.connect import SimilarityGraph
    from .._similarity.page_similarity import PageSimilarity

_MOST_COARSER = _MOST_FINER = 2


def topic_tree(
    G: nx.Graph,
    n_clusters: int | None = None,
    *,
    measure: Literal["combined", "edges"] = "combined",
    previous: Any = None,
    around: Any = None,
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
    the pages show one beyond chance, and has at most five times the topics of the one above.

    Parameters
    ----------
    G : networkx graph or view
    n_clusters, measure, previous, across, semantic, seed, weights, weight, resolution, min_size
        As for `cluster`. `n_clusters`, `previous` and `resolution` apply to the main level.
    around : Clustering or any partition, optional
        Your own clusters. The main level is then ``assign(G, around)``, and the others are found
        with its signals. Only `seed`, `min_size` and `threads` go with it.
    threads : int, optional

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
    >>> mine = {page: "Camping" if "tents" in page else "Footwear" for page in G}
    >>> wc.topic_tree(G, around=mine).paths["http://a.org/tents/dome/3"]
    ('Camping', 'Dome')
    """
    from .._similarity.cache import cached_pages
    from .divide.levels import coarser_levels, finer_levels
    from .divide.merging import renumbered

    settings = Settings(
        measure, across, semantic, seed, weights, weight, resolution, min_size, threads
    )
    if around is None:
        main, graph = topics_of(G, n_clusters, settings, None, previous)
    else:
        allowed = Settings(seed=seed, min_size=min_size, threads=threads)
        if n_clusters is not None or previous is not None or settings != allowed:
            raise InputError(
                "around gives the clusters and their signals, so only seed, min_size and threads "
                "go with it. Leave the other options out."
            )
        settings.check(len(G), None)
        main = assign(G, around, threads=threads)
        similarity = cached_pages(main, G).similarity(G, main, threads)
        graph = graph_for(similarity, main._placement.labels)
    # Topics that have ended leave gaps in the numbers.
    with_gaps = graph.of_nodes(main._placement.labels)
    labels, live = renumbered(with_gaps), np.unique(with_gaps[with_gaps >= 0])
    stability = np.array([main._fitted[topic].stability for topic in live], float)
    with reproducible():
        coarser = list(islice(coarser_levels(graph, labels, settings), _MOST_COARSER))
        below = finer_levels(graph, (labels, stability), settings)
        finer = list(progress(islice(below, _MOST_FINER), "Levels", _MOST_FINER))
        levels = [main]
        for is_finer, found in ((False, coarser), (True, finer)):
            beside = main
            for by_node, stability in found:
                by_page = _nested(
                    graph.features, graph.of_pages(by_node), beside, is_finer, threads
                )
                # Given clusters may be from a method that weighs no signals.
                shares = beside.weights if around is None else None
                beside = _level(graph.features, by_page, stability, beside, levels, shares, threads)
                levels.insert(len(levels) if is_finer else 0, beside)
    return TopicTree(tuple(levels), len(coarser))


def graph_for(similarity: "PageSimilarity", labels: np.ndarray) -> "SimilarityGraph":
    """Return the pages' graph, with no node that lies in two of the given clusters."""
    from .._similarity.connect import from_edges

    graph = similarity.graph
    if np.array_equal(graph.of_pages(graph.of_nodes(labels)), labels):
        return graph
    # The user has parted a page from its translations.
    alone = similarity.strata._replace(row_of_page=np.arange(len(labels)))
    return from_edges(similarity.neighbors, similarity.features, alone, None)


def _nested(
    features: PageFeatures,
    labels: np.ndarray,
    beside: Clustering,
    is_finer: bool,
    threads: int | None,
) -> np.ndarray:
    """Add the pages outside the sample, so that the level nests with the one `beside` it."""
    known, topics = np.flatnonzero(labels >= 0), beside._placement.labels
    if len(known) == np.count_nonzero(topics >= 0):
        return labels
    if is_finer:
        return place_within(features, labels, beside.weights, topics, threads)
    group_of = np.full(len(beside._fitted) + 1, -1)
    group_of[topics[known]] = labels[known]
    return group_of[topics]


def _level(
    features: PageFeatures,
    labels: np.ndarray,
    stability: np.ndarray,
    beside: Clustering,
    others: list[Clustering],
    weights: Mapping[str, float] | None,
    threads: int | None,
) -> Clustering:
    """Fit and name a level. `beside` is the next one towards the main level."""
    placed, sizes, names = labels >= 0, np.bincount(beside._labels), beside.names
    relative_of = np.zeros(labels.max() + 1, np.int64)
    relative_of[labels[placed]] = beside._labels[placed]
    growth = np.bincount(labels[placed]) - sizes[relative_of]
    relatives = Relatives(
        same={int(n): names[relative_of[n]] for n in np.flatnonzero(growth == 0)},
        taken=[name for level in others for name in level.names],
        topics=beside._labels if (growth > 0).any() else None,
    )
    fit = fit_signals(features, labels, weights, threads)
    parameters = {**beside.parameters, "n_clusters": len(relative_of)}
    fit.placement.homes[beside._placement.homes == ASIDE] = ASIDE
    return named_clustering(
        features.words,
        fit,
        "topic_tree",
        parameters,
        relatives=relatives,
        stability=stability,
        threads=threads,
    )
