"""Pages whose topic is not that of their folder."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from urllib.parse import urlsplit

import pandas as pd

from ..._graph.arrays import (
    Node,
    in_order,
    node_url,
)
from ..._results.clustering import Clustering
from ..._results.summary import MIXED
from ..._topics.naming.around import AROUND

# A folder has a topic if it has this many pages, and this share of them agree.
_LEAST_FOLDER, _AGREEMENT = 5, 0.7
# A folder is a topic's home if it holds this share of the topic's pages.
_HOME_SHARE = 0.25
# A page whose score is lower has no clear topic. A typical score is 0.5, but a misfiled page has
# less, since its URL speaks against its topic.
_LEAST_FIT = 1 / 3


def misfiled(topics: Clustering, among: Sequence[Node]) -> pd.DataFrame:
    """Return the pages that clearly have another topic than most others in their folder.

    A folder's front page is about that folder, and so is never misfiled in the one above.
    """
    names, by_folder, by_topic = topics.names, defaultdict(list), defaultdict(list)
    for page in in_order(set(among).intersection(topics.membership) - topics.unplaced):
        if folder := _folder(node_url(page)):
            by_folder[folder].append(page)
    front_pages = {folder[:end] for folder in by_folder for end, c in enumerate(folder) if c == "/"}
    usual = {}
    for folder, pages in by_folder.items():
        topic, count = Counter(map(topics.membership.__getitem__, pages)).most_common(1)[0]
        if len(pages) >= _LEAST_FOLDER and count >= _AGREEMENT * len(pages):
            usual[folder] = topic, round(count / len(pages), 2)
            if count >= _HOME_SHARE * len(topics[topic]):
                by_topic[topic].append((count, folder))

    def is_misfiled(page: Node, folder: str) -> bool:
        own = topics.membership[page]
        return (
            own != usual[folder][0]
            and topics.scores[page] >= _LEAST_FIT
            # A topic that is mostly in this folder is a part of it.
            and 2 * len(topics[own].intersection(by_folder[folder])) <= len(topics[own])
            and not names[own].startswith((MIXED, AROUND))
            and node_url(page).rstrip("/") not in front_pages
        )

    better = {topic: max(folders)[1] for topic, folders in by_topic.items()}
    rows = [
        (
            page,
            topics.scores[page],
            folder,
            names[topic],
            share,
            better.get(topics.membership[page]),
        )
        for folder, (topic, share) in usual.items()
        for page in by_folder[folder]
        if is_misfiled(page, folder)
    ]
    columns = ["url", "topic_score", "folder", "folder_topic", "folder_agreement", "better_folder"]
    return pd.DataFrame(sorted(rows, key=lambda row: -row[1]), columns=columns)


def _folder(page: str) -> str:
    """Return the folder that holds a page, or nothing at the top, where all topics meet."""
    scheme, host, path, *_ = urlsplit(page)
    parent = path.rstrip("/").rpartition("/")[0]
    return f"{scheme}://{host}{parent}/" if parent else ""
