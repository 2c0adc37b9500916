import networkx as nx
import numpy as np
import pandas as pd
import pytest

import webgraph_cluster as wc

from .samples import SITE, site
from .test_assign import METHODS


@pytest.mark.parametrize("method", [*METHODS, lambda G, k: wc.average_link(G).cut(k)])
def test_the_parts_add_up_to_the_score_and_agree_with_the_table(shop, method, tmp_path):
    groups = method(shop, 4)
    wc.write_tables(shop, groups, tmp_path)
    rows = pd.read_csv(tmp_path / "pages.csv", na_filter=False)
    for row in rows[::5].itertuples():
        table = wc.explain(shop, groups, row.url)
        fits = table.groupby("cluster", sort=False)["score"].sum()
        assert list(table) == ["cluster", "signal", "score", "evidence"]
        assert [*fits.index, ""][:2] == [row.cluster_name, row.runner_up]
        assert 1 - 0.5 ** fits.iloc[0] == pytest.approx(row.cluster_score, abs=1e-3)
        assert table["evidence"][table["score"] > 0].all()


def test_evidence_is_what_other_members_share():
    pages = {
        "a": ("Hiking boots", "leather laces, leather soles and a canvas bag", "boots"),
        "b": ("Hikingboots", "leather soles", "boots"),
        "c": ("Boots", "soles", "boots"),
        "d": ("Tents", "canvas bags with poles", "tents"),
        "e": ("Tents", "poles and laces", "tents"),
    }
    records = [
        dict(zip(("url", "title", "text", "label"), (k, *v), strict=True)) for k, v in pages.items()
    ]
    G = wc.from_pages(records, [("a", "b"), ("c", "a"), ("a", "d")])
    evidence = wc.explain(G, "label", "a").set_index(["cluster", "signal"])["evidence"]
    assert evidence["boots"].to_dict() == {
        "title": "boots, ~hiking",
        "text": "leather, soles",
        "links": "2 of its 3 linked pages: b, c",
    }
    assert set(evidence["tents", "text"].split(", ")) == {"bag", "canvas", "laces"}
    assert evidence["tents", "title"] == ""


def test_a_misplaced_page_shows_a_better_runner_up(shop):
    page = min(shop)
    moved = wc.move_pages(shop, wc.from_partition(shop, "label"), page, "tents")
    fits = wc.explain(shop, moved, page, top=2).groupby("cluster", sort=False)["score"].sum()
    assert list(fits.index) == ["tents", "boots"]
    assert fits["boots"] > 5 * fits["tents"]


def test_new_unplaced_and_unknown_pages():
    G = site("/boots/1", "/boots/2", "/tents/3", "/tents/4", "/qqq")
    groups = wc.cluster(G, 2)
    assert wc.explain(G, groups, f"{SITE}/sale/tents")["cluster"][0] == "Tents"
    table = wc.explain(G, groups, f"{SITE}/qqq")
    assert table["cluster"].tolist() == ["(unplaced)"]
    assert "nothing in common" in table["evidence"][0]
    with pytest.raises(wc.InputError, match="'p17' is not in this graph"):
        wc.explain(G, groups, "p17")


@pytest.mark.parametrize("method", [wc.cluster, wc.ngram_kmeans, lambda G, _: wc.url_templates(G)])
def test_similar_pages_by_a_clustering_are_steady_and_follow_the_graph(shop, method):
    groups, page = method(shop, 3), min(shop)
    new = [f"{SITE}/tents/pegs-dome", f"{SITE}/tents/pegs-pegs", f"{SITE}/boots/pegs"]
    together = wc.similar_pages(shop, [page, *new], clustering=groups, top=3)
    for asked, found in together.items():
        assert wc.similar_pages(shop, asked, clustering=groups, top=3) == found
    assert {shop.nodes[other]["label"] for other, _ in together[page]} == {"boots"}
    assert {shop.nodes[other]["label"] for other, _ in together[new[0]]} == {"tents"}

    shop.remove_node(together[page][0][0])
    shop.nodes[page].update(shop.nodes[max(shop)])
    changed = wc.similar_pages(shop, page, clustering=groups)
    assert changed == wc.similar_pages(shop, page, clustering=groups.rename({})) != together[page]


def test_similar_pages_see_an_embedding_that_was_changed_in_place():
    vectors = np.eye(3).repeat(4, axis=0) + np.random.default_rng(0).random((12, 3)) / 10
    G = nx.DiGraph()
    G.add_nodes_from((10 + n, {"embedding": vector}) for n, vector in enumerate(vectors))
    groups = wc.cluster(G, 3)
    assert wc.similar_pages(G, 10, clustering=groups)[0][0] < 14
    vectors[0] = vectors[-1]
    assert wc.similar_pages(G, 10, clustering=groups)[0][0] == 21
