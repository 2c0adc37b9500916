"""Divide: the topics in a similarity graph. Clusters, subtopics and splits all come from here."""

from functools import cache
from typing import NamedTuple

import numpy as np
from scipy import sparse

from ... import _tuning as tuning
from ..._links.louvain import between_groups
from ..._similarity.connect import SimilarityGraph
from ..._similarity.weigh import words_beat_chance
from ..._support.errors import warn
from ..._support.top import best_entries
from ..settings import Settings
from .examples import grow_examples
from .islands import with_whole_islands
from .merging import Merger, filled, renumbered
from .null_model import NullModel
from .runs import Groups, Runs, stability

_FIRST_RESOLUTION, _SEARCH_STEPS = 0.4, 10


class Division(NamedTuple):
    """Each node's topic or -1, the runs that it was found from, and whether it beats chance."""

    labels: np.ndarray
    runs: list[np.ndarray]
    beats_chance: bool

    def stability(self, labels: np.ndarray) -> np.ndarray:
        """Return how well the runs repeat each cluster of `labels`, which are by node."""
        return stability(self.runs, labels, labels.max(initial=-1) + 1)


def divide(
    graph: SimilarityGraph,
    n_clusters: int | None,
    settings: Settings,
    examples: np.ndarray | None = None,
) -> Division:
    """Return the topics of a graph. If none beats chance and no count is given, all are one.

    `examples` holds a cluster number or -1 for each node. Those clusters keep their numbers.
    """
    one_group = np.zeros(graph.size, np.int64)
    examples = one_group - 1 if examples is None else examples
    # A node of a sample stands for several pages.
    least = settings.min_size * graph.sampled_share
    if n_clusters == 1 or not graph.weights.nnz:
        division = Division(one_group, [one_group], False)
    elif n_clusters:
        division = _with_count(graph, one_group, n_clusters, least, settings)
    else:
        division = _without_count(graph, least, settings)
    labels = division.labels
    count = n_clusters
    if examples.max(initial=-1) >= 0:
        labels = grow_examples(graph, labels, examples, n_clusters, settings.min_size)
        count = n_clusters or labels.max(initial=0) + 1
    if count:
        labels = filled(graph.weights, labels, count, int(np.ceil(least)), examples < 0)
    return division._replace(labels=labels)


def _without_count(graph: SimilarityGraph, least: float, settings: Settings) -> Division:
    """Divide the graph at its best scale, and keep the groups that beat chance."""
    one_group = np.zeros(graph.size, np.int64)
    runner = Runs.of(graph.weights, one_group, settings.seed, settings.threads)
    null_model = NullModel(graph, one_group, tuning.SAMPLE, settings.threads)

    def tested(
        resolution: np.ndarray | float, is_lenient: bool = False
    ) -> tuple[np.ndarray, list[np.ndarray]]:
        runs = runner.at(resolution, tuning.RUNS)
        smallest = _least_size(runs[0])
        groups = runner.settled(runs, smallest)
        is_real = null_model.is_beaten_by(groups, smallest)
        if is_lenient:
            is_real |= null_model.is_matched_by(groups)
        return _real_only(runner.graph, groups, is_real), runs

    labels, runs = tested(runner.best_resolutions())
    if np.mean(labels >= 0) < 0.5:
        # Where most pages are noise, the best resolution is too high for the real topics, so try
        # the usual one. Be lenient if the words beat chance in the corpus as a whole: a topic that
        # rests on one word is no stronger than the pages that get that word in the null model.
        again = tested(1.0, _words_beat_chance(graph))
        labels, runs = max((labels, runs), again, key=lambda found: np.sum(found[0] >= 0))
    labels, runs = with_whole_islands(runner, null_model, labels, runs, settings.threads)
    is_real = labels >= 0
    count = min(round((labels.max() + 1) * settings.resolution), int(is_real.sum()))
    if count and count != labels.max() + 1:
        labels, runs, _ = _with_count(graph, np.minimum(labels, 0), count, 1, settings)
    labels = Merger(runner.graph, labels, 1).absorb(least).result()
    if labels.max() < 0:
        if is_real.any():
            warn(f"No topic has {settings.min_size:,} pages, so all pages are one group.")
        return Division(one_group, [one_group], bool(is_real.any()))
    return Division(labels, runs, True)


def _words_beat_chance(graph: SimilarityGraph) -> bool:
    return graph.combined is not None and words_beat_chance(graph.combined)


def _real_only(graph: sparse.csr_array, groups: Groups, is_real: np.ndarray) -> np.ndarray:
    """Return the labels of the real groups, and -1 for the rows of others.

    Where most rows are in real groups, any other group is more likely the fringe of one than noise.
    It joins the real group with which it gains most modularity, if it gains any.
    """
    numbers = np.where(is_real, np.arange(len(is_real)), -1)
    if is_real[groups.labels].mean() > 0.5:
        ties = (between_groups(graph, groups.labels) / graph.sum()).tocoo()
        gains = ties.data - groups.volumes[ties.row] * groups.volumes[ties.col]
        gains *= ~is_real[ties.row] & is_real[ties.col]
        fringes, homes = best_entries(
            sparse.csr_array((gains, ties.coords), ties.shape), 1
        ).nonzero()
        numbers[fringes] = homes
    return renumbered(numbers[groups.labels])


def _with_count(
    graph: SimilarityGraph, parents: np.ndarray, count: int, least: float, settings: Settings
) -> Division:
    """Raise the resolution until there are enough groups, and join those that are too many."""
    runner = Runs.of(graph.weights, parents, settings.seed, settings.threads)
    # Tiny groups must not use up the count, unless it leaves room for nothing larger.
    least = max(least, min(tuning.LEAST_TOPIC, graph.size / count / 4))

    @cache
    def in_full(resolution: float) -> tuple[list[np.ndarray], Groups]:
        runs = runner.at(resolution, tuning.RUNS)
        return runs, runner.settled(runs, 1)

    resolution = best = _FIRST_RESOLUTION
    most = 0
    for _ in range(_SEARCH_STEPS):
        groups = runner.agreed(runner.at(resolution, tuning.TRIAL_RUNS))
        # All the runs may agree on fewer groups than the few of a trial.
        if np.sum(groups.sizes >= least) >= count:
            _, groups = in_full(resolution)
        if (found := int(np.sum(groups.sizes >= least))) > most:
            best, most = resolution, found
        if found >= count:
            break
        resolution *= np.clip(count / max(found, 1), 1.3, 4)
    runs, groups = in_full(best)
    has_edges = np.diff(runner.graph.indptr) > 0
    merger = Merger(runner.graph, np.where(has_edges, groups.labels, -1), best)
    labels = merger.absorb(least).reduce(count, connected=False).result()
    # Only a warning depends on this test, so a small null model will do.
    null_model = NullModel(graph, parents, tuning.SMALL_SAMPLE, settings.threads)
    is_real = bool(null_model.is_beaten_by(groups, 2).any()) or _words_beat_chance(graph)
    return Division(labels, runs, is_real)


def _least_size(labels: np.ndarray) -> float:
    """Return the size under which a group is a few stray pages, and no topic."""
    sizes = np.bincount(labels)[labels]
    typical = np.median(sizes[sizes > 1]) if sizes.max() > 1 else 0
    return float(np.clip(typical / 2, 2, tuning.LEAST_TOPIC))
