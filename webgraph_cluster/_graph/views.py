"""Read-only views that show one kind of edge."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Mapping
from typing import Any, Literal

import networkx as nx

from .._support.errors import PAGE_TABLE_OPTION, InputError, quoted
from .._urls.identity import host_of
from .arrays import LINK, Node, edge_kind, node_url, require_graph, sorted_nodes, stored_similarity
from .dates import HOW_TO_WRITE, Span, date_column, dates_of, is_on_calendar, time_span, time_spans
from .links import link_matrix

_MIN_SITE_PAGES = 5


def link_view(
    G: nx.Graph,
    *,
    scope: Literal["all", "internal", "between_hosts"] = "all",
    sitewide: bool = True,
    sitewide_share: float = 0.5,
    during: tuple[Any, Any] | None = None,
) -> nx.Graph:
    """Return a view with all the pages of `G` and only its links.

    Parameters
    ----------
    G : networkx graph or view
    scope : {"all", "internal", "between_hosts"}
        Keep only links within a host, or only those between hosts (Kleinberg's rule).
        A host with and without ``www.`` counts as one.
    sitewide : bool
        False hides navigation and footer links: those from a host to a page that more than
        `sitewide_share` of the host's linking pages link to. They are found once, at this call,
        for hosts with at least five linking pages.
    sitewide_share : float
    during : (first, last), optional
        Keep only links that have a date in this span, ends included. Each end is a year, a
        month such as ``"2016-03"``, a day, a moment, or None for no limit.

    Returns
    -------
    networkx view

    See Also
    --------
    similarity_view

    Examples
    --------
    >>> import webgraph_cluster as wc
    >>> G = wc.from_pages([], [("a.org/1", "a.org/2"), ("a.org/1", "b.org/")])
    >>> list(wc.link_view(G, scope="between_hosts").edges())
    [('http://a.org/1', 'http://b.org/')]
    """
    if scope not in ("all", "internal", "between_hosts"):
        raise InputError(f"scope must be 'all', 'internal' or 'between_hosts', not {scope!r}.")
    if not 0 < sitewide_share <= 1:
        raise InputError(f"sitewide_share must be above 0 and at most 1, not {sitewide_share!r}.")
    if during is not None:
        # Sitewide links are then those of that time.
        return link_view(
            _dated_view(G, during), scope=scope, sitewide=sitewide, sitewide_share=sitewide_share
        )
    hosts = {} if scope == "all" and sitewide else {n: _host(n) for n in sorted_nodes(G)}
    if scope != "all" and hosts and not any(hosts.values()):
        raise InputError(
            f"scope={scope!r} needs URLs, and these pages are ids. "
            f"Give the URLs in a page table {PAGE_TABLE_OPTION}."
        )
    hidden = set() if sitewide else _sitewide_links(G, hosts, sitewide_share)

    def shows(source: Node, target: Node, key: Hashable, data: Mapping[str, Any]) -> bool:
        if edge_kind(key, data) != LINK:
            return False
        if not hosts:
            return True
        start, end = (hosts[n] if n in hosts else _host(n) for n in (source, target))
        if (start, target) in hidden or (not G.is_directed() and (end, source) in hidden):
            return False
        return scope == "all" or (start == end) == (scope == "internal")

    return _edge_view(G, shows)


def similarity_view(G: nx.Graph) -> nx.Graph:
    """Return a view with all the pages of `G` and only its similarity edges.

    Parameters
    ----------
    G : networkx graph or view

    Returns
    -------
    networkx view

    See Also
    --------
    link_view

    Examples
    --------
    >>> import webgraph_cluster as wc
    >>> G = wc.from_pages([], [("a.org/boots", "a.org/boot-care"), ("a.org/boots", "a.org/")])
    >>> wc.add_similarity_edges(G, k=1)
    >>> wc.similarity_view(G).number_of_edges(), wc.link_view(G).number_of_edges()
    (3, 2)
    """
    return _edge_view(G, lambda _, __, key, data: stored_similarity(key, data) is not None)


def _edge_view(G: nx.Graph, shows: Callable[..., bool]) -> nx.Graph:
    require_graph(G)

    def filter_edge(source: Node, target: Node, *key: Hashable) -> bool:
        return shows(source, target, key[0] if key else None, G.get_edge_data(source, target, *key))

    return nx.subgraph_view(G, filter_edge=filter_edge)


def _dated_view(G: nx.Graph, during: Any) -> nx.Graph:
    require_graph(G)
    if not isinstance(during, tuple | list) or len(during) != 2:
        raise InputError(f"during must be (first, last), such as (2016, 2016), not {during!r}.")
    spans = _link_spans(G)
    if not spans and not nx.is_empty(G):
        raise InputError("during= needs dated links. Read them with a column named time or date.")
    are_dates = any(map(is_on_calendar, spans.values()))
    ends = [
        None if end is None else time_span(end, "date" if are_dates else None) for end in during
    ]
    first, last = ends[0][0] if ends[0] else -math.inf, ends[1][1] if ends[1] else math.inf
    if first > last:
        raise InputError(f"during={during!r} ends before it begins. Swap its two ends.")
    given = list(filter(None, ends))
    if spans and given and not are_dates and all(map(is_on_calendar, given)):
        raise InputError(
            "These links' dates are plain numbers. Give during= in those numbers, or save the "
            "dates as 2016-03-31."
        )

    def is_within(_: Node, __: Node, ___: Hashable, data: Mapping[str, Any]) -> bool:
        heading = date_column(data)
        # A link that was added after this call has a date that was not read yet.
        own = (spans.get((heading, date)) or time_span(date, heading) for date in dates_of(data))
        return any(start <= last and first <= end for start, end in own)

    return _edge_view(G, is_within)


def _link_spans(G: nx.Graph) -> dict[tuple[Any, str], Span]:
    """Return the span of each heading and date that the links have."""
    columns = defaultdict(set)
    for *_, data in G.edges(data=True):
        columns[date_column(data)].update(dates_of(data))
    spans = {}
    for heading, dates in columns.items():
        for date, span in time_spans(sorted(dates), heading).items():
            if math.isnan(span[0]):
                raise InputError(f"The date {quoted(date)} cannot be compared. {HOW_TO_WRITE}")
            spans[heading, date] = span
    return spans


def _host(node: Node) -> str:
    return host_of(node_url(node)).removeprefix("www.")


def _sitewide_links(G: nx.Graph, hosts: dict[Node, str], share: float) -> set[tuple[str, Node]]:
    nodes = list(hosts)
    sources, targets = link_matrix(G, nodes).nonzero()
    linking = Counter(hosts[nodes[source]] for source in set(sources.tolist()))
    repeats = Counter((hosts[nodes[s]], nodes[t]) for s, t in zip(sources, targets, strict=True))
    return {
        (host, target)
        for (host, target), count in repeats.items()
        if linking[host] >= _MIN_SITE_PAGES and count > share * linking[host]
    }
