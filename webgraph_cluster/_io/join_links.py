"""Joining the rows that sources have for each link."""

import itertools
from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Mapping
from itertools import chain, repeat
from typing import Any, NamedTuple

import networkx as nx
import numpy as np
import pandas as pd

from .._graph.arrays import LINK, SIMILARITY
from .._graph.dates import TIMES, dates_of
from .._graph.links import ANCHORS, anchors_of, is_in_content
from .._graph.values import is_number
from .._support.parallel import blocks, progress
from .._urls.identity import canonical_url
from .non_pages import is_asset_url, status_code
from .resolver import Resolver
from .source_rows import RARE, Columns, Inventory, LinkBatch, row_attributes
from .tables.column_names import STATUS, named


class LinkEnds(NamedTuple):
    """A batch of links, with each distinct address resolved once.

    `spellings` are the addresses as typed, and `keys` has the page of each, or None.
    `sources` and `targets` hold each link's ends as indices into those lists.
    """

    batch: LinkBatch
    spellings: list[str]
    keys: list[str | None]
    sources: np.ndarray
    targets: np.ndarray

    @classmethod
    def of(cls, batch: LinkBatch, resolver: Resolver) -> "LinkEnds":
        """Resolve each address once, however many links it has."""
        spellings: dict[str, int] = defaultdict(itertools.count().__next__)
        ends = chain(batch.sources, batch.targets)
        codes = np.fromiter(map(spellings.__getitem__, ends), np.int32, 2 * len(batch.sources))
        keys = [resolver.link_end(typed, batch) for typed in spellings]
        return cls(batch, list(spellings), keys, *codes.reshape(2, -1))

    def source_keys(self) -> set[str | None]:
        """Return the pages that links start from. Their addresses were numbered first."""
        if kinds := self.batch.columns.get("kind"):  # any page may be similar to another
            edges = zip(self.sources.tolist(), kinds, strict=True)
            return {self.keys[source] for source, kind in edges if kind != SIMILARITY}
        return set(self.keys[: self.sources.max(initial=-1) + 1])

    def answered_keys(self) -> set[str | None]:
        """Return the targets of links that the batch gives a status of success."""
        return {
            self.keys[target]
            for name in named(self.batch.columns, STATUS)[:1]
            for target, status in zip(self.targets.tolist(), self.batch.columns[name], strict=True)
            if status_code(status) in range(200, 300)
        }

    def assets(self, fetched: Collection[str]) -> np.ndarray:
        """Mark the addresses that end like an image or a script, and are not known as pages."""
        marks = np.zeros(len(self.keys), bool)
        if self.batch.is_crawl:
            first = self.sources.max(initial=-1) + 1
            marks[first:] = [
                is_asset_url(typed) and canonical_url(typed) not in fetched
                for typed in self.spellings[first:]
            ]
        return marks


