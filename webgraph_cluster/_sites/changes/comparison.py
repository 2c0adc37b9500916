"""What changed between two crawls or two periods, cluster by cluster."""

from typing import Any

import networkx as nx
import numpy as np
import pandas as pd

from ..._graph.arrays import folding_of
from ..._graph.pages import Pages
from ..._graph.values import is_number, present
from ..._io.metrics import is_additive
from ..._results.clustering import Clustering
from ..._results.summary import UNPLACED_NAME
from ..._support.errors import check_count, quoted, warn
from ..._support.matrices import rows_by_label
from ..._topics.assign import place
from ..._topics.given import as_clustering
from .new_topics import new_topics


def compare(
    before: nx.Graph,
    after: nx.Graph,
    clustering: Any,
    *,
    min_size: int = 5,
    threads: int | None = None,
) -> pd.DataFrame:
    """Tell, for each cluster, which pages came and went and how totals such as clicks changed.

    A page in both graphs is in one cluster in both. New pages are placed as by `assign`, unless
    they fit no cluster well and belong together: those form new, named rows. The pages of each
    graph add up over the rows, with a last one, ``(unplaced)``, if need be.

    Parameters
    ----------
    before, after : networkx graph or view
    clustering : Clustering or any partition
        Usually of `before`: its topics from `cluster`, or its page types from `url_templates`.
    min_size : int
        The fewest pages in a new row.
    threads : int, optional
        By default, one for each core.

    Returns
    -------
    pandas.DataFrame
        ``name``, the counts ``pages_before``, ``pages_after``, ``added`` and ``removed``, and
        ``is_new``. Then, for each column that counts traffic, such as ``clicks``, its
        ``clicks_before``, ``clicks_after`` and ``clicks_change``. Last, the lists
        ``added_pages`` and ``removed_pages``.

    Examples
    --------
    >>> import webgraph_cluster as wc
    >>> old = [f"a.org/{kind}/{n}" for kind in ("boots", "tents") for n in range(6)]
    >>> new = [*old[1:], *(f"a.org/kayaks/{n}" for n in range(10, 16))]
    >>> before, after = wc.from_pages(old), wc.from_pages(new)
    >>> wc.compare(before, after, wc.cluster(before, 2)).iloc[:, :6]
               name  pages_before  pages_after  added  removed  is_new
    cluster
    0         Boots             6            5      0        1   False
    1         Tents             6            6      0        0   False
    2        Kayaks             0            6      6        0    True
    """
    check_count("min_size", min_size, 2)
    groups = as_clustering(before, clustering)
    old, new = (Pages.of(G, weight=groups._model.link_weight) for G in (before, after))
    old_keys, new_keys = (_keys(pages, before, after) for pages in (old, new))
    is_removed, is_added = ~old_keys.isin(new_keys), ~new_keys.isin(old_keys)
    if len(old) and len(new) and is_added.all():
        warn(
            "No page is in both. If the two differ in scheme, www or trailing slashes, read both "
            "with folding. After a migration, use match_urls."
        )
    old_labels, new_labels = (place(pages, groups, threads).labels for pages in (old, new))
    label_of = dict(zip(old_keys, old_labels.tolist(), strict=True))
    new_labels[~is_added] = [label_of[key] for key in new_keys[~is_added]]
    is_unknown = is_added & (groups._rows(new.nodes) < 0)
    topics, new_names = new_topics(new, groups, new_labels, is_unknown, min_size, threads)
    new_labels = np.where(topics >= 0, len(groups._fitted) + topics, new_labels)

    names = _row_names(groups, new_names, old_labels, new_labels)
    old_labels, new_labels = (np.where(x < 0, len(names) - 1, x) for x in (old_labels, new_labels))
    added = _listed(new, np.where(is_added, new_labels, -1), len(names))
    removed = _listed(old, np.where(is_removed, old_labels, -1), len(names))
    table = pd.DataFrame(
        {
            "name": names,
            "pages_before": np.bincount(old_labels, minlength=len(names)),
            "pages_after": np.bincount(new_labels, minlength=len(names)),
            "added": list(map(len, added)),
            "removed": list(map(len, removed)),
            "is_new": [name in new_names for name in names],
        }
    )
    old_totals = _totals(before, old, old_labels, len(names))
    new_totals = _totals(after, new, new_labels, len(names))
    if old_totals and new_totals and not old_totals.keys() & new_totals.keys():
        first_name, last_name = (next(iter(own.values())).name for own in (old_totals, new_totals))
        warn(
            f"No total is in both: one has {quoted(first_name)} and the other {quoted(last_name)}. "
            "Give the columns the same names to see their change."
        )
    for key in old_totals | new_totals:
        # A column that one side lacks is unknown there, and not 0.
        name = (old_totals if key in old_totals else new_totals)[key].name
        first, last = (totals.get(key, np.nan) for totals in (old_totals, new_totals))
        table[f"{name}_before"], table[f"{name}_after"] = first, last
        table[f"{name}_change"] = round(last - first, 9)
    lists = {"added_pages": added, "removed_pages": removed}
    table = table.assign(**{name: pd.Series(own, dtype=object) for name, own in lists.items()})
    return table.rename_axis("cluster")


def _keys(pages: Pages, before: nx.Graph, after: nx.Graph) -> pd.Index:
    """Return what identifies each page in both graphs, however either spells or folds URLs."""
    first, second = folding_of(before), folding_of(after)
    named = zip(pages.exact_urls, pages.nodes, strict=True)
    return pd.Index([second(first(url)) or str(node) for url, node in named], dtype=object)


def _row_names(groups: Clustering, new_names: list[str], *labels: np.ndarray) -> list[str]:
    has_unplaced = any((own < 0).any() for own in labels)
    return [*groups.names[: len(groups._fitted)], *new_names, *[UNPLACED_NAME] * has_unplaced]


def _listed(pages: Pages, labels: np.ndarray, count: int) -> list[list[Any]]:
    return [[pages.nodes[row] for row in rows] for rows in rows_by_label(labels, count)]


def _totals(G: nx.Graph, pages: Pages, labels: np.ndarray, count: int) -> dict[str, pd.Series]:
    """Return each cluster's sum of each column that counts traffic, by its name in lower case."""
    attributes, totals = [G.nodes[node] for node in pages.nodes], {}
    for name in sorted(
        filter(is_additive, {name for page in attributes for name in page}), key=str
    ):
        values = [present(page.get(name)) for page in attributes]
        if any(map(is_number, values)):
            numbers = pd.Series([value if is_number(value) else 0 for value in values], name=name)
            sums = numbers.groupby(labels).sum().round(9)
            totals[str(name).lower()] = sums.reindex(range(count), fill_value=0)
    return totals
