"""Coarser and finer partitions, nested around a given one."""

from collections.abc import Iterator, Mapping

import numpy as np
from scipy import sparse

from ... import _tuning as tuning
from ..._links.louvain import between_groups
from ..._links.modularity import modularity
from ..._similarity.signals import Signals
from ..._similarity.weigh import Weighed, weigh
from ..._support.matrices import indicator, rows_by_label, scale_rows
from ..._support.parallel import map_threads, threads_for
from .divide import Options, divide
from .runs import Runs, consensus, stability

# Every page is scored against every cluster of a level, so one with this many is the last.
_MOST_TO_SPLIT = 200

Level = tuple[np.ndarray, np.ndarray]  # each row's cluster, and each cluster's stability


def coarser_levels(weighed: Weighed, labels: np.ndarray, options: Options) -> Iterator[Level]:
    """Yield groups of the clusters, and then groups of those, by the neighbours between them."""
    while (count := labels.max() + 1) > 3:
        between = np.zeros((count + 1, count + 1), np.float32)
        found = between_groups(weighed.graph, labels[weighed.rows] + 1).toarray()
        between[: len(found), : len(found)] = np.triu(found, 1)
        between = (between + between.T)[1:, 1:]
        # Tight clusters have no neighbours outside, and then their plain likeness decides.
        members = indicator(labels[weighed.rows], count)
        means = scale_rows(members, 1 / np.maximum(members.sum(axis=1), 1))
        likeness = means @ (means @ weighed.similarities).T
        between += (likeness - tuning.LEAST_SIMILARITY).clip(0) * (1 - np.eye(count))
        graph = sparse.csr_array(between)
        runs = Runs(graph, options.seed, threads_for(count, options.threads)).steadiest()
        groups = consensus(runs, between, None)
        k = groups.max() + 1
        # Among unrelated clusters, any grouping is as good as another.
        if not modularity(graph, groups) > tuning.MARGIN:
            return
        alone = np.flatnonzero(groups < 0)
        groups[alone] = k + np.arange(len(alone))
        labels = np.append(groups, -1)[labels]
        yield labels, np.append(stability(runs, groups, groups.max() + 1)[:k], np.ones(len(alone)))


def finer_levels(
    signals: Signals, level: Level, given: Mapping[str, float], options: Options
) -> Iterator[Level]:
    """Yield the parts of each cluster that has any beyond chance, and then the parts of those."""
    labels, stabilities = level
    least = max(options.min_size, tuning.LEAST_SUBTOPIC)
    is_open = np.ones(len(stabilities), bool)
    while 0 < len(stabilities) < _MOST_TO_SPLIT:
        members = rows_by_label(labels, len(stabilities))
        # Samples shrink as clusters multiply, so that a level takes as long as the one above.
        limit = round(tuning.SAMPLE / len(members) ** 0.5)
        tried = [n for n in np.flatnonzero(is_open).tolist() if len(members[n]) >= 2 * least]

        def split(rows: np.ndarray, limit: int = limit) -> Level:
            weighed = weigh(signals.take(rows), given, 1, limit)
            division = divide(weighed, None, Options(options.seed, 1.0, least, 1))
            # A stray must stay in its topic, so it joins the largest part.
            parts = np.where(
                division.labels < 0, np.bincount(division.labels + 1)[1:].argmax(), division.labels
            )
            return parts, division.stability(parts)

        threads = threads_for(min(len(labels) / len(members), limit), options.threads)
        splits = map_threads(split, [members[n] for n in tried], "Subtopics", threads)
        found = {n: level for n, level in zip(tried, splits, strict=True) if len(level[1]) > 1}
        if not found:
            return
        labels, finer, was_split = labels.copy(), [], []  # type: ignore[var-annotated]
        for number, rows in enumerate(members):
            parts, own = found.get(number, (0, stabilities[[number]]))
            labels[rows] = len(finer) + parts
            finer += own.tolist()
            was_split += [number in found] * len(own)
        stabilities, is_open = np.array(finer), np.array(was_split)
        yield labels, stabilities
