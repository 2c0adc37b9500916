"""Any partition is a result."""

import pickle

import pandas as pd
import pytest

import webgraph_cluster as wc

from .samples import SITE, by_label, site


def labels(G):
    return dict(G.nodes(data="label"))


def pages_by_label(G):
    return {G.nodes[min(group)]["label"]: sorted(group) for group in by_label(G)}


NAMED = {
    "attribute": lambda G: "label",
    "dict by page": labels,
    "dict by name": pages_by_label,
    "dict of tuples": lambda G: {name: tuple(p) for name, p in pages_by_label(G).items()},
    "Series": lambda G: pd.Series(labels(G)),
    "Series of lists": lambda G: pd.Series(pages_by_label(G)),
    "table": lambda G: pd.DataFrame(labels(G).items(), columns=["URL", "cluster_name"]),
    "other spellings": lambda G: {f" {page}#top": name for page, name in labels(G).items()},
    "Clustering": lambda G: wc.from_partition(G, "label"),
}
NUMBERED = {
    "sets": lambda G: sorted(by_label(G), key=min),
    "generator": lambda G: (sorted(group) for group in by_label(G)),
    "numbers": lambda G: pd.Series(labels(G)).astype("category").cat.codes,
    "tuples as labels": lambda G: {page: (name, 1) for page, name in labels(G).items()},
}
FORMS = NAMED | NUMBERED


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_clusters(shop, form):
    groups = wc.from_partition(shop, FORMS[form](shop))
    assert set(groups) == by_label(shop)
    if form in NAMED:
        assert groups.names == ["boots", "recipes", "tents"]
    else:
        assert groups.names == wc.cluster(shop, 3).names


@pytest.mark.parametrize("form", FORMS)
def test_functions_take_every_form(shop, form, tmp_path):
    def given():
        return FORMS[form](shop)

    assert wc.purity(shop, given()) == wc.evaluate(shop, given())["ami"].item() == 1
    assert wc.c_index(shop, given()) == wc.c_index(shop, "label")
    assert set(wc.assign(shop, given())) == by_label(shop)
    wc.write_tables(shop, given(), tmp_path)
    assert pd.read_csv(tmp_path / "clusters.csv")["size"].tolist() == [12] * 3
    wc.write_graph(shop, tmp_path / "graph.gexf", given())
    assert wc.purity(wc.read(tmp_path / "graph.gexf"), "cluster_name") == 1


def test_pictures_take_a_partition(shop, tmp_path):
    for ax in (wc.plot_graph(shop, "label"), wc.plot_keywords(shop, "label")):
        assert any(text.get_text().startswith("recipes") for text in ax.texts)
    leaves = wc.plot_dendrogram(shop, "label").get_yticklabels()
    assert "recipes (12)" in [leaf.get_text() for leaf in leaves]
    legend = wc.plot_dendrogram(wc.average_link(shop), labels(shop)).get_legend()
    assert "recipes" in [text.get_text() for text in legend.get_texts()]
    wc.write_report(shop, "label", tmp_path / "report.html")
    assert '"name":"recipes"' in (tmp_path / "report.html").read_text()


def test_several_partitions_side_by_side(shop):
    table = wc.evaluate(shop, {"labels": "label", "one": pd.Series(0, index=list(shop))})
    assert table["n_clusters"].to_dict() == {"labels": 3, "one": 1}


def test_pages_left_out_are_unplaced_until_assigned(shop):
    few = {name: pages[:3] for name, pages in pages_by_label(shop).items()}
    groups = wc.from_partition(shop, few)
    assert (len(groups.unplaced), groups.names[-1]) == (27, "(unplaced)")
    assert set(wc.assign(shop, groups)) == by_label(shop)
    gaps = pd.Series(labels(shop)).replace({"boots": None, "tents": " "})
    assert wc.from_partition(shop, gaps).names == ["recipes", "(unplaced)"]


def test_signals_are_weighted_by_how_well_they_tell_the_clusters_apart():
    pages = [
        {"url": f"{SITE}/{folder}/{n}", "title": title, "folder": folder}
        for folder in ("news", "blog")
        for n, title in enumerate(["hiking boots", "canvas tents"] * 20)
    ]
    G, new = wc.from_pages(pages), wc.from_pages([{"url": f"{SITE}/news/x", "title": "tents"}])
    for attribute, signal, name in (("title", "title", "canvas tents"), ("folder", "url", "news")):
        groups = wc.from_partition(G, attribute, semantic=False)
        assert max(groups.weights, key=groups.weights.get) == signal
        assert groups.names[wc.assign(new, groups).membership[f"{SITE}/news/x"]] == name


