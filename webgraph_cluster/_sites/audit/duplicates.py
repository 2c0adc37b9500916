"""Groups of pages with nearly the same text, or with the same title."""

from collections import defaultdict
from typing import Any

import networkx as nx
import pandas as pd

from ..._graph.arrays import (
    in_order,
)
from ..._similarity.stored_edges import add_similarity_edges

_NEAR_DUPLICATE = 0.95
_DUPLICATES_PER_PAGE = 5


def near_duplicates(G: nx.Graph, threads: int | None) -> pd.DataFrame:
    """Return the groups of pages whose texts are nearly the same."""
    texts = nx.Graph()
    texts.add_nodes_from((page, {"text": text}) for page, text in G.nodes(data="text") if text)
    add_similarity_edges(
        texts,
        k=_DUPLICATES_PER_PAGE,
        measure="text",
        threshold=_NEAR_DUPLICATE,
        exact=False,
        threads=threads,
    )
    table = _numbered([group for group in nx.connected_components(texts) if len(group) > 1])
    closest = [max(edge["weight"] for edge in texts[page].values()) for page in table["url"]]
    return table.assign(similarity=[round(min(score, 1.0), 3) for score in closest])


def same_titles(G: nx.Graph) -> pd.DataFrame:
    """Return the groups of pages that have one title."""
    by_title = defaultdict(set)
    for page, title in G.nodes(data="title"):
        by_title[" ".join(str(title or "").casefold().split())].add(page)
    return _numbered([pages for title, pages in by_title.items() if title and len(pages) > 1])


def _numbered(groups: list[set[Any]]) -> pd.DataFrame:
    ordered = sorted(map(in_order, groups), key=lambda pages: (-len(pages), str(pages[0])))
    rows = [(page, n, len(pages)) for n, pages in enumerate(ordered, 1) for page in pages]
    return pd.DataFrame(rows, columns=["url", "group", "group_size"])
