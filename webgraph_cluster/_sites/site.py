"""A site as an audit or a comparison sees it: its own pages, each under one address."""

import json
from collections import Counter, defaultdict
from typing import Any

import networkx as nx
import numpy as np

from .._graph.arrays import Node, in_order, node_url
from .._io.source_rows import URL_AS_TYPED
from .changes.figures import grouped, page_figures
from .page_kinds import UNTRACKED, own_pages


def audited_site(G: nx.Graph) -> nx.Graph:
    """Return a copy of the site's own pages, with those that differ only by tracking joined."""
    return without_tracking(G.subgraph(own_pages(G)).copy())


def without_tracking(G: nx.Graph) -> nx.Graph:
    """Join each URL that has tracking parameters to its page, in a copy if there is any."""
    variants: defaultdict[str, list[Node]] = defaultdict(list)
    for node in in_order(node for node in G if "?" in str(node)):
        if (clean := UNTRACKED(url := node_url(node))) != url:
            variants[clean].append(node)
    if not variants:
        return G
    node_of = {node_url(node): node for node in G}
    page_of = {node: node_of.get(url, url) for url, own in variants.items() for node in own}
    site = G.subgraph(G.nodes - page_of.keys()).copy()
    for url, own in variants.items():
        page = node_of.get(url, url)
        attributes = _joined_attributes(G, [page, *own] if page in G else own)
        if page not in G:
            attributes.pop(URL_AS_TYPED, None)
        site.add_nodes_from([(page, attributes)])
    edges = G.edges(keys=True, data=True) if G.is_multigraph() else G.edges(data=True)
    for source, target, *key, attributes in edges:
        source, target = page_of.get(source, source), page_of.get(target, target)
        if source != target and not site.has_edge(source, target, *key):
            site.add_edges_from([(source, target, *key, attributes)])
    return site


def _joined_attributes(G: nx.Graph, members: list[Node]) -> dict[str, Any]:
    """Return the first member's attributes, with the traffic and the queries of them all."""
    names = {name for node in members for name in G.nodes[node]}
    totals = grouped(page_figures(G, members), np.zeros(len(members))).dropna(axis="columns")
    joined = dict(G.nodes[members[0]])
    joined |= {name: totals[name].item() for name in totals if name in names}
    # Without top_query, a column called "queries" is the user's own, and need not be JSON.
    if "top_query" in names:
        clicks: Counter[str] = Counter()
        for node in members:
            clicks.update(json.loads(G.nodes[node].get("queries", "{}")))
        if clicks:
            joined["queries"] = json.dumps(dict(clicks.most_common()), ensure_ascii=False)
    return joined
