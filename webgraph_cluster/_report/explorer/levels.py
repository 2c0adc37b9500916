"""The topics above and below the clusters."""

from collections.abc import Sequence
from itertools import islice
from typing import Any

import numpy as np

from ..._graph.arrays import Node
from ..._results.clustering import Clustering
from ..._results.topic_tree import TopicTree
from ..._similarity.page_similarity import PageSimilarity
from ..._support.kmeans import reproducible
from ..._support.masking import masked
from ..._topics.naming.names import Relatives
from ..._topics.settings import Settings
from ..._topics.summaries import name_groups
from ..._topics.tree import graph_for
from .packing import packed

_FINER_LEVELS = 2


def groups_above(tree: TopicTree | None, number: int) -> list[str]:
    """Return the names of the groups that hold a cluster of the main level, coarsest first."""
    return list(map(masked, tree._paths[tree.main_level][number][:-1])) if tree else []


def levels_of_tree(tree: TopicTree, nodes: Sequence[Node]) -> list[dict[str, Any]]:
    """Return the names of each level below the main one, and each page's place among them."""
    finer = tree.levels[tree.main_level + 1 :]
    return [_level(level.names, level._numbers(nodes)) for level in finer]


def levels_below(
    similarity: PageSimilarity, groups: Clustering, labels: np.ndarray
) -> list[dict[str, Any]]:
    """Do the same for any clusters, by splitting them as `topic_tree` would."""
    from ..._topics.divide.levels import finer_levels
    from ..._topics.divide.merging import renumbered

    graph, features, names = graph_for(similarity, labels), similarity.features, groups.names
    by_node = renumbered(graph.of_nodes(labels))
    main = by_node, np.zeros(by_node.max(initial=-1) + 1)
    with reproducible():
        below = finer_levels(graph, main, Settings(threads=similarity.threads))
        found = [(graph.of_pages(finer), own) for finer, own in islice(below, _FINER_LEVELS)]
    levels, taken = [], list(names)
    for finer, stability in found:
        parents = np.full(len(stability), -1)
        parents[finer[finer >= 0]] = labels[finer >= 0]
        is_whole = np.bincount(parents + 1)[parents + 1] == 1
        same = {int(n): names[parents[n]] for n in np.flatnonzero(is_whole)}
        labels = finer
        names = name_groups(features, labels, Relatives(same, taken), similarity.threads)
        taken += names
        levels.append(_level(names, labels))
    return levels


def _level(names: list[str], numbers: np.ndarray) -> dict[str, Any]:
    used, places = np.unique(numbers, return_inverse=True)
    return {
        "names": [masked(names[n]) if n >= 0 else "" for n in used],
        "of": packed(places, "Int32"),
    }
