"""A flat clustering that explains itself."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from difflib import get_close_matches
from functools import cached_property
from html import escape
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd

from .._graph.arrays import Node, node_url
from .._graph.lookup import NodeFinder
from .._support.errors import InputError, counted, quoted
from .._support.files import PathLike
from .._support.masking import masked
from .fingerprints import Fingerprints
from .model import Model
from .placement import Placement
from .regexes import path_regex, true_regexes
from .saved import load, save
from .summary import MIXED, UNPLACED_NAME, Summary, checked_name

_SHOWN_CLUSTERS = 30
_SUGGESTED_NAMES = 3
_ANY_URL = "^.*$"


@dataclass(frozen=True, eq=False, repr=False)
class Clustering(Sequence[frozenset[Node]]):
    """Clusters of pages: a sequence of frozensets of nodes, largest first when fitted.

    Every page is in exactly one set, as networkx's community functions expect. Pages with
    nothing to go on join no cluster: they form one more set, the last, named ``(unplaced)``.
    A clustering never changes: `rename`, `merge_clusters`, `split_cluster` and `move_pages`
    return new ones.

    Attributes
    ----------
    method : str
        The function that made the clusters.
    parameters : mapping
        The settings that it ran with.
    weights : mapping
        Each signal's weight, as `cluster` or `from_partition` learned it or was told.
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
    0         Photos     3   /item/*/photos
    1        Reviews     3  /item/*/reviews
    """

    _nodes: Sequence[Node]
    _placement: Placement
    _fitted: Sequence[Summary]  # of the clusters proper, and not of the unplaced pages
    _model: Model
    method: str
    parameters: Mapping[str, Any]
    weights: Mapping[str, float]
    total_cost: float | None = None
    _fingerprints: Fingerprints = field(default_factory=Fingerprints)  # of a loaded clustering

    @cached_property
    def _has_unplaced(self) -> bool:
        return bool((self._placement.labels < 0).any())

    @cached_property
    def _summaries(self) -> list[Summary]:
        return [*self._fitted, Summary(UNPLACED_NAME)] if self._has_unplaced else list(self._fitted)

    @cached_property
    def _labels(self) -> np.ndarray:
        """The number of each page's set, which for an unplaced page is the last."""
        return np.where(self._placement.labels < 0, len(self._fitted), self._placement.labels)

    @cached_property
    def _row_of(self) -> dict[Node, int]:
        return {node: row for row, node in enumerate(self._nodes)}

    @cached_property
    def _finder(self) -> NodeFinder:
        return NodeFinder(self._row_of, self._model.folding)

    @cached_property
    def _clusters(self) -> tuple[frozenset[Node], ...]:
        members: list[list[Node]] = [[] for _ in self._summaries]
        for node, number in zip(self._nodes, self._labels.tolist(), strict=True):
            members[number].append(node)
        return tuple(map(frozenset, members))

    @cached_property
    def _regexes(self) -> list[str]:
        """The regex of each page type, if it gives the members when read in the table's order."""
        joined = ["|".join(regex for _, regex in own) for own in self._model.rules or ()]
        urls = [self._model.folding(node_url(node)) for node in self._nodes]
        if self._has_unplaced:
            joined.append(_ANY_URL)
        return true_regexes(joined, urls, self._labels)

    def _rows(self, pages: Iterable[Node]) -> np.ndarray:
        """Return each page's place in `_nodes`, in any spelling, or -1 if it is not held."""
        if (pages := list(pages)) == self._nodes:
            return np.arange(len(pages))
        row_of, find = self._row_of, self._finder.find
        rows = np.array([row_of.get(find(page), -1) for page in pages], np.int64)
        # A clustering that was saved knows some pages only with their secrets masked.
        unknown = np.flatnonzero(rows < 0)
        found = self._fingerprints.find([pages[n] for n in unknown], self._model.folding)
        rows[unknown] = [row_of.get(page, -1) for page in found]
        return rows

    def _numbers(self, pages: Iterable[Node]) -> np.ndarray:
        """Return the number of each page's set, or -1 if it is not held."""
        return np.append(self._labels, -1)[self._rows(pages)]

    def _number(self, cluster: object) -> int:
        """Return the number of the set that a user calls by number, or by name in any case."""
        names = self.names
        if isinstance(cluster, str) and cluster in names:
            return names.index(cluster)
        # Later pages may add or remove the mark of a mixed cluster.
        plain = [name.removeprefix(MIXED).casefold() for name in [*names, str(cluster)]]
        alike = [number for number, name in enumerate(plain[:-1]) if name == plain[-1]]
        if isinstance(cluster, str) and len(alike) == 1:
            return alike[0]
        is_number = isinstance(cluster, Integral) and not isinstance(cluster, bool)
        if is_number and cluster in range(len(self)):
            return int(cluster)  # type: ignore[call-overload]
        raise InputError(self._no_such_cluster(cluster))

    def _no_such_cluster(self, cluster: object) -> str:
        likely = get_close_matches(str(cluster)[:200], self.names, _SUGGESTED_NAMES, 0)
        return (
            f"There is no cluster {quoted(cluster) if isinstance(cluster, str) else cluster}. Give "
            f"an int from 0 to {len(self) - 1}, or a name such as {', '.join(map(quoted, likely))}."
        )

    def __getstate__(self) -> dict[str, Any]:
        # What is cached can be made again, and the caller may have changed `membership`.
        return {part.name: getattr(self, part.name) for part in fields(self)}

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
        """Each page's cluster number. This is your own copy: to move a page, use `move_pages`."""
        return dict(zip(self._nodes, self._labels.tolist(), strict=True))

    @cached_property
    def scores(self) -> dict[Node, float]:
        """How well each page fits its cluster, from 0 to 1. A typical member has about 0.5."""
        return dict(zip(self._nodes, self._placement.scores.tolist(), strict=True))

    @property
    def names(self) -> list[str]:
        """A different name for each cluster. This is your own copy: to change one, use `rename`."""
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
    def authorities(self) -> list[list[tuple[Node, float]]]:
        """For each cluster, its top five authorities and their scores, by HITS on it alone."""
        return [list(summary.authorities) for summary in self._summaries]

    @property
    def hubs(self) -> list[list[tuple[Node, float]]]:
        """For each cluster, its top five hubs and their scores, by HITS on it alone."""
        return [list(summary.hubs) for summary in self._summaries]

    @property
    def unplaced(self) -> frozenset[Node]:
        """The pages that are in no cluster: they had nothing to go on, or were left out."""
        return self[-1] if self._has_unplaced else frozenset()

    def to_frame(self) -> pd.DataFrame:
        """Return a row for each cluster.

        Returns
        -------
        pandas.DataFrame
            Its name, size, keywords, URL pattern, most central page, and top authority and hub.
            ``coverage`` is the share of its pages that the name is true of.
            Clusters that were found have a ``stability`` from 0 to 1: how far resampled runs repeat
            each. Page types have a ``regex``, which is empty if it no longer gives the members.
            With links, there are ``authority_title``, ``hub_title`` and ``internal_share``, the
            share of the links from its pages that stay inside. After ``cluster(previous=...)``,
            ``status`` is ``kept``, ``new``, ``split``, ``merged`` or ``ended``.

        Examples
        --------
        >>> import webgraph_cluster as wc
        >>> list(wc.cluster(wc.load_dataset("ten_pages"), 2).to_frame())[:6]
        ['name', 'size', 'coverage', 'keywords', 'pattern', 'center']
        """
        table = pd.DataFrame(
            {
                "name": self.names,
                "size": np.bincount(self._labels, minlength=len(self)),
                "coverage": np.array([summary.coverage for summary in self._summaries], float),
                "keywords": [", ".join(word for word, _ in found) for found in self.keywords],
                "pattern": [summary.pattern for summary in self._summaries],
                "center": pd.Series(self.centers, dtype=object),
                "authority": pd.Series([s.authority for s in self._summaries], dtype=object),
                "hub": pd.Series([s.hub for s in self._summaries], dtype=object),
            }
        ).rename_axis("cluster")
        if any(summary.stability is not None for summary in self._fitted):
            table["stability"] = np.array([summary.stability for summary in self._summaries], float)
        if any(summary.internal_share is not None for summary in self._fitted):
            table["authority_title"] = [summary.authority_title for summary in self._summaries]
            table["hub_title"] = [summary.hub_title for summary in self._summaries]
            table["internal_share"] = np.array([s.internal_share for s in self._summaries], float)
        if any(summary.status for summary in self._fitted):
            statuses = [summary.status or "new" for summary in self._fitted]  # or made by an edit
            table["status"] = [*statuses, "kept"] if self._has_unplaced else statuses
        if self._model.rules is not None:
            table.insert(5, "regex", self._regexes)
            table.insert(6, "path_regex", list(map(path_regex, self._regexes)))
        return table

    def rename(self, names: Mapping[str | int, str]) -> "Clustering":
        """Return the same clusters, some under new names. No later edit changes those.

        Parameters
        ----------
        names : dict
            From a cluster, by name or number, to its new name.

        Returns
        -------
        Clustering

        Examples
        --------
        >>> import webgraph_cluster as wc
        >>> G = wc.from_pages(["a.org/boots/1", "a.org/boots/2", "a.org/tents/3", "a.org/tents/4"])
        >>> wc.cluster(G, 2).rename({"boots": "Footwear"}).names
        ['Footwear', 'Tents']
        """
        if not isinstance(names, Mapping):
            raise InputError(f"rename takes a dict such as {{'old': 'new'}}, not {quoted(names)}.")
        new_names: dict[int, str] = {}
        for cluster, name in names.items():
            number = self._number(cluster)
            if number == len(self._fitted):
                raise InputError(
                    f"{UNPLACED_NAME!r} is no cluster, and keeps its name. To make one of its "
                    "pages, use move_pages(G, clustering, pages, name, create=True)."
                )
            if new_names.setdefault(number, name) != name:
                raise InputError(f"The cluster {quoted(cluster)} is given two names. Keep one.")
        summaries = list(self._fitted)
        taken = {summary.name for n, summary in enumerate(summaries) if n not in new_names}
        for number, name in new_names.items():
            name = checked_name(name, taken)
            summaries[number] = summaries[number].renamed(name)
            taken.add(name)
        return replace(self, _fitted=summaries)

    def save(self, path: PathLike) -> None:
        """Write the clustering as JSON, with all that `assign` needs.

        Parameters
        ----------
        path : path
            Ends in ``.json``, or in ``.json.gz`` to be compressed. The endings of other formats
            are refused, and so is a file that was read as input.

        Examples
        --------
        >>> import tempfile, webgraph_cluster as wc
        >>> groups = wc.cluster(wc.load_dataset("ten_pages"), 2)
        >>> with tempfile.TemporaryDirectory() as folder:
        ...     groups.save(f"{folder}/clustering.json")
        """
        save(self.__getstate__(), path)

    @classmethod
    def load(cls, path: PathLike) -> "Clustering":
        """Read a clustering that this or any earlier release saved.

        Parameters
        ----------
        path : path
            The file, or a folder that holds ``clustering.json``.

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
        return cls(**load(path))

    @property
    def _shows_patterns_as_names(self) -> bool:
        return all(summary.name == summary.pattern for summary in self._fitted)

    def _heading(self) -> str:
        clusters = counted(len(self._fitted), "cluster")
        heading = f"{clusters} of {counted(len(self._nodes), 'page')}"
        if self._has_unplaced:
            heading += f", {np.count_nonzero(self._labels == len(self) - 1):,} of them unplaced"
        if len(self.weights) > 1:
            heading += ". Weights: " + ", ".join(f"{n} {w:.2f}" for n, w in self.weights.items())
        if len(self) > _SHOWN_CLUSTERS:
            heading += f". The first {_SHOWN_CLUSTERS} follow; to_frame() has all"
        return heading

    def __repr__(self) -> str:
        last = "keywords" if self._shows_patterns_as_names else "pattern"
        shown = (
            self.to_frame()
            .filter(["name", "size", "coverage", "stability", "status", last])
            .head(_SHOWN_CLUSTERS)
        )
        shown = shown.dropna(axis="columns", how="all").round(2)
        return self._heading() + ("\n" + shown.to_string(max_colwidth=50) if len(self) else "")

    def _repr_html_(self) -> str:
        shown = self.to_frame().drop(
            columns=["authority", "hub", "authority_title", "hub_title", "regex", "path_regex"],
            errors="ignore",
        )
        shown = shown.head(_SHOWN_CLUSTERS).round(2).astype(object).fillna("")
        if self._shows_patterns_as_names:
            del shown["pattern"]
        shown["center"] = [masked(str(n)).rpartition("://")[2][:70] for n in shown["center"]]
        # The class keeps Jupyter from reading text between dollar signs as mathematics.
        table = shown.to_html(classes="tex2jax_ignore mathjax_ignore", border=0)
        return f"<p>{escape(self._heading())}</p>{table}"
