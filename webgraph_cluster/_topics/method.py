"""The steps of the default method: features, connect, divide, fit and name."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import networkx as nx
import numpy as np
from scipy import sparse

from .. import _tuning as tuning
from .._features.page_features import PageFeatures, shares_of
from .._graph.arrays import COMBINED_EDGES, SIMILARITY, record_of, similarity_weights
from .._graph.pages import Pages
from .._results.clustering import Clustering
from .._results.placement import ASIDE
from .._similarity.across import Strata, find_strata, rows_of_pages
from .._similarity.combined import Combined
from .._similarity.connect import SimilarityGraph, connect, from_edges
from .._similarity.signals import Signals
from .._similarity.weigh import learn_shares
from .._support.errors import InputError, warn
from .._support.kmeans import reproducible
from .._support.parallel import progress
from .divide.divide import Division, divide
from .divide.examples import least_pages
from .divide.merging import filled
from .model.fitting import Fit, fit_signals, place_others
from .partitions import Partition
from .settings import Settings
from .summaries import named_clustering

_RECORDED = ("measure", "seed", "resolution", "min_size", "across")


class Topics(NamedTuple):
    """A result of the default method, and the graph that it was found in."""

    clustering: Clustering
    graph: SimilarityGraph


class Divided(NamedTuple):
    """The first three steps: the graph, the signals' shares in it, and its division."""

    graph: SimilarityGraph
    shares: Mapping[str, float] | None
    division: Division
    settings: Settings

    def parameters(self, n_clusters: int | None) -> dict[str, Any]:
        """Return what a result records."""
        recorded = {name: getattr(self.settings, name) for name in _RECORDED}
        return {"n_clusters": n_clusters, **self.graph.features.parameters, **recorded}


def find_topics(
    G: nx.Graph, pages: Pages, n_clusters: int | None, settings: Settings, examples: Partition
) -> Topics:
    """Do the work of `cluster`."""
    has_count = bool(n_clusters or examples.keys)
    with reproducible(), progress(None, "Topics", total=3) as steps:
        divided = connect_and_divide(G, pages, n_clusters, settings, examples.labels)
        graph, shares, division, settings = divided
        steps.update()
        fit = _fit(graph, division, shares, examples.labels, has_count, settings)
        fit.placement.is_pinned[:] = examples.labels >= 0
        stability = division.stability(graph.of_nodes(fit.placement.labels))
        steps.update()
        parameters = divided.parameters(n_clusters)
        found = named_clustering(
            graph.features.words,
            fit,
            "cluster",
            parameters,
            names=examples.names,
            stability=stability,
            threads=settings.threads,
        )

    if not division.beats_chance and len(pages) > 2 and n_clusters != 1 and not examples.keys:
        result = (
            f"these {n_clusters:,} clusters are arbitrary" if n_clusters else "they are one group"
        )
        warn(f"These pages have no more structure than chance would give, so {result}.")
    return Topics(found, graph)


def connect_and_divide(
    G: nx.Graph, pages: Pages, n_clusters: int | None, settings: Settings, examples: np.ndarray
) -> Divided:
    """Extract the pages' features, join the similar pages, and divide that graph."""
    limit = sample_size(n_clusters if len(pages) > tuning.SAMPLE else None)
    features, settings, shares = extract_features(G, pages, settings)
    if features.names == ["links"] and len(pages) > tuning.SAMPLE:
        # Every linked page is joined by its links, so the sample serves only the null model.
        limit = min(limit, tuning.SAMPLE_OF_LINKS)
    graph, shares = connect_pages(G, features, shares, settings, n_clusters, examples, limit)
    division = divide(graph, n_clusters, settings, graph.of_nodes(examples))
    return Divided(graph, shares, division, settings)


def extract_features(
    G: nx.Graph, pages: Pages, settings: Settings
) -> tuple[PageFeatures, Settings, Mapping[str, float] | None]:
    """Return the pages' signals, the settings that then hold, and any shares that are known.

    Stored edges of the combined measure bring the options that they were made with.
    """
    has_edges = settings.measure == "edges"
    made_with = record_of(G, COMBINED_EDGES) if has_edges else {}
    if has_edges and settings.across and settings.across != made_with.get("across"):
        raise InputError(
            "across= changes how edges are made, and these are made already. Give it to "
            "add_similarity_edges(G, measure='combined')."
        )
    features = _features(pages, settings, made_with)
    if not features.names and (made_with or similarity_weights(G, pages.nodes, needed=False).nnz):
        # The pages have nothing but similarity edges, so the fitted model takes those for links.
        features = PageFeatures(Pages.of(G, weight=SIMILARITY), False, None, settings.threads)
        return features, settings._replace(measure="edges"), None
    if not made_with:
        return features, settings, None
    shares = _stored_shares(made_with["shares"], features, settings)
    across = made_with["across"] if settings.across is None else settings.across
    return features, settings._replace(across=across), shares


