"""An audit's topics, beside which the home page and the utility pages have rows of their own."""

import networkx as nx

from ..._features.page_features import Semantic
from ..._results.clustering import Clustering
from ..._topics.assign import assign
from ..._topics.cluster import cluster
from ..._topics.edit import move_pages
from ..._topics.given import from_partition
from ..page_kinds import home_and_utility_pages


def site_topics(
    G: nx.Graph,
    n_clusters: int | None,
    *,
    semantic: Semantic,
    ignores_urls: bool,
    threads: int | None,
) -> tuple[Clustering, Clustering]:
    """Return the topics of all pages, and those that were found before any URL was read."""
    rows = home_and_utility_pages(G)
    others = G.nodes - set().union(*rows.values())
    if len(others) < (n_clusters or 1):
        rows, others = {}, set(G)
    content = G.subgraph(others).copy()
    weights = {"url": 0} if ignores_urls else None
    topics = found = cluster(
        content, n_clusters, semantic=semantic, weights=weights, threads=threads
    )
    if ignores_urls and found.unplaced and len(found) > 1:
        # The unplaced pages have only their URLs left to go by.
        with_urls = from_partition(content, found[:-1], semantic=False, threads=threads)
        placed = assign(content, with_urls, threads=threads)
        groups = [group for group in placed if group != placed.unplaced]
        topics = from_partition(content, groups, semantic=False, threads=threads)
    if rows:
        topics = assign(G, topics, threads=threads)
    for name, pages in rows.items():
        topics = move_pages(G, topics, pages, name, create=True)
    return topics, found
