"""Clustering again from an earlier result: what it says of the pages, and what became of it."""

from itertools import count

import networkx as nx
import numpy as np

from .. import _tuning as tuning
from .._features.model_files import DEFAULT_MODEL
from .._graph.pages import Pages
from .._results.clustering import Clustering
from .._results.placement import ASIDE
from .._results.summary import Summary
from .._support.kmeans import reproducible
from .assign import place
from .divide.earlier import Earlier, continued_groups
from .method import Divided, Topics, connect_and_divide
from .model.fitting import fit_signals, place_others
from .model.sums import regrouped
from .settings import Settings
from .summaries import by_size, summarize

_ENDED = " (ended)"


def continue_topics(G: nx.Graph, previous: Clustering, settings: Settings) -> Topics:
    """Do the work of `cluster`, starting from earlier topics."""
    settings = inherited(settings, previous)
    pages = Pages.of(G, weight=settings.weight)
    settings.check(len(pages), None)
    earlier, n_clusters = earlier_places(pages, previous, settings.threads), given_count(previous)
    # At a scale that the user chose, a division at another says nothing of the borders.
    held = earlier._replace(
        is_pinned=earlier.is_pinned | (bool(n_clusters) & (earlier.labels >= 0))
    )
    with reproducible():
        divided = connect_and_divide(G, pages, None, settings, np.full(len(pages), -1))
        graph, shares, division, settings = divided
        labels, merged_into = continued_labels(
            divided, held, max(settings.min_size, tuning.LEAST_TOPIC)
        )
        summaries = continued_summaries(previous, earlier, labels, merged_into)
        model, placement, weights = fit_signals(graph.features, labels, shares, settings.threads)
        model = regrouped(model, np.arange(model.n_clusters), len(summaries))
        placement.homes[labels < 0], placement.is_pinned[:] = ASIDE, earlier.is_pinned
        live = np.unique(labels[labels >= 0]).tolist()
        stability = division.stability(graph.of_nodes(labels)).tolist()
        for topic in live if not n_clusters else ():
            summaries[topic] = summaries[topic]._replace(stability=stability[topic])
        summaries, placement = summarize(
            graph.features.words, placement, model, summaries, live, threads=settings.threads
        )
    parameters = divided.parameters(n_clusters)
    found = Clustering(pages.nodes, placement, summaries, model, "cluster", parameters, weights)
    return Topics(found, graph)


def inherited(settings: Settings, previous: Clustering) -> Settings:
    """Give each option that was left at its default the value that made the earlier topics."""
    known, defaults = dict(previous.parameters), Settings()
    if not is_found(previous):
        known = {name: known[name] for name in ("semantic", "weight", "ignored") if name in known}
    if known.get("semantic") == DEFAULT_MODEL and "embedded_share" in known:
        del known["semantic"]  # only "auto" reads a sample
    known["weights"] = dict.fromkeys(known.get("ignored", ()), 0.0) or None
    left = (name for name in Settings._fields if getattr(settings, name) == getattr(defaults, name))
    return settings._replace(**{name: known[name] for name in left if name in known})


def is_found(clustering: Clustering) -> bool:
    """Tell whether the default method made a clustering."""
    return clustering.method in ("cluster", "topic_tree")


def given_count(previous: Clustering) -> int | None:
    """Return the count that the user chose, by asking for it or by another method."""
    return previous.parameters.get("n_clusters") if is_found(previous) else len(previous._fitted)


def earlier_places(pages: Pages, previous: Clustering, threads: int | None) -> Earlier:
    """Return where an earlier result has each page."""
    placement = previous._placement.take(previous._rows(pages.nodes))
    is_new = (placement.labels < 0) & (placement.homes != ASIDE)
    is_named = np.array([summary.is_named_by_user for summary in previous._fitted], bool)
    earlier = Earlier(placement.labels, is_new, placement.is_pinned, is_named)
    return with_successors(pages, previous, earlier, threads)


def with_successors(
    pages: Pages, previous: Clustering, earlier: Earlier, threads: int | None
) -> Earlier:
    """Let a topic whose pages are all gone live on in the new pages that fit it as those did."""
    gone = np.setdiff1d(previous._placement.labels, [-1, *np.unique(earlier.labels)])
    if not len(gone):
        return earlier
    placed = place(pages, previous, threads)
    is_successor = (
        earlier.is_new & np.isin(placed.labels, gone) & (placed.scores >= tuning.SUCCESSOR_SCORE)
    )
    is_successor &= np.bincount(placed.labels + 1, is_successor)[placed.labels + 1] > 1
    return earlier._replace(labels=np.where(is_successor, placed.labels, earlier.labels))


