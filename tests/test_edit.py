from pathlib import Path

import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import webgraph_cluster as wc
from webgraph_cluster._graph.pages import Pages
from webgraph_cluster._plotting.colors import cluster_colors
from webgraph_cluster._topics.model.scoring import encode
from webgraph_cluster._topics.model.sums import regrouped, with_moves

from . import samples
from .samples import SITE, by_label
from .test_assign import METHODS

SHOP = samples.shop()
FITTED = wc.cluster(SHOP, 5)


def described(groups):
    rows = zip(groups.names, groups, cluster_colors(groups), strict=True)
    return {name: (members, color) for name, members, color in rows}


def name_of(groups, page):
    return groups.names[groups.membership[page]]


def assert_same_sums(a, b):
    assert a._model.sizes.tolist() == b._model.sizes.tolist()
    for name, profile in a._model.profiles.items():
        assert (profile.sums != b._model.profiles[name].sums).nnz == 0


@pytest.fixture
def groups(shop):
    return wc.from_partition(shop, "label")


def test_rename_by_name_or_number_and_swap(shop):
    before = wc.cluster(shop, 3)
    after = before.rename({before.names[0]: before.names[1], np.int64(1): before.names[0], 2: "=C"})
    assert after.names == [before.names[1], before.names[0], "=C"]
    assert (after, cluster_colors(after)) == (before, cluster_colors(before))


def test_a_merge_is_the_fit_of_the_merged_partition(shop, groups):
    merged = wc.merge_clusters(shop, groups, ["recipes", "boots"])
    assert merged.names == ["recipes", "tents"]
    assert described(merged)["tents"] == described(groups)["tents"]
    assert_same_sums(merged, wc.from_partition(shop, [groups[0] | groups[1], groups[2]]))
    assert_same_sums(merged, wc.merge_clusters(nx.DiGraph(), groups, [0, 1]))


def test_a_merged_cluster_is_named_afresh_unless_the_user_named_a_part(shop):
    fitted = wc.cluster(shop, 3)
    assert wc.merge_clusters(shop, fitted, [0, 1]).names[0] not in fitted.names
    assert wc.merge_clusters(shop, fitted.rename({1: "Mine"}), [0, 1]).names[0] == "Mine"
    assert wc.merge_clusters(shop, fitted, [0, 1], name=fitted.names[1]).names[0] == fitted.names[1]


@pytest.mark.parametrize("count", [2, None])
def test_a_split_undoes_a_merge(shop, groups, count):
    merged = wc.merge_clusters(shop, groups, [0, 2], name="Gear")
    split = wc.split_cluster(shop, merged, "Gear", count)
    assert set(split) == by_label(shop)
    assert split.names[:2] == ["Gear", "recipes"]
    assert len(set(cluster_colors(split))) == 3
    assert_same_sums(split, groups)


def test_a_move_teaches_the_model_and_can_be_undone(shop, groups):
    wc.add_pages(shop, [{"url": f"{SITE}/boots/{n}", "title": "gaiters"} for n in range(3)])
    groups = wc.from_partition(shop, {p: p.split("/")[3] for p in shop})
    gaiters, new = (
        [f"{SITE}/boots/{n}#x" for n in range(3)],
        wc.from_pages([{"url": "new", "title": "gaiters"}]),
    )
    moved = wc.move_pages(shop, groups, gaiters, "tents")
    assert [name_of(wc.assign(new, g), "new") for g in (groups, moved)] == ["boots", "tents"]
    back = wc.move_pages(shop, moved, gaiters, 0)
    assert (back, back.scores) == (groups, groups.scores)
    assert back.to_frame().equals(groups.to_frame())
    assert_same_sums(back, groups)


def test_clusters_come_and_go_with_their_pages(shop, groups):
    page = min(shop)
    made = wc.move_pages(shop, groups, page, "Sale", create=True)
    assert (made.names[-1], made[-1], made.centers[-1]) == ("Sale", {page}, page)
    assert wc.move_pages(shop, made, page, "boots").names == groups.names
    aside = wc.move_pages(shop, groups, groups[0], "(unplaced)")
    assert aside.names == wc.assign(shop, aside).names == ["recipes", "tents", "(unplaced)"]
    assert set(wc.merge_clusters(shop, aside, ["tents", "(unplaced)"])[1]) == groups[0] | groups[2]


def test_unplaced_pages_can_be_split_into_clusters(shop):
    boots = wc.from_partition(shop, {"Boots": [page for page in shop if "/boots/" in page]})
    assert set(wc.split_cluster(shop, boots, "(unplaced)", 2)) == by_label(shop)


@pytest.mark.parametrize("method", METHODS)
def test_edits_survive_save_load_and_assign(shop, method, tmp_path):
    def holding(groups, topic):
        return groups.membership[max(page for page in shop if f"/{topic}/" in page)]

    groups, page = method(shop, 3), min(shop)
    groups = wc.merge_clusters(shop, groups, [holding(groups, "boots"), holding(groups, "tents")])
    groups = wc.split_cluster(shop, groups, holding(groups, "boots"), 2)
    groups = wc.merge_clusters(
        shop, groups, [holding(groups, t) for t in ("recipes", "tents")], name="Camp"
    )
    groups = wc.move_pages(shop, groups.rename({holding(groups, "boots"): "Feet"}), page, "Camp")
    groups.save(tmp_path / "saved.json")
    loaded = wc.Clustering.load(tmp_path / "saved.json")
    assert described(loaded) == described(groups) == described(wc.assign(shop, loaded))
    new = samples.shop(seed=1)
    placed = wc.assign(new, loaded)
    right = [
        name_of(placed, p) == ("Feet" if "/boots/" in p else "Camp") for p in set(new) - set(shop)
    ]
    assert np.mean(right) > 0.9
    assert wc.split_cluster(shop, loaded, "Camp", 2).names[:2] == groups.names


