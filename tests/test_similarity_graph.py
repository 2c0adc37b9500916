"""One graph of similar pages: stored as edges, divided into topics, and steered by filters."""

from itertools import pairwise

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

import webgraph_cluster as wc
from benchmarks.corpora import load_task
from webgraph_cluster._links.modularity import modularity
from webgraph_cluster._similarity.cache import cached_pages
from webgraph_cluster._topics.divide.merging import Merger

from . import samples
from .samples import by_label


def with_edges(G, **options):
    G = G.copy()
    wc.add_similarity_edges(G, measure="combined", **options)
    return G


def above(G, least):
    edges = wc.similarity_view(G)
    return nx.subgraph_view(edges, filter_edge=lambda *edge: G.edges[edge]["weight"] > least)


@pytest.fixture(scope="module")
def manual():
    G = wc.load_dataset("postgres")
    return G, with_edges(G), wc.topic_tree(G)


def test_the_stored_graph_gives_the_default_methods_tree(manual):
    _, stored, tree = manual
    again = wc.topic_tree(stored, measure="edges")
    assert (again.levels, again.paths) == (tree.levels, tree.paths)
    assert again.levels[0].weights == tree.levels[0].weights


@pytest.mark.parametrize("count", [None, 5])
@pytest.mark.parametrize("options", [{}, {"semantic": False}, {"weights": {"url": 0, "text": 0.7}}])
def test_stored_edges_bring_their_options(shop, count, options):
    direct = wc.cluster(shop, count, **options)
    stored = wc.cluster(with_edges(shop, **options), count, measure="edges")
    assert (stored, stored.weights, stored.scores) == (direct, direct.weights, direct.scores)
    assert wc.cluster(with_edges(shop, **options), count, measure="edges", **options) == direct


def test_translations_give_the_same_topics_from_stored_edges(corpora):
    G = load_task(corpora / "more_tasks" / "handbook_multilingual")
    assert wc.cluster(with_edges(G), measure="edges") == wc.cluster(G)


def test_a_filter_on_weights_steers_the_topics_and_each_is_connected(manual):
    _, stored, tree = manual
    strong = above(stored, 0.35)
    groups = wc.cluster(strong, measure="edges")
    assert groups != tree.levels[tree.main_level]
    assert set(nx.isolates(strong)) <= groups.unplaced
    assert len(groups.unplaced) > 20
    for view, found in ((strong, groups), *((wc.similarity_view(stored), c) for c in tree.levels)):
        assert all(nx.is_weakly_connected(view.subgraph(t)) for t in found if t != found.unplaced)


def test_your_own_edges_overrule_the_pages_words(shop):
    pages = sorted(shop)
    for own in (pages[::2], pages[1::2]):
        shop.add_edges_from(nx.complete_graph(own).edges, kind="urlsim", weight=3.0)
    assert set(wc.cluster(shop, measure="edges")) == {frozenset(pages[::2]), frozenset(pages[1::2])}
    assert set(wc.cluster(shop)) == by_label(shop)


def test_url_sim_edges_can_be_divided(shop):
    wc.add_similarity_edges(shop, measure="combined")
    wc.add_similarity_edges(shop, k=5)
    assert set(wc.cluster(shop, 3, measure="edges")) == by_label(shop)
    assert "combined_edges" not in shop.graph


def test_a_view_with_nothing_else_uses_its_edges_unasked():
    G = with_edges(nx.MultiDiGraph(nx.ring_of_cliques(5, 8)))
    groups = wc.cluster(wc.similarity_view(G))
    assert (list(map(len, groups)), groups.parameters["measure"]) == ([8] * 5, "edges")


def test_other_measures_and_missing_edges_are_refused(shop):
    with pytest.raises(wc.InputError, match="call add_similarity_edges"):
        wc.cluster(shop, measure="urlsim")
    with pytest.raises(wc.InputError, match="shows none"):
        wc.topic_tree(shop, measure="edges")
    with pytest.raises(wc.InputError, match="options of measure='combined'"):
        wc.add_similarity_edges(shop, weights={"url": 1})


def test_similar_pages_are_the_stored_neighbours(manual):
    G, stored, tree = manual
    page = sorted(G)[100]
    edges = {b: w for _, b, w in wc.similarity_view(stored).out_edges(page, data="weight")}
    for options in ({}, {"clustering": tree}):
        found = wc.similar_pages(G, page, top=len(edges), **options)
        assert dict(found) == pytest.approx(edges, abs=1e-5)