class LinkJoiner:
    """Adds links to a graph. `node_of` gives the node for a key."""

    def __init__(
        self, G: nx.Graph, inventory: Inventory, node_of: Callable[[str], Hashable]
    ) -> None:
        self.G, self.inventory, self.node_of = G, inventory, node_of
        # For links that repeat, their attributes and all their anchors and dates.
        self.repeats: dict[Hashable, tuple[dict[str, Any], set[str], set[str]]] = {}

    def add(self, ends: LinkEnds, rows: np.ndarray) -> None:
        """Add some of a batch's links, both of whose ends are pages."""
        batch = ends.batch
        numbers, distinct = pd.factorize(np.array(ends.keys, object))
        nodes = [self.node_of(key) for key in distinct]
        sources, targets = numbers[ends.sources], numbers[ends.targets]
        is_loop = sources[rows] == targets[rows]
        self.inventory.skip("self-links", int(is_loop.sum()))
        rows = rows[~is_loop]
        if batch.columns or not self.G.is_multigraph() or not nx.is_empty(self.G):
            columns = batch.columns.values()
            if isinstance(self.G, nx.MultiDiGraph) and {"kind", RARE}.isdisjoint(batch.columns):
                rows = self._add_new_links(batch.columns, nodes, sources, targets, rows)
            for row in progress(rows.tolist(), "Links"):
                given = row_attributes(batch.columns, [column[row] for column in columns])
                self._add_edge(nodes[sources[row]], nodes[targets[row]], given)
            return
        pairs, counts = np.unique(sources[rows] * len(nodes) + targets[rows], return_counts=True)
        self.inventory.skip("repeated links", len(rows) - len(pairs))
        add_edge, by_number = self.G.add_edge, np.fromiter(nodes, object, len(nodes))
        for block in progress(blocks(len(pairs), 65_536), "Links"):
            parts = (*by_number[np.array(np.divmod(pairs[block], len(nodes)))], counts[block])
            for source, target, count in zip(*(part.tolist() for part in parts), strict=True):
                add_edge(source, target, LINK, kind=LINK, count=count)

    def finish(self) -> None:
        """List the anchors and the dates of each link that has several."""
        for attributes, anchors, dates in self.repeats.values():
            if len(anchors) > 1:
                attributes[ANCHORS] = "\n".join(sorted(anchors))
            if len(dates) > 1:
                attributes[TIMES] = "\n".join(sorted(dates, key=lambda text: (len(text), text)))

    def _add_new_links(
        self,
        columns: Columns,
        nodes: list[Hashable],
        sources: np.ndarray,
        targets: np.ndarray,
        rows: np.ndarray,
    ) -> np.ndarray:
        """Add each link that the graph lacks from its first row, and return the other rows.

        This does as `_add_edge` would, but a column at a time. `sources` and `targets` hold
        each row's indices into `nodes`.
        """
        G, by_number = self.G, np.fromiter(nodes, object, len(nodes))
        is_new = ~pd.Index(sources[rows] * len(nodes) + targets[rows]).duplicated()
        if not nx.is_empty(G):
            ends = by_number[sources[rows]], by_number[targets[rows]]
            is_new &= ~np.fromiter(map(G.has_edge, *ends, repeat(LINK)), bool, len(rows))
        new_rows = rows[is_new]
        for block in progress(blocks(len(new_rows), 2_048), "Links"):
            some, links = new_rows[block], []
            for source, target in zip(
                by_number[sources[some]], by_number[targets[some]], strict=True
            ):
                G.add_edge(source, target, LINK)
                links.append(G.get_edge_data(source, target, LINK))
            places = some.tolist()
            for name, column in columns.items():
                for link, row in zip(links, places, strict=True):
                    if (value := column[row]) is not None:
                        link[name] = value
            for link in links:
                link["kind"] = LINK
                link.setdefault("count", 1)
        return rows[~is_new]

    def _add_edge(self, source: Hashable, target: Hashable, given: dict[str, Any]) -> None:
        if given.get("kind", LINK) not in (LINK, SIMILARITY):
            given["kind_original"] = given.pop("kind")
        kind = given.setdefault("kind", LINK)
        if kind == LINK:
            given.setdefault("count", 1)
        edge = (source, target, kind) if self.G.is_multigraph() else (source, target)
        earlier = self.G.get_edge_data(*edge)
        if earlier is None:
            self.G.add_edge(*edge)
            self.G.get_edge_data(*edge).update(given)
            return
        self.inventory.skip("repeated links")
        links = [given] if edge in self.repeats else [earlier, given]
        _, anchors, dates = self.repeats.setdefault(edge, (earlier, set(), set()))
        for link in links:
            anchors.update(anchors_of(link))
            dates.update(dates_of(link))
        totals = {
            name: _total(earlier[name], given[name])
            for name in (("count", "weight") if kind == LINK else ())
            if is_number(earlier.get(name)) and is_number(given.get(name))
        }
        first, second = sorted((earlier, given), key=_prominence, reverse=True)
        earlier.update({**second, **first, **totals, "kind": kind})


def _total(first: float, second: float) -> float:
    """Add two counts or weights. A negative one stays, since a sum would hide it from refusal."""
    return first + second if min(first, second) >= 0 else min(first, second)


def _prominence(link: Mapping[str, Any]) -> tuple[bool, bool]:
    """Rank the repeats of a link: in the main content first, then those that are followed."""
    return bool(is_in_content(link)), link.get("nofollow") is not True
