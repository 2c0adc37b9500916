"""Clustering again from earlier topics keeps them, and says what changed."""

import random

import networkx as nx
import pandas as pd
import pytest

import webgraph_cluster as wc
from webgraph_cluster._cli.main import main

from .test_saved import EXPECTED, SAVED

WORDS = {
    "boots": "leather sole lace heel hiking waterproof",
    "tents": "canvas pole peg dome camping shelter",
    "stoves": "burner fuel flame kettle gas cooking",
    "kayaks": "paddle hull river cockpit rudder rapids",
}


def pages(kind, numbers, words=None):
    return [
        {
            "url": f"https://shop.example/p/{list(WORDS).index(kind)}{number:03}x",
            "title": " ".join(random.Random(number).sample((words or WORDS[kind]).split(), 3)),
        }
        for number in numbers
    ]


def shop(**counts):
    return wc.from_pages([page for kind, n in counts.items() for page in pages(kind, range(n))])


def members(kind, count):
    return frozenset(page["url"] for page in pages(kind, range(count)))


@pytest.fixture(scope="module")
def first():
    G = shop(boots=40, tents=30, stoves=20)
    groups = wc.cluster(G, semantic=False)
    assert list(groups) == [members("boots", 40), members("tents", 30), members("stoves", 20)]
    return G, groups


def colors(groups):
    return [summary.color for summary in groups._fitted]


def test_topics_keep_their_numbers_names_and_colours_as_they_grow(first):
    _, groups = first
    later = wc.cluster(shop(boots=41, tents=33, stoves=70), previous=groups)
    assert list(later) == [members("boots", 41), members("tents", 33), members("stoves", 70)]
    assert (later.names, colors(later)) == (groups.names, colors(groups))
    assert later.to_frame()["status"].tolist() == ["kept"] * 3
    assert later.parameters["semantic"] is False


def test_the_same_pages_give_the_same_topics_with_any_seed():
    G = wc.load_dataset("postgres")
    groups = wc.cluster(G)
    again = wc.cluster(G, previous=groups, seed=5)
    assert (again, again.names) == (groups, groups.names)


def test_a_new_topic_comes_last_and_survives_saving(first, tmp_path):
    later = wc.cluster(shop(boots=42, tents=30, stoves=20, kayaks=50), previous=first[1])
    later.save(tmp_path / "later.json")
    later = wc.Clustering.load(tmp_path / "later.json")
    assert later[3] == members("kayaks", 50)
    assert later.to_frame()["status"].tolist() == ["kept", "kept", "kept", "new"]
    assert len(set(colors(later))) == 4


def test_pages_that_share_nothing_found_no_topic(first):
    rng, G = random.Random(0), first[0].copy()
    titles = ("".join(rng.choices("bcdfghklmn", k=12)) for _ in range(30))
    wc.add_pages(
        G, [{"url": f"https://shop.example/p/{n}", "title": t} for n, t in enumerate(titles)]
    )
    later = wc.cluster(G, previous=first[1])
    assert later[:3] == first[1][:3]
    assert len(later.unplaced) == 30


def test_renames_moves_merges_and_pages_set_aside_stand(first, tmp_path):
    G, groups = first
    moved, aside = sorted(groups[0])[:2]
    groups = wc.move_pages(G, wc.move_pages(G, groups, moved, 1), aside, "(unplaced)")
    wc.merge_clusters(G, groups, [1, 2]).rename({0: "Footwear"}).save(tmp_path / "edited.json")
    groups = wc.Clustering.load(tmp_path / "edited.json")
    for step in (10, 20):
        groups = wc.cluster(
            shop(boots=40 + step, tents=30 + step, stoves=20 + step), previous=groups
        )
    assert groups.names[0] == "Footwear"
    assert groups[1] == members("tents", 50) | members("stoves", 40) | {moved}
    assert groups.unplaced == {aside}


def test_a_topic_with_no_pages_left_ends_and_the_others_keep_their_numbers(first):
    G = shop(tents=32, stoves=20)
    later = wc.cluster(G, previous=first[1])
    assert list(map(len, later)) == [0, 32, 20]
    assert later.names == [f"{first[1].names[0]} (ended)", *first[1].names[1:]]
    assert later.to_frame()["status"].tolist() == ["ended", "kept", "kept"]
    assert wc.cluster(G, previous=later).names == later.names
    tree = wc.topic_tree(G, previous=first[1])
    assert tree.levels[tree.main_level] == later
    assert nx.is_arborescence(tree.to_networkx())


