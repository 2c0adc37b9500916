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
from webgraph_cluster._support.top import best_entries, best_products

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


def slow_counts(G, cluster_of):
    """Count each ordered pair of different pages once, and an undirected one each way."""
    pairs = {(a, b) for a, b, weight in G.edges(data="weight") if a != b and weight}
    pairs = {(a, b) for a, b in pairs if a in cluster_of and b in cluster_of}
    pairs |= set() if G.is_directed() else {(b, a) for a, b in pairs}
    return Counter((cluster_of[a], cluster_of[b]) for a, b in pairs)


def cells(flows):
    """Return the attributes of each edge, and those of each node as its edge to itself."""
    inside = {(n, n): d | {"weight": d["internal_links"]} for n, d in flows.nodes(data=True)}
    return dict(flows.edges) | inside


def messy_graph(kind, seed):
    """Return a graph with self-links, repeats and weights, and labels for most of its pages."""
    rng, G = np.random.default_rng(seed), nx.empty_graph(14, kind)
    for a, b, weight in rng.integers(14, size=(40, 3)).tolist():
        G.add_edge(a, b, weight=weight)
    return G, {page: "ABC"[rng.integers(3)] for page in range(12)}


KINDS = st.sampled_from([nx.DiGraph, nx.Graph, nx.MultiDiGraph, nx.MultiGraph])


@given(KINDS, st.integers(0, 10**6), st.sampled_from([(14, 14), (14, 9), (9, 14)]))
def test_expected_links_against_a_slow_count(kind, seed, sizes):
    G, labels = messy_graph(kind, seed)
    fitted, shown = (G.subgraph(range(size)) for size in sizes)
    groups = wc.from_partition(fitted, {page: labels[page] for page in labels.keys() & fitted})
    counts = slow_counts(shown, groups.membership)
    found = cells(wc.cluster_graph(shown, groups))
    assert {pair: cell["weight"] for pair, cell in found.items() if cell["weight"]} == counts
    for (source, target), cell in found.items():
        starts = sum(count for (a, _), count in counts.items() if a == source)
        ends = sum(count for (_, b), count in counts.items() if b == target)
        assert cell["expected"] * counts.total() == pytest.approx(starts * ends)
        assert cell.get("ratio", 0) * cell["expected"] == pytest.approx(cell["weight"])
        assert source != target or (cell["out_links"], cell["in_links"]) == (starts, ends)


@pytest.mark.parametrize("directed", [True, False])
def test_expected_links_are_the_mean_over_rewired_graphs(directed):
    chances = [[0.1, 0.02, 0.004], [0.002, 0.05, 0.01], [0.03, 0.004, 0.02]]
    G = nx.stochastic_block_model([50, 100, 150], chances, seed=0, directed=True)
    G = G if directed else nx.Graph(G)
    groups = wc.from_partition(G, "block")
    cluster_of, counts = groups.membership, Counter()
    for seed in range(100):
        if directed:
            degrees = [
                [degree[page] for page in range(300)] for degree in (G.in_degree, G.out_degree)
            ]
            links = list(nx.directed_configuration_model(*degrees, seed=seed).edges())
        else:
            degrees = [G.degree[page] for page in range(300)]
            links = list(nx.configuration_model(degrees, seed=seed).edges())
            links += [(b, a) for a, b in links]
        counts.update((cluster_of[a], cluster_of[b]) for a, b in links)
    expected = {pair: cell["expected"] for pair, cell in cells(wc.cluster_graph(G, groups)).items()}
    assert expected == pytest.approx({pair: n / 100 for pair, n in counts.items()}, rel=0.03)


@given(KINDS, st.integers(0, 10**6), st.booleans())
def test_the_internal_share_agrees_with_a_slow_count_and_cluster_graph(kind, seed, is_view):
    G, labels = messy_graph(kind, seed)
    if is_view:
        G = nx.subgraph_view(
            G, filter_node=lambda n: n < 13, filter_edge=lambda *e: (e[0] + e[1]) % 3
        )
    groups = wc.from_partition(G, labels)
    counts, flows = slow_counts(G, groups.membership), wc.cluster_graph(G, groups)
    shares = groups.to_frame()["internal_share"]
    for number in set(flows) - {groups.membership[12]}:
        starts = sum(count for (source, _), count in counts.items() if source == number)
        node = flows.nodes[number]
        assert (node["internal_links"], node["out_links"]) == (counts[number, number], starts)
        share = counts[number, number] / starts if starts else np.nan
        assert shares[number] == pytest.approx(share, abs=1e-6, nan_ok=True)


@pytest.mark.parametrize("kind", [nx.DiGraph, nx.Graph])
def test_titles_are_those_of_the_top_hub_and_authority_within_each_cluster(kind):
    G = kind(wc.load_dataset("postgres"))
    groups = wc.from_partition(G, "label", semantic=False)
    for number, row in groups.to_frame().head(5).iterrows():
        part = nx.DiGraph(G.subgraph(groups[number]).to_directed().edges())
        for role, scores in zip(("hub", "authority"), nx.hits(part), strict=True):
            assert row[f"{role}_title"] == G.nodes[row[role]]["title"]
            if kind is nx.DiGraph:
                assert scores[row[role]] == pytest.approx(max(scores.values()), rel=1e-3)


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
        assert set(table["source"]) >= {page for page in G if 0 < G.in_degree(page) < 50}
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
    left = np.float32(rng.integers(3, size=(6, 5)))
    found = best_products(sparse.csr_array(left), sparse.csr_array(dense), count).toarray()
    assert (found == best_entries(sparse.csr_array(left @ dense), count).toarray()).all()
    first, second = rng.integers(5, size=(2, 12))
    products = pair_products(sparse.csr_array(dense), first, second)
    assert (products == (dense @ dense.T)[first, second]).all()
