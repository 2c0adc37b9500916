"""How well resampled runs repeat any partition."""

from dataclasses import replace
from functools import cached_property

import networkx as nx
import numpy as np

from .. import _tuning as tuning
from .._graph.pages import Pages
from .._similarity.across import find_strata
from .._similarity.choose import MeasureName
from .._support.kmeans import reproducible
from .._topics.divide.runs import Runs, stability
from .._topics.method import connect_pages, extract_features
from .._topics.settings import Settings

# This is low enough to halve a graph of many topics.
_LOWEST_RESOLUTION = 0.01
_TRIALS = 2


class Resampling:
    """Runs of Louvain on the graph that `cluster` divides, ready to score many partitions.

    The graph is made without the sentence model, and no partition has a say in it.
    """

    def __init__(
        self, G: nx.Graph, pages: Pages, measure: MeasureName, sample_size: int, seed: int
    ) -> None:
        settings = Settings("edges" if measure == "edges" else "combined", semantic=False)
        no_examples = np.full(len(pages), -1)
        # Only the sample is searched for neighbours, and other texts would take most of the time.
        sample = set(pages.sample(max(sample_size, tuning.SMALL_SAMPLE)).tolist())
        texts = [text if row in sample else "" for row, text in enumerate(pages.texts)]
        with reproducible():
            features, settings, shares = extract_features(G, replace(pages, texts=texts), settings)
            # Translations of one page are one row of the search.
            rows = find_strata(G, features, settings.across).row_of_page[pages.sample(sample_size)]
            self.graph, _ = connect_pages(
                G, features, shares, settings, None, no_examples, len(np.unique(rows))
            )
        self.seed, self.has_edges = seed, np.diff(self.graph.weights.indptr) > 0
        self._runs: dict[float, list[np.ndarray]] = {}

    def stability(self, numbers: np.ndarray) -> float:
        """Return the mean, over pages, of their cluster's stability. NaN with no edges.

        Pages with no edge are left out, since every run leaves each of them alone.
        """
        if not self.has_edges.any():
            return float("nan")
        labels = np.where(self.has_edges, self.graph.of_nodes(numbers), -1)
        resolution = self._resolution_of(labels)
        if resolution not in self._runs:
            # With a runner of its own, a score does not depend on what was scored before.
            self._runs[resolution] = self._runner(self.seed).at(resolution, tuning.RUNS)
        return round(_mean_stability(self._runs[resolution], labels), 3)

    def _resolution_of(self, labels: np.ndarray) -> float:
        """Return the resolution at which trial runs repeat `labels` furthest beyond chance.

        Chance matters, since one community of all pages has a Jaccard index of 0.5 with any half.
        """
        shuffled = labels.copy()
        shuffled[self.has_edges] = np.random.default_rng(self.seed).permuted(labels[self.has_edges])
        leads = {
            resolution: _mean_stability(runs, labels) - _mean_stability(runs, shuffled)
            for resolution, runs in self._trials.items()
        }
        best = [resolution for resolution, lead in leads.items() if lead == max(leads.values())]
        # Runs are least sure at the ends of a range that fits. One cluster has no lead anywhere.
        return best[len(best) // 2 if max(leads.values()) > 0 else 0]

    @cached_property
    def _trials(self) -> dict[float, list[np.ndarray]]:
        """A few runs at each resolution. They are not among those that give the score."""
        runner = self._runner(self.seed + 1)
        steps = np.arange(*np.log([_LOWEST_RESOLUTION, self.graph.size, tuning.RESOLUTION_STEP]))
        return {resolution: runner.at(resolution, _TRIALS) for resolution in np.exp(steps).tolist()}

    def _runner(self, seed: int) -> Runs:
        return Runs.of(self.graph.weights, np.zeros(self.graph.size, np.int64), seed, None)


def _mean_stability(runs: list[np.ndarray], labels: np.ndarray) -> float:
    sizes = np.bincount(labels[labels >= 0])
    return float(np.average(stability(runs, labels, len(sizes)), weights=sizes))
