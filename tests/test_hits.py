import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import webgraph_cluster as wc
from webgraph_cluster._features.paper_vectors import term_counts
from webgraph_cluster._graph.pages import Pages

from .samples import SITE, by_label, links_between

EXAMPLE_2 = [
    {"url": "d1", "text": "Cat, dog and cow are domestic animals. The girl has a cat and a dog."},
    {"url": "d2", "text": "Cow, dog and goat are domestic animals. The girl has a dog"},
]
TABLE_1 = {
    "2": [0.029412, 0.001090, 0.000817, 0.000516],
    "3": [0.000000, 0.000437, 0.000203, 0.000205],
    "4": [0.000000, 0.000367, 0.000196, 0.000148],
    "7": [0.000000, 0.000277, 0.000187, 0.000142],
    "8": [0.000000, 0.000229, 0.013889, 0.001998],
}


def shares(G):
    authorities = wc.hits(G)[1]
    return {
        node.rpartition("/")[2]: a / sum(authorities.values()) for node, a in authorities.items()
    }


def test_the_papers_ten_pages():
    G = wc.load_dataset("ten_pages")
    hubs, authorities = wc.hits(G)
    expected = [0.0746, 0.2745, 0, 0, 0, 0.0561, 0.4668, 0.4664, 0.5046, 0.4753]
    assert G.number_of_edges() == 36
    assert [authorities[page] for page in "ABCDEFGHIJ"] == pytest.approx(expected, abs=5e-5)
    assert np.mean(list(authorities.values())) == pytest.approx(0.2318, abs=5e-5)
    assert np.linalg.norm(list(hubs.values())) == pytest.approx(1)
    with pytest.warns(wc.WebgraphWarning, match="no text"):
        assert sorted(wc.hits_clusters(G).centers) == list("BGHIJ")


def test_examples_2_and_3():
    G = wc.from_pages(EXAMPLE_2)
    assert term_counts(Pages.of(G))[1].toarray().tolist() == [
        [1, 2, 1, 2, 1, 1, 0],
        [1, 0, 1, 2, 1, 1, 1],
    ]
    assert wc.similarity_matrix(G, measure="text")[0, 1] == pytest.approx(0.7698, abs=5e-5)


def table_1():
    G = nx.Graph()
    for centroid, cosines in TABLE_1.items():
        for page, cosine in zip("1569", cosines, strict=True):
            G.add_edge(centroid, page, kind="urlsim", weight=cosine)
    return G


@pytest.mark.parametrize(
    ("centroids", "cost"),
    [("23478", 0.046389), ("13478", 0.045736), ("234789", 0.044391), ("123478", 0.016977)],
)
def test_total_costs_of_tables_2_and_3(centroids, cost):
    assert wc.total_cost(table_1(), centroids, measure="edges") == pytest.approx(cost, abs=1e-7)


def test_table_2_from_texts_with_table_1s_nearest_centroids():
    texts = {"2": "ant", "3": "bee", "4": "cow", "7": "doe", "8": "elk"}
    others = {"1": "ant", "5": "ant ant bee", "6": "elk elk ant", "9": "elk elk cow"}
    pages = [{"url": page, "text": text} for page, text in (texts | others).items()]
    groups = wc.hits_clusters(wc.from_pages(pages, [(a, b) for a in others for b in texts]))
    assert sorted("".join(sorted(group)) for group in groups) == ["125", "3", "4", "689", "7"]
    assert groups.total_cost == pytest.approx(1 + 3 * 2 / 5**0.5)


def test_a_repeated_singular_value_gives_one_answer():
    runs = [shares(links_between("a b", "c d")) for _ in range(20)]
    assert all(run == {"a": 0, "b": 0.5, "c": 0, "d": 0.5} for run in runs)


def test_a_home_page_and_its_four():
    G = links_between(*(pair for n in "1234" for pair in (f"home {n}", f"{n} home")))
    assert shares(G) == pytest.approx({"home": 0.5, **dict.fromkeys("1234", 0.125)})


def test_the_weaker_component_starves_unless_asked_otherwise():
    G = links_between("h1 x", "h1 y", "h2 x", "h2 y", "h3 z")
    with pytest.warns(wc.WebgraphWarning, match="weaker component"):
        assert shares(G) == {"h1": 0, "h2": 0, "h3": 0, "x": 0.5, "y": 0.5, "z": 0}
    assert f"{SITE}/z" not in wc.hits_clusters(G).centers
    assert f"{SITE}/z" in wc.hits_clusters(G, per_component=True).centers
    assert f"{SITE}/z" in wc.hits_clusters(G, 3).centers


@pytest.mark.parametrize("size", [2, 3, 7, 10, 49])
@pytest.mark.parametrize("shape", [nx.cycle_graph, nx.complete_graph])
def test_equal_authorities_fall_back_to_one_cluster(shape, size):
    G = nx.relabel_nodes(shape(size, nx.DiGraph), f"{SITE}/{{}}".format)
    with pytest.warns(wc.WebgraphWarning, match="none is above the mean"):
        assert list(wc.hits_clusters(G)) == [set(G)]
    with pytest.warns(wc.WebgraphWarning, match="none is above the mean"):
        assert len(wc.hits_clusters(shape(size, nx.DiGraph))) == 1


@pytest.mark.parametrize("function", [wc.hits, wc.hits_clusters])
def test_no_usable_links(function):
    G = nx.MultiDiGraph([("http://a.org/", "http://a.org/")])
    G.add_node("http://a.org/b")
    wc.add_similarity_edges(G)
    with pytest.raises(wc.InputError, match="no usable links"):
        function(G)


def test_the_cap_warns():
    with pytest.warns(wc.WebgraphWarning, match="did not converge in 2 iterations"):
        wc.hits(wc.load_dataset("ten_pages"), max_iter=2)


@given(
    st.lists(
        st.tuples(st.integers(0, 7), st.integers(0, 7)).filter(lambda e: e[0] != e[1]), min_size=1
    )
)
def test_hits_agrees_with_a_dense_iteration(edges):
    G = nx.DiGraph(edges)
    links, hubs = nx.to_numpy_array(G, sorted(G)), np.ones(len(G))
    for _ in range(3_000):
        authorities = links.T @ hubs / np.linalg.norm(links.T @ hubs)
        hubs = links @ authorities / np.linalg.norm(links @ authorities)
    np.testing.assert_allclose(
        [list(s.values()) for s in wc.hits(G)], [hubs, authorities], atol=1e-6
    )


def test_algorithm_2_is_adding_pages_and_clustering_again():
    G, new = wc.load_dataset("ten_pages"), list("KLMNOP")
    wc.add_pages(G, new, [(page, target) for page in new for target in "AGH"])
    groups = wc.hits_clusters(G)
    assert "A" in groups.centers
    assert set(groups.membership) == set("ABCDEFGHIJKLMNOP")


def test_a_count_picks_authorities_that_differ(shop):
    assert set(wc.hits_clusters(shop, 3)) == by_label(shop)


def test_the_papers_rule_on_a_real_site(task):
    G = task("postgres")
    assert wc.evaluate(G, wc.hits_clusters(G)).loc["hits_clusters", "n_clusters"] == 211


@pytest.mark.parametrize(
    ("name", "k", "target"), [("postgres", 27, 0.35), ("wikispeedia", 15, 0.26)]
)
def test_quality_with_the_true_count(task, name, k, target):
    G = task(name)
    assert wc.evaluate(G, wc.hits_clusters(G, k), sample_size=100)["ami"].item() >= target
