"""Read-only views that show one kind of edge."""

from collections import Counter
from collections.abc import Callable, Hashable, Mapping
from typing import Any, Literal

import networkx as nx

from .._support.errors import InputError
from .._urls.identity import host_of
from .arrays import (
    LINK,
    Node,
    edge_kind,
    link_matrix,
    node_url,
    require_graph,
    sorted_nodes,
    stored_similarity,
)

_MIN_SITE_PAGES = 5


def link_view(
    G: nx.Graph,
    *,
    scope: Literal["all", "internal", "between_hosts"] = "all",
    sitewide: bool = True,
    sitewide_share: float = 0.5,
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

    Returns
    -------
    networkx view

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
    hosts = {} if scope == "all" and sitewide else {n: _host(n) for n in sorted_nodes(G)}
    if scope != "all" and hosts and not any(hosts.values()):
        raise InputError(
            f"scope={scope!r} needs URLs, and these pages are ids. "
            "Give the URLs in a page table (pages= in read_edgelist)."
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
