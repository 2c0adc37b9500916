"""The tables of an audit."""

from collections import Counter, defaultdict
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
from ..._results.clustering import Clustering
from ..._results.summary import MIXED
from ..._similarity.stored_edges import add_similarity_edges
from ..._support.masking import masked
from ..._topics.naming.around import AROUND
from ..page_kinds import foreign_canonical, is_search, status_of
from ..site import UNTRACKED

# A folder has a topic if it has this many pages, and this share of them agree.
_LEAST_FOLDER, _AGREEMENT = 5, 0.7
# A folder is a topic's home if it holds this share of the topic's pages.
_HOME_SHARE = 0.25
# A page that fits its own topic less, where 0.5 is typical, has no clear topic. A misfiled page
# falls short of typical by its URL's part.
_LEAST_FIT = 1 / 3
_NEAR_DUPLICATE = 0.95
_DUPLICATES_PER_PAGE = 5


def orphans(G: nx.Graph, pages: Sequence[Node], suggestions: pd.DataFrame) -> pd.DataFrame:
    """Return those of `pages` that none links to, with a page to link from, and a linked twin."""
    nodes = in_order(G)
    degrees = dict(zip(nodes, link_matrix(G, nodes).sum(axis=0).tolist(), strict=True))
    linked = {_loosely(str(page)): page for page in reversed(nodes) if degrees[page]}
    by_score = suggestions.sort_values("score", kind="stable")
    best = dict(zip(by_score["target"], by_score["source"], strict=True))
    hidden = set(lines_of(G.graph.get(LINKED_FROM_EXCLUDED)))
    rows = [
        (page, best.get(page), linked.get(_loosely(str(page))))
        for page in in_order(pages)
        if not (
            degrees[page] or page in hidden or is_home(node_url(page)) or is_search(node_url(page))
        )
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
    # Errors that were kept as nodes.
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
    """An image may be named in the query of a service that resizes it."""
    return is_asset_url(url) or is_asset_url(unquote(url).replace("?", "/").partition("&")[0])


def tells_statuses(G: nx.Graph) -> bool:
    """Tell whether a graph comes from a crawl, which would show a broken link."""
    return bool(record_of(G, STATUSES)) or any(status_of(G, node) for node in G)


def foreign_canonicals(G: nx.Graph) -> pd.DataFrame:
    """Return the pages that tell search engines to list a page of another domain in their place."""
    rows = [(page, url) for page in in_order(G) if (url := foreign_canonical(G, page))]
    return pd.DataFrame(rows, columns=["url", "canonical"], dtype=object)


def _loosely(page: str) -> str:
    """Return a URL less its scheme, www, trailing slash and query."""
    return page.split("://", 1)[-1].removeprefix("www.").partition("?")[0].rstrip("/")


def misfiled(topics: Clustering, among: Sequence[Node]) -> pd.DataFrame:
    """Return the pages that clearly have another topic than most others in their folder.

    A folder's front page is about that folder, and so is never misfiled in the one above.
    """
    names, by_folder, by_topic = topics.names, defaultdict(list), defaultdict(list)
    for page in in_order(set(among).intersection(topics.membership) - topics.unplaced):
        if folder := _folder(node_url(page)):
            by_folder[folder].append(page)
    fronts = {folder[:end] for folder in by_folder for end, c in enumerate(folder) if c == "/"}
    usual = {}
    for folder, pages in by_folder.items():
        topic, count = Counter(map(topics.membership.__getitem__, pages)).most_common(1)[0]
        if len(pages) >= _LEAST_FOLDER and count >= _AGREEMENT * len(pages):
            usual[folder] = topic, round(count / len(pages), 2)
            if count >= _HOME_SHARE * len(topics[topic]):
                by_topic[topic].append((count, folder))
    rows = [
        (
            page,
            topics.scores[page],
            folder,
            names[topic],
            share,
            max(by_topic[own], default=(0, None))[1],
        )
        for folder, (topic, share) in usual.items()
        for page in by_folder[folder]
        if (own := topics.membership[page]) != topic
        and topics.scores[page] >= _LEAST_FIT
        # A topic that is mostly in this folder is a part of it.
        and 2 * len(topics[own].intersection(by_folder[folder])) <= len(topics[own])
        and not names[own].startswith((MIXED, AROUND))
        and node_url(page).rstrip("/") not in fronts
    ]
    columns = ["url", "topic_score", "folder", "folder_topic", "folder_agreement", "better_folder"]
    return pd.DataFrame(sorted(rows, key=lambda row: -row[1]), columns=columns)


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


def is_home(page: str) -> bool:
    """Tell whether a URL is that of a site's home page."""
    return "://" in page and urlsplit(page)[2:4] == ("/", "")


def _folder(page: str) -> str:
    """Return the folder that holds a page, or nothing at the top, where all topics meet."""
    scheme, host, path, *_ = urlsplit(page)
    parent = path.rstrip("/").rpartition("/")[0]
    return parent and f"{scheme}://{host}{parent}/"