def test_topics_live_on_in_new_pages_alone(first):
    new = [page for kind in ("boots", "tents", "stoves") for page in pages(kind, range(100, 120))]
    later = wc.cluster(wc.from_pages(new), previous=first[1])
    assert later.names == first[1].names
    assert [len(group) for group in later] == [20, 20, 20]


def test_a_topic_splits_once_a_part_of_it_has_grown_apart():
    base = [*pages("boots", range(40)), *pages("stoves", range(40))]
    base += pages("tents", range(40), WORDS["tents"] + " tarp")
    few = [page | {"title": "tarp " + page["title"]} for page in pages("kayaks", range(4))]
    groups = wc.cluster(wc.from_pages(base + few), semantic=False)
    assert len(groups) == 3
    later = wc.cluster(wc.from_pages(base + few + pages("kayaks", range(4, 8))), previous=groups)
    assert later[3] == members("kayaks", 8)
    assert sorted(later.to_frame()["status"]) == ["kept", "kept", "split", "split"]


def test_two_topics_merge_once_new_pages_join_them():
    halves = ["leather sole lace", "heel hiking waterproof"]
    base = [*pages("boots", range(8), halves[0]), *pages("boots", range(8, 14), halves[1])]
    base += pages("tents", range(40)) + pages("stoves", range(40))
    groups = wc.cluster(wc.from_pages(base), semantic=False, weights={"url": 0})
    assert [len(group) for group in groups] == [40, 40, 8, 6]
    later = wc.cluster(wc.from_pages(base + pages("boots", range(14, 40))), previous=groups)
    assert [len(group) for group in later] in ([40, 40, 40, 0], [40, 40, 0, 40])
    assert sorted(later.to_frame()["status"]) == ["ended", "kept", "kept", "merged"]


def test_a_count_that_was_given_keeps_its_scale(first):
    groups = wc.cluster(first[0], 2, semantic=False)
    for step in (10, 20):
        groups = wc.cluster(
            shop(boots=40 + step, tents=30 + step, stoves=20 + step), previous=groups
        )
    assert groups.to_frame()["status"].tolist() == ["kept", "kept"]


@pytest.mark.parametrize("version", EXPECTED)
def test_a_file_of_any_version_can_be_continued(version):
    groups, then = wc.Clustering.load(SAVED / version / "cluster.json.gz"), EXPECTED[version]
    G = wc.from_pages([*({"url": page} for page in groups.membership), *then["pages"]])
    later = wc.cluster(G, previous=groups, semantic=False)
    assert all(old <= new for old, new in zip(groups[:2], later, strict=False))


def test_a_count_beside_earlier_topics_is_refused(first):
    with pytest.raises(wc.InputError, match="Earlier topics set the count"):
        wc.cluster(first[0], 2, previous=first[1])


def test_the_command_continues_a_folder_with_the_edits_in_it(tmp_path, capsys):
    for name, G in (
        ("old", shop(boots=40, tents=30)),
        ("new", shop(boots=42, tents=30, kayaks=20)),
    ):
        rows = (f"{page},{title}\n" for page, title in G.nodes(data="title"))
        (tmp_path / f"{name}.csv").write_text("url,title\n" + "".join(rows))
    out = str(tmp_path / "out")
    assert not main(["cluster", str(tmp_path / "old.csv"), "-o", out, "--no-semantic"])
    again = ["cluster", str(tmp_path / "new.csv"), "-o", out, "--previous", out]
    assert not main(again)
    assert "Topics that were kept: 2\nNew: " in capsys.readouterr().out
    assert ",new" in (tmp_path / "out" / "clusters.csv").read_text()
    table = pd.read_csv(tmp_path / "out" / "pages.csv")
    table.loc[table["cluster"] == 2, "cluster_name"] = "Boats"
    moved = table.index[table["cluster"] == 1][0]
    table.loc[moved, "cluster_name"] = "Boats"
    table.to_csv(tmp_path / "out" / "pages.csv", index=False)
    assert not main([*again, "-o", str(tmp_path / "next")])
    later = wc.Clustering.load(tmp_path / "next")
    assert later.names[2] == "Boats"
    assert later[2] == members("kayaks", 20) | {table["url"][moved]}


def test_nothing_can_be_continued_and_an_ended_topic_takes_no_pages(first):
    G, groups = first
    assert wc.cluster(G, previous=wc.cluster(nx.DiGraph()), semantic=False) == groups
    view = G.subgraph(G.nodes - groups[0])
    with pytest.raises(wc.InputError, match="has ended"):
        wc.move_pages(view, wc.cluster(view, previous=groups), min(view), 0)
