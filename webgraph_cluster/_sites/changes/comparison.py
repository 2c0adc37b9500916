"""What changed between two crawls or two periods, cluster by cluster."""

from typing import Any

import networkx as nx
import numpy as np
import pandas as pd

from ..._graph.arrays import SOURCES, require_graph, source_files
from ..._graph.pages import Pages
from ..._results.audit_result import Audit
from ..._results.summary import UNPLACED_NAME
from ..._support.errors import check_count, counted, quoted, warn
from ..._support.matrices import rows_by_label
from ..._topics.assign import place
from ..._topics.given import as_clustering
from ..._topics.settings import Settings
from ..audit.audit import audit
from ..page_kinds import HOME, UTILITY, own_pages, pages_apart
from ..site import without_tracking
from .changed_pages import Side, changed_pages
from .coverage import Coverage, coverage, unequal_days
from .figures import grouped, page_figures, side_by_side, with_per_day
from .new_topics import new_topics
from .sides import page_keys, two_periods


def compare(
    before: nx.Graph,
    after: nx.Graph | None = None,
    clustering: Any = None,
    *,
    redirects: Any = None,
    min_size: int = 5,
    threads: int | None = None,
) -> pd.DataFrame:
    """Tell, for each cluster, which pages came, went or changed, and how its traffic did.

    A page in both graphs is in one cluster in both. New pages are placed as by `assign`, unless
    they would found a topic in ``cluster(after, previous=...)``: those form new, named rows.
    The pages of each graph add up over the rows, with a last one, ``(unplaced)``, if need be.

    Parameters
    ----------
    before, after : networkx graph or view
        Search Console's export that compares two ranges of dates needs no `after`.
    clustering : Clustering, any partition, or Audit, optional
        Usually of `before`: its topics, or its page types from `url_templates`. By default, its
        `audit`. With an audit, hosts that are only linked to are left out.
    redirects : DataFrame or path, optional
        A table from `match_urls`, by which a migration is compared page for page. Paths, codes and
        patterns mean what they do in `write_redirects`. Rows with the code 410, or the status
        ``review``, ``parent`` or ``none``, pair no pages.
    min_size : int
        The fewest pages in a new row.
    threads : int, optional
        By default, one for each core.

    Returns
    -------
    pandas.DataFrame
        ``name``, the counts ``pages_before``, ``pages_after``, ``added`` and ``removed``, and
        ``is_new``. Then, for each count of traffic such as ``clicks``, and for CTR and position,
        its ``clicks_before``, ``clicks_after`` and ``clicks_change``. Last, the lists
        ``added_pages`` and ``removed_pages``, and ``changed_pages`` with a dict for each.
        `write_tables` and `write_report` take it in the place of a clustering.

        Where the files give dates, there are ``period_before``, ``days_before`` and the same for
        after. If the lengths differ, each count also has ``clicks_per_day_before`` and so on.
        Where an export stops at its limit of rows, the pages that it lacks are counted as
        ``not_listed_before`` or ``not_listed_after``, and not as added or removed.

    See Also
    --------
    audit, match_urls, timeline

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
    require_graph(before)
    if clustering is None:
        clustering = audit(before, top=0, threads=threads)
    groups = (
        clustering.topics if isinstance(clustering, Audit) else as_clustering(before, clustering)
    )
    before, after = two_periods(before) if after is None else (before, after)
    require_graph(after)
    if isinstance(clustering, Audit):
        before, after = (G.subgraph(own_pages(G)) for G in (before, after))
    before, after = without_tracking(before), without_tracking(after)
    old, new = (Pages.of(G, weight=groups._model.link_weight) for G in (before, after))
    old_keys, new_keys = page_keys(old, new, before, after, redirects)
    is_added = ~new_keys.isin(old_keys)
    if len(old) and len(new) and is_added.all():
        warn(
            "No page is in both. If the two differ in scheme, www or trailing slashes, read both "
            "with folding. After a migration, give the redirects that match finds."
        )
    old_labels, new_labels = (place(pages, groups, threads).labels for pages in (old, new))
    names = groups.names[: len(groups._fitted)]
    # New pages join the rows of an audit that are no topics by the same rule as the old ones.
    apart: set[Any] = set()
    for G, pages, labels in ((before, old, old_labels), (after, new, new_labels)):
        for name in {HOME, UTILITY}.intersection(names):
            own, number = set(pages_apart(G).get(name, ())), names.index(name)
            labels[(labels == number) & (groups._rows(pages.nodes) < 0)] = -1
            labels[np.array([page in own for page in pages.nodes], bool)] = number
            apart |= own
    label_of = dict(zip(old_keys, old_labels.tolist(), strict=True))
    old_labels[:] = [label_of[key] for key in old_keys]
    new_labels[~is_added] = [label_of[key] for key in new_keys[~is_added]]
    covered = coverage(before, old.nodes), coverage(after, new.nodes)
    # A page that an export had no room for is not known to be new.
    is_unknown = is_added & (groups._rows(new.nodes) < 0) & (not covered[0].lacks_pages)
    is_unknown &= np.array([page not in apart for page in new.nodes], bool)
    settings = Settings(min_size=min_size, threads=threads)
    # Pages that are gone show what was there before.
    gone = np.flatnonzero(~old_keys.isin(new_keys))
    topics, new_names = new_topics(
        after,
        new.joined(old.take(gone)),
        groups,
        np.append(new_labels, old_labels[gone]),
        np.append(is_unknown, np.zeros(len(gone), bool)),
        settings,
    )
    topics = topics[: len(new)]
    new_labels = np.where(topics >= 0, len(groups._fitted) + topics, new_labels)

    first = Side(before, old, old_keys, old_labels, page_figures(before, old.nodes), covered[0])
    last = Side(after, new, new_keys, new_labels, page_figures(after, new.nodes), covered[1])
    _warn_of_other_lengths(*covered)
    _warn_of_other_headings(first.figures, last.figures)
    changed = changed_pages(first, last, groups, threads)
    names += new_names
    names += [UNPLACED_NAME] * any(
        (own < 0).any() for own in (old_labels, new_labels, changed["cluster"])
    )
    table = _by_cluster(first, last, changed, names, new_names)
    table.attrs[SOURCES] = source_files(before) + source_files(after)
    return table


def _by_cluster(
    old: Side, new: Side, changed: pd.DataFrame, names: list[str], new_names: list[str]
) -> pd.DataFrame:
    """Return the table. The label -1 stands for the last of the `names`."""
    count, index = len(names), pd.RangeIndex(len(names), name="cluster")
    old_labels, new_labels = (side.labels % max(count, 1) for side in (old, new))

    def listed(side: Side, labels: np.ndarray, other: Side) -> list[list[Any]]:
        alone = np.where(side.keys.isin(other.keys), -1, labels)
        return [[side.pages.nodes[row] for row in rows] for rows in rows_by_label(alone, count)]

    added, removed = listed(new, new_labels, old), listed(old, old_labels, new)
    unlisted = {}
    if old.covered.lacks_pages or new.covered.lacks_pages:
        unlisted = {"not_listed_before": [0] * count, "not_listed_after": [0] * count}
    if old.covered.lacks_pages:
        unlisted["not_listed_before"], added = list(map(len, added)), [[] for _ in names]
    if new.covered.lacks_pages:
        unlisted["not_listed_after"], removed = list(map(len, removed)), [[] for _ in names]
    counts = {
        "name": names,
        "pages_before": np.bincount(old_labels, minlength=count),
        "pages_after": np.bincount(new_labels, minlength=count),
        "added": list(map(len, added)),
        "removed": list(map(len, removed)),
        "is_new": [name in new_names for name in names],
        **unlisted,
    }
    figures = side_by_side(
        grouped(old.figures, old_labels), grouped(new.figures, new_labels), index
    )
    records = changed.drop(columns="cluster").astype(object)
    rows = (
        records.where(records.notna(), None)
        .assign(rank=range(1, len(records) + 1))
        .to_dict("records")
    )
    places = rows_by_label(changed["cluster"].to_numpy() % max(count, 1), count)
    lists = {
        "added_pages": added,
        "removed_pages": removed,
        "changed_pages": [[rows[n] for n in own] for own in places],
    }
    figures = with_per_day(figures, unequal_days(old.covered, new.covered))
    table = pd.DataFrame(counts, index).join(figures)
    if old.covered.period or new.covered.period:
        table["period_before"], table["period_after"] = old.covered.period, new.covered.period
        table["days_before"], table["days_after"] = old.covered.days, new.covered.days
    return table.assign(**{name: pd.Series(own, index, object) for name, own in lists.items()})


def _warn_of_other_lengths(before: Coverage, after: Coverage) -> None:
    if days := unequal_days(before, after):
        warn(
            f"The periods differ in length: {before.period} has {counted(days[0], 'day')}, "
            f"and {after.period} has {days[1]:,}. Compare the figures per day."
        )


def _warn_of_other_headings(before: pd.DataFrame, after: pd.DataFrame) -> None:
    first, last = ([name.lower() for name in side] for side in (before, after))
    if first and last and set(first).isdisjoint(last):
        warn(
            f"No total is in both: one has {quoted(before.columns[0])} and the other "
            f"{quoted(after.columns[0])}. Give the columns the same names to see their change."
        )
