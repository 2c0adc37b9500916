import random
from itertools import pairwise

import networkx as nx
import pandas as pd
import pytest

import webgraph_cluster as wc
from webgraph_cluster._cli.main import main
from webgraph_cluster._plotting.topic_rows import topic_rows

from . import samples
from .samples import SITE

AISLES = {
    "camping": {"tents": "canvas poles pegs dome", "stoves": "burner fuel flame kettle"},
    "cycling": {"wheels": "spokes rims tyres hubs", "helmets": "visor foam straps vents"},
    "fishing": {"rods": "carbon reel casting tips", "lures": "spinner hooks feather bait"},
}


@pytest.fixture(scope="module")
def store():
    rng = random.Random(0)
    return wc.from_pages(
        {
            "url": f"{SITE}/{aisle}/{shelf}/{number}",
            "title": " ".join(rng.sample(words.split(), 2)),
            "label": shelf,
        }
        for aisle, shelves in AISLES.items()
        for shelf, words in shelves.items()
        for number in range(20)
    )


@pytest.fixture(scope="module")
def manual():
    G = wc.load_dataset("postgres")
    wc.add_pages(G, ["https://qqq.zz/"])
    return G, wc.topic_tree(G)


@pytest.mark.parametrize("count", [3, 6])
def test_both_true_scales_are_levels_whichever_is_asked_for(store, count):
    tree = wc.topic_tree(store, count)
    assert len(tree.levels[tree.main_level]) == count
    assert tree.paths[f"{SITE}/cycling/helmets/3"][:2] == ("Cycling", "Helmets")
    assert set(tree.levels[1]) == samples.by_label(store)


def test_levels_are_nested_and_one_is_clusters(manual):
    G, tree = manual
    groups, main_level = wc.cluster(G), tree.levels[tree.main_level]
    assert (main_level, main_level.names) == (groups, groups.names)
    assert 3 <= len(tree.levels) <= 5
    for coarse, fine in pairwise(tree.levels):
        assert len(coarse) < len(fine)
        assert fine.unplaced == coarse.unplaced == {"https://qqq.zz/"}
        assert all(len({coarse.membership[page] for page in group}) == 1 for group in fine)


def test_a_name_stands_for_one_set_of_pages_in_the_whole_tree(manual):
    pairs = {pair for level in manual[1].levels for pair in zip(level.names, level, strict=True)}
    assert len(pairs) == len({name for name, _ in pairs}) == len({group for _, group in pairs})


def test_no_level_is_one_giant_group(manual):
    G, tree = manual
    assert max(map(len, tree.levels[0])) <= 0.7 * len(G)


def test_a_group_with_no_words_is_named_after_one_of_its_pages():
    G = nx.ring_of_cliques(4, 10)
    G.add_edges_from(
        (a + n, a + 10 + (n + m) % 10) for a in (0, 20) for n in range(10) for m in (0, 1)
    )
    tree = wc.topic_tree(G, 4)
    assert len(tree.levels[0]) == 2
    for name, group in zip(tree.levels[0].names, tree.levels[0], strict=True):
        assert int(name.removeprefix("around ")) in group


def test_the_frame_the_graph_and_the_paths_agree(manual):
    G, tree = manual
    table, graph = tree.to_frame(), tree.to_networkx()
    assert nx.is_arborescence(graph)
    assert len(table) == len(graph) - 1 == sum(map(len, tree.levels))
    assert set(table.groupby("level")["size"].sum()) == {len(G)}
    for row in table[table["level"] > 0].itertuples():
        assert list(graph.pred[row.level, row.cluster]) == [(row.level - 1, row.parent)]
    for page, path in tree.paths.items():
        names = [level.names[level.membership[page]] for level in tree.levels]
        assert path == tuple(dict.fromkeys(names))


def test_the_purity_curve_passes_through_every_level(manual):
    G, tree = manual
    labelled = G.subgraph(page for page, label in G.nodes(data="label") if label)
    curve = wc.purity_curve(labelled, tree)
    assert curve.n_clusters.tolist() == list(range(len(labelled), 0, -1))
    for level in tree.levels:
        assert curve.purity[-(len(level) - 1)] == pytest.approx(wc.purity(labelled, level))


def test_any_level_can_be_saved_and_assign(store, tmp_path):
    wc.topic_tree(store, 3).levels[1].save(tmp_path / "shelves.json")
    placed = wc.assign(
        samples.site("/fishing/lures/99"), wc.Clustering.load(tmp_path / "shelves.json")
    )
    assert placed.names[placed.membership[f"{SITE}/fishing/lures/99"]] == "Lures"


def test_min_size_holds_at_every_level():
    tree = wc.topic_tree(wc.load_dataset("postgres"), min_size=20)
    sizes = [len(group) for level in tree.levels for group in level if group != level.unplaced]
    assert min(sizes) >= 20


def test_the_dendrogram_names_every_branch_that_fits(store):
    tree = wc.topic_tree(store, 3)
    shown = {text.get_text() for text in wc.plot_dendrogram(tree, G=store, max_leaves=6).texts}
    assert {"Camping (40)", "Tents (20)", "Lures (20)"} <= shown
    assert sum(text.endswith("0)") for text in shown) == 9
    assert len(wc.plot_dendrogram(tree, max_leaves=2).texts) == 2
    with pytest.raises(wc.InputError, match="its own levels"):
        wc.plot_dendrogram(tree, n_clusters=2)


def test_the_dendrogram_branches_though_the_next_level_does_not_fit(store):
    shown = [
        text.get_text() for text in wc.plot_dendrogram(wc.topic_tree(store, 3), max_leaves=5).texts
    ]
    assert sum(text.endswith(" (40)") for text in shown) == 4
    assert sum(text.endswith(" (20)") for text in shown) == 4
    assert shown.count("2 smaller topics (40)") == 1


def test_the_dendrograms_rows_hold_each_page_once_and_its_names_fit():
    tree = wc.topic_tree(wc.load_dataset("postgres"), semantic=False)
    finest = len(tree.levels[-1])
    for max_leaves in range(2, finest + 2):
        rows, pages = topic_rows(tree, max_leaves), []
        assert len(rows) == min(max_leaves, finest)
        for path, folded in rows:
            groups = [tree.levels[len(path)][number] for number in folded]
            pages += [
                page for group in groups or [tree.levels[len(path) - 1][path[-1]]] for page in group
            ]
        assert sorted(pages) == sorted(tree.paths)
    ax = wc.plot_dendrogram(tree)
    ax.figure.canvas.draw()
    assert len(ax.get_xticks()) > tree.main_level + 1
    for text in ax.texts:
        end = ax.transData.transform((int(text.get_position()[0]) + 1, 0))[0]
        assert text.get_window_extent().x1 < end


def test_the_command_writes_each_pages_path(store, tmp_path):
    (tmp_path / "urls.txt").write_text("\n".join(store))
    assert not main(["cluster", str(tmp_path / "urls.txt"), "-k", "3", "-o", str(tmp_path / "out")])
    table = pd.read_csv(tmp_path / "out/pages.csv", index_col="url")
    assert table.at[f"{SITE}/camping/tents/0", "topic_path"] == "Camping > Tents"
