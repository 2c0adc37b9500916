"""A flat clustering that explains itself."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from .._graph.arrays import Node
from .._support.errors import counted

UNPLACED_NAME = "(unplaced)"


class Summary(NamedTuple):
    """What sets one cluster apart."""

    name: str
    keywords: tuple[tuple[str, float], ...]
    pattern: str
    center: Node | None
    authority: Node | None


@dataclass(frozen=True, eq=False, repr=False)
class Clustering(Sequence[frozenset[Node]]):
    """Clusters of pages: a sequence of frozensets of nodes, largest first."""

    _nodes: Sequence[Node]
    _labels: np.ndarray
    _scores: np.ndarray
    _summaries: Sequence[Summary]
    _has_unplaced: bool
    method: str
    parameters: Mapping[str, Any]
    weights: Mapping[str, float] = field(default_factory=dict)
    total_cost: float | None = None

    @cached_property
    def _clusters(self) -> tuple[frozenset[Node], ...]:
        members: list[list[Node]] = [[] for _ in self._summaries]
        for node, number in zip(self._nodes, self._labels.tolist(), strict=True):
            members[number].append(node)
        return tuple(map(frozenset, members))

    def __len__(self) -> int:
        return len(self._summaries)

    def __getitem__(self, index: Any) -> Any:
        return self._clusters[index]

    def __iter__(self) -> Iterator[frozenset[Node]]:
        return iter(self._clusters)

    @cached_property
    def membership(self) -> dict[Node, int]:
        return dict(zip(self._nodes, self._labels.tolist(), strict=True))

    @cached_property
    def scores(self) -> dict[Node, float]:
        return dict(zip(self._nodes, self._scores.tolist(), strict=True))

    @property
    def names(self) -> list[str]:
        return [summary.name for summary in self._summaries]

    @property
    def centers(self) -> list[Node | None]:
        return [summary.center for summary in self._summaries]

    @property
    def keywords(self) -> list[list[tuple[str, float]]]:
        return [list(summary.keywords) for summary in self._summaries]

    @property
    def unplaced(self) -> frozenset[Node]:
        return self[-1] if self._has_unplaced else frozenset()

    def to_frame(self) -> pd.DataFrame:
        return pd.DataFrame(
            {
                "name": self.names,
                "size": np.bincount(self._labels, minlength=len(self)),
                "keywords": [", ".join(word for word, _ in found) for found in self.keywords],
                "pattern": [summary.pattern for summary in self._summaries],
                "center": self.centers,
                "authority": [summary.authority for summary in self._summaries],
            }
        ).rename_axis("cluster")

    def __repr__(self) -> str:
        return f"{counted(len(self), 'cluster')} of {counted(len(self._nodes), 'page')}"
