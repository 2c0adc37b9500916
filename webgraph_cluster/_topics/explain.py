"""Why a page is where it is."""

from typing import Any

import networkx as nx
import numpy as np
import pandas as pd

from .._graph.arrays import Node
from .._graph.lookup import NodeFinder
from .._graph.pages import Pages
from .._results.summary import UNPLACED_NAME
from .._support.errors import check_count
from .given import as_clustering
from .model.explanation import Explanation
from .model.scoring import Scorer, require_sentence_model

_COLUMNS = ["cluster", "signal", "score", "evidence"]


def explain(G: nx.Graph, clustering: Any, page: Node, *, top: int = 3) -> pd.DataFrame:
    """Tell how well a page fits its cluster and the runners-up, signal by signal, and why.

    A page is compared with the *other* members of its cluster.

    Parameters
    ----------
    G : networkx graph or view
    clustering : Clustering or any partition
    page : node
        In any spelling. One that the clustering does not hold, or a new URL, is shown where
        `assign` would put it.
    top : int
        The most clusters to show. A runner-up that has nothing in common with it is left out.

    Returns
    -------
    pandas.DataFrame
        A row for each ``cluster`` (its name) and ``signal``: the page's own cluster first, then
        the runners-up in order. ``score`` is the signal's part in the page's fit. A cluster's
        parts add up to about 1 for a typical member, and ``1 - 0.5 ** sum`` is the page's entry
        in ``clustering.scores``. ``evidence`` holds the shared words, with ``~`` before a
        shared piece of a word, or the members that it links to or from.

    See Also
    --------
    merge_clusters, split_cluster, move_pages

    Examples
    --------
    >>> import webgraph_cluster as wc
    >>> G = wc.from_pages(["a.org/boots/1", "a.org/boots/2", "a.org/tents/3", "a.org/tents/4"])
    >>> wc.explain(G, wc.cluster(G, 2), "a.org/boots/1")
      cluster signal  score              evidence
    0   Boots    url    1.0  boots, /a.org/boots/
    """
    check_count("top", top)
    groups, node = as_clustering(G, clustering), NodeFinder.of(G).node_or_new_url(page)
    if groups._rows([node])[0] < 0:
        require_sentence_model(groups._model)
    pages = _neighborhood(G, node, groups._model.link_weight).as_recorded(groups.parameters)
    row = np.array([pages.nodes.index(node)])
    placement = groups._placement.take(groups._rows(pages.nodes))
    scorer = Scorer(pages, groups._model, placement)
    scales = groups._model.scales if len(groups._fitted) else {}
    similarities = scorer.similarities(row) if scales else {}
    parts = {name: scales[name] * similarities[name][0] for name in scales}
    fits = sum(parts.values(), np.zeros(len(groups._fitted)))
    ranked = [number for number in np.argsort(-fits, kind="stable").tolist() if fits[number] > 0]
    own, rows = int(placement.labels[row[0]]), []
    is_clear = (
        bool(ranked) and fits.max() > scorer.chance(row, similarities, np.array(ranked[:1]))[0]
    )
    if own >= 0:
        ranked = [own, *(number for number in ranked if number != own)]
    elif groups._rows([node])[0] >= 0 or not is_clear:
        reason = (
            "it fits no cluster better than by chance"
            if ranked
            else "it has nothing in common with any cluster"
        )
        if ranked and is_clear:
            reason = "it was left out"
        rows.append((UNPLACED_NAME, "", 0.0, reason))
    evidence, names = Explanation(scorer, int(row[0])), groups.names
    for number in ranked[: top - len(rows)]:
        for signal in sorted(parts, key=lambda name: -parts[name][number]):
            score = round(float(parts[signal][number]), 4) or 0.0  # never -0.0
            found = evidence.of(signal, number, float(similarities[signal][0, number]))
            rows.append((names[number], signal, score, found))
        if not parts:
            rows.append((names[number], "", 0.0, "these pages share no words and no links"))
    return pd.DataFrame(rows, columns=_COLUMNS)


def _neighborhood(G: nx.Graph, node: Node, weight: str | None) -> Pages:
    """Return a page and its neighbours, which is all that its fit depends on."""
    if node not in G:
        return Pages.of(G.subgraph(())).with_urls([str(node)])
    return Pages.of(G.subgraph({node, *nx.all_neighbors(G, node)}), weight=weight)
