"""From cluster numbers to a `Clustering` that explains itself."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import networkx as nx
import numpy as np

from .._graph.arrays import Node
from .._graph.pages import Pages
from .._results.clustering import UNPLACED_NAME, Clustering, Summary
from .._text.words import words


class Describer:
    """Describes clusterings of one set of pages, and holds no graph."""

    def __init__(self, pages: Pages) -> None:
        self.pages = pages

    def __call__(
        self,
        labels: np.ndarray,
        *,
        method: str,
        parameters: Mapping[str, Any],
        centers: Sequence[int] | np.ndarray | None = None,
        scores: np.ndarray | None = None,
        total_cost: float | None = None,
    ) -> Clustering:
        """Number the clusters by size and name them.

        `labels` holds a number for each page, or -1 for a page with nothing to go on.
        ``centers[label]`` is the row of the page that the method itself took as centre.
        """
        found, first, sizes = np.unique(labels, return_index=True, return_counts=True)
        summaries, numbers = [], np.zeros(len(labels), np.int64)
        for number, label in enumerate(found[np.lexsort((first, -sizes, found < 0))]):
            rows = np.flatnonzero(labels == label)
            numbers[rows] = number
            counts = Counter(w for row in rows for w in words(self.pages.urls[row])[-3:])
            keywords = tuple((word, float(count)) for word, count in counts.most_common(8))
            name = " ".join(word for word, _ in keywords[:3]) if label >= 0 else UNPLACED_NAME
            center = self.pages.nodes[rows[0] if centers is None else centers[label]]
            summaries.append(Summary(name, keywords, "", center if label >= 0 else None, None))
        scores = np.ones(len(labels)) if scores is None else scores
        unplaced = bool((labels < 0).any())
        return Clustering(
            self.pages.nodes, numbers, scores, summaries, unplaced, method, parameters, {}, total_cost
        )


def as_clustering(G: nx.Graph, groups: Iterable[Iterable[Node]]) -> Clustering:
    """Describe any collection of sets of nodes, such as networkx's communities."""
    if isinstance(groups, Clustering):
        return groups
    pages = Pages.of(G)
    numbers = {node: number for number, group in enumerate(groups) for node in group}
    labels = np.array([numbers.get(node, -1) for node in pages.nodes], np.int64)
    return Describer(pages)(labels, method="given", parameters={})
