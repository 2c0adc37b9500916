"""A clustering while it is being edited."""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from typing import Any

import networkx as nx
import numpy as np

from .._features.page_features import PageFeatures
from .._features.page_words import PageWords
from .._graph.arrays import Node
from .._graph.pages import Pages
from .._results.clustering import Clustering
from .._results.placement import ASIDE
from .._results.summary import Summary, checked_name
from .._support.errors import InputError, quoted
from .given import fitted_to
from .model.centers import with_centers, with_owners
from .model.scoring import Scorer, encode
from .model.sums import cluster_means, regrouped, with_moves
from .partitions import read_partition
from .summaries import summarize

# Past this, an edit scores again only the pages that it moves, merges or splits.
_MANY_PAGES = 10_000


class Draft:
    """Changes to a clustering, made through the pages of it that a graph shows.

    Clusters keep their numbers until `finish`. -1 stands for the unplaced pages.
    """

    def __init__(self, G: nx.Graph, clustering: Any, threads: int | None = None) -> None:
        is_fitted = isinstance(clustering, Clustering)
        pages = Pages.of(G, weight=clustering._model.link_weight if is_fitted else "weight")
        if is_fitted:
            pages = pages.as_recorded(clustering.parameters)
        # The numbers of a partition are its own labels, or the places of its sets.
        self.own_numbers: dict[Any, int] | None = None
        if not is_fitted:
            given = read_partition(G, pages.nodes, clustering)
            clustering = fitted_to(PageFeatures(pages), given, threads)
            pairs = set(zip(given.labels.tolist(), clustering._labels.tolist(), strict=True))
            if len(given.names) < len(given.keys):
                self.own_numbers = {given.keys[old]: new for old, new in pairs if old >= 0}
        self.original: Clustering = clustering
        self.threads = threads
        rows = self.original._rows(pages.nodes)
        shown = np.flatnonzero(rows >= 0)
        self.pages = pages if len(shown) == len(pages) else pages.take(shown)
        self.rows = rows[shown]  # the place of each of `pages` in the clustering
        self.placement = self.original._placement.take(np.arange(len(self.original._nodes)))
        self.model, self.summaries = self.original._model, list(self.original._fitted)
        self.changed: set[int] = set()
        self.dropped: set[int] = set()
        self.is_large = len(self.pages) > _MANY_PAGES
        self._stale = np.full(len(self.pages), not self.is_large)
        self._encoded: tuple[np.ndarray, dict[str, Any]] | None = None

    @property
    def labels(self) -> np.ndarray:
        """The cluster of each of `pages`."""
        return self.placement.labels[self.rows]

    def number(self, cluster: object) -> int:
        """Return the number of a cluster that the user gave by name or number."""
        if self.own_numbers is not None and not isinstance(cluster, str):
            if not isinstance(cluster, Hashable) or cluster not in self.own_numbers:
                labels = sorted(map(str, self.own_numbers))[:20]
                raise InputError(
                    f"There is no cluster {cluster} here. Choose among {', '.join(labels)}."
                )
            return self.own_numbers[cluster]
        number = self.original._number(cluster)
        if self.original._summaries[number].status == "ended":
            raise InputError(f"The topic {quoted(cluster)} has ended, and only holds its number.")
        return number if number < len(self.original._fitted) else -1

    def vectors(self, shown: np.ndarray) -> dict[str, Any]:
        """Return the pages at these rows of `pages` in the model's signals."""
        if self._encoded is None or not np.array_equal(self._encoded[0], shown):
            vectors = encode(self.pages.take(shown), self.model, self.threads)
            if self.model.sentence_model and not vectors["semantic"].any():
                # With no model at hand, the mean of its cluster stands in for each page.
                homes = self.original._placement.homes[self.rows[shown]]
                vectors["semantic"] = cluster_means(self.original._model, "semantic", homes)
            self._encoded = shown, vectors
        return self._encoded[1]

    def add_clusters(self, count: int) -> list[int]:
        """Add empty clusters in the first free colours, and return their numbers."""
        k, colors = len(self.summaries), {summary.color for summary in self.summaries}
        free = sorted(set(range(k + count)) - colors)[:count]
        self.summaries += [Summary("", color=color) for color in free]
        self.model = regrouped(self.model, np.arange(k), k + count)
        return list(range(k, k + count))

    def set_name(self, number: int, name: str) -> None:
        """Give a cluster the user's name for it."""
        others = set(range(len(self.summaries))) - self.dropped - {number}
        name = checked_name(name, {self.summaries[other].name for other in others})
        self.summaries[number] = self.summaries[number].renamed(name)

    def renew(self, number: int, stability: float | None = None) -> None:
        """Have a cluster named afresh, unless the user named it or some of its pages are hidden."""
        self.summaries[number] = self.summaries[number]._replace(stability=stability)
        self._stale |= self.labels == number
        if not self.summaries[number].is_named_by_user and self._is_shown(number):
            patterns = (
                [pattern for pattern, _ in rules[number]] if (rules := self.model.rules) else []
            )
            self.summaries[number] = self.summaries[number]._replace(
                name=", ".join(patterns), coverage=None
            )

    def merge(self, numbers: Sequence[int]) -> int:
        """Join clusters in the place of the first in order, and return that number."""
        kept, k = min(numbers), len(self.summaries)
        new_numbers = np.where(np.isin(np.arange(k), numbers), kept, np.arange(k))
        is_merged = np.isin(self.placement.labels, numbers)
        self.placement.covered[is_merged], self.placement.is_pinned[is_merged] = -1, True
        self._renumber(new_numbers, k)
        self.changed.add(kept)
        self.dropped |= set(numbers) - {kept}
        return kept

    def move(self, shown: np.ndarray, targets: np.ndarray, *, recenter: bool = False) -> None:
        """Put the pages at these rows of `pages` in these clusters, and teach the model so.

        Centres stay as they are unless `recenter`, which gives each target its pages' mean.
        """
        rows, model = self.rows[shown], self.model
        vectors = self.vectors(shown)
        model = with_moves(model, vectors, self.placement.homes[rows], targets)
        if recenter and (centers := model.centers) and model.rules is None:
            others = with_owners(
                centers, np.where(np.isin(centers.owners, targets), -1, centers.owners)
            )
            model = model._replace(
                centers=with_centers(others, vectors[centers.measure], targets, targets)
            )
        self._stale[shown] = True
        sources = set(self.placement.labels[rows].tolist()) - {-1}
        self.model, self.placement.labels[rows] = model, targets
        self.placement.covered[rows], self.placement.is_pinned[rows] = -1, True
        self.placement.homes[rows] = np.where(targets < 0, ASIDE, targets)
        self.changed |= sources | set(targets.tolist()) - {-1}
        # A cluster stays while it has pages, here or among those that it was fitted on.
        self.dropped |= {
            number
            for number in sources - set(self.placement.labels.tolist())
            if model.sizes[number] == np.count_nonzero(self.placement.homes == number)
        }

    def finish(self) -> Clustering:
        """Close the gaps in the numbers, score the pages again and describe what changed."""
        stale = np.flatnonzero(self._stale)
        is_kept = ~np.isin(np.arange(len(self.summaries)), list(self.dropped))
        numbers = np.where(is_kept, is_kept.cumsum() - 1, -1)
        self._renumber(numbers, int(is_kept.sum()))
        summaries = [summary for summary, kept in zip(self.summaries, is_kept, strict=True) if kept]
        changed = []
        for number in numbers[sorted(self.changed - self.dropped)].tolist():
            summary = self._without_leavers(summaries[number], number)
            # An edit changes no name that it keeps, and so does not mark one as mixed.
            summary = summaries[number] = summary._replace(coverage=None)
            # If the view hides some of its pages, a cluster keeps its keywords and top pages.
            if self._is_shown(number) or not (summary.name and summary.keywords):
                changed.append(number)
                if not self.model.centers:
                    summaries[number] = summary._replace(center=None)
        shown = self.placement.take(self.rows)
        if len(stale):
            scorer = Scorer(self.pages, self.model, shown, self.vectors(stale), self.threads, stale)
            shown = scorer.score(stale)
        is_known = self.is_large and not self.model.centers
        words = PageWords(self.pages, languages=self.model.languages if is_known else None)
        summaries, shown = summarize(
            words, shown, self.model, summaries, changed, threads=self.threads
        )
        self.placement.covered[self.rows] = shown.covered
        self.placement.scores[self.rows] = shown.scores
        self.placement.runners_up[self.rows] = shown.runners_up
        return replace(
            self.original,
            _placement=self.placement,
            _fitted=summaries,
            _model=self.model,
            total_cost=None,
        )

    def _renumber(self, numbers: np.ndarray, k: int) -> None:
        self.model = regrouped(self.model, numbers, k)
        self.placement = self.placement.renumbered(numbers)

    def _is_shown(self, number: int) -> bool:
        shown = np.count_nonzero(self.labels == number)
        return bool(0 < shown == np.count_nonzero(self.placement.labels == number))

    def _without_leavers(self, summary: Summary, number: int) -> Summary:
        """Drop from a summary the pages that are now in another cluster."""

        def stays(node: Node) -> bool:
            row = self.original._row_of.get(node)
            return row is None or self.placement.labels[row] == number

        return summary._replace(
            authority_title=summary.authority_title if stays(summary.authority) else "",
            hub_title=summary.hub_title if stays(summary.hub) else "",
            internal_share=None,
            center=summary.center if stays(summary.center) else None,
            authorities=tuple(entry for entry in summary.authorities if stays(entry[0])),
            hubs=tuple(entry for entry in summary.hubs if stays(entry[0])),
        )
