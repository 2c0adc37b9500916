"""Finding the node that a user means, in any spelling of its URL."""

from collections.abc import Collection, Hashable, Iterable, Sequence
from functools import cached_property
from typing import Any

import networkx as nx
import numpy as np
import pandas as pd

from .._support.errors import InputError, quoted
from .._support.masking import masked_nodes
from .._urls.folding import Folding
from .arrays import Node, folding_of, in_order, node_url, require_graph
from .values import as_key


class NodeFinder:
    """Looks pages up among some nodes, whose URLs may have been folded."""

    def __init__(self, nodes: Collection[Node], folding: Folding) -> None:
        self.nodes, self.folding = nodes, folding

    @classmethod
    def of(cls, G: nx.Graph) -> "NodeFinder":
        """Return a finder of the visible nodes."""
        require_graph(G)
        return cls(G, folding_of(G))

    @cached_property
    def _by_spelling(self) -> dict[str, Node]:
        """A user's own graph may spell its URLs in any way, and shared files mask them."""
        nodes = in_order(self.nodes)[::-1]
        spelled = [*zip(masked_nodes(nodes), nodes, strict=True), *zip(nodes, nodes, strict=True)]
        return {node_url(spelling) or str(spelling): node for spelling, node in spelled}

    def find(self, page: Any) -> Node | None:
        """Return the node that `page` names, or None."""
        if not isinstance(page, Hashable):
            return None
        if page in self.nodes:
            return page
        key = self.folding(node_url(page)) or as_key(page).strip()
        return key if key in self.nodes else self._by_spelling.get(key)

    def require(self, page: Any) -> Node:
        """Return the node that `page` names, or refuse it."""
        if (node := self.find(page)) is None:
            if not as_key(page).strip():
                raise InputError("One of the pages is empty. Drop the missing values first.")
            raise InputError(
                f"The page {quoted(page)} is not in this graph or view. "
                "Check its scheme, www and trailing slash, or add it with add_pages."
            )
        return node

    def node_or_new_url(self, page: Any) -> Node:
        """Return the node that `page` names or, for a new URL, the key that it would have."""
        if self.find(page) is None and node_url(page):
            return self.folding(node_url(page))
        return self.require(page)


def rows_of(G: nx.Graph, nodes: Sequence[Node], pages: Iterable[Any]) -> np.ndarray:
    """Return the place in `nodes`, which are those of `G`, of each of `pages`."""
    row_of = {node: row for row, node in enumerate(nodes)}
    finder = NodeFinder(row_of, folding_of(G))
    return np.array([row_of[finder.require(page)] for page in pages], np.int64)


def is_collection(value: Any) -> bool:
    """Tell several pages or clusters from one."""
    return isinstance(value, Iterable) and not isinstance(value, str | bytes)


def as_pages(given: Any, finder: NodeFinder) -> list[Any]:
    """Return one page, or several, as a list."""
    if isinstance(given, pd.DataFrame):
        raise InputError("pages is a whole table. Give its column of pages, such as table['url'].")
    is_node = isinstance(given, tuple | frozenset) and given in finder.nodes
    return list(given) if is_collection(given) and not is_node else [given]
