"""The tables of an audit, each from views and public functions."""

from collections import Counter, defaultdict
from typing import Any
from urllib.parse import urlsplit

import networkx as nx
import pandas as pd

import webgraph_cluster as wc

# A folder has a topic if it has this many pages, and this share of them agree.
_LEAST_FOLDER, _AGREEMENT = 5, 0.7
# A page that fits its own topic worse than this has none to speak of.
_LEAST_SCORE = 0.3
_NEAR_DUPLICATE = 0.95
_DUPLICATES_PER_PAGE = 5


def orphans(G: nx.Graph, suggestions: pd.DataFrame) -> pd.DataFrame:
    """Return the pages that no other links to, each with the best page to link from."""
    links = wc.link_view(G)
    found = [page for page in sorted(G) if not links.in_degree(page) and not _is_home(page)]
    best = suggestions.sort_values("score", kind="stable").set_index("target")["source"].to_dict()
    return pd.DataFrame({"url": found, "link_from": list(map(best.get, found))}, dtype=object)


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
            by_topic[topic].append((count, folder))
    rows = [
        (page, folder, names[topic], share, max(by_topic[own], default=(0, None))[1])
        for folder, (topic, share) in usual.items()
        for page in by_folder[folder]
        if (own := topics.membership[page]) != topic and topics.scores[page] >= _LEAST_SCORE
    ]
    columns = ["url", "folder", "folder_topic", "folder_agreement", "better_folder"]
    return pd.DataFrame(rows, columns=columns)


def near_duplicates(G: nx.Graph, threads: int | None) -> pd.DataFrame:
    """Return the groups of pages whose texts are nearly the same."""
    texts = nx.Graph()
    texts.add_nodes_from((page, {"text": text}) for page, text in G.nodes(data="text") if text)
    wc.add_similarity_edges(
        texts, k=_DUPLICATES_PER_PAGE, measure="text", threshold=_NEAR_DUPLICATE, threads=threads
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
