import json
from pathlib import Path

import networkx as nx
import numpy as np
import pytest

import webgraph_cluster as wc
from benchmarks.trust import random_hosts, share_placed

from . import samples
from .samples import SITE

METHODS = [
    wc.cluster,
    wc.hits_clusters,
    wc.kmedoids,
    wc.ngram_kmeans,
    lambda G, k: wc.average_link(G, measure="combined").cut(k),
]


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("name", ["saved.json", "saved.json.gz"])
def test_a_loaded_clustering_assigns_exactly_as_the_original(shop, tmp_path, method, name):
    groups, new = method(shop, 3), samples.shop(seed=1)
    groups.save(tmp_path / name)
    loaded = wc.Clustering.load(tmp_path / name)
    assert loaded.to_frame().equals(groups.to_frame())
    assert (loaded.parameters, loaded.scores) == (groups.parameters, groups.scores)
    placed, again = wc.assign(new, groups), wc.assign(new, loaded)
    assert (placed.membership, placed.scores) == (again.membership, again.scores)
    number_of = {shop.nodes[center]["label"]: n for n, center in enumerate(groups.centers)}
    assert placed.membership == {node: number_of[label] for node, label in new.nodes(data="label")}


def test_known_pages_stay_and_strangers_are_unplaced(shop):
    groups = wc.cluster(shop, 3)
    wc.add_pages(shop, ["https://zzz.test/qqq"])
    placed = wc.assign(shop, groups)
    assert list(placed) == [*groups, {"https://zzz.test/qqq"}]
    assert placed.names == [*groups.names, "(unplaced)"]


def test_links_place_pages_through_other_new_pages():
    G = nx.disjoint_union(nx.complete_graph(6), nx.complete_graph(5))
    groups = wc.cluster(G, 2)
    nx.add_path(G, [7, 20, 21, 22])
    assert wc.assign(G, groups)[1] == {6, 7, 8, 9, 10, 20, 21, 22}


def test_nodes_keep_their_types(tmp_path):
    groups = wc.cluster(nx.Graph([(1, (2, "x")), ("1", 3.5)]), 2)
    groups.save(tmp_path / "saved.json")
    assert wc.Clustering.load(tmp_path / "saved.json") == groups


def test_format_version_1_still_opens():
    groups = wc.Clustering.load(Path(__file__).parent / "data/saved/v1/shop.json")
    assert groups.names == [
        "ankle boots heel",
        "recipes simmer campfire",
        "pitch tents canvas",
        "(unplaced)",
    ]
    assert [len(group) for group in groups] == [4, 4, 4, 1]
    pages = [
        {"url": f"{SITE}/sale/tent-poles"},
        {"url": f"{SITE}/1", "title": "Leather laces"},
        {"url": f"{SITE}/x", "text": "simmering stews"},
        {"url": f"{SITE}/y", "embedding": [0, 0, 1]},
    ]
    placed = wc.assign(wc.from_pages(pages), groups)
    assert [placed.membership[page["url"]] for page in pages] == [2, 0, 1, 1]
    assert [placed.scores[page["url"]] for page in pages] == pytest.approx(
        [0.08, 0.0916, 0.0335, 0.1294], abs=2e-4
    )


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda text: text[: len(text) // 2], "damaged"),
        (lambda text: text.replace('"labels":[0', '"labels":[1'), "damaged"),
        (lambda text: "", "damaged"),
        (lambda text: "[1, 2]", "no saved clustering"),
        (lambda text: json.dumps(json.loads(text) | {"version": 99}), "newer.*Upgrade"),
    ],
)
def test_damaged_and_newer_files(shop, tmp_path, damage, message):
    path = tmp_path / "saved.json"
    wc.cluster(shop, 3).save(path)
    path.write_text(damage(path.read_text()))
    with pytest.raises(wc.InputError, match=message):
        wc.Clustering.load(path)


def test_similar_pages_of_a_member_and_of_a_new_url(shop):
    page = min(shop)
    found = wc.similar_pages(shop, page.upper().replace(page[19:].upper(), page[19:]), top=5)
    assert [shop.nodes[node]["label"] for node, _ in found] == ["boots"] * 5
    assert page not in dict(found)
    assert sorted(dict(found).values(), reverse=True) == list(dict(found).values())
    assert "/tents/" in wc.similar_pages(shop, f"{SITE}/tents/new", top=1)[0][0]


