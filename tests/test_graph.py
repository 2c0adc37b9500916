import gc
import weakref

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import webgraph_cluster as wc
from webgraph_cluster._graph.pages import Pages

from .samples import SITE, links_between, site


def test_repeats_are_counted_and_self_links_dropped():
    with pytest.warns(wc.WebgraphWarning, match="self-links: 1; repeated links: 1"):
        G = links_between("a b", "a#top b", "a a#x")
    assert type(G) is nx.MultiDiGraph
    assert list(G.edges(keys=True, data=True)) == [
        (f"{SITE}/a", f"{SITE}/b", "link", {"kind": "link", "count": 2})
    ]
    wc.add_pages(G, [{"url": f"{SITE}/a", "title": "A"}], [(f"{SITE}/a", f"{SITE}/b")])
    assert G[f"{SITE}/a"][f"{SITE}/b"]["link"]["count"] == 3
    assert G.nodes[f"{SITE}/a"]["title"] == "A"


def test_dataframes_keep_their_columns_and_lose_their_gaps():
    pages = pd.DataFrame({"URL": ["a.org/1", "a.org/2"], "Title": ["One", np.nan], "rank": [1, 2]})
    links = pd.DataFrame({"source": ["a.org/1"], "target": ["a.org/3"], "anchor": ["three"]})
    G = wc.from_pages(pages, links)
    assert G.nodes["http://a.org/1"] == {"title": "One", "rank": 1, "url_as_typed": "a.org/1"}
    assert "title" not in G.nodes["http://a.org/2"]
    assert G["http://a.org/1"]["http://a.org/3"]["link"]["anchor"] == "three"


def test_passwords_are_never_kept_or_printed():
    secret = "https://user:hunter2@example.com/a"
    with pytest.warns(wc.WebgraphWarning) as caught:
        G = wc.from_pages([{"url": secret, "seen": secret}, secret, "ssh://user:hunter2@a.org/"])
    with pytest.raises(wc.InputError) as error:
        wc.similarity_matrix(G, nodelist=[secret + "b"])
    assert "hunter2" not in f"{G.nodes(data=True)} {caught[0].message} {error.value}"


@pytest.mark.parametrize(
    ("pages", "links", "message"),
    [
        ("https://a.org/", None, "not one str"),
        ([{"address": "a.org"}], None, "no 'url'"),
        ([], [("a", "b", "c")], "source and target"),
    ],
)
def test_malformed_arguments(pages, links, message):
    with pytest.raises(wc.InputError, match=message):
        wc.from_pages(pages, links)


def test_views_are_read_only(shop):
    with pytest.raises(wc.InputError, match="copy"):
        wc.add_pages(wc.link_view(shop), ["a.org"])
    with pytest.raises(wc.InputError, match="copy"):
        wc.add_similarity_edges(wc.link_view(shop))


def test_link_filters():
    pages = [f"https://a.org/{n}" for n in range(8)]
    footer = [(page, target) for page in pages for target in ("https://a.org/", "https://b.org/")]
    content = [
        (pages[0], pages[1]),
        (pages[2], "https://www.a.org/x"),
        ("https://c.org/", "https://a.org/"),
    ]
    G = wc.from_pages([], footer + content)
    wc.add_similarity_edges(G, k=2)
    assert wc.link_view(G).number_of_edges() == 19
    assert wc.link_view(G, scope="internal").number_of_edges() == 10
    assert wc.link_view(G, scope="between_hosts").number_of_edges() == 9
    assert set(wc.link_view(G, sitewide=False).edges()) == set(content)
    assert set(wc.link_view(G, sitewide=False)) == set(G)


def test_similarity_edges_are_the_exact_neighbours_and_replace_earlier_ones(shop):
    links = set(shop.edges(keys=True))
    wc.add_similarity_edges(shop, k=9, measure="ngram")
    wc.add_similarity_edges(shop, k=3)
    matrix, nodes = wc.similarity_matrix(shop, measure=wc.URLSim(normalize=True)), sorted(shop)
    np.fill_diagonal(matrix, -1)
    for node, row in zip(nodes, matrix, strict=True):
        edges = wc.similarity_view(shop).out_edges(node, data="weight")
        assert sorted(w for *_, w in edges) == pytest.approx(np.sort(row)[-3:], rel=1e-5)
        assert all(row[nodes.index(b)] == pytest.approx(w, rel=1e-5) for _, b, w in edges)
    assert set(wc.link_view(shop).edges(keys=True)) == links


def test_all_pairs_or_those_above_a_threshold():
    G = site("/boots/a", "/boots/b", "/zzz")
    wc.add_similarity_edges(G, k=None, measure="urlsim")
    assert G.number_of_edges() == 6
    raw = wc.url_sim(f"{SITE}/boots/a", f"{SITE}/boots/b")
    assert G[f"{SITE}/boots/a"][f"{SITE}/boots/b"]["urlsim"]["weight"] == pytest.approx(raw)
    wc.add_similarity_edges(G, k=None, measure="urlsim", threshold=raw - 1)
    assert G.number_of_edges() == 2


@pytest.mark.parametrize("kind", [nx.DiGraph, nx.Graph])
def test_a_plain_graph_keeps_its_links_beside_similarity_edges(kind):
    G = kind([("http://a.org/boots", "http://a.org/boot"), ("http://a.org/x", "http://a.org/boot")])
    before = wc.hits(G)
    for _ in range(2):
        wc.add_similarity_edges(G, k=2)
    assert wc.hits(G) == before
    assert wc.similarity_matrix(G, measure="edges")[0, 1] == pytest.approx(
        wc.URLSim(normalize=True)("a.org/boots", "a.org/boot")
    )


def extracted(G):
    pages = Pages.of(G)
    return pages.nodes, pages.titles, pages.anchors, pages.h1s, pages.links.toarray().tolist()


@pytest.mark.parametrize(
    "change",
    [
        lambda G: G.add_node("http://a.org/c"),
        lambda G: G.remove_node("http://a.org/b"),
        lambda G: G.nodes["http://a.org/a"]["title"].append("sale"),
        lambda G: G.nodes["http://a.org/b"].update(title="Tents"),
        lambda G: G.nodes["http://a.org/b"].update(h1="Tents"),
        lambda G: G.add_edge("http://a.org/b", "http://a.org/a"),
        lambda G: G.edges["http://a.org/a", "http://a.org/b"].update(weight=3),
        lambda G: G.edges["http://a.org/a", "http://a.org/b"].update(anchor="tents"),
        lambda G: G.clear_edges(),
    ],
)
def test_pages_are_extracted_again_only_once_the_graph_has_changed(change):
    G = nx.DiGraph([("http://a.org/a", "http://a.org/b")])
    G.nodes["http://a.org/a"]["title"] = ["Boots"]
    assert Pages.of(G) is Pages.of(G)
    before = extracted(G)
    change(G)
    assert before != extracted(G) == extracted(G.copy())


def test_extracted_pages_go_with_their_graph():
    G = wc.from_pages(["a.org/a", "a.org/b"])
    pages = weakref.ref(Pages.of(G))
    del G
    gc.collect()
    assert pages() is None
