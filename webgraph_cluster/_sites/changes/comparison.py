"""What changed between two crawls or two periods, cluster by cluster."""

from typing import Any

import networkx as nx
import numpy as np
import pandas as pd

from ..._graph.arrays import SOURCES, Node, folding_of, require_graph, source_files
from ..._graph.pages import Pages
from ..._results.audit_result import Audit
from ..._results.clustering import Clustering
from ..._results.summary import UNPLACED_NAME
from ..._support.errors import check_count, counted, quoted, warn
from ..._topics.assign import place
from ..._topics.given import as_clustering
from ..._topics.settings import Settings
from ..._urls.folding import Folding
from ..audit.audit import audit
from ..page_kinds import HOME, UTILITY, home_and_utility_pages, own_pages
from ..site import without_tracking
from .changed_pages import changed_pages
from .coverage import Coverage, coverage, unequal_days
from .figures import page_figures
from .new_topics import new_topics
from .sides import Side, page_keys, two_periods
from .table import comparison_table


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

    old, new = _placed_sides(before, after, groups, redirects, threads)
    new, new_names = _with_new_topics(
        old, new, groups, Settings(min_size=min_size, threads=threads)
    )
    _warn_of_other_lengths(old.covered, new.covered)
    _warn_of_other_headings(old.figures, new.figures)
    changed = changed_pages(old, new, groups, threads)

    names = groups.names[: len(groups._fitted)] + new_names
    if any((labels < 0).any() for labels in (old.labels, new.labels, changed["cluster"])):
        names.append(UNPLACED_NAME)
    table = comparison_table(old, new, changed, names=names, new_names=new_names)
    table.attrs[SOURCES] = source_files(before) + source_files(after)
    return table


def _placed_sides(
    before: nx.Graph, after: nx.Graph, groups: Clustering, redirects: Any, threads: int | None
) -> tuple[Side, Side]:
    """Pair the pages of the two graphs, and place them. A page in both keeps its old cluster."""
    old, new = (Pages.of(G, weight=groups._model.link_weight) for G in (before, after))
    fold = Folding((*folding_of(before).rules, *folding_of(after).rules))
    old_keys, new_keys = page_keys(old, new, fold, redirects)
    is_in_both = new_keys.isin(old_keys)
    if len(old) and len(new) and not is_in_both.any():
        warn(
            "No page is in both. If the two differ in scheme, www or trailing slashes, read both "
            "with folding. After a migration, give the redirects that match finds."
        )
    old_labels = _labels(before, old, groups, threads)
    new_labels = _labels(after, new, groups, threads)
    # Old pages that redirect to one page have one key, and so must have one cluster.
    label_of = dict(zip(old_keys, old_labels.tolist(), strict=True))
    old_labels[:] = [label_of[key] for key in old_keys]
    new_labels[is_in_both] = [label_of[key] for key in new_keys[is_in_both]]

    def side(G: nx.Graph, pages: Pages, keys: pd.Index, labels: np.ndarray) -> Side:
        return Side(G, pages, keys, labels, page_figures(G, pages.nodes), coverage(G, pages.nodes))

    return side(before, old, old_keys, old_labels), side(after, new, new_keys, new_labels)


def _labels(G: nx.Graph, pages: Pages, groups: Clustering, threads: int | None) -> np.ndarray:
    """Return each page's cluster or -1. An audit's rows that are not topics are filled by URL."""
    labels = place(pages, groups, threads).labels
    for number, members in _rows_by_url(G, groups).items():
        labels[(labels == number) & (groups._rows(pages.nodes) < 0)] = -1
        labels[np.array([page in members for page in pages.nodes], bool)] = number
    return labels


def _rows_by_url(G: nx.Graph, groups: Clustering) -> dict[int, set[Node]]:
    """Return a graph's home pages and utility pages by their cluster, if `groups` has those."""
    names = groups.names
    wanted = [name for name in (HOME, UTILITY) if name in names]
    found = home_and_utility_pages(G) if wanted else {}
    return {names.index(name): set(found.get(name, ())) for name in wanted}


def _with_new_topics(
    old: Side, new: Side, groups: Clustering, settings: Settings
) -> tuple[Side, list[str]]:
    """Return the later side with its new pages in any topics that they found, and their names."""
    nodes = new.pages.nodes
    # A page that the earlier export had no room for is not known to be new.
    if old.covered.lacks_pages:
        return new, []
    settled = {
        page for G in (old.G, new.G) for own in _rows_by_url(G, groups).values() for page in own
    }
    is_new = ~new.keys.isin(old.keys) & (groups._rows(nodes) < 0)
    is_new &= np.array([page not in settled for page in nodes], bool)
    # The pages that are gone take part too, since they show which topics were there before.
    gone = np.flatnonzero(~old.keys.isin(new.keys))
    topics, names = new_topics(
        new.G,
        new.pages.joined(old.pages.take(gone)),
        groups,
        labels=np.append(new.labels, old.labels[gone]),
        is_new=np.append(is_new, np.zeros(len(gone), bool)),
        settings=settings,
    )
    topics = topics[: len(nodes)]
    labels = np.where(topics >= 0, len(groups._fitted) + topics, new.labels)
    return new._replace(labels=labels), names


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
