"""From cluster numbers to a `Clustering` that explains itself."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any

import networkx as nx
import numpy as np

from .._features.page_words import Counts, PageWords
from .._features.vector_signals import VectorSignal
from .._features.word_signals import WORD_SIGNALS, WordSignal, word_signals
from .._graph.pages import Pages
from .._links.authority import hits_scores
from .._results.clustering import Clustering
from .._results.summary import UNPLACED_NAME, Summary
from .naming import cluster_keywords, cluster_names
from .partitions import labels_for
from .patterns import PatternFinder
from .profiling import as_score, profile_clusters

_RANKING_ITERATIONS = 200


class Describer:
    """Describes clusterings of one set of pages. `signals` are those that place new pages."""

    def __init__(self, pages: Pages, signals: Sequence[str] = (*WORD_SIGNALS, "links")) -> None:
        self.pages, self.words, self.signal_names = pages, PageWords(pages), signals

    @cached_property
    def _readable_words(self) -> Counts:
        return self.words.readable()

    @cached_property
    def _signals(self) -> Mapping[str, WordSignal | VectorSignal]:
        return word_signals(self.words, self.signal_names)

    @cached_property
    def _standing(self) -> np.ndarray:
        """Rank pages by authority and, where HITS gives them none, by their in-links."""
        authorities = hits_scores(self.pages.links, _RANKING_ITERATIONS).authorities
        return authorities.round(9) + 1e-16 * self.pages.links.sum(axis=0, dtype=np.float64)

    def __call__(
        self,
        labels: np.ndarray,
        *,
        method: str,
        parameters: Mapping[str, Any],
        centers: np.ndarray | None = None,
        total_cost: float | None = None,
        signals: Mapping[str, WordSignal | VectorSignal] | None = None,
        weights: Mapping[str, float] | None = None,
    ) -> Clustering:
        """Number the clusters by size, and name them.

        `labels` holds any number for each page, or -1 for a page with nothing to go on.
        ``centers[label]`` is the row of the page that the method itself took as centre.
        """
        pages = self.pages
        originals, labels = _by_size(labels)
        signals = self._signals if signals is None else signals
        profiles, fit = profile_clusters(
            signals, pages.links, weights or self._equal_weights(signals), labels
        )
        order = np.argsort(labels, kind="stable")
        members = np.split(order, np.searchsorted(labels[order], np.arange(len(originals))))[1:]
        finder = PatternFinder(pages.urls, labels)
        patterns = [finder.find(rows) for rows in members]
        keywords = cluster_keywords(self._readable_words, labels)
        summaries = []
        for number, name in enumerate(cluster_names(keywords, patterns)):
            rows = members[number]
            center = rows[fit[rows].argmax()] if centers is None else centers[originals[number]]
            top = rows[self._standing[rows].argmax()]
            authority = pages.nodes[top] if self._standing[top] else None
            summaries.append(
                Summary(name, keywords[number], patterns[number], pages.nodes[center], authority)
            )
        has_unplaced = bool((labels < 0).any())
        return Clustering(
            pages.nodes,
            np.where(labels < 0, len(summaries), labels),
            as_score(fit),
            summaries + [Summary(UNPLACED_NAME)] * has_unplaced,
            has_unplaced,
            profiles,
            method,
            {n: v.item() if isinstance(v, np.generic) else v for n, v in parameters.items()},
            dict(weights or {}),
            total_cost,
        )

    def _equal_weights(self, signals: Iterable[str]) -> dict[str, float]:
        has_links = self.pages.links.nnz and ("links" in self.signal_names or not signals)
        names = [*signals, *(["links"] if has_links else [])]
        return {name: 1 / len(names) for name in names}


def _by_size(labels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the labels from the most used down, and each page's place in that order."""
    found, first, inverse, sizes = np.unique(
        labels, return_index=True, return_inverse=True, return_counts=True
    )
    order = np.lexsort((first, -sizes, found < 0))
    return found[order][found[order] >= 0], np.where(labels < 0, -1, np.argsort(order)[inverse])


def as_clustering(G: nx.Graph, groups: Any) -> Clustering:
    """Return a clustering as it is, or describe sets of pages such as networkx's communities."""
    if isinstance(groups, Clustering):
        return groups
    pages = Pages.of(G)
    return Describer(pages)(labels_for(G, pages.nodes, groups), method="given", parameters={})
