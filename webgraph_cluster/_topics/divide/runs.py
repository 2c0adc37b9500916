"""Resampled runs of Louvain: what they agree on, and the scale at which they agree best."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from ... import _tuning as tuning
from ..._links.louvain import between_groups, louvain
from ..._support.matrices import balanced, indicator, row_shares, scale_rows
from ..._support.parallel import map_threads, threads_for
from ..._support.top import best_products
from .merging import Merger

_MOST_VOTES = 6
# A community votes only for the groups that hold most of it, which keeps the tally sparse.
_GROUPS_PER_COMMUNITY = 4
# The search for a resolution ends once merit has fallen to this share of its best.
_PAST_THE_TOP = 0.7
# At the resolution of one for each this many rows, Louvain leaves a few rows in each community.
_ROWS_PER_RESOLUTION = 1_000


class Groups(NamedTuple):
    """Each row's group, and for each group its parent, its size, and how well it holds."""

    labels: np.ndarray
    parents: np.ndarray
    sizes: np.ndarray
    volumes: np.ndarray  # its share of the weight of its parent's edges
    retentions: np.ndarray  # the share of its own edges' weight that stays inside
    stabilities: np.ndarray


def within(graph: sparse.csr_array, labels: np.ndarray) -> sparse.csr_array:
    """Return the edges between rows of one label, other than -1."""
    labels = labels.astype(np.int32)
    own = np.where(labels < 0, np.int32(-2), labels).repeat(np.diff(graph.indptr))
    weights = graph.data * (own == labels.take(graph.indices))
    kept = sparse.csr_array((weights, graph.indices.copy(), graph.indptr.copy()), graph.shape)
    kept.eliminate_zeros()
    return kept


class Runs:
    """Partitions of a graph, each with random weights on its rows: a bootstrap (Rubin 1981).

    No edge joins rows of different `parents`, and each parent is divided as if it were alone.
    """

    def __init__(
        self, graph: sparse.csr_array, parents: np.ndarray, seed: int, threads: int | None
    ) -> None:
        self.graph, self.parents, self.n_parents = graph, parents, parents.max(initial=0) + 1
        self.seed, self.threads = seed, threads_for(len(parents), threads)
        self._n_used = 0  # the runs so far, each of which had its own random numbers
        # What is resampled: the rows themselves, or the rows of a smaller graph of `_units`.
        self._units: np.ndarray | slice = slice(None)
        self._contracted: Runs | None = None

    @classmethod
    def of(
        cls, similarities: sparse.csr_array, parents: np.ndarray, seed: int, threads: int | None
    ) -> "Runs":
        """Keep the edges within each parent other than -1, and give all rows equal weight.

        In a large graph, the few rows that any run would keep together are resampled as one.
        """
        runs = cls(balanced(within(similarities, parents)), parents.clip(0), seed, threads)
        if np.count_nonzero(np.diff(runs.graph.indptr)) > tuning.SAMPLE:
            rng = np.random.default_rng(seed)
            units = louvain(runs.graph, len(parents) / _ROWS_PER_RESOLUTION, rng)
            own_parents = runs.parents[np.unique(units, return_index=True)[1]]
            runs._units = units
            runs._contracted = cls(between_groups(runs.graph, units), own_parents, seed, threads)
        return runs

    @property
    def _resampled(self) -> "Runs":
        return self._contracted or self

    @cached_property
    def resolutions(self) -> np.ndarray:
        """The resolutions that are worth trying, in rising order."""
        largest = np.bincount(self.parents, np.diff(self.graph.indptr) > 0).max(initial=0)
        highest = max(largest / tuning.PAGES_PER_RESOLUTION, 4.5)
        return np.exp(
            np.arange(*np.log([tuning.LOWEST_RESOLUTION, highest, tuning.RESOLUTION_STEP]))
        )

    def at(self, resolutions: np.ndarray | float, count: int) -> list[np.ndarray]:
        """Return `count` runs at one resolution, or at one for each parent."""
        return list(self._runs([resolutions] * count))

    def trials(self, resolutions: np.ndarray) -> Iterator[Groups]:
        """Yield what a few runs agree on at each resolution, while the next runs are under way."""
        runs = self._runs(resolutions.repeat(tuning.TRIAL_RUNS).tolist())
        for _ in resolutions:
            yield self.agreed(list(islice(runs, tuning.TRIAL_RUNS)))

    def _runs(self, resolutions: Sequence[np.ndarray | float]) -> Iterator[np.ndarray]:
        numbered = list(enumerate(resolutions, self._n_used))
        for run in map_threads(lambda job: self._run(*job), numbered, "Clustering", self.threads):
            # Runs that were begun and never read do not count, so the threads change no result.
            self._n_used += 1
            yield run

    def _run(self, number: int, resolutions: np.ndarray | float) -> np.ndarray:
        graph, parents = self._resampled.graph, self._resampled.parents
        resolutions = np.broadcast_to(resolutions, self.n_parents)
        rng = np.random.default_rng(np.random.SeedSequence(self.seed, spawn_key=[number]))
        weights = rng.gamma(tuning.WEIGHT_SHAPE, size=len(parents)).astype(np.float32)
        # A parent's resolution is in effect its share of all weight, times that of the run.
        totals = np.bincount(parents, weights * (graph @ weights), self.n_parents)
        factors = weights * (resolutions / np.maximum(totals, 1e-30))[parents]
        scales = factors.astype(np.float32), weights
        return louvain(graph, resolutions[totals > 0].sum(), rng, scales)[self._units]

    def agreed(self, runs: Sequence[np.ndarray]) -> Groups:
        """Return the connected groups that some runs agree on."""
        inside = within(self.graph, self._consensus(runs))
        return self.described(connected_components(inside, directed=False)[1], runs)

    def settled(self, runs: Sequence[np.ndarray], least: float) -> Groups:
        """Return the agreed groups, with each of under `least` rows joined to a neighbour."""
        labels = self._consensus(runs)
        # Modularity pushes a row out of a huge group, even if nearly all of its edges lead there.
        votes = row_shares(self.graph) @ indicator(labels, labels.max() + 1).T
        rows, groups = (votes > tuning.NEARLY_ALL).nonzero()
        labels[rows] = groups
        labels = connected_components(within(self.graph, labels), directed=False)[1]
        return self.described(
            Merger(self.graph, labels, self.n_parents).absorb(least).result(), runs
        )

    def _consensus(self, runs: Sequence[np.ndarray]) -> np.ndarray:
        one_of_each = np.zeros(len(self._resampled.parents), np.int64)
        one_of_each[self._units] = np.arange(len(self.parents))
        return consensus([run[one_of_each] for run in runs])[self._units]

    def described(self, labels: np.ndarray, runs: Sequence[np.ndarray]) -> Groups:
        """Return the groups of some labels. Each row with -1 is a group of its own."""
        labels = np.where(labels < 0, labels.max() + np.cumsum(labels < 0), labels)
        sizes, between = np.bincount(labels), between_groups(self.graph, labels)
        parents, volumes = np.zeros(len(sizes), np.int64), between.sum(axis=1)
        parents[labels] = self.parents
        return Groups(
            labels,
            parents,
            sizes,
            volumes / np.maximum(np.bincount(parents, volumes), 1e-30)[parents],
            between.diagonal() / np.maximum(volumes, 1e-30),
            stability(runs, labels, len(sizes)),
        )

    def best_resolutions(self) -> np.ndarray:
        """Return, for each parent, the resolution at which groups are clear and repeatable.

        The top of the curve of merit is noisy, so all resolutions near the top are averaged. But
        modularity joins small groups however clean they are (Fortunato and Barthélemy 2007), so a
        finer one is taken if it is near the top and its groups always come back.
        """
        merits, stabilities, best = [], [], np.full(self.n_parents, 1e-9)
        resolutions = self._resampled.resolutions
        for resolution, groups in zip(
            resolutions, self._resampled.trials(resolutions), strict=True
        ):
            merit, stability = self.merits(groups)
            merits.append(merit)
            stabilities.append(stability)
            best = np.maximum(best, merit)
            if resolution > 1.5 and (merit <= _PAST_THE_TOP * best).all():
                break
        tried = resolutions[: len(merits)]
        shortfalls = (1 - np.array(merits) / best) / tuning.MERIT_TOLERANCE
        weights = np.exp(shortfalls.min(axis=0) - shortfalls)
        average = np.exp(np.log(tried) @ weights / weights.sum(axis=0))
        is_certain = (shortfalls < 1) & (np.array(stabilities) > tuning.CERTAIN)
        return np.maximum(average, (is_certain * tried[:, None]).max(axis=0))

    def merits(self, groups: Groups) -> tuple[np.ndarray, np.ndarray]:
        """Return each parent's modularity × stability² × tanh of entropy, and its stability."""

        def mean(values: np.ndarray) -> np.ndarray:
            return np.bincount(groups.parents, groups.volumes * values, self.n_parents)

        entropy, stability = mean(-np.log(groups.volumes.clip(1e-30, 1))), mean(groups.stabilities)
        modularity = mean(groups.retentions - groups.volumes)
        return modularity * stability**2 * np.tanh(entropy / tuning.ENTROPY_SCALE), stability


