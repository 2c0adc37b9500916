"""The explorer says how many pages each name is true of, and lists them."""

import pandas as pd
import pytest

import webgraph_cluster as wc
from webgraph_cluster import _tuning as tuning

from .browser import browser, downloads, submit, topic  # noqa: F401
from .test_report import column, headings, listed, opened  # noqa: F401


def boots_with_strays():
    titles = ["Boots"] * 7 + ["Zebra", "Violin"] + ["Tents"] * 5
    urls = [f"https://a.org/{number}" for number in range(len(titles))]
    G = wc.from_pages(pd.DataFrame({"url": urls, "title": titles}))
    return G, wc.from_partition(G, [set(urls[:9]), set(urls[9:])], semantic=False)


@pytest.fixture
def shown(opened):  # noqa: F811
    def show(G, groups, **options):
        page = opened(G, groups, **options)
        topic(page, "Boots").click()
        return page

    return show


def details(page):
    return page.get_by_role("region", name="Details").inner_text()


def test_the_pages_behind_the_figure_are_listed(shown):
    G, groups = boots_with_strays()
    page = shown(G, groups)
    assert column(page, "Coverage", "Clusters") == ["78%", "100%"]
    assert page.get_by_text("Coverage is the share").is_visible()
    assert "The name is true of 7 of its 9 pages (78%)." in details(page)
    boots = {url for url in G if G.nodes[url]["title"] == "Boots"}
    for control, expected in (("True of 7", boots), ("Not true of 2", groups[0] - boots)):
        topic(page, "Boots").click()
        page.get_by_role("button", name=control).click()
        assert set(listed(page)) == expected


def test_a_name_of_the_users_has_no_figure(shown):
    G, groups = boots_with_strays()
    page = shown(G, groups)
    submit(page, "New name", "Footwear")
    assert column(page, "Coverage", "Clusters") == ["", "100%"]
    assert "true of" not in details(page)
    confirmed = groups.rename({name: name for name in groups.names})
    assert confirmed.to_frame()["coverage"].notna().all()
    page = shown(G, confirmed)
    assert "Coverage" not in headings(page, "Clusters")
    assert not page.get_by_text("Coverage is the share").is_visible()


def test_pages_past_max_pages_are_counted(shown):
    page = shown(*boots_with_strays(), max_pages=6)
    assert "7 of its 9 pages (78%). Only those that this report holds" in details(page)


def test_pages_outside_a_view_are_not_counted(shown):
    G, groups = boots_with_strays()
    view = G.subgraph(url for url in G if G.nodes[url]["title"] != "Zebra")
    assert "true of 7 of its 8 pages (88%)." in details(shown(view, groups))


def test_a_sample_is_called_one(shown, monkeypatch):
    monkeypatch.setattr(tuning, "FEWEST_JUDGED", 8)
    monkeypatch.setattr(tuning, "JUDGED", 8)
    G, groups = boots_with_strays()
    coverage = groups.to_frame()["coverage"][0]
    expected = f"a sample of its 9 pages, and is true of {8 * coverage:.0f} of 8 ({coverage:.0%})"
    assert expected in details(shown(G, groups))


def test_a_tree_has_the_figures_of_its_main_level(opened, shop):  # noqa: F811
    tree = wc.topic_tree(shop, semantic=False)
    shares = tree.levels[tree.main_level].to_frame()["coverage"].dropna()
    cells = column(opened(shop, tree), "Coverage", "Clusters")
    assert list(filter(None, cells)) == [f"{share:.0%}" for share in shares]


def test_the_table_of_clusters_has_it_rounded(tmp_path):
    wc.write_tables(*boots_with_strays(), tmp_path)
    assert pd.read_csv(tmp_path / "clusters.csv")["coverage"].tolist() == [0.778, 1]