@pytest.mark.parametrize(
    ("partition", "message"),
    [
        ([{f"{SITE}/a"}, {f"{SITE}/a#top", f"{SITE}/b"}], "/a#top' is in two clusters"),
        (pd.Series(["x", "y"], [f"{SITE}/a"] * 2), "/a' is in two clusters, 'x' and 'y'"),
        (pd.Series(["x", "(unplaced)"], [f"{SITE}/a"] * 2), "/a' is in two clusters"),
        ({"x": [f"{SITE}/a", f"{SITE}/gone"]}, "/gone' is not in this graph"),
        ({f"{SITE}/gone": 1}, "/gone' is not in this graph"),
        ({f"{SITE}/a": ["x", "y"]}, "in one cluster"),
        ("topic", "attribute 'topic'"),
        ([f"{SITE}/a"], "set of pages"),
        ({f"{SITE}/a": None}, "no page of this graph in a cluster"),
        (3, "no partition"),
    ],
)
def test_bad_partitions(partition, message):
    with pytest.raises(wc.InputError, match=message):
        wc.from_partition(site("/a", "/b"), partition)


def test_a_view_sees_its_part_of_a_partition(shop):
    view = shop.subgraph(page for page in shop if "/boots/" not in page)
    with pytest.warns(wc.WebgraphWarning, match="nor 11 more"):
        assert wc.from_partition(view, labels(shop)).names == ["recipes", "tents"]


def test_each_cluster_has_its_own_hubs_and_authorities():
    G = wc.load_dataset("postgres")
    groups = wc.from_partition(G, "label")
    for members, *tops in zip(groups, groups.hubs, groups.authorities, strict=True):
        for top, scores in zip(tops, wc.hits(G.subgraph(members)), strict=True):
            assert dict(top) == pytest.approx({page: scores[page] for page, _ in top}, abs=1e-3)
            assert top[0][1] == pytest.approx(max(scores.values()), abs=1e-3)


def test_membership_and_names_are_the_callers_copies(shop, tmp_path):
    groups, untouched, page = wc.cluster(shop, 3), wc.cluster(shop, 3), min(shop)
    assert (type(groups.membership), type(groups.names)) == (dict, list)
    groups.membership[page], groups.scores[page], groups.names[0] = 2, 9.0, "mine"
    for folder, clustering in (("changed", groups), ("untouched", untouched)):
        wc.write_tables(shop, clustering, tmp_path / folder)
    assert (tmp_path / "changed/pages.csv").read_text() == (
        tmp_path / "untouched/pages.csv"
    ).read_text()
    assert wc.purity(shop, groups) == 1
    for again in (wc.assign(shop, groups), pickle.loads(pickle.dumps(groups))):
        assert (again.membership, again.names) == (untouched.membership, untouched.names)


def test_a_tree_is_small_beside_the_text():
    G = wc.load_dataset("postgres")
    text = sum(len(text) for _, text in G.nodes(data="text"))
    assert len(pickle.dumps(wc.average_link(G))) < text / 5


def test_a_table_of_clusters_in_another_encoding_or_letter_case(write):
    G, names = site("/a", "/b", "/c", "/d"), ["0;Обувь", "0;Обувь", "0;ОБУВЬ", "1;обувь"]
    text = "url;cluster;cluster_name\n" + "".join(map("{};{}\n".format, G, names))
    with pytest.warns(wc.WebgraphWarning, match="'ОБУВЬ' is taken to be 'Обувь'"):
        groups = wc.from_partition(G, write(text.encode("cp1251")), encoding="cp1251")
    assert groups.names == ["Обувь", "обувь"]
    with pytest.raises(wc.InputError, match="lost its letters"):
        wc.from_partition(G, write(text.encode("ascii", "replace")))


def test_pages_set_aside_stay_so_and_pages_left_out_are_placed(shop, tmp_path):
    groups = wc.from_partition(shop, "label")
    aside, typed, emptied, deleted = sorted(groups[0])[:4]
    wc.write_tables(shop, wc.move_pages(shop, groups, aside, "(unplaced)"), tmp_path)
    table = pd.read_csv(tmp_path / "pages.csv", index_col="url").drop(deleted)
    table.loc[[typed, emptied], "cluster_name"] = [" (Unplaced)", ""]
    table.to_csv(tmp_path / "pages.csv")
    listed = wc.from_partition(shop, tmp_path / "pages.csv")
    listed.save(tmp_path / "saved.json")
    loaded = wc.Clustering.load(tmp_path / "saved.json")
    for form in (listed, loaded, table, wc.from_partition(shop, listed)):
        placed = wc.assign(shop, form)
        assert placed.unplaced == {aside, typed}
        assert placed[placed.names.index("boots")] == groups[0] - {aside, typed}
