from unittest.mock import patch

import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.cluster.hierarchy import cophenet, is_monotonic, is_valid_linkage, linkage
from scipy.spatial.distance import squareform

import webgraph_cluster as wc
from webgraph_cluster._clustering.average_link import tree as average_link
from webgraph_cluster._clustering.average_link.best_first import best_first_merges
from webgraph_cluster._clustering.average_link.chain import chain_merges
from webgraph_cluster._clustering.average_link.tree import to_linkage
from webgraph_cluster._similarity.measure import StoredMeasure
from webgraph_cluster._similarity.urlsim_measure import UrlSimMeasure

from .reference import assert_is_average_link
from .samples import shop, site, urls


@given(st.lists(urls, min_size=1, max_size=10), st.sampled_from(["urlsim", "ngram", "ranksum"]))
def test_every_merge_joins_a_closest_pair(found, measure):
    G = wc.from_pages(found)
    assert_is_average_link(
        wc.average_link(G, measure=measure), wc.similarity_matrix(G, measure=measure)
    )


@given(st.integers(3, 14), st.integers(0, 10**6))
def test_the_tree_on_stored_edges_counts_missing_pairs_as_zero(size, seed):
    rng, G = np.random.default_rng(seed), nx.empty_graph(size, nx.MultiDiGraph)
    for a, b in [(0, 1), *rng.integers(size, size=(size, 2)).tolist()]:
        G.add_edge(a, b, kind="urlsim", weight=float(rng.integers(4)))
    assert_is_average_link(
        wc.average_link(G, measure="edges"), wc.similarity_matrix(G, measure="edges")
    )


@pytest.mark.parametrize("stored_rows", [2, 9, 40, 299, None])
def test_any_store_of_rows_gives_scipys_tree(stored_rows):
    rng = np.random.default_rng(stored_rows or 0)
    points = rng.random((300, 3)) * rng.random((300, 1))
    matrix = (points @ points.T + squareform(rng.random(300 * 299 // 2)) / 20).astype("f4")
    if stored_rows:
        ours, heights = to_linkage(*best_first_merges(StoredMeasure(matrix), stored_rows))
    else:
        ours, heights = to_linkage(*chain_merges(matrix.copy()))
    theirs = linkage(heights[0] - squareform(matrix, checks=False).astype(float), "average")
    assert is_valid_linkage(ours)
    assert is_monotonic(ours)
    np.testing.assert_allclose(cophenet(ours), cophenet(theirs), atol=1e-5)


@given(st.lists(urls, min_size=1, max_size=12), st.sampled_from(["urlsim", "ngram"]))
def test_without_a_matrix_every_merge_still_joins_a_closest_pair(found, measure):
    G = wc.from_pages(found)
    with patch.object(average_link, "_ROW_BYTES", 3 * 4 * len(G)):
        tree = wc.average_link(G, measure=measure)
    assert_is_average_link(tree, wc.similarity_matrix(G, measure=measure))


def test_a_small_store_computes_few_rows_twice():
    measure = UrlSimMeasure(sorted(wc.load_dataset("homepages")), wc.URLSim())
    with patch.object(measure, "block", wraps=measure.block) as block:
        best_first_merges(measure, measure.size // 10)
    assert sum(len(call.args[0]) for call in block.call_args_list) < 2 * measure.size


def test_tied_merges_cut_to_the_exact_count():
    tree = wc.average_link(site("/uu/1", "/uu/2", "/vv/3", "/vv/4"))
    assert tree.similarities[0] == tree.similarities[1]
    assert [len(tree.cut(k)) for k in (1, 2, 3, 4)] == [1, 2, 3, 4]
    with pytest.raises(wc.InputError, match="5 clusters from 4 pages"):
        tree.cut(5)


def test_the_tree_as_a_graph(shop):
    tree = wc.average_link(shop).to_networkx()
    assert nx.is_arborescence(tree)
    assert {node for node in tree if not tree.out_degree(node)} == set(shop)
    assert tree.nodes["merge", 34]["size"] == 36


@settings(max_examples=15)  # each names twelve cuts
@given(st.lists(st.sampled_from(["x", "y", "z", None]), min_size=12, max_size=12).filter(any))
def test_the_curve_holds_the_purity_of_every_cut(labels):
    G = shop(4)
    nx.set_node_attributes(G, dict(zip(G, labels, strict=True)), "label")
    tree = wc.average_link(G)
    cuts = [tree.cut(k) for k in range(12, 0, -1)]
    expected = {
        sum(any(G.nodes[n]["label"] for n in group) for group in cut): wc.purity(G, cut)
        for cut in cuts
    }
    curve = wc.purity_curve(G, tree)
    assert dict(zip(curve.n_clusters, curve.purity, strict=True)) == pytest.approx(expected)


def test_table_5_arithmetic():
    purity = 1 - np.minimum(np.arange(579), 9) / 579
    curve = wc.PurityCurve(np.arange(579, 0, -1), purity)
    assert curve.mistakes(0.3) == 9
    assert curve.merging_accuracy(0.3) == pytest.approx(0.9482, abs=5e-5)


def test_table_5_no_mistakes_on_webkb(task):
    G = task("webkb_courses")
    curve = wc.purity_curve(G, wc.average_link(G))
    assert (curve.mistakes(0.3), curve.mistakes(0.5)) == (0, 0)


@pytest.mark.parametrize("name", ["search3a", "search3b"])
def test_url_sim_errs_early_on_search_results_and_evaluate_says_so(task, name):
    G = task(name)
    tree = wc.average_link(G)
    assert 8 <= wc.purity_curve(G, tree).mistakes(0.3) <= 14
    with pytest.warns(wc.WebgraphWarning, match=r"giant cluster.*cluster\(G\)"):
        wc.evaluate(G, tree.cut(3))


def test_the_combined_measure_beats_the_published_accuracy(task):
    graphs = [task(name) for name in ("webkb_courses", "search3a", "search3b", "forum3")]
    curves = [wc.purity_curve(G, wc.average_link(G, measure="combined")) for G in graphs]
    for fraction, published in ((0.3, 0.9482), (0.5, 0.9274)):
        mistakes = sum(curve.mistakes(fraction) for curve in curves)
        assert 1 - mistakes / (fraction * sum(map(len, graphs))) > published


def test_pages_with_nothing_to_go_on_do_not_use_up_a_combined_cut(shop):
    topics = set(wc.average_link(shop, measure="combined").cut(3))
    strays = {"http://qqq.aa/", "http://zzz.bb/", "http://jjj.cc/", "http://vvv.dd/"}
    wc.add_pages(shop, strays)
    groups = wc.average_link(shop, measure="combined", semantic=False).cut(4)
    assert (groups.unplaced, groups.names[-1]) == (strays, "(unplaced)")
    assert set(groups[:3]) == topics


def test_pages_that_are_like_few_others_do_not_leave_one_giant_cluster(task):
    G = task("polblogs")
    assert max(map(len, wc.average_link(G, measure="combined", semantic=False).cut(4))) < 0.7 * len(
        G
    )
