"""The first paper's criterion for keywords."""

from collections.abc import Iterable, Mapping

import networkx as nx
import pandas as pd

from .._graph.arrays import sorted_nodes
from .._similarity.choose import MeasureName
from .._support.errors import check_count
from .._text.words import words
from .._topics.keywords import keywords
from .labels import require_labels, true_labels


def keyword_accuracy(
    G: nx.Graph,
    topics: Mapping[str, str | Iterable[str]] | None = None,
    *,
    label: str = "label",
    top: int = 5,
    measure: MeasureName = "urlsim",
) -> pd.DataFrame:
    """Tell where each topic's word ranks among the keywords (Deepak and Khemani, Tables 6 and 7).

    Parameters
    ----------
    G : networkx graph or view
    topics : dict, optional
        For a label, the words that count as its topic. By default, the label's own words.
    label : str
        The node attribute that holds the true labels.
    top : int
        How many keywords of the whole corpus are searched for each topic.
    measure : {"urlsim", "text", "combined"} or URLSim

    Returns
    -------
    pandas.DataFrame
        For each label: the topic's best ``keyword`` and its ``rank`` among the keywords of that
        label's pages alone (NaN if it is absent), and ``in_top``, whether it is among the first
        `top` of the mixed corpus. The paper reports the means of the last two.

    See Also
    --------
    keywords, plot_keywords

    References
    ----------
    .. [1] Deepak P and Deepak Khemani, "Unsupervised Learning from URL Corpora", Tables 6 and 7.

    Examples
    --------
    >>> import webgraph_cluster as wc
    >>> hosts = {"tennis": ["tennis.com", "tennisweek.com"], "jobs": ["jobs.com", "hotjobs.com"]}
    >>> G = wc.from_pages({"url": u, "label": topic} for topic in hosts for u in hosts[topic])
    >>> wc.keyword_accuracy(G)["rank"].tolist()
    [1.0, 1.0]
    """
    check_count("top", top)
    nodes = sorted_nodes(G)
    codes, names = require_labels(G, nodes, label), true_labels(G, nodes, label)[1]
    mixed = {word.lower() for word, _ in keywords(G, top=top, measure=measure)}
    rows = []
    for code, name in enumerate(names):
        given = (topics or {}).get(name, [*words(name), "".join(words(name))])
        wanted = {word.lower() for word in ([given] if isinstance(given, str) else given)}
        own = G.subgraph(node for node, its in zip(nodes, codes, strict=True) if its == code)
        ranked = enumerate(keywords(own, top=None, measure=measure), 1)
        found = next(((w, r) for r, (w, _) in ranked if w.lower() in wanted), (None, None))
        rows.append((*found, bool(wanted & mixed)))
    table = pd.DataFrame(rows, pd.Index(names, name=label), ["keyword", "rank", "in_top"])
    return table.astype({"rank": float})
