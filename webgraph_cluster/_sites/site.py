"""A site as an audit or a comparison sees it: its own pages, each under one address."""

import json
from collections import Counter, defaultdict

import networkx as nx
import numpy as np

from .._graph.arrays import Node, in_order, node_url
from .._io.source_rows import URL_AS_TYPED
from .._urls.folding import Folding
from .changes.figures import grouped, page_figures
from .page_kinds import own_pages

UNTRACKED = Folding(("tracking",))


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
        members = [page] * (page in G) + own
        figures = grouped(page_figures(G, members), np.zeros(len(members))).dropna(axis="columns")
        known = dict(G.nodes[members[0]])
        if page not in G:
            known.pop(URL_AS_TYPED, None)
        had = {name for node in members for name in G.nodes[node]}
        site.add_node(page)
        site.nodes[page].update(known | {n: figures[n].item() for n in figures if n in had})
        queries: Counter[str] = Counter()
        for node in members if "top_query" in had else ():
            queries.update(json.loads(G.nodes[node].get("queries", "{}")))
        if queries:
            by_clicks = dict(queries.most_common())
            site.nodes[page]["queries"] = json.dumps(by_clicks, ensure_ascii=False)
    edges = G.edges(keys=True, data=True) if G.is_multigraph() else G.edges(data=True)
    for source, target, *rest in edges:
        ends = page_of.get(source, source), page_of.get(target, target)
        if ends[0] != ends[1] and not site.has_edge(*ends, *rest[:-1]):
            site.add_edges_from([(*ends, *rest)])
    return site