def test_the_map_and_a_split_follow_the_edges_that_were_clustered():
    G = samples.shop(20)
    halves = sorted(G)[::2], sorted(G)[1::2]
    for own in halves:
        G.add_edges_from(nx.complete_graph(own).edges, kind="urlsim", weight=1.0)
    whole = wc.cluster(G, 1, measure="edges")
    assert set(wc.split_cluster(G, whole, 0)) == set(map(frozenset, halves))
    points = np.asarray(wc.plot_map(G, whole).collections[0].get_offsets())
    distances = np.linalg.norm(points[:, None] - points, axis=2) + 9 * np.eye(len(points))
    assert (distances.argmin(axis=1) % 2 == np.arange(len(points)) % 2).all()


def test_no_level_has_more_than_five_times_the_topics_above():
    G = nx.disjoint_union_all([nx.relaxed_caveman_graph(30, 6, 0.1, seed) for seed in range(2)])
    counts = [len(level) - bool(level.unplaced) for level in wc.topic_tree(G, 2).levels]
    assert len(counts) > 2
    assert all(coarse < fine <= 5 * coarse for coarse, fine in pairwise(counts))


@given(st.integers(0, 10**6), st.integers(1, 7))
def test_groups_are_joined_as_a_plain_greedy_search_would(seed, count):
    rng = np.random.default_rng(seed)
    upper = np.triu(rng.random((8, 8)) * (rng.random((8, 8)) < 0.5), 1) + np.diag(rng.random(8))
    graph, labels = sparse.csr_array(upper + upper.T), np.arange(8)
    found = Merger(graph, labels, 1).reduce(count, connected=False).result()
    while len(used := np.unique(labels)) > count:
        joined = (np.where(labels == b, a, labels) for a in used for b in used if a < b)
        labels = max(joined, key=lambda option: modularity(graph, option))
    assert modularity(graph, found) == pytest.approx(modularity(graph, labels), abs=1e-6)


def test_pages_with_only_similarity_edges_are_scored_and_placed_by_them():
    G = nx.Graph()
    G.add_edges_from(nx.ring_of_cliques(4, 10).edges, kind="urlsim", weight=1.0)
    groups = wc.cluster(G)
    assert np.median(list(groups.scores.values())) == pytest.approx(0.5, abs=0.05)
    G.add_edges_from([(100, page) for page in range(6)], kind="urlsim", weight=1.0)
    assert wc.assign(G, groups).membership[100] == groups.membership[0]


def test_options_that_stored_edges_cannot_follow_are_told(shop):
    with pytest.raises(wc.InputError, match="Give it to add_similarity_edges"):
        wc.cluster(with_edges(shop), measure="edges", across="label")
    with pytest.warns(wc.WebgraphWarning, match="No topic has 15 pages"):
        wc.cluster(nx.disjoint_union_all([nx.complete_graph(10)] * 3), min_size=15)


def test_the_map_from_the_divided_graph_is_the_map_of_a_loaded_result(tmp_path):
    G = wc.load_dataset("postgres").subgraph(sorted(wc.load_dataset("postgres"))[::4]).copy()

    def points(groups):
        return wc.plot_map(G, groups).collections[0].get_offsets().tolist()

    groups = wc.cluster(G)
    groups.save(tmp_path / "saved.json")
    assert points(groups) == points(wc.Clustering.load(tmp_path / "saved.json"))
    groups = wc.cluster(G)
    G.nodes[min(G)]["text"] = G.nodes[max(G)]["text"]
    assert points(groups) == points(wc.Clustering.load(tmp_path / "saved.json"))


def test_the_kept_graph_is_not_used_once_equal_embeddings_have_changed_in_place():
    G = wc.from_pages(f"a.org/{kind}/{n}" for kind in ("boots", "tents") for n in range(10))
    for page in G:
        G.nodes[page]["embedding"] = np.ones(2)
    groups = wc.cluster(G, semantic=False)
    G.nodes[min(G)]["embedding"][0] = -1
    assert "embedding" in cached_pages(groups, G).similarity(G, groups, 1).features.names
