"""Every public algorithm takes any graph or view, sees only what it shows, and changes nothing."""

import pickle
import random
import zlib

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import webgraph_cluster as wc

from . import samples

MEASURES = ["urlsim", "ngram", "text", "ranksum", "combined", "edges"]
FITTED = wc.cluster(samples.shop(seed=5), 3)


def halves(G):
    nodes = sorted(G)
    return [set(nodes[::2]), set(nodes[1::2])]


def checksum(prompt):
    return f"Topic {zlib.crc32(prompt.encode())}"


def with_edges(G):
    G = G.copy()
    wc.add_similarity_edges(G, k=2)
    return sorted(wc.similarity_view(G).edges())


ALGORITHMS = {
    "add_similarity_edges": with_edges,
    "assign": lambda G: wc.assign(G, FITTED),
    "c_index": lambda G: wc.c_index(G, halves(G)),
    "cluster": wc.cluster,
    "cluster, given a count": lambda G: wc.cluster(G, min(len(G), 4)),
    "cluster_graph": lambda G: list(wc.cluster_graph(G, halves(G)).edges(data=True)),
    "compare": lambda G: wc.compare(G.subgraph(sorted(G)[:15]), G, FITTED),
    "evaluate": lambda G: wc.evaluate(G, halves(G)),
    "examples": lambda G: wc.cluster(G, examples={"first": sorted(G)[:1]}),
    "explain": lambda G: wc.explain(G, "label", min(G, default="a.org")),
    "from_partition": lambda G: wc.from_partition(G, halves(G)),
    "merge_clusters": lambda G: wc.merge_clusters(G, halves(G), [0, 1]),
    "move_pages": lambda G: wc.move_pages(G, "label", sorted(G)[-1:], 0),
    "split_cluster": lambda G: wc.split_cluster(G, [set(G)], 0),
    "hits": wc.hits,
    "hits_clusters": wc.hits_clusters,
    "hits_clusters, given a count": lambda G: wc.hits_clusters(G, 2),
    "keyword_accuracy": wc.keyword_accuracy,
    "keywords": wc.keywords,
    "keywords of text": lambda G: wc.keywords(G, measure="combined"),
    "kmedoids": lambda G: wc.kmedoids(G, min(len(G), 3)),
    "link_view": lambda G: sorted(wc.link_view(G, sitewide=False).edges()),
    "match_urls": lambda G: wc.match_urls(G, G),
    "name_clusters": lambda G: wc.name_clusters(G, wc.topic_tree(G), checksum),
    "ngram_kmeans": lambda G: wc.ngram_kmeans(G, min(len(G), 3)),
    "purity": lambda G: wc.purity(G, halves(G)),
    "purity_curve": lambda G: wc.purity_curve(G, wc.average_link(G)),
    "rank_correlation": wc.rank_correlation,
    "similar_pages": lambda G: wc.similar_pages(G, min(G, default="a.org")),
    "suggest_links": wc.suggest_links,
    "topic_tree": wc.topic_tree,
    "url_templates": wc.url_templates,
    "total_cost": lambda G: wc.total_cost(G, sorted(G)[:2]),
    **{f"average_link by {m}": lambda G, m=m: wc.average_link(G, measure=m) for m in MEASURES},
    **{f"matrix by {m}": lambda G, m=m: wc.similarity_matrix(G, measure=m) for m in MEASURES},
}
NEED_TWO_PAGES = {
    "merge_clusters",
    "split_cluster",
    "hits",
    "hits_clusters",
    "hits_clusters, given a count",
}
NEED_PAGES = {"c_index", "cluster, given a count", "evaluate", "keyword_accuracy", "kmedoids"}
NEED_PAGES |= {"ngram_kmeans", "purity", "purity_curve", "total_cost", "examples", "move_pages"}


def comparable(result):
    if isinstance(result, wc.Clustering):
        return result.membership, result.scores, result.to_frame().to_csv()
    if isinstance(result, wc.TopicTree):
        return result.paths, result.to_frame().to_csv()
    if isinstance(result, wc.Hierarchy):
        return result.nodes, result.linkage.tolist()
    if isinstance(result, wc.PurityCurve):
        return result.purity.tolist()
    if isinstance(result, pd.DataFrame):
        return result.to_csv()
    return result.tolist() if isinstance(result, np.ndarray) else repr(result)


def shuffled_copy(G):
    nodes, edges = list(G.nodes(data=True)), list(G.edges(data=True))
    for items in (nodes, edges):
        random.Random(0).shuffle(items)
    copy = G.__class__()
    copy.add_nodes_from(nodes)
    copy.add_edges_from(edges)
    return copy


def plain(G):
    own = nx.DiGraph(wc.link_view(G).edges())
    own.add_nodes_from(G.nodes(data=True))
    wc.add_similarity_edges(own, k=4)
    return own


SHAPES = {
    "whole": lambda G: G,
    "subgraph": lambda G: G.subgraph(sorted(G)[3:30]),
    "edge filter": lambda G: nx.subgraph_view(G, filter_edge=lambda a, b, key: len(a + b) % 3),
    "plain DiGraph": plain,
}


@pytest.fixture(scope="module")
def corpus():
    G = samples.shop()
    wc.add_similarity_edges(G, k=4)
    return G


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("name", ALGORITHMS)
def test_a_view_gives_what_its_shuffled_copy_gives(corpus, name, shape):
    G = SHAPES[shape](corpus)
    before = repr((G.graph, G.nodes(data=True), G.edges(data=True)))
    result = ALGORITHMS[name](G)
    assert comparable(result) == comparable(ALGORITHMS[name](shuffled_copy(G)))
    assert repr((G.graph, G.nodes(data=True), G.edges(data=True))) == before
    assert b"networkx" not in pickle.dumps(result)


@pytest.mark.parametrize("size", [0, 1, 2])
@pytest.mark.parametrize("name", ALGORITHMS)
def test_tiny_graphs_give_a_result_or_a_clear_error(corpus, name, size):
    G = corpus.subgraph(min(wc.link_view(corpus).edges())[:size])
    if name == "rank_correlation" or size < (2 if name in NEED_TWO_PAGES else name in NEED_PAGES):
        with pytest.raises(wc.InputError):
            ALGORITHMS[name](G)
        return
    result = ALGORITHMS[name](G)
    assert comparable(result) == comparable(ALGORITHMS[name](G.copy()))
    if isinstance(result, wc.Clustering):
        assert set(result.membership) == set(G)
    assert repr(result)
    assert getattr(result, "_repr_html_", lambda: "none")()


@pytest.mark.parametrize("name", ["cluster", "hits", "keywords", "matrix by urlsim"])
def test_anything_but_a_graph_is_refused(name):
    with pytest.raises(wc.InputError, match="Expected a networkx graph"):
        ALGORITHMS[name](["https://example.com/"])
