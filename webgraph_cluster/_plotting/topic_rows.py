"""The part of a topic tree that fits in a dendrogram."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from .._results.topic_tree import TopicTree

Topic = tuple[int, int]  # a level, and a cluster's number there

_ROOT = (-1, -1)


class Row(NamedTuple):
    """A leaf: a topic of each level down to its own, and any subtopics that it sums up."""

    path: tuple[int, ...]
    folded: tuple[int, ...] = ()


def topic_rows(tree: TopicTree, max_leaves: int) -> list[Row]:
    """Return the largest topics of any level, from top to bottom. Smaller siblings share a row.

    A level that needs at most half of the rows is shown whole, however small its topics are.
    """
    children: dict[Topic, list[Topic]] = defaultdict(list)
    queue = []
    for depth, (level, parents) in enumerate(zip(tree.levels, tree._parents, strict=True)):
        for number, parent in enumerate(parents.tolist()):
            children[depth - 1, parent].append((depth, number))
            priority = np.inf if 2 * len(level) <= max_leaves else len(level[number])
            queue.append((-priority, depth, number, parent))
    shown, spare = {_ROOT}, max_leaves - 1
    for _, depth, number, parent in sorted(queue):
        rest = set(children[depth - 1, parent]) - shown
        if spare and len(rest) > 1:
            spare -= 1
            # A last sibling needs no more room than a row that sums it up.
            shown |= rest if len(rest) == 2 else {(depth, number)}
    last = max(max(depth for depth, _ in shown), 0)

    def rows_under(topic: Topic, path: tuple[int, ...]) -> list[Row]:
        if topic[0] == last:
            return [Row(path)]
        named = [child for child in children[topic] if child in shown or len(children[topic]) == 1]
        folded = tuple(child[1] for child in children[topic] if child not in named)
        rows = [row for child in named for row in rows_under(child, (*path, child[1]))]
        return rows + [Row(path, folded)] * bool(folded)

    return rows_under(_ROOT, ())
