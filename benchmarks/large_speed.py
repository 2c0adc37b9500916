"""Questions, edits and trees on large corpora. These are cases of `benchmarks.speed`."""

from collections.abc import Iterator
from typing import Any

import networkx as nx
import numpy as np

import webgraph_cluster as wc
from webgraph_cluster._graph.pages import _last_extracted

from .corpora import corpora_folder, titled_pages
from .measuring import Figure, multiple, seconds


def _warm_up() -> None:
    """Compile the kernels that only corpora past 10,000 pages use."""
    G = titled_pages(12_000)
    wc.split_cluster(G, wc.cluster(G, 5, semantic=False), 0)
    wc.similar_pages(G, next(iter(G)), semantic=False)
    wc.add_similarity_edges(G, measure="combined", exact=False, semantic=False)


def questions() -> Iterator[Figure]:
    _warm_up()
    G, found = titled_pages(50_000), {}
    whole = seconds(lambda: found.update(groups=wc.cluster(G, 50, semantic=False)))
    groups, pages = found["groups"], sorted(G)
    one = seconds(lambda: wc.similar_pages(G, pages[0]))
    yield multiple("similar_pages, 50,000 pages, against cluster(G, 50)", one, whole)
    wc.similar_pages(G, pages[1], clustering=groups)
    again = seconds(lambda: wc.similar_pages(G, pages[0], clustering=groups))
    yield multiple("a second call with clustering=, against cluster(G, 50)", again, whole, 0.05)
    many = seconds(lambda: wc.similar_pages(G, pages[::50]))
    yield multiple("the same for 1,000 pages, against one", many, one, 2)
    leaving = sorted(groups[1])[:10]
    edits = {
        "merge_clusters, the two largest": lambda: wc.merge_clusters(G, groups, [0, 1]),
        "split_cluster, the largest": lambda: wc.split_cluster(G, groups, 0),
        "move_pages, ten": lambda: wc.move_pages(G, groups, leaving, 0),
        "explain": lambda: wc.explain(G, groups, pages[0]),
    }
    for what, edit in edits.items():
        yield multiple(f"{what}, against cluster(G, 50)", seconds(edit), whole, 0.2)


def approximate() -> Iterator[Figure]:
    _warm_up()
    G = titled_pages(205_000)
    whole = seconds(lambda: wc.cluster(G, 50, semantic=False))
    exact = wc.similar_pages(G, sorted(G)[::200], top=15)
    # Once only, since a second call would first have three million edges to remove.
    ours = seconds(lambda: wc.add_similarity_edges(G, k=15, measure="combined", exact=False), 1)
    yield multiple("approximate neighbours, 205,000 pages, against cluster(G, 50)", ours, whole, 4)
    found = [G.has_edge(page, other) for page, similar in exact.items() for other, _ in similar]
    detail = f"of {len(exact):,} pages"
    yield Figure("the same: share of the exact 15 neighbours", detail, float(np.mean(found)), 0.9)


def topics() -> Iterator[Figure]:
    from sklearn.metrics import adjusted_mutual_info_score

    _warm_up()
    G, found = titled_pages(205_000), {}
    whole = seconds(lambda: wc.cluster(G, 50, semantic=False))
    ours = seconds(lambda: found.update(tree=wc.topic_tree(G, semantic=False)))
    yield multiple("topic_tree, 205,000 pages, against cluster(G, 50)", ours, whole, 3)
    default = seconds(lambda: wc.topic_tree(G))
    yield multiple("the same with the sentence model, against without", default, ours)
    truth = [label for _, label in G.nodes(data="label")]
    scores = {
        len(level): adjusted_mutual_info_score(truth, _numbers(G, level))
        for level in found["tree"].levels
    }
    detail = ", ".join(f"{score:.3f} with {count:,}" for count, score in scores.items())
    yield Figure("the same: AMI of the best level", detail, max(scores.values()), 0.25)


def link_graph() -> Iterator[Figure]:
    import igraph

    if folder := corpora_folder():
        G = wc.read_edgelist(folder / "full/cnr2000_links.tsv.gz")
    else:
        G = nx.MultiDiGraph(nx.relaxed_caveman_graph(6_000, 15, 0.1, seed=0))
    found: dict[str, Any] = {}

    def cluster() -> None:
        _last_extracted.clear()  # the peer, too, converts the graph every time
        wc.cluster(G, semantic=False)

    def leiden() -> None:
        number_of = {node: number for number, node in enumerate(G)}
        graph = igraph.Graph(len(G), [(number_of[a], number_of[b]) for a, b in G.edges()])
        found.update(graph=graph.simplify(), peer=graph.community_leiden("modularity"))

    levels = wc.topic_tree(G, semantic=False).levels
    ours, peer = seconds(cluster), seconds(leiden)
    yield multiple(f"cluster, {G.number_of_edges():,} links, against Leiden", ours, peer, 0.8)
    best = max(found["graph"].modularity(_numbers(G, level)) for level in levels)
    theirs = found["peer"].modularity
    detail = f"{best:.3f} against {theirs:.3f}"
    yield Figure(
        "the same: modularity of the best level, over Leiden's", detail, best / theirs, 0.97
    )


def _numbers(G: nx.Graph, groups: wc.Clustering) -> list[int]:
    return list(map(groups.membership.__getitem__, G))
