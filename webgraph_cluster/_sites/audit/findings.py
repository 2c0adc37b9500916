"""Faults in a site's links: orphans, broken links, and canonicals on other domains."""

from collections import Counter
from collections.abc import Sequence
from typing import Any
from urllib.parse import unquote, urlsplit

import networkx as nx
import pandas as pd

from ..._graph.arrays import (
    KNOWN_REDIRECTS,
    LINKED_FROM_EXCLUDED,
    STATUSES,
    Node,
    in_order,
    lines_of,
    node_url,
    record_of,
)
from ..._graph.links import link_matrix
from ..._graph.views import link_view
from ..._io.join import BROKEN_LINKS
from ..._io.non_pages import is_asset_url, is_broken
from ..._support.masking import masked
from ..._urls.terms import is_home_page
from ..indexability import foreign_canonical, status_of
from ..page_kinds import UNTRACKED, is_search


def orphans(G: nx.Graph, pages: Sequence[Node], suggestions: pd.DataFrame) -> pd.DataFrame:
    """Return those of `pages` that have no in-links.

    Each has the best page to link from, and any other spelling of its URL that does have links.
    """
    nodes = in_order(G)
    degrees = dict(zip(nodes, link_matrix(G, nodes).sum(axis=0).tolist(), strict=True))
    linked = {_loose_address(str(page)): page for page in reversed(nodes) if degrees[page]}
    by_score = suggestions.sort_values("score", kind="stable")
    best = dict(zip(by_score["target"], by_score["source"], strict=True))
    linked_from_excluded = set(lines_of(G.graph.get(LINKED_FROM_EXCLUDED)))
    rows = [
        (page, best.get(page), linked.get(_loose_address(str(page))))
        for page in in_order(pages)
        if not degrees[page] and page not in linked_from_excluded
        if not is_home_page(node_url(page)) and not is_search(node_url(page))
    ]
    return pd.DataFrame(rows, columns=["url", "link_from", "linked_as"], dtype=object)


def broken_links(G: nx.Graph, site: nx.Graph) -> pd.DataFrame:
    """Return the links from the site's pages that end in an error, those to the most linked first.

    A URL of the site that a crawl found dead, with no link to it on record, has no source.
    """
    rows: list[tuple[Any, ...]] = [
        (UNTRACKED(pair.rpartition(" ")[0]), pair.rpartition(" ")[2], status, masked(anchor))
        for pair, (status, anchor) in record_of(G, BROKEN_LINKS).items()
    ]
    # Reading records the errors that it leaves out. Those that it kept are nodes.
    dead = {node: code for node in G if is_broken(code := status_of(G, node))}
    links = link_view(G).edges(data="anchor") if dead else ()
    rows += [(a, b, dead[b], masked(anchor or "")) for a, b, anchor in links if b in dead]
    linked, hosts = {row[1] for row in rows}, {urlsplit(node_url(node)).netloc for node in site}
    linked |= set(map(record_of(G, KNOWN_REDIRECTS).get, linked))
    rows = [row for row in rows if row[0] in site]
    rows += [
        (None, url, status, "")
        for url, status in (record_of(G, STATUSES) | dead).items()
        if is_broken(status) and url not in linked and not _is_asset(str(url))
        if urlsplit(str(url)).netloc in hosts
    ]
    counts = Counter(row[1] for row in rows)
    rows.sort(key=lambda row: (-counts[row[1]], str(row[1]), str(row[0])))
    return pd.DataFrame(rows, columns=["source", "target", "status", "anchor"], dtype=object)


def _is_asset(url: str) -> bool:
    """Tell an asset from a page, even where it is named in the query of an image resizer."""
    return is_asset_url(url) or is_asset_url(unquote(url).replace("?", "/").partition("&")[0])


def tells_statuses(G: nx.Graph) -> bool:
    """Tell whether a graph comes from a crawl, which would show a broken link."""
    return bool(record_of(G, STATUSES)) or any(status_of(G, node) for node in G)


def foreign_canonicals(G: nx.Graph) -> pd.DataFrame:
    """Return the pages that tell search engines to list a page of another domain in their place."""
    rows = [(page, url) for page in in_order(G) if (url := foreign_canonical(G, page))]
    return pd.DataFrame(rows, columns=["url", "canonical"], dtype=object)


def _loose_address(page: str) -> str:
    """Return a URL less its scheme, www, trailing slash and query."""
    return page.split("://", 1)[-1].removeprefix("www.").partition("?")[0].rstrip("/")