def continued_labels(
    divided: Divided, earlier: Earlier, least: int
) -> tuple[np.ndarray, np.ndarray]:
    """Return each page's topic or -1, and for each earlier topic the one that it is now part of.

    An added topic has `least` pages or more.
    """
    graph, shares, division, settings = divided
    old, is_new, is_pinned, is_named = earlier
    # A node of several translations is new if they all are, and pinned if any is.
    of_nodes = graph.of_nodes
    by_node = Earlier(of_nodes(old), of_nodes(~is_new) < 1, of_nodes(is_pinned) > 0, is_named)
    k = len(is_named)
    found, merged_into = continued_groups(
        graph.weights, division, by_node, max(least * graph.sampled_share, 2)
    )
    # Pages outside the sample stay, and so do those that were parted from their translations.
    stays = (graph.node_of < 0) | is_pinned
    labels = np.where(stays, np.append(merged_into, -1)[old], graph.of_pages(found))
    if shares is not None and labels.max(initial=-1) >= 0:
        is_outside = (graph.node_of < 0) & ~is_pinned
        rows = np.flatnonzero(is_outside | (is_new & (old < 0)))
        best = place_others(graph.features, labels, shares, rows, True, settings.threads)
        # The model turns out new pages that fit nothing. It places those that have no edges, and
        # the pages outside the sample that belong to an added topic.
        has_no_edges = graph.of_pages(np.diff(graph.weights.indptr)) <= 0
        follows = (is_new & (old < 0) & ((best < 0) | has_no_edges)) | (is_outside & (best >= k))
        labels = np.where(follows, best, labels)
    is_too_small = (labels >= k) & (np.bincount(labels + 1)[labels + 1] < least)
    labels = np.where(is_too_small, np.append(merged_into, -1)[old], labels)
    added = by_size(np.where(labels >= k, labels, -1))
    return np.where(added >= 0, k + added, labels), merged_into


def continued_summaries(
    previous: Clustering, earlier: Earlier, labels: np.ndarray, merged_into: np.ndarray
) -> list[Summary]:
    """Return the earlier topics and then the added ones, each with what became of it.

    A topic that was split or merged loses its name, unless that is the user's.
    """
    names, k, old = previous.names, len(merged_into), np.where(earlier.is_new, -1, earlier.labels)
    sizes = np.bincount(labels + 1, minlength=k + 1)[1:]
    colors = (c for c in count() if c not in {summary.color for summary in previous._fitted})
    added, was_split = [], set()
    for topic in range(k, len(sizes)):
        sources = old[labels == topic]
        # A part of an earlier topic has about as many earlier pages as any topic does.
        if np.mean(sources >= 0) > np.mean(old >= 0) / 2:
            was_split.add(source := int(np.bincount(sources[sources >= 0]).argmax()))
            added.append(
                Summary("", color=next(colors), status="split", relatives=(names[source],))
            )
        else:
            added.append(Summary("", color=next(colors), status="new"))
    summaries = []
    for topic, summary in enumerate(previous._fitted):
        absorbed = tuple(names[n] for n in np.flatnonzero(merged_into == topic) if n != topic)
        status = "merged" if absorbed else "split" if topic in was_split else "kept"
        name = summary.name if status == "kept" or summary.is_named_by_user else ""
        if not sizes[topic]:
            name, status = _name_when_ended(summary, names), "ended"
            absorbed = () if merged_into[topic] == topic else (names[merged_into[topic]],)
        summaries.append(
            Summary(
                name,
                color=summary.color,
                is_named_by_user=summary.is_named_by_user,
                coverage=summary.coverage if sizes[topic] else None,
                status=status,
                relatives=absorbed,
                earlier_size=len(previous[topic]),
            )
        )
    return summaries + added


def _name_when_ended(summary: Summary, taken: list[str]) -> str:
    """Free a topic's name for a later one."""
    name = summary.name
    while summary.status != "ended" and name in taken:
        name += _ENDED
    return name
