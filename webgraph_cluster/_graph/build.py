"""Building a corpus from pages and links in memory."""

from collections.abc import Iterable
from typing import Any

import networkx as nx
import pandas as pd

from .._urls.identity import canonical_url
from .arrays import LINK


def from_pages(pages: Iterable[Any], links: Iterable[Any] | None = None) -> nx.MultiDiGraph:
    """Build a corpus from URLs, dicts or a DataFrame, and pairs of URLs."""
    G = nx.MultiDiGraph()
    add_pages(G, pages, links)
    return G


def add_pages(G: nx.MultiDiGraph, pages: Iterable[Any], links: Iterable[Any] | None = None) -> None:
    """Add pages and links to a corpus."""
    if isinstance(pages, pd.DataFrame):
        pages = pages.to_dict("records")
    if isinstance(links, pd.DataFrame):
        links = zip(links["source"], links["target"], strict=True)
    for page in pages:
        attributes = {"url": page} if isinstance(page, str) else dict(page)
        G.add_node(_key(attributes.pop("url")), **attributes)
    for source, target in links or ():
        source, target = _key(source), _key(target)
        G.add_nodes_from((source, target))
        if source != target:
            count = G.get_edge_data(source, target, LINK, {}).get("count", 0)
            G.add_edge(source, target, LINK, kind=LINK, count=count + 1)


def _key(value: Any) -> str:
    return canonical_url(str(value)) or str(value).strip()