def test_pages_that_assign_placed_are_edited_without_harm_to_the_fit(shop, groups):
    new = samples.shop(seed=1)
    new = new.subgraph(set(new) - set(shop))
    placed = wc.assign(new, groups)
    emptied = wc.move_pages(new, placed, placed[0], "tents")
    assert (emptied.names, len(emptied[0])) == (groups.names, 0)
    assert name_of(wc.assign(shop, emptied), min(shop)) == "boots"


def test_a_clustering_of_the_first_format_can_be_edited_and_explained():
    groups = wc.Clustering.load(Path(__file__).parent / "data/saved/v1/shop.json")
    G = wc.from_pages(list(groups.membership))
    edited = wc.merge_clusters(G, groups, [0, 2], name="Gear")
    edited = wc.move_pages(G, edited, min(groups[0]), 1)
    assert [len(group) for group in edited] == [7, 5, 1]
    assert wc.explain(G, edited, f"{SITE}/sale/tent-poles")["cluster"][0] == "Gear"


edits = st.tuples(st.sampled_from(["merge", "split", "move", "rename"]), *[st.integers(0, 35)] * 2)


@settings(max_examples=25)
@given(st.lists(edits, max_size=4))
def test_any_edits_leave_the_others_alone_and_the_sums_exact(steps):
    groups, pages = FITTED, sorted(SHOP)
    for step, (kind, a, b) in enumerate(steps):
        first, second = (groups.membership[pages[row]] for row in (a, b))
        if kind == "merge" and first != second:
            after = wc.merge_clusters(SHOP, groups, [first, second])
        elif kind == "split" and len(groups[first]) > 1:
            after = wc.split_cluster(SHOP, groups, first, 2)
        elif kind == "move":
            after = wc.move_pages(SHOP, groups, pages[a], second)
        else:
            after = groups.rename({first: f"Name {step}"})
        others = set(groups.names) - {groups.names[first], groups.names[second]}
        assert all(described(after)[name] == described(groups)[name] for name in others)
        assert nx.community.is_partition(SHOP, after)
        assert len(set(after.names)) == len(set(cluster_colors(after))) == len(after)
        groups = after
    model = groups._model
    vectors = encode(Pages.of(SHOP), model, 1)
    blank = regrouped(model, np.full(model.n_clusters, -1), model.n_clusters)
    afresh = with_moves(blank, vectors, np.full(len(pages), -1), groups._placement.homes)
    for name, profile in model.profiles.items():
        assert (profile.sums != afresh.profiles[name].sums).nnz == 0


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda G, g: g.rename({"bots": "x"}), "no cluster 'bots'.*such as 'boots'"),
        (lambda G, g: g.rename({-1: "x"}), "no cluster -1"),
        (lambda G, g: g.rename({0: "tents"}), "Two clusters would be named 'tents'"),
        (lambda G, g: g.rename({0: "x", 1: "x"}), "named 'x'"),
        (lambda G, g: g.rename({0: "x", "boots": "y"}), "two names"),
        (lambda G, g: g.rename({0: " "}), "not blank"),
        (lambda G, g: g.rename({0: "(unplaced)"}), "in no cluster"),
        (lambda G, g: g.rename(["x"]), "takes a dict"),
        (lambda G, g: wc.merge_clusters(G, g, [0, "boots"]), "two or more"),
        (lambda G, g: wc.merge_clusters(G, g, "boots"), "two or more"),
        (lambda G, g: wc.merge_clusters(G, g, [0, 3]), "no cluster 3"),
        (lambda G, g: wc.merge_clusters(G, g, [0, 1], name="tents"), "named 'tents'"),
        (lambda G, g: wc.split_cluster(G, g, "boots", 13), "'boots' in 13.* 12 pages"),
        (lambda G, g: wc.split_cluster(G, g, "boots", 1), "2 or more"),
        (lambda G, g: wc.move_pages(G, g, [f"{SITE}/gone"], 0), "/gone' is not in this graph"),
        (lambda G, g: wc.move_pages(G, g, min(G), "sale"), "no cluster 'sale'"),
        (lambda G, g: wc.move_pages(G, g, min(G), "tents", create=True), "named 'tents'"),
        (lambda G, g: wc.move_pages(nx.empty_graph(["x"]), g, "x", 0), "not hold the page 'x'"),
    ],
)
def test_bad_edits_are_named(shop, groups, edit, message):
    with pytest.raises(wc.InputError, match=message):
        edit(shop, groups)


def test_an_edit_through_a_view_does_not_describe_a_cluster_by_a_few_pages(shop):
    groups = wc.cluster(shop, 3)
    page = min(groups[0])
    moved = wc.move_pages(shop.subgraph(groups[0]), groups, page, 1)
    assert (moved.keywords[1], moved.centers[1]) == (groups.keywords[1], groups.centers[1])
    assert page not in dict(moved.authorities[0])
    split = wc.split_cluster(shop.subgraph(sorted(groups[0])[:4]), groups, 0, 2)
    assert split.names[:3] == groups.names


def test_a_bare_partition_goes_by_its_own_numbers(shop):
    boots, recipes, tents = sorted(by_label(shop), key=min)
    labels = {page: n for n, group in ((30, boots), (20, recipes), (10, tents)) for page in group}
    assert set(wc.merge_clusters(shop, labels, [10, 20])) == {boots, recipes | tents}
    assert recipes | tents in wc.split_cluster(shop, [boots, recipes | tents], 0, 2)