def _features(pages: Pages, settings: Settings, made_with: Mapping[str, Any]) -> PageFeatures:
    """Take each option from the settings or, if they leave it open, from any stored edges."""
    if not made_with:
        return PageFeatures(pages, settings.semantic, settings.weights, settings.threads)
    if settings.semantic == "auto" and not settings.weights:
        return PageFeatures.as_recorded(pages, made_with, settings.threads)
    semantic = made_with["semantic"] if settings.semantic == "auto" else settings.semantic
    weights = dict.fromkeys(made_with.get("ignored", ()), 0.0) | dict(settings.weights or {})
    return PageFeatures(pages, semantic, weights, settings.threads)


def _stored_shares(
    stored: Mapping[str, float], features: PageFeatures, settings: Settings
) -> dict[str, float] | None:
    """Return the shares of stored edges, scaled anew if a view hides a signal or weights differ."""
    visible = {name: stored.get(name, 0.0) for name in features.names}
    is_complete = all(name in visible for name, share in stored.items() if share)
    if is_complete and not settings.weights:
        return visible
    return shares_of(visible, features.given) if any(visible.values()) else None


def connect_pages(
    G: nx.Graph,
    features: PageFeatures,
    shares: Mapping[str, float] | None,
    settings: Settings,
    n_clusters: int | None,
    examples: np.ndarray,
    limit: int,
) -> tuple[SimilarityGraph, Mapping[str, float] | None]:
    """Return the graph to divide and the signals' shares in it, or None for other edges."""
    groups, row_of_page = find_strata(G, features, settings.across)
    needed = least_pages(examples, n_clusters or 1, settings.min_size)
    strata = Strata(groups, rows_of_pages(row_of_page, examples, needed))
    signals = Signals.of(features, strata)
    if settings.measure == "edges":
        combined = None if shares is None else Combined.of(signals, shares)
        weights = similarity_weights(G, features.pages.nodes)
        return from_edges(weights, features, strata, combined), shares
    shares = learn_shares(signals, features.given, settings.threads)
    required = strata.row_of_page[examples >= 0]
    return connect(features, strata, signals, shares, settings.threads, limit, required), shares


def sample_size(n_clusters: int | None) -> int:
    """Return how many pages to search for neighbours.

    A few broad topics show best in a small sample, where a page's neighbours reach further.
    """
    if not n_clusters:
        return tuning.SAMPLE
    wanted = min(tuning.SAMPLE_PER_CLUSTER * n_clusters, tuning.SAMPLE)
    return max(wanted, tuning.SMALL_SAMPLE, 2 * n_clusters)


def _fit(
    graph: SimilarityGraph,
    division: Division,
    shares: Mapping[str, float] | None,
    examples: np.ndarray,
    has_count: bool,
    settings: Settings,
) -> Fit:
    """Return the topics' model. If the pages' signals made the graph, it checks every page."""
    labels = graph.of_pages(division.labels)
    has_edges = graph.of_pages(np.diff(graph.weights.indptr)) > 0
    if not division.labels.any():  # all nodes are in topic 0
        labels = np.zeros_like(labels)
    elif shares is not None:
        # The model places the pages outside the sample and, with a count, all that have an edge.
        needs_topic = (labels < 0) & ((graph.node_of < 0) | (has_edges & has_count))
        # Examples stay, and so do translations, which must not part.
        is_alone = np.bincount(graph.node_of + 1)[graph.node_of + 1] == 1
        is_checked = (labels >= 0) & is_alone & (examples < 0)
        # With a count, the check only removes pages that share nothing with any topic. Embeddings
        # always overlap, so it is skipped where they have most of the weight.
        if has_count and shares.get("semantic", 0) + shares.get("embedding", 0) > 0.5:
            is_checked[:] = False
        rows = np.flatnonzero(needs_topic | is_checked)
        best = place_others(graph.features, labels, shares, rows, not has_count, settings.threads)
        labels = _with_verdicts(labels, best, needs_topic, settings.min_size)
    fit = fit_signals(graph.features, labels, shares, settings.threads)
    # Mark the unplaced pages that had neighbours, so that `assign` does not try them again.
    fit.placement.homes[has_edges & (labels < 0)] = ASIDE
    return fit


def _with_verdicts(
    labels: np.ndarray, best: np.ndarray, needs_topic: np.ndarray, min_size: int
) -> np.ndarray:
    """Give the pages that need one their `best` topic, and take out the members that fit none.

    A topic that this would leave too small keeps its members.
    """
    checked = np.where(needs_topic | (best < 0), best, labels)
    sizes = np.bincount(checked + 1, minlength=labels.max() + 2)
    labels = np.where((labels >= 0) & (sizes[labels + 1] < max(min_size, 2)), labels, checked)
    # A topic can be large enough in the sample, and yet too small among all pages.
    no_edges = sparse.csr_array((len(labels),) * 2)
    return filled(no_edges, labels, labels.max() + 1, min_size, needs_topic)
