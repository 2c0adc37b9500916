"""All that an algorithm may read of a graph. Labels and users' own columns are not in it."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any
from urllib.parse import unquote
from weakref import WeakKeyDictionary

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

        With a `weight` of `SIMILARITY`, the similarity edges are taken for the links. If the graph
        is as it was at the last such call, the result is the very same object.
        """
        require_graph(G)
        given, extracted = _Given.of(G), _last_extracted.setdefault(G, {})
        before, pages = extracted.get((links, weight), (None, None))
        if pages is None or given != before:
            pages = cls._without_links(given, weight)
        matrix, anchors = _links_of(G if links else nx.Graph(), pages.nodes, weight)
        if anchors != pages.anchors or (matrix != pages.links).nnz:
            pages = replace(pages, links=matrix, anchors=anchors)
        extracted[links, weight] = given, pages
        return pages

    @classmethod
    def _without_links(cls, given: "_Given", weight: str | None) -> "Pages":
        order, blank = sorting_order(given.nodes), [""] * len(given.nodes)

        def in_sorted_order(values: Iterable[Any]) -> list[Any]:
            return np.fromiter(values, object, len(order))[order].tolist()

        nodes = in_sorted_order(given.nodes)
        urls = in_sorted_order(map(masked, map(node_url, given.nodes)))
        columns = {name: in_sorted_order(map(masked, own)) for name, own in given.texts.items()}
        h1s = {
            node: h1
            for name in h1_attributes(columns)
            for node, h1 in zip(nodes, columns[name], strict=True)
            if h1
        }
        titles = columns.get("title", blank)
        return cls(
            nodes=nodes,
            urls=urls,
            titles=titles,
            texts=columns.get("text", blank),
            embeddings=in_sorted_order(given.embeddings),
            anchors=blank,
            links=_no_links(len(nodes)),
            link_weight=weight,
            folding=given.folding,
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
    def sample_keys(self) -> np.ndarray:
        """A number from 0 to 1 for each page, as if drawn at random but the same in any corpus."""
        keys = (url or str(node) for url, node in zip(self.urls, self.nodes, strict=True))
        hashes = pd.util.hash_array(
            np.array([key.encode(errors="replace") for key in keys], object)
        )
        return (hashes >> np.uint64(11)) / 2.0**53

    def sample(self, limit: int) -> np.ndarray:
        """Return at most `limit` rows. A corpus that has grown a little gives nearly the same."""
        return lowest(self.sample_keys, limit)

    def __len__(self) -> int:
        return len(self.nodes)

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


@dataclass
class _Given:
    """What `Pages` reads of the nodes, in the graph's own order, which is far quicker to walk."""

    nodes: list[Node]
    texts: dict[str, list[str]]  # by attribute
    folding: Folding
    embeddings: list[Any] = field(compare=False)
    embedding_ids: list[int]  # arrays cannot be compared with ==

    @classmethod
    def of(cls, G: nx.Graph) -> "_Given":
        by_node = dict(G.nodes(data=True))
        pages, names = by_node.values(), set().union(*by_node.values())
        texts = {
            name: [plain_text(page.get(name)) for page in pages]
            for name in ("title", "text", *h1_attributes(names))
            if name in names
        }
        vectors = [page.get("embedding") for page in pages]
        return cls(list(by_node), texts, folding_of(G), vectors, list(map(id, vectors)))


# Sorting and masking take longer than an edit does. By graph, and by the options of `Pages.of`.
_last_extracted: WeakKeyDictionary[nx.Graph, dict[Any, tuple[_Given, Pages]]] = WeakKeyDictionary()


def _links_of(
    G: nx.Graph, nodes: Sequence[Node], weight: str | None
) -> tuple[sparse.csr_array, list[str]]:
    """Return the matrix of the links, and each page's anchors."""
    if nx.is_empty(G):
        return _no_links(len(nodes)), [""] * len(nodes)
    found = Links(G, nodes)
    if weight == SIMILARITY:
        return similarity_weights(G, nodes, needed=False), found.anchors()
    return found.matrix(weight), found.anchors()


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