def consensus(runs: Sequence[np.ndarray]) -> np.ndarray:
    """Return the groups that the runs agree on (Dimitriadou, Weingessel and Hornik 2002).

    Starting from the finest run, each row goes to the group that holds most of its companions in
    all runs, until none moves.
    """
    labels = max(runs, key=np.max)
    # A row for each row, which marks its community in each run.
    offsets = np.cumsum([0, *(run.max() + 1 for run in runs)])
    columns = (np.column_stack(runs) + offsets[:-1]).astype(np.int32).ravel()
    starts = np.arange(0, len(columns) + 1, len(runs), dtype=np.int32)
    of_rows = sparse.csr_array((np.ones(len(columns), np.float32), columns, starts))
    communities = of_rows.T.tocsr()
    sizes = np.diff(communities.indptr).clip(1).astype(np.float32)
    for _ in range(_MOST_VOTES):
        groups = indicator(labels, labels.max() + 1).T.tocsr()
        shares = scale_rows(best_products(communities, groups, _GROUPS_PER_COMMUNITY), 1 / sizes)
        previous, labels = labels, best_products(of_rows, shares, 1).indices.astype(np.int64)
        if np.array_equal(previous, labels):
            break
    return labels


def stability(runs: Sequence[np.ndarray], labels: np.ndarray, k: int) -> np.ndarray:
    """Return each cluster's mean Jaccard index with its best match in each run (Hennig 2007).

    Rows with a label of -1 are left out.
    """
    rows, found = np.flatnonzero(labels >= 0), np.zeros(k)
    sizes = np.bincount(labels[rows], minlength=k)
    for run in runs:
        width = run.max(initial=0) + 1
        pairs, shared = np.unique(labels[rows] * np.int64(width) + run[rows], return_counts=True)
        either = sizes[pairs // width] + np.bincount(run[rows])[pairs % width] - shared
        best = np.zeros(k)
        np.maximum.at(best, pairs // width, shared / either)
        found += best / len(runs)
    return found.round(3)
