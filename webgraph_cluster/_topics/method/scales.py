"""The scales at which rows fall into communities, and choosing a count among them."""

from functools import cached_property

import numpy as np
from scipy import sparse

from ... import _tuning as tuning
from ..._features.stacked import Features
from ..._links.modularity import modularity
from ..._support.matrices import sample_rows
from ..._support.parallel import map_threads
from .ensemble import agreement, partitions
from .neighbors import Neighborhoods, communities, count_communities, merged_down, neighborhoods


class Scales:
    """Communities of a sample's nearest-neighbour graph, from coarse to fine."""

    def __init__(self, features: Features, seed: int, threads: int | None) -> None:
        self.seed, self.threads = seed, threads
        self.rows = sample_rows(features.size, tuning.GRAPH_SAMPLE, np.random.default_rng(seed))
        self.sample = features.take(self.rows)

    @cached_property
    def _neighborhoods(self) -> Neighborhoods:
        return neighborhoods(self.sample)

    @property
    def graph(self) -> sparse.csr_array:
        return self._neighborhoods.wide

    @cached_property
    def islands(self) -> np.ndarray | None:
        """Groups that hardly any close neighbours leave, if all rows fall into such.

        Modularity would join small ones over the slightest likeness: its resolution limit.
        """
        close = self._neighborhoods.near.power(2).tocoo()
        labels = communities(close.tocsr(), 1.0, np.random.default_rng(self.seed))
        leaving = close.data[labels[close.row] != labels[close.col]].sum()
        return labels if leaving < tuning.ISLAND_LEAK * close.data.sum() else None

    @cached_property
    def counts(self) -> dict[float, int]:
        """The number of communities at each resolution."""

        def count_at(resolution: float) -> int:
            return count_communities(
                communities(graph, resolution, np.random.default_rng(self.seed))
            )

        graph = self.graph
        found = map_threads(count_at, tuning.RESOLUTIONS, "Communities", self.threads)
        return dict(zip(tuning.RESOLUTIONS, found, strict=True))

    def partitions(self, k: int, count: int, rng: np.random.Generator) -> list[np.ndarray]:
        """Return communities merged down to `k`, or none if no resolution gives that many."""
        if self.islands is not None and self.islands.max() + 1 == k:
            return [self.islands]
        resolution = next((r for r, found in self.counts.items() if found >= k), None)
        if resolution is None:
            return []

        def run(seed: int) -> np.ndarray:
            labels = communities(self.graph, resolution, np.random.default_rng(seed))
            return merged_down(self.graph, labels, k, resolution)

        seeds = rng.integers(2**31, size=count).tolist()
        return list(map_threads(run, seeds, "Communities", self.threads))

    def best_count(self, rng: np.random.Generator) -> int:
        """Return the count whose clusters best keep neighbours together, run after run.

        A count's merit is the modularity of its partitions times the root of their agreement.
        """
        if self.sample.size < 4 or not self.graph.nnz:
            return 1
        if self.islands is not None:
            return count_communities(self.islands)
        rows = sample_rows(self.sample.size, tuning.COUNT_SAMPLE, rng)
        sample, graph = self.sample.take(rows), self.graph[rows][:, rows]
        merits = {1: tuning.LEAST_CONFIRMED}
        for k in sorted(set(self.counts.values()) - {1}):
            runs = partitions(sample, k, tuning.MIN_RUNS, rng, self.threads)
            cohesion = np.mean([modularity(graph, labels) for labels in runs])
            merits[k] = float(cohesion * max(agreement(runs), 0) ** 0.5)
            best = max(merits, key=merits.__getitem__)
            if sum(tried > best for tried in merits) == tuning.COUNT_PATIENCE:
                break
        return max(merits, key=merits.__getitem__)
