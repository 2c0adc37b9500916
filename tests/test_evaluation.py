from itertools import combinations

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import pdist, squareform
from scipy.stats import spearmanr
from sklearn.metrics import adjusted_mutual_info_score as ami

import webgraph_cluster as wc
from webgraph_cluster._features.paper_vectors import ngram_vectors

from . import samples
from .samples import by_label, site


@given(st.lists(st.integers(0, 3), min_size=12, max_size=12).filter(lambda n: len(set(n)) > 1))
def test_c_index_by_its_definition(numbers):
    G = samples.shop(4)
    distance = 1 - wc.similarity_matrix(G, measure="text").astype(float)
    pairs = list(combinations(range(12), 2))
    within = [distance[pair] for pair in pairs if numbers[pair[0]] == numbers[pair[1]]]
    ordered = sorted(distance[pair] for pair in pairs)
    least, most = sum(ordered[: len(within)]), sum(ordered[-len(within) :])
    found = wc.c_index(G, dict(zip(sorted(G), numbers, strict=True)))
    assert found == pytest.approx((sum(within) - least) / (most - least), abs=1e-6)


def test_c_index_is_undefined_for_trivial_clusterings(shop):
    assert np.isnan(wc.c_index(shop, [set(shop)]))
    assert np.isnan(wc.c_index(shop, [{node} for node in shop]))


def test_rank_correlation_is_spearmans(shop):
    distances = pdist(ngram_vectors(sorted(shop), 2).toarray()).round(9)
    similarities = squareform(wc.similarity_matrix(shop), checks=False)
    assert wc.rank_correlation(shop) == pytest.approx(
        spearmanr(-distances, similarities)[0], abs=1e-3
    )
    assert wc.rank_correlation(shop, "text", "text") == pytest.approx(1)


def test_rank_correlation_on_webkb(task):
    assert wc.rank_correlation(task("webkb_courses")) == pytest.approx(0.79, abs=0.01)


def test_samples_are_seeded_and_announced(shop):
    groups = wc.ngram_kmeans(shop, 5)
    for score in (
        lambda: wc.c_index(shop, groups, sample_size=20),
        lambda: wc.rank_correlation(shop, sample_size=20),
    ):
        with pytest.warns(wc.WebgraphWarning, match="sample of 20 of 36"):
            assert score() == score()


def test_evaluate_several_with_and_without_labels(shop):
    table = wc.evaluate(shop, [wc.cluster(shop, 3), wc.cluster(shop, 1), list(by_label(shop))])
    assert list(table.index) == ["cluster", "cluster 2", "clustering"]
    assert table["ami"].tolist() == table["ari"].tolist() == [1, 0, 1]
    assert table["purity"].tolist() == pytest.approx([1, 1 / 3, 1])
    assert table["baseline"].tolist() == pytest.approx([1 / 3] * 3)
    assert table["largest_share"].tolist() == pytest.approx([1 / 3, 1, 1 / 3])
    G = nx.DiGraph(shop.edges())
    assert list(wc.evaluate(G, wc.cluster(G, 3))) == [
        "n_clusters",
        "largest_share",
        "unplaced_share",
        "c_index",
        "modularity",
        "stability",
    ]


def test_missing_labels_are_refused_or_counted(shop):
    groups = wc.cluster(shop, 3)
    with pytest.raises(wc.InputError, match="no page has a 'topic'"):
        wc.purity(shop, groups, label="topic")
    del shop.nodes[min(shop)]["label"]
    with pytest.warns(wc.WebgraphWarning, match="leave out 1 page with no 'label'"):
        assert wc.purity(shop, groups) == 1
    with pytest.raises(wc.InputError, match="none of this graph's pages"):
        wc.purity(site("/other"), groups)


def test_keyword_accuracy(shop):
    table = wc.keyword_accuracy(shop, {"tents": "zzz"})
    assert table["rank"].fillna(0).to_dict() == {"boots": 2, "recipes": 2, "tents": 0}
    assert not table.loc["tents", "in_top"]


@pytest.mark.parametrize("kind", [nx.DiGraph, nx.Graph])
def test_modularity_is_that_of_networkx(shop, kind):
    G = kind(shop)
    groups = wc.cluster(G, 5)
    expected = nx.community.modularity(G, groups)
    wc.add_similarity_edges(G, k=3)
    assert wc.evaluate(G, groups)["modularity"].item() == pytest.approx(expected)
    assert wc.evaluate(nx.create_empty_copy(G), groups)["modularity"].isna().all()