PAPERS_METHODS = {
    "ngram_kmeans": lambda G: wc.ngram_kmeans(G, 12, n_init=1),
    "ngram_kmeans, merged down": lambda G: wc.ngram_kmeans(
        G, 5, n=3, initial_clusters=20, n_init=1
    ),
    "hits_clusters": wc.hits_clusters,
    "hits_clusters, given a count": lambda G: wc.hits_clusters(G, 12),
    "kmedoids": lambda G: wc.kmedoids(G, 12),
    "kmedoids by ngram": lambda G: wc.kmedoids(G, 12, measure="ngram"),
    "kmedoids by urlsim": lambda G: wc.kmedoids(G, 12, measure=wc.URLSim(normalize=True)),
}


@pytest.mark.parametrize("method", PAPERS_METHODS)
def test_copies_return_to_their_cluster_by_its_own_measure(method, tmp_path):
    G = wc.load_dataset("postgres")
    G = G.subgraph(sorted(G)[::3])
    PAPERS_METHODS[method](G).save(tmp_path / "saved.json")
    groups = wc.Clustering.load(tmp_path / "saved.json")
    copy_of = {page: page.replace("https:", "http:") for page in G}
    placed = wc.assign(nx.relabel_nodes(G, copy_of), groups)
    assert not set(placed.membership) & set(G)
    assert np.mean([placed.membership[copy_of[p]] == groups.membership[p] for p in G]) > 0.98


def test_a_saved_clustering_folds_urls_as_its_graph_did(tmp_path):
    G = wc.read(
        [f"{SITE}/{folder}/{n}" for folder in ("boots", "tents") for n in (1, 2)], fold=True
    )
    wc.from_partition(G, {f"{SITE}/boots/1": "odd", f"{SITE}/boots/2": "even"}).save(tmp_path / "c")
    typed = ["http://www.example.com/boots/1/", f"{SITE}/boots/2?utm_source=mail"]
    placed = wc.assign(wc.from_pages(typed), wc.Clustering.load(tmp_path / "c"))
    assert [placed.names[placed.membership[url]] for url in typed] == ["odd", "even"]


def test_a_combined_tree_of_embeddings_places_new_pages():
    vectors = np.eye(2).repeat(5, axis=0) + np.random.default_rng(0).random((10, 2)) / 5
    G = wc.from_pages({"url": f"p{n}", "embedding": vector} for n, vector in enumerate(vectors))
    groups = wc.average_link(G, measure="combined").cut(2)
    assert min(groups.scores.values()) > 0
    placed = wc.assign(wc.from_pages([{"url": "new", "embedding": [0, 1]}]), groups)
    assert placed.membership["new"] == groups.membership["p9"]


def test_equal_clusterings_with_other_models_keep_their_own_features(shop):
    by_url, by_text = (wc.cluster(shop, 3, weights={name: 1}) for name in ("url", "text"))
    alone = wc.similar_pages(shop, min(shop), clustering=wc.cluster(shop, 3, weights={"text": 1}))
    assert by_url == by_text
    assert wc.similar_pages(shop, min(shop), clustering=by_url) != alone
    assert wc.similar_pages(shop, min(shop), clustering=by_text) == alone


@pytest.mark.parametrize("fit", [wc.cluster, lambda G: wc.from_partition(G, "label")])
def test_few_unrelated_urls_are_placed_and_most_of_the_same_site(fit, tmp_path):
    labels = sorted(wc.load_dataset("postgres").nodes(data="label"))
    pages = [{"url": url, "label": label} for url, label in labels]
    new = pages[::4]
    fit(wc.from_pages(page for page in pages if page not in new)).save(tmp_path / "saved.json")
    groups = wc.Clustering.load(tmp_path / "saved.json")
    assert groups.weights["semantic"] > 0.3
    assert share_placed(random_hosts(200), groups) <= 0.1
    assert share_placed(wc.from_pages(new), groups) >= 0.92


def test_explain_agrees_with_assign_on_what_is_unplaced():
    G = wc.load_dataset("postgres")
    groups = wc.from_partition(G, "label", semantic=False)
    new = wc.from_pages([*sorted(wc.load_dataset("homepages"))[::60], f"{SITE}/sql-create-rule"])
    unplaced = wc.assign(new, groups).unplaced
    assert 0 < len(unplaced) < len(new)
    assert {p for p in new if wc.explain(new, groups, p)["cluster"][0] == "(unplaced)"} == unplaced


def test_a_title_places_a_page_whose_url_says_nothing(shop):
    new = wc.from_pages([{"url": f"{SITE}/p/8841", "title": "canvas poles"}])
    placed = wc.assign(new, wc.from_partition(shop, "label"))
    assert placed.names[placed.membership[f"{SITE}/p/8841"]] == "tents"
