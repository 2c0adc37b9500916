"""A tree of topics around the user's own clusters."""

import pandas as pd
import pytest

import webgraph_cluster as wc
from webgraph_cluster._cli.main import main

KINDS = ["boots/hiking", "boots/riding", "tents/dome", "tents/tunnel"]
PAGES = [f"https://a.org/{kind}/{n}" for kind in KINDS for n in range(10)]
MINE = {page: "Camping" if "tents" in page else "Footwear" for page in PAGES}


def test_the_command_keeps_the_listed_clusters_and_finds_their_parts(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "urls.txt").write_text("\n".join(PAGES))
    listed = MINE | {PAGES[0]: "", PAGES[1]: "(unplaced)", PAGES[2]: "Camping"}
    pd.DataFrame(listed.items(), columns=["url", "cluster_name"]).to_csv("mine.csv", index=False)
    assert main(["cluster", "urls.txt", "--partition", "mine.csv", "-o", "out"]) == 0
    found = pd.read_csv("out/pages.csv", index_col="url")
    assert found["cluster_name"].to_dict() == listed | {PAGES[0]: "Footwear"}
    assert found["topic_path"].str.split(" > ").str[0].tolist() == found["cluster_name"].tolist()
    assert found["topic_path"][PAGES[-1]] == "Camping > Tunnel"


@pytest.mark.parametrize(
    "clusters_of",
    [lambda G: MINE, lambda G: wc.average_link(G).cut(2), lambda G: wc.url_templates(G)],
)
@pytest.mark.parametrize("shown", [PAGES, PAGES[20:]])
def test_the_main_level_is_what_assign_gives_and_the_levels_nest(clusters_of, shown):
    G = wc.from_pages(PAGES)
    groups, view = clusters_of(G), G.subgraph(shown)
    tree, placed = wc.topic_tree(view, around=groups), wc.assign(view, groups)
    main_level = tree.levels[tree.main_level]
    assert (main_level.names, main_level.membership) == (placed.names, placed.membership)
    assert len(set(tree.paths.values())) >= len(shown) // 10
    for coarse, fine in zip(tree.levels, tree.levels[1:], strict=False):
        assert all(any(part <= whole for whole in coarse) for part in fine)


@pytest.mark.parametrize("option", [{"n_clusters": 2}, {"previous": MINE}, {"resolution": 2}])
def test_options_that_would_have_no_effect_are_refused(option):
    with pytest.raises(wc.InputError, match="Leave the other options out"):
        wc.topic_tree(wc.from_pages(PAGES), around=MINE, **option)