def test_every_form_of_a_partition_with_noise_has_the_same_scores(shop):
    pages = sorted(shop)
    labels = {page: -1 if row % 3 else row // 12 for row, page in enumerate(pages)}
    placed = {page: label for page, label in labels.items() if label >= 0}
    nx.set_node_attributes(shop, labels, "peer")
    forms = {
        "dict": labels,
        "series": pd.Series(labels),
        "attribute": "peer",
        "table": pd.DataFrame({"url": pages, "cluster_name": list(map(str, labels.values()))}),
        "lists": {n: [page for page in pages if labels[page] == n] for n in range(-1, 3)},
        "fitted": wc.from_partition(shop, labels, semantic=False),
        "left out": placed,
        "left out, fitted": wc.from_partition(shop, placed, semantic=False),
        "sets": [{page for page in placed if placed[page] == n} for n in range(3)],
    }
    table = wc.evaluate(shop, forms).round(9)
    truth = [shop.nodes[page]["label"] for page in pages]
    assert len(table.drop_duplicates()) == 1
    assert table["ami"]["dict"] == pytest.approx(ami(truth, list(labels.values())))
    assert table.loc["dict", ["n_clusters", "unplaced_share"]].tolist() == pytest.approx([3, 2 / 3])
    for form in forms.values():
        assert wc.purity(shop, form) == pytest.approx(table["purity"]["dict"])
        assert wc.c_index(shop, form) == pytest.approx(table["c_index"]["dict"])


def planted(count, size, directed=False):
    G = nx.planted_partition_graph(count, size, 10 / size, 0.5 / (count * size), 0, directed)
    return G, {page: page // size for page in G}


@pytest.mark.parametrize("directed", [False, True])
@pytest.mark.parametrize(("count", "size"), [(2, 150), (10, 30), (60, 12)])
def test_stability_tells_real_partitions_from_random_ones_at_any_scale(count, size, directed):
    G, labels = planted(count, size, directed)
    rng = np.random.default_rng(0)
    partitions = {
        "planted": labels,
        "Louvain": nx.community.louvain_communities(G, seed=0),
        "blurred": {
            page: n if page % 4 else int(rng.integers(count)) for page, n in labels.items()
        },
        "random": dict(zip(labels, rng.permutation(list(labels.values())).tolist(), strict=True)),
    }
    found = wc.evaluate(G, partitions)["stability"]
    assert found["planted"] > 0.95
    assert found["Louvain"] > 0.8
    assert found["random"] + 0.15 < found["blurred"] < 0.85
    assert found["random"] < max(1 / count, 0.15)
    for name in ("random", "blurred"):  # the other rows have no say
        assert wc.evaluate(G, partitions[name])["stability"].item() == found[name]


def test_communities_of_a_random_graph_are_not_stable():
    G = nx.gnm_random_graph(400, 2000, seed=0)
    table = wc.evaluate(G, nx.community.louvain_communities(G, seed=0))
    assert table["stability"].item() < 0.3 < table["modularity"].item() + 0.05


@pytest.mark.parametrize("links_only", [False, True])
def test_stability_is_near_that_of_the_clusters_own_table(links_only):
    G = wc.load_dataset("postgres")
    G = nx.convert_node_labels_to_integers(nx.DiGraph(G.edges())) if links_only else G
    groups = wc.cluster(G, semantic=False)
    own = groups.to_frame().dropna(subset="stability")
    expected = np.average(own["stability"], weights=own["size"])
    assert wc.evaluate(G, groups)["stability"].item() == pytest.approx(expected, abs=0.05)


def test_stability_gains_nothing_from_lone_or_unplaced_pages():
    G, labels = planted(4, 30)
    whole = wc.evaluate(G, labels)["stability"].item()
    assert wc.evaluate(G, labels | dict.fromkeys(range(0, 120, 2), -1))["stability"].item() < 0.5
    G.add_nodes_from(range(200, 300))
    assert wc.evaluate(G, labels | dict.fromkeys(range(200, 300), 0))["stability"].item() == whole
    assert wc.evaluate(nx.empty_graph(4), [{0, 1}, {2, 3}])["stability"].isna().all()


def test_stability_in_stored_edges():
    G, labels = planted(4, 30)
    across = {page: page % 4 for page in G}
    G = nx.MultiDiGraph(G)
    pairs = [(a, b) for a, b in combinations(G, 2) if across[a] == across[b]]
    G.add_edges_from((a, b, "urlsim", {"kind": "urlsim", "weight": 1.0}) for a, b in pairs)
    for measure, best in ((None, "links"), ("edges", "edges")):
        found = wc.evaluate(G, {"links": labels, "edges": across}, measure=measure)["stability"]
        assert found[best] > 0.95
        assert found.min() < 0.3


def test_stability_of_a_sample_of_texts():
    rng = np.random.default_rng(0)
    words = [[f"{a}{b}{c}x" for b in "bcdfg" for c in "aeiou"] for a in "klmn"]
    G = nx.empty_graph(2000)
    for page in G:
        G.nodes[page]["text"] = " ".join(rng.choice(words[page % 4], 12))
    partitions = {"topics": {n: n % 4 for n in G}, "random": {n: n // 500 for n in G}}
    with pytest.warns(wc.WebgraphWarning, match="sample of 300"):
        found = wc.evaluate(G, partitions, sample_size=300)["stability"]
    assert found["topics"] > 0.95
    assert found["random"] < 0.25
