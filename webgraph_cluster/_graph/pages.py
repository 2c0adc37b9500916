"""All that an algorithm may read of a graph. Labels and users' own columns are not in it."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any
from urllib.parse import unquote

import networkx as nx
import numpy as np
import pandas as pd
from scipy import sparse

from .._support.errors import DEFAULT_METHOD, PAGE_TABLE_OPTION, InputError, quoted
from .._support.masking import masked
from .._support.matrices import lowest
from .._urls.folding import Folding
from .arrays import (
    SIMILARITY,
    Node,
    folding_of,
    lines_of,
    node_url,
    require_graph,
    similarity_weights,
    sorting_order,
)
from .headings import find_boilerplate, h1_attributes, own_heading
from .links import Links

# The attribute of a graph that lists the URLs that only links name, one to a line.
# In the files of `write_graph` it is a column of the pages.
ONLY_LINKED = "only_linked"

_WORD_IN_ID = re.compile(r"\b(?![0-9a-f]+\b)[^\W\d]{3,}\b(?!\W?\d+$)")
_BY_PAGE = ("nodes", "urls", "titles", "texts", "embeddings", "anchors")


@dataclass(frozen=True, eq=False)
class Pages:
    """The visible pages in sorted order. A missing URL, title or text is an empty string.

    Secrets are masked in all but `nodes`, so two pages may have one of `urls`.
    """

    nodes: Sequence[Node]
    urls: Sequence[str]
    titles: Sequence[str]
    texts: Sequence[str]
    embeddings: Sequence[Any]
    anchors: Sequence[str]  # of the links to each page
    links: sparse.csr_array
    folding: Folding = field(default_factory=Folding)
    link_weight: str | None = None
    h1s: Mapping[Node, str] = field(default_factory=dict)  # of the pages that have one
    boilerplate: frozenset[str] = frozenset()  # titles, headings and slugs that many pages share

    @classmethod
    def of(cls, G: nx.Graph, *, links: bool = True, weight: str | None = "weight") -> "Pages":
        """Extract the pages of a graph or view. Later changes to the graph do not show.

        With a `weight` of `SIMILARITY`, the similarity edges are taken for the links.
        """
        require_graph(G)
        # The graph's own order is that of its memory, and far quicker to walk than the sorted one.
        by_node = dict(G.nodes(data=True))
        unsorted, names = list(by_node), set().union(*by_node.values())
        order = sorting_order(unsorted)

        def in_sorted_order(values: Iterable[Any]) -> list[Any]:
            return np.fromiter(values, object, len(order))[order].tolist()

        def column(name: str, convert: Callable[[Any], Any]) -> list[Any]:
            if name not in names:
                return [convert(None)] * len(order)
            return in_sorted_order(convert(page.get(name)) for page in by_node.values())

        nodes = in_sorted_order(unsorted)
        found = Links(G, nodes) if links and not nx.is_empty(G) else None
        matrix = _no_links(len(nodes))
        if found:
            is_similarity = weight == SIMILARITY
            matrix = (
                similarity_weights(G, nodes, needed=False)
                if is_similarity
                else found.matrix(weight)
            )
        urls = in_sorted_order(map(masked, map(node_url, unsorted)))
        titles = column("title", as_text)
        h1s = {
            node: h1
            for name in h1_attributes(names)
            for node, h1 in zip(nodes, column(name, as_text), strict=True)
            if h1
        }
        return cls(
            nodes=nodes,
            urls=urls,
            titles=titles,
            texts=column("text", as_text),
            embeddings=column("embedding", lambda vector: vector),
            anchors=found.anchors() if found else [""] * len(nodes),
            links=matrix,
            link_weight=weight,
            folding=folding_of(G),
            h1s=h1s,
            boilerplate=find_boilerplate(titles, [h1s.get(node, "") for node in nodes], urls),
        )

    @cached_property
    def either_way(self) -> sparse.csr_array:
        """The links without their direction. Of two opposite ones, the stronger counts."""
        return self.links.maximum(self.links.T)

    @cached_property
    def exact_urls(self) -> list[str]:
        """The URLs with their secrets, which tell the pages apart and must not be shown."""
        return [self.folding(node_url(node)) for node in self.nodes]

    @cached_property
    def headings(self) -> Sequence[str]:
        """The titles, but for a page's heading and slug in place of one that many share.

        A page with no title whose id is words, such as Mount_Everest, has those.
        """
        if all(self.urls) and not self.boilerplate:
            return self.titles
        return list(map(self._heading, self.nodes, self.urls, self.titles))

    def _heading(self, node: Node, url: str, title: str) -> str:
        if title in self.boilerplate:
            return own_heading(self.h1s.get(node, ""), url, self.boilerplate) or title
        return title or ("" if url else _id_words(node))

    def as_recorded(self, parameters: Mapping[str, Any]) -> "Pages":
        """Return these pages with the boilerplate of a result, which a few pages cannot show."""
        boilerplate = frozenset(parameters.get("boilerplate", ()))
        return self if boilerplate == self.boilerplate else replace(self, boilerplate=boilerplate)

    @cached_property
    def ranks(self) -> np.ndarray:
        """A number from 0 to 1 for each page, as if drawn at random but the same in any corpus."""
        keys = (url or str(node) for url, node in zip(self.urls, self.nodes, strict=True))
        hashes = pd.util.hash_array(
            np.array([key.encode(errors="replace") for key in keys], object)
        )
        return (hashes >> np.uint64(11)) / 2.0**53

    def sample(self, limit: int) -> np.ndarray:
        """Return at most `limit` rows. A corpus that has grown a little gives nearly the same."""
        return lowest(self.ranks, limit)

    def __len__(self) -> int:
        return len(self.nodes)

    def is_same_as(self, other: "Pages") -> bool:
        """Tell whether nothing has changed. With embeddings, which may change in place, it has."""
        names = "nodes", "urls", "titles", "texts", "anchors", "h1s", "folding", "link_weight"
        return (
            all(getattr(self, name) == getattr(other, name) for name in names)
            and all(vector is None for vector in (*self.embeddings, *other.embeddings))
            and not (self.links != other.links).nnz
        )

    def contents(self, signal: str) -> Sequence[str]:
        """Return each page's "url", "title", "anchors" or "text"."""
        return {
            "url": self.urls,
            "title": self.headings,
            "anchors": self.anchors,
            "text": self.texts,
        }[signal]

    def take(self, rows: np.ndarray) -> "Pages":
        """Return the pages at `rows`, with the links among them."""
        positions = rows.tolist()
        columns: Any = {n: list(map(getattr(self, n).__getitem__, positions)) for n in _BY_PAGE}
        return replace(self, links=self.links[rows][:, rows], **columns)

    def folded(self, folding: Folding) -> "Pages":
        """Return these pages with their URLs folded, and their nodes as they are."""
        if folding in (self.folding, Folding()):
            return self
        return replace(self, urls=[folding(url) for url in self.urls], folding=folding)

    def with_urls(self, urls: Sequence[str]) -> "Pages":
        """Return these pages and more, of which only the canonical URLs are known."""
        if not urls:
            return self
        blank, size = [""] * len(urls), len(urls)
        shown = list(map(masked, urls))
        return self.joined(Pages(urls, shown, blank, blank, [None] * size, blank, _no_links(size)))

    def joined(self, others: "Pages") -> "Pages":
        """Return these pages and then others, with no link between the two."""
        if not len(others):
            return self
        columns: Any = {name: [*getattr(self, name), *getattr(others, name)] for name in _BY_PAGE}
        links = sparse.csr_array(sparse.block_diag([self.links, others.links]))
        return replace(self, links=links, h1s={**self.h1s, **others.h1s}, **columns)

    def require_urls(self, purpose: str) -> None:
        """Refuse pages that are keyed by ids, since `purpose` reads their URLs."""
        for node, url in zip(self.nodes, self.urls, strict=True):
            if not url:
                raise InputError(
                    f"{purpose} needs URLs, but the page {quoted(node)} is an id. Give the "
                    f"URLs in a page table {PAGE_TABLE_OPTION}, or use {DEFAULT_METHOD}, which "
                    "works from links alone."
                )


def only_linked(G: nx.Graph) -> set[Node]:
    """Return the visible pages that are not known to exist, since only links to them were read.

    No source lists such a page, holds its content or its links, or got an answer from it.
    """
    return {url for url in lines_of(G.graph.get(ONLY_LINKED)) if url in G}


def _id_words(node: Node) -> str:
    if not isinstance(node, str) or node.isdigit():
        return ""
    text = unquote(masked(node)).replace("_", " ")
    return text if _WORD_IN_ID.search(text) else ""


def _no_links(size: int) -> sparse.csr_array:
    return sparse.csr_array((size, size), dtype=np.float32)


def as_text(value: Any) -> str:
    """Return a title or a text of any type as text, with no secret."""
    return masked(plain_text(value))


def plain_text(value: Any) -> str:
    """Return a title or a text of any type as text, whole."""
    if isinstance(value, str):
        return value
    if isinstance(value, list | tuple):
        return " ".join(map(plain_text, value))
    return "" if value is None or pd.isna(value) is True else str(value)
