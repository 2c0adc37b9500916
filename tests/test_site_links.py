"""Links between clusters, and links that are missing."""

from collections import Counter

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

import webgraph_cluster as wc
from benchmarks.link_suggestions import recalls
from webgraph_cluster._support.products import pair_products
from webgraph_cluster._support.top import best_entries

from .samples import SITE, links_between, shop


def test_cluster_graph_counts_each_link_once_in_its_direction():
    G = wc.load_dataset("postgres")
    groups = wc.from_partition(G, "label")
    counts = Counter((groups.membership[a], groups.membership[b]) for a, b in G.edges())
    wc.add_similarity_edges(G, k=2)
    flows = wc.cluster_graph(G, groups)
    found = nx.get_edge_attributes(flows, "weight")
    found |= {(n, n): count for n, count in flows.nodes(data="internal_links") if count}
    assert found == counts
    assert [name for _, name in flows.nodes(data="name")] == groups.names


def test_cluster_graph_of_a_view_has_only_its_clusters():
    G = links_between("a b", "a c", "c d", "b a")
    groups = wc.from_partition(G, {f"{SITE}/{page}": page.upper() for page in "abcd"})
    flows = wc.cluster_graph(G.subgraph(sorted(G)[:3]), groups)
    table = nx.to_pandas_edgelist(flows)[["source_name", "target_name", "share"]]
    assert table.values.tolist() == [["A", "B", 0.5], ["A", "C", 0.5], ["B", "A", 1.0]]
    assert len(flows) == 3


@pytest.mark.parametrize("per_topic", [4, 60])
def test_suggestions_are_unlinked_pages_of_the_same_topic(per_topic):
    G = shop(per_topic)
    table = wc.suggest_links(G, top=3)
    pairs = list(zip(table["source"], table["target"], strict=True))
    assert not any(a == b or G.has_edge(a, b) or G.has_edge(b, a) for a, b in pairs)
    assert len(set(pairs)) == len(pairs)
    assert table["score"].between(0, 1).all()
    assert (table["source"].value_counts() <= 3).all()
    assert table["priority"].is_monotonic_decreasing
    if per_topic > 4:
        assert set(table["source"]) >= {page for page in G if G.in_degree(page) < 50}
        assert np.mean([G.nodes[a]["label"] == G.nodes[b]["label"] for a, b in pairs]) > 0.95
    assert table.equals(wc.suggest_links(G, top=3, threads=1))


def test_a_page_that_names_another_should_link_to_it():
    titles = {"/1": "Dome tents", "/2": "Wool socks", "/3": "Packing list", "/4": "Stoves"}
    G = wc.from_pages({"url": SITE + path, "title": title} for path, title in titles.items())
    G.nodes[SITE + "/3"]["text"] = "Bring wool socks."
    assert wc.suggest_links(G).values[:, :2].tolist() == [[SITE + "/3", SITE + "/2"]]


def test_bare_ids_go_by_shared_neighbours():
    G = nx.complete_graph(5)
    G.remove_edge(0, 1)
    assert wc.suggest_links(G).values[:, :2].tolist() == [[0, 1], [1, 0]]


def test_hidden_links_are_found_more_often_than_by_the_peers():
    found = recalls(wc.load_dataset("postgres"), 0)
    assert found["suggest_links"] > max(found["text"] + 0.1, found["Adamic-Adar"])


@given(st.integers(0, 10**6), st.integers(1, 4))
def test_sparse_kernels_against_dense_arrays(seed, count):
    rng = np.random.default_rng(seed)
    dense = np.float32(rng.integers(4, size=(5, 7)) * (rng.random((5, 7)) < 0.6))
    expected = np.zeros_like(dense)
    for row, columns in enumerate(np.argsort(-dense, axis=1, kind="stable")[:, :count]):
        expected[row, columns] = dense[row, columns]
    assert (best_entries(sparse.csr_array(dense), count).toarray() == expected).all()
    first, second = rng.integers(5, size=(2, 12))
    products = pair_products(sparse.csr_array(dense), first, second)
    assert (products == (dense @ dense.T)[first, second]).all()
