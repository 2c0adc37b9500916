"""A flat clustering that explains itself."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from html import escape
from typing import Any

import numpy as np
import pandas as pd

from .._graph.arrays import Node
from .._support.errors import counted
from .._support.files import PathLike
from .profiles import Profiles
from .saved import load, save
from .summary import Summary

_SHOWN_CLUSTERS = 30


@dataclass(frozen=True, eq=False, repr=False)
class Clustering(Sequence[frozenset[Node]]):
    """Clusters of pages: a sequence of frozensets of nodes, largest first.

    Every page is in exactly one set, as networkx's community functions expect. Pages with
    nothing to go on join no cluster: they form one more set, the last, named ``(unplaced)``.

    Attributes
    ----------
    method : str
        The function that made the clusters.
    parameters : mapping
        The settings that it ran with.
    weights : mapping
        Each signal's share of trust, as `cluster` learned it or was told.
    total_cost : float or None
        For `hits_clusters` and `kmedoids`, the summed similarity of pages to their centres.

    Examples
    --------
    >>> import webgraph_cluster as wc
    >>> urls = [f"a.org/item/{n}/{tab}" for n in (7, 42, 913) for tab in ("photos", "reviews")]
    >>> groups = wc.cluster(wc.from_pages(urls), 2)
    >>> groups.to_frame()[["name", "size", "pattern"]]
                name  size          pattern
    cluster
    0         photos     3   /item/*/photos
    1        reviews     3  /item/*/reviews
    """

    _nodes: Sequence[Node]
    _labels: np.ndarray
    _scores: np.ndarray
    _summaries: Sequence[Summary]
    _has_unplaced: bool
    _profiles: Profiles
    method: str
    parameters: Mapping[str, Any]
    weights: Mapping[str, float]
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

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Clustering) and self._clusters == other._clusters

    def __hash__(self) -> int:
        return hash(self._clusters)

    @cached_property
    def membership(self) -> dict[Node, int]:
        """Each page's cluster number."""
        return dict(zip(self._nodes, self._labels.tolist(), strict=True))

    @cached_property
    def scores(self) -> dict[Node, float]:
        """How well each page fits its cluster, from 0 to 1. A typical member has about 0.5."""
        return dict(zip(self._nodes, self._scores.tolist(), strict=True))

    @property
    def names(self) -> list[str]:
        """A short name for each cluster, different from all the others."""
        return [summary.name for summary in self._summaries]

    @property
    def centers(self) -> list[Node | None]:
        """Each cluster's centroid or medoid page, or else the page that fits it best."""
        return [summary.center for summary in self._summaries]

    @property
    def keywords(self) -> list[list[tuple[str, float]]]:
        """For each cluster, the words that set it apart, with their scores."""
        return [list(summary.keywords) for summary in self._summaries]

    @property
    def unplaced(self) -> frozenset[Node]:
        """The pages that had nothing to go on."""
        return self[-1] if self._has_unplaced else frozenset()

    def to_frame(self) -> pd.DataFrame:
        """Return a row for each cluster.

        Returns
        -------
        pandas.DataFrame
            Its name, size, keywords, URL pattern, most central page and top authority.

        Examples
        --------
        >>> import webgraph_cluster as wc
        >>> list(wc.cluster(wc.load_dataset("ten_pages"), 2).to_frame())
        ['name', 'size', 'keywords', 'pattern', 'center', 'authority']
        """
        return pd.DataFrame(
            {
                "name": self.names,
                "size": np.bincount(self._labels, minlength=len(self)),
                "keywords": [", ".join(word for word, _ in found) for found in self.keywords],
                "pattern": [summary.pattern for summary in self._summaries],
                "center": pd.Series(self.centers, dtype=object),
                "authority": pd.Series([s.authority for s in self._summaries], dtype=object),
            }
        ).rename_axis("cluster")

    def save(self, path: PathLike) -> None:
        """Write the clustering as JSON, with all that `assign` needs.

        Parameters
        ----------
        path : path
            A name that ends in ``.gz`` is compressed.

        Examples
        --------
        >>> import tempfile, webgraph_cluster as wc
        >>> groups = wc.cluster(wc.load_dataset("ten_pages"), 2)
        >>> with tempfile.TemporaryDirectory() as folder:
        ...     groups.save(f"{folder}/clustering.json")
        """
        save(self, path)

    @classmethod
    def load(cls, path: PathLike) -> "Clustering":
        """Read a clustering that this or any earlier release saved.

        Parameters
        ----------
        path : path

        Returns
        -------
        Clustering

        Examples
        --------
        >>> import tempfile, webgraph_cluster as wc
        >>> groups = wc.cluster(wc.load_dataset("ten_pages"), 2)
        >>> with tempfile.TemporaryDirectory() as folder:
        ...     groups.save(f"{folder}/clustering.json")
        ...     wc.Clustering.load(f"{folder}/clustering.json") == groups
        True
        """
        return cls(*load(path))

    def _heading(self) -> str:
        clusters = counted(len(self) - self._has_unplaced, "cluster")
        heading = f"{clusters} of {counted(len(self._nodes), 'page')}"
        if self._has_unplaced:
            heading += f", {np.count_nonzero(self._labels == len(self) - 1):,} of them unplaced"
        if len(self.weights) > 1:
            heading += ". Weights: " + ", ".join(f"{n} {w:.2f}" for n, w in self.weights.items())
        if len(self) > _SHOWN_CLUSTERS:
            heading += f". The first {_SHOWN_CLUSTERS} follow; to_frame() has all"
        return heading

    def __repr__(self) -> str:
        shown = self.to_frame()[["name", "size", "pattern"]].head(_SHOWN_CLUSTERS)
        return self._heading() + ("\n" + shown.to_string(max_colwidth=50) if len(self) else "")

    def _repr_html_(self) -> str:
        shown = self.to_frame().drop(columns="authority").head(_SHOWN_CLUSTERS).fillna("")
        shown["center"] = [str(node).rpartition("://")[2][:70] for node in shown["center"]]
        # The class keeps Jupyter from reading text between dollar signs as mathematics.
        table = shown.to_html(classes="tex2jax_ignore mathjax_ignore", border=0)
        return f"<p>{escape(self._heading())}</p>{table}"
