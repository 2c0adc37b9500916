"""Coarser and finer partitions, nested around a given one."""

from collections.abc import Iterator

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from ... import _tuning as tuning
from ..._links.louvain import between_groups
from ..._links.modularity import modularity
from ..._similarity.connect import SimilarityGraph
from ..settings import Settings
from .merging import Merger, renumbered
from .null_model import NullModel
from .runs import Runs, stability, within

# Every page is scored against every cluster of a level, so one with this many is the last.
_MOST_TO_SPLIT = 300
# Of many topics a few split by luck, so a level must divide this share of the pages.
_LEAST_SPLIT = 0.05
_COARSE_RESOLUTIONS = np.geomspace(0.01, 10, 16)

Level = tuple[np.ndarray, np.ndarray]  # each node's topic or -1, and each topic's stability


def coarser_levels(
    graph: SimilarityGraph, labels: np.ndarray, settings: Settings
) -> Iterator[Level]:
    """Yield groups of the topics, and then groups of those, by the edges between them.

    Of the scales that leave at most half as many, the one of the greatest merit is taken.
    """
    while (count := labels.max(initial=-1) + 1) > 3:
        between = between_groups(graph.weights, labels + 1)[1:, 1:]
        runner = Runs(between, np.zeros(count, np.int64), settings.seed, settings.threads)
        trials = runner.trials(_COARSE_RESOLUTIONS)
        options = [groups for groups in trials if 2 <= count / len(groups.sizes) <= tuning.GROWTH]
        groups = max(options, key=lambda groups: runner.merits(groups)[0][0], default=None)
        # Among unrelated topics, any grouping is as good as another.
        ties = sparse.csr_array(sparse.triu(between, 1) + sparse.tril(between, -1))
        if groups is None or not modularity(ties, groups.labels) > tuning.MARGIN:
            return
        labels = np.append(groups.labels, -1)[labels]
        yield labels, groups.stabilities


def finer_levels(graph: SimilarityGraph, level: Level, settings: Settings) -> Iterator[Level]:
    """Yield the parts of each topic that has any beyond chance, and then the parts of those."""
    labels, stabilities = level
    least = max(settings.min_size * graph.sampled_share, tuning.LEAST_TOPIC)
    is_open = np.ones(len(stabilities), bool)
    while 0 < (count := len(stabilities)) < _MOST_TO_SPLIT:
        is_open &= np.bincount(labels + 1, minlength=count + 1)[1:] >= 2 * least
        parents = np.where(np.append(is_open, False)[labels], labels, -1)
        if not within(graph.weights, parents).nnz:
            return
        runner = Runs.of(graph.weights, parents, settings.seed, settings.threads)
        runs = runner.at(runner.best_resolutions(), tuning.RUNS)
        groups = runner.settled(runs, least)
        is_real = NullModel(graph, parents, tuning.SAMPLE, settings.threads).is_beaten_by(
            groups, least
        )
        # What is left of a topic beside its real parts stays together, as far as it is connected.
        parts = np.where(is_real[groups.labels], count + groups.labels, parents)
        parts = connected_components(within(runner.graph, parts), directed=False)[1]
        merger = Merger(runner.graph, np.where(parents < 0, -1, parts), count).absorb(least)
        n_whole = count - len(np.unique(parents[merger.result() >= 0]))
        parts = merger.reduce(tuning.GROWTH * count - n_whole, connected=True).result()
        finer = _nested(parts, labels, tuning.GROWTH * count - n_whole)
        parent_of = np.zeros(finer.max() + 1, np.int64)
        parent_of[finer[finer >= 0]] = labels[finer >= 0]
        is_open = np.bincount(parent_of)[parent_of] > 1
        if np.mean(is_open[finer[finer >= 0]]) < _LEAST_SPLIT:
            return
        stabilities = np.where(
            is_open, stability(runs, finer, len(is_open)), stabilities[parent_of]
        )
        labels = finer
        yield labels, stabilities


def _nested(parts: np.ndarray, labels: np.ndarray, most: int) -> np.ndarray:
    """Number the `most` largest parts. Any other node stays in its topic, with its largest part."""
    sizes = np.bincount(parts + 1)[1:]
    largest = len(sizes) + np.arange(labels.max() + 1)
    by_size = np.flatnonzero(parts >= 0)[np.argsort(sizes[parts[parts >= 0]], kind="stable")]
    largest[labels[by_size]] = parts[by_size]
    others = np.setdiff1d(np.arange(len(sizes)), largest)
    room = most - np.count_nonzero(largest < len(sizes))
    kept = np.union1d(largest, others[np.argsort(-sizes[others], kind="stable")[:room]])
    return renumbered(np.where(np.isin(parts, kept), parts, np.append(largest, -1)[labels]))
