"""The tables of an audit, each from views and public functions."""

import re
from collections import Counter, defaultdict
from typing import Any
from urllib.parse import urlsplit

import networkx as nx
import pandas as pd

import webgraph_cluster as wc

# A folder has a topic if it has this many pages, and this share of them agree.
_LEAST_FOLDER, _AGREEMENT = 5, 0.7
# A folder is a topic's home if it holds this share of the topic's pages.
_HOME_SHARE = 0.25
_LEAST_SUGGESTION = 0.05
# Documents, pictures and the later pages of a list, which nobody edits or links to on purpose.
_DOCUMENT = re.compile(r"\.(?:pdf|docx?|xlsx?|pptx?|txt)(?:\?|$)", re.IGNORECASE)
_PICTURE = re.compile(r"\.(?:png|jpe?g|gif|svg|webp)(?:\?|$)", re.IGNORECASE)
_LATER_PAGE = re.compile(r"/page/\d+/?$|[?&]paged?=\d+")
_NEAR_DUPLICATE = 0.95
_DUPLICATES_PER_PAGE = 5


def link_suggestions(G: nx.Graph, top: int, threads: int | None) -> pd.DataFrame:
    """Return the suggestions that an editor could act on, the best first."""
    pages = [page for page in G if not (_PICTURE.search(page) or _LATER_PAGE.search(page))]
    found = wc.suggest_links(
        G if len(pages) == len(G) else G.subgraph(pages).copy(), top=top, threads=threads
    )
    is_editable = [not _DOCUMENT.search(page) for page in found["source"]]
    found = found[(found["score"] >= _LEAST_SUGGESTION) & pd.Series(is_editable, found.index, bool)]
    return found.sort_values("score", ascending=False, kind="stable")


def orphans(G: nx.Graph, suggestions: pd.DataFrame) -> pd.DataFrame:
    """Return the pages that none links to, with a page to link from and any linked spelling."""
    degrees = dict(wc.link_view(G).in_degree)
    linked = {_loosely(page): page for page in sorted(G, reverse=True) if degrees[page]}
    best = suggestions.drop_duplicates("target").set_index("target")["source"].to_dict()
    rows = [
        (page, best.get(page), linked.get(_loosely(page)))
        for page in sorted(G)
        if not (degrees[page] or _is_home(page) or _PICTURE.search(page))
    ]
    return pd.DataFrame(rows, columns=["url", "link_from", "linked_as"], dtype=object)


def _loosely(page: str) -> str:
    """Return a URL less its scheme, www, trailing slash and query."""
    return page.split("://", 1)[-1].removeprefix("www.").partition("?")[0].rstrip("/")


def misfiled(topics: wc.Clustering) -> pd.DataFrame:
    """Return the pages whose topic is not that of most others in their folder."""
    names, by_folder, by_topic = topics.names, defaultdict(list), defaultdict(list)
    for page in sorted(map(str, topics.membership.keys() - topics.unplaced)):
        if folder := _folder(page):
            by_folder[folder].append(page)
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
    ]
    columns = ["url", "topic_score", "folder", "folder_topic", "folder_agreement", "better_folder"]
    return pd.DataFrame(sorted(rows, key=lambda row: -row[1]), columns=columns)


def near_duplicates(G: nx.Graph, threads: int | None) -> pd.DataFrame:
    """Return the groups of pages whose texts are nearly the same."""
    texts = nx.Graph()
    texts.add_nodes_from((page, {"text": text}) for page, text in G.nodes(data="text") if text)
    wc.add_similarity_edges(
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
    ordered = sorted(map(sorted, groups), key=lambda pages: (-len(pages), pages))
    rows = [(page, n, len(pages)) for n, pages in enumerate(ordered, 1) for page in pages]
    return pd.DataFrame(rows, columns=["url", "group", "group_size"])


def _is_home(page: str) -> bool:
    return "://" in page and urlsplit(page)[2:4] == ("/", "")


def _folder(page: str) -> str:
    """Return the folder that holds a page, or nothing at the top, where all topics meet."""
    scheme, host, path, *_ = urlsplit(page)
    parent = path.rstrip("/").rpartition("/")[0]
    return parent and f"{scheme}://{host}{parent}/"
