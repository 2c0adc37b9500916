"""Topics at several scales."""

from dataclasses import dataclass
from functools import cached_property
from html import escape

import networkx as nx
import numpy as np
import pandas as pd

from .._graph.arrays import Node
from .._support.errors import counted
from .clustering import Clustering

PATH_SEPARATOR = " > "
_SHOWN_TOPICS = 60


@dataclass(frozen=True, eq=False, repr=False)
class TopicTree:
    """Nested levels of named topics, as `topic_tree` returns them.

    Attributes
    ----------
    levels : tuple of Clustering
        From coarse to fine. Each cluster lies within one of the level before. One that is
        not split stands in the next level too, under the same name.
    main_level : int
        The place in `levels` of the clustering that `cluster` gives.

    Examples
    --------
    >>> import webgraph_cluster as wc
    >>> G = wc.load_dataset("postgres")
    >>> tree = wc.topic_tree(G)
    >>> tree.levels[tree.main_level] == wc.cluster(G)
    True
    """

    levels: tuple[Clustering, ...]
    main_level: int

    @cached_property
    def _parents(self) -> list[np.ndarray]:
        """For each level, the cluster of the level before that holds each of its own, or -1."""
        parents = [np.full(len(level), -1) for level in self.levels]
        for found, level, above in zip(parents[1:], self.levels[1:], self.levels, strict=False):
            found[level._labels] = above._labels
        return parents

    @cached_property
    def _paths(self) -> list[list[tuple[str, ...]]]:
        """For each level, the names that lead to each cluster, with none repeated."""
        paths: list[list[tuple[str, ...]]] = []
        for level, parents in zip(self.levels, self._parents, strict=True):
            above = [paths[-1][parent] if parent >= 0 else () for parent in parents]
            named = zip(above, level.names, strict=True)
            paths.append([path if path[-1:] == (name,) else (*path, name) for path, name in named])
        return paths

    @property
    def paths(self) -> dict[Node, tuple[str, ...]]:
        """Each page's topics by name, from the coarsest to the finest."""
        finest = self.levels[-1]
        return dict(
            zip(finest._nodes, map(self._paths[-1].__getitem__, finest._labels), strict=True)
        )

    def to_frame(self) -> pd.DataFrame:
        """Return a row for each cluster of each level.

        Returns
        -------
        pandas.DataFrame
            Its ``level``, its ``cluster`` number there, its ``parent``'s number in the level
            before, its ``path`` of names, and the columns of `Clustering.to_frame`.

        Examples
        --------
        >>> import webgraph_cluster as wc
        >>> list(wc.topic_tree(wc.load_dataset("ten_pages")).to_frame())[:6]
        ['level', 'cluster', 'parent', 'path', 'name', 'size']
        """
        tables = []
        for depth, level in enumerate(self.levels):
            table = level.to_frame().reset_index()
            table.insert(0, "level", depth)
            parents = pd.Series(self._parents[depth], dtype="Int64")
            table.insert(2, "parent", parents.mask(parents < 0))
            table.insert(3, "path", list(map(PATH_SEPARATOR.join, self._paths[depth])))
            tables.append(table)
        return pd.concat(tables, ignore_index=True)

    def to_networkx(self) -> nx.DiGraph:
        """Return the tree, with edges from each topic to its subtopics.

        Returns
        -------
        networkx.DiGraph
            A topic is the node ``(level, cluster)``, with its ``level``, ``name`` and ``size``.
            The node ``"root"`` is above them all.

        Examples
        --------
        >>> import networkx as nx, webgraph_cluster as wc
        >>> nx.is_arborescence(wc.topic_tree(wc.load_dataset("ten_pages")).to_networkx())
        True
        """
        tree = nx.DiGraph()
        tree.add_node("root", level=-1, name="all pages", size=len(self.levels[0]._nodes))
        for depth, (level, parents) in enumerate(zip(self.levels, self._parents, strict=True)):
            for number, (name, parent) in enumerate(
                zip(level.names, parents.tolist(), strict=True)
            ):
                tree.add_node((depth, number), level=depth, name=name, size=len(level[number]))
                tree.add_edge((depth - 1, parent) if parent >= 0 else "root", (depth, number))
        return tree

    def _merges(self) -> list[tuple[int, int]]:
        """Return merges that pass through every level, numbered as scipy does.

        Pages join their finest topic, the best fits first. Then topics join their parents.
        """
        finest, size = self.levels[-1], len(self.levels[-1]._nodes)
        merges: list[tuple[int, int]] = []
        members = [(row, finest._labels[row]) for row in np.argsort(-finest._placement.scores)]
        for parents in reversed([None, *self._parents]):
            top_of: dict[int, int] = {}
            for member, group in members:
                if group in top_of:
                    merges.append((top_of[group], member))
                    member = size + len(merges) - 1
                top_of[group] = member
            if parents is not None:
                members = [(top, parents[group]) for group, top in sorted(top_of.items())]
        return merges

    def _heading(self) -> str:
        counts = ", ".join(f"{len(level._fitted):,}" for level in self.levels)
        pages = counted(len(self.levels[0]._nodes), "page")
        return f"TopicTree of {pages}. Topics by level: {counts}. Main level: {self.main_level}"

    def _outline(self) -> list[str]:
        """Return a line for each topic, indented, down to the last level that is short enough."""
        sizes: dict[tuple[str, ...], int] = {}
        for level, paths in zip(self.levels, self._paths, strict=True):
            more = dict(zip(paths, map(len, level), strict=True))
            if sizes and len(sizes | more) > _SHOWN_TOPICS:
                break
            sizes |= more
        place = {path: number for number, path in enumerate(sizes)}
        order = sorted(sizes, key=lambda path: [place[path[: n + 1]] for n in range(len(path))])
        lines = [f"{'    ' * (len(path) - 1)}{path[-1]} ({sizes[path]:,})" for path in order]
        shown = lines[:_SHOWN_TOPICS]
        hidden = len(set().union(*self._paths)) - len(shown)
        return [*shown, f"and {hidden:,} more in to_frame()"] if hidden else shown

    def __repr__(self) -> str:
        return "\n".join([self._heading(), *self._outline()])

    def _repr_html_(self) -> str:
        return f'<pre class="tex2jax_ignore mathjax_ignore">{escape(repr(self))}</pre>'
