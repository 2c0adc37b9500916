"""Telling the groups that beat chance from those that any graph has."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy import sparse

from ... import _tuning as tuning
from ..._similarity.connect import SimilarityGraph
from ..._support.matrices import indicator
from .runs import Groups, Runs, within

# A small graph is shuffled several times, to give enough groups to compare with.
_MOST_COPIES, _NODES_IN_COPIES = 8, 4_000
# It is divided at these resolutions, as far as the real graph could be. Below them it is one group.
_RESOLUTIONS = np.array([0.65, 1.0, 2.5, 7.0, 20.0])
# A group is held against the null groups within this factor of its volume, or the few nearest.
_LIKE_VOLUME, _FEWEST_PEERS = 1.8, 5
# A few null groups may agree by luck, so their spread counts as at least this.
_LEAST_SPREAD = 0.04
# A group with more of its parent's edges has too few others to be set apart from.
_MOST_VOLUME = 0.7
# The strength of a null model that has no groups at all.
_NO_STRENGTH = -100.0


class _NullGroups(NamedTuple):
    """The groups of a null model at several scales. `members` marks the nodes of each."""

    parents: np.ndarray
    volumes: np.ndarray
    strengths: np.ndarray
    members: sparse.csr_array


@dataclass
class NullModel:
    """A null model of up to `limit` of a graph's nodes, shuffled within their `parents`."""

    graph: SimilarityGraph
    parents: np.ndarray
    limit: int
    threads: int | None

    def is_beaten_by(self, groups: Groups, least: float) -> np.ndarray:
        """Tell which groups of `least` nodes hold together better than those of the null model.

        A group passes alone if it is well above the best null group of its size. If it is merely
        above their median, it passes only if it and its siblings are significant together, by
        Stouffer's sum. A clean partition needs no test.
        """
        passes = _are_clean(groups, groups.sizes >= least)
        for own, scores, is_clear in self._compared(groups, least, passes):
            passes[own] |= is_clear
            # Scores are capped so that one strong group cannot carry many weak ones, and their mean
            # must exceed 1 so that many groups cannot add up a slight bias. The last group of a
            # partition follows from the others, and so adds no evidence.
            mean = np.minimum(scores, tuning.SIGNIFICANCE).mean()
            is_significant = mean > 1 and mean * (len(own) - 1) ** 0.5 >= tuning.SIGNIFICANCE
            if is_significant and not self.graph.is_model_doubted:
                passes[own] |= scores > 0
        return passes

    def is_beaten_alone_by(self, groups: Groups) -> np.ndarray:
        """Tell which groups are well above the best null group of their size."""
        passes = np.zeros(len(groups.sizes), bool)
        for own, _, is_clear in self._compared(groups, 0, passes):
            passes[own] = is_clear
        return passes

    def is_matched_by(self, groups: Groups) -> np.ndarray:
        """Tell which groups are not plainly weaker than the null groups of their size."""
        passes = np.zeros(len(groups.sizes), bool)
        for own, scores, _ in self._compared(groups, 0, passes):
            passes[own] = scores > -1
        return passes

    def _compared(
        self, groups: Groups, least: float, is_settled: np.ndarray
    ) -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray]]:
        """Yield each parent's groups, their z-scores, and whether each is well above the best."""
        strengths = _strengths(groups, self.graph.weights)
        is_tested = (groups.sizes >= max(least, tuning.LEAST_TOPIC)) & (groups.volumes > 0)
        members = indicator(groups.labels, len(strengths))
        for parent in np.unique(groups.parents[is_tested & ~is_settled]):
            own = np.flatnonzero(is_tested & (groups.parents == parent))
            peers = np.flatnonzero(self._null_groups.parents == parent)
            rivals = self._null_groups.volumes[peers], self._null_groups.strengths[peers]
            shared = members[own] @ self._null_groups.members[peers].T
            found = zip(groups.volumes[own], shared.toarray(), strict=True)
            usual, spread, best = np.array([_by_chance(*rivals, *group) for group in found]).T
            is_clear = strengths[own] > best + np.log(tuning.CLEAR_LEAD)
            yield own, (strengths[own] - usual) / spread, is_clear

    @cached_property
    def _null_groups(self) -> _NullGroups:
        # The user's seed must not decide whether there are topics.
        rng, sizes = np.random.default_rng(0), np.bincount(self.parents[self.parents >= 0])
        wanted = math.ceil(tuning.SMALL_SAMPLE / np.median(sizes[sizes > 0]))
        count = min(wanted, _MOST_COPIES, math.ceil(_NODES_IN_COPIES / sizes.sum()))
        copies = [
            self.graph.by_chance(self.parents, self.limit, rng, self.threads) for _ in range(count)
        ]
        # All copies are divided at once, each of their parents as if it were alone.
        nodes = np.concatenate([own for _, own in copies])
        offsets = np.arange(count).repeat(len(nodes) // count) * len(sizes)
        numbered = np.where(self.parents[nodes] < 0, -1, self.parents[nodes] + offsets)
        weights = sparse.block_diag([graph for graph, _ in copies], "csr")
        runs = Runs.of(weights, numbered, 0, self.threads)
        of_nodes, found = indicator(nodes, self.graph.size).T, []
        for null in runs.trials(_RESOLUTIONS[1.5 * runs.resolutions[-1] > _RESOLUTIONS]):
            kept = np.flatnonzero((null.sizes > 1) & (null.volumes < _MOST_VOLUME))
            columns = null.parents % len(sizes), null.volumes, _strengths(null, weights)
            members = indicator(null.labels, len(null.sizes))[kept] @ of_nodes
            found.append((*(column[kept] for column in columns), members))
        *numbers, matrices = zip(*found, strict=True)
        parents, volumes, strengths = map(np.concatenate, numbers)
        return _NullGroups(parents, volumes, strengths, sparse.vstack(matrices, "csr"))


def _cohesions(groups: Groups) -> np.ndarray:
    """Return how far each group keeps its edges inside and comes back: 0 as at random, 1 wholly."""
    kept = (groups.retentions - groups.volumes) / np.maximum(1 - groups.volumes, 1e-6)
    return kept * groups.stabilities


def _strengths(groups: Groups, weights: sparse.csr_array) -> np.ndarray:
    """Return log(mean similarity of the neighbours within a group / what it lacks in cohesion)."""
    inside = within(weights, groups.labels)
    labels = groups.labels.repeat(np.diff(inside.indptr))
    # Each edge counts by its own weight, or the many faint ones would decide.
    squares, totals = (np.bincount(labels, inside.data**p, len(groups.sizes)) for p in (2, 1))
    similarities = np.maximum(squares / np.maximum(totals, 1e-30), 1e-30)
    return np.log(similarities / (1.01 - _cohesions(groups).clip(max=1)))


def _are_clean(groups: Groups, is_tested: np.ndarray) -> np.ndarray:
    """Mark the groups that are cohesive and stable, where nearly all of their parent is so."""
    is_clean = (groups.stabilities > tuning.CLEAN_STABILITY) & (
        _cohesions(groups) > tuning.CLEAN_COHESION
    )
    is_clean &= is_tested
    covered = np.bincount(groups.parents, groups.sizes * is_clean)
    is_clean_parent = covered > tuning.NEARLY_ALL * np.bincount(groups.parents, groups.sizes)
    return is_clean & is_clean_parent[groups.parents]


def _by_chance(
    volumes: np.ndarray, strengths: np.ndarray, volume: float, shared: np.ndarray
) -> tuple[float, float, float]:
    """Return the median, the spread and the best strength of the null groups of about a volume.

    `shared` counts the nodes that each has in common with the real group. Pages that lack a signal
    form a group in the null model too, which says nothing of what chance does to other pages.
    """
    if not len(volumes):
        return _NO_STRENGTH, _LEAST_SPREAD, _NO_STRENGTH
    ratios = np.exp(np.abs(np.log(volumes / volume)))
    expected = volumes * shared.sum() / volumes.sum()
    ratios[(shared < expected / 4) & (expected > _FEWEST_PEERS)] = np.inf
    nearest = np.sort(ratios[np.isfinite(ratios)])[:_FEWEST_PEERS][-1]
    low, usual, high = np.quantile(
        strengths[ratios <= max(nearest, _LIKE_VOLUME)], [0.16, 0.5, 0.84]
    )
    best = strengths[ratios <= max(nearest, _LIKE_VOLUME**2)].max()
    return usual, max((high - low) / 2, _LEAST_SPREAD), best
