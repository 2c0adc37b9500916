"""The topics above and below the clusters."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..._graph.arrays import Node
from ..._map.features import PageFeatures
from ..._results.topic_tree import TopicTree
from ..._support.kmeans import reproducible
from ..._topics.describe import name_groups
from ..._topics.naming.names import Relatives
from .packing import packed

_FINER_LEVELS = 2


def groups_above(tree: TopicTree | None, number: int) -> list[str]:
    """Return the names of the groups that hold a cluster of the main level, coarsest first."""
    return list(tree._paths[tree.main_level][number][:-1]) if tree else []


def levels_of_tree(tree: TopicTree, nodes: Sequence[Node]) -> list[dict[str, Any]]:
    """Return the names of each level below the main one, and each page's place among them."""
    finer = tree.levels[tree.main_level + 1 :]
    return [_level(level.names, level._numbers(nodes)) for level in finer]


def levels_below(
    described: PageFeatures, labels: np.ndarray, names: list[str], threads: int | None
) -> list[dict[str, Any]]:
    """Do the same for any clusters, by splitting them as `topic_tree` would."""
    from ..._topics.method.levels import subtopics

    levels, taken = [], list(names)  # type: ignore[var-annotated]
    while len(levels) < _FINER_LEVELS and (labels >= 0).any():
        present, labels = np.unique(labels, return_inverse=True)
        labels, names = labels - (present[0] < 0), [names[n] for n in present if n >= 0]
        with reproducible():
            finer = subtopics(described.features, labels, 0, 1, threads)
        if finer.max() == labels.max():
            break
        parents = np.zeros(finer.max() + 1, np.int64)
        parents[finer[finer >= 0]] = labels[finer >= 0]
        is_whole = np.bincount(parents)[parents] == 1
        same, split = (
            {int(n): names[parents[n]] for n in np.flatnonzero(kind)}
            for kind in (is_whole, ~is_whole)
        )
        labels, names = (
            finer,
            name_groups(described.words, finer, Relatives(same, split, {}, taken)),
        )
        taken += names
        levels.append(_level(names, labels))
    return levels


def _level(names: list[str], numbers: np.ndarray) -> dict[str, Any]:
    used, places = np.unique(numbers, return_inverse=True)
    return {"names": [names[n] if n >= 0 else "" for n in used], "of": packed(places, "Int32")}
