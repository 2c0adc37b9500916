"""Two crawls or two periods, compared."""

import networkx as nx
import pandas as pd
import pytest

import webgraph_cluster as wc

from .samples import SITE, shop, site


def assert_adds_up(table, before, after):
    assert (table["pages_before"].sum(), table["pages_after"].sum()) == (len(before), len(after))
    assert table.eval("pages_before + added - removed == pages_after").all()
    assert sorted(table["added_pages"].sum()) == sorted(after.nodes - before.nodes)
    assert sorted(table["removed_pages"].sum()) == sorted(before.nodes - after.nodes)
    assert table["name"].is_unique


@pytest.mark.parametrize("chapter", ["Indexes", "Data Types", "The Information Schema"])
def test_a_withheld_chapter_is_a_new_row_and_other_new_pages_are_not(chapter):
    after = wc.load_dataset("postgres")
    withheld = {page for page, label in after.nodes(data="label") if label == chapter}
    before = after.subgraph(after.nodes - withheld - set(sorted(after)[::12])).copy()
    table = wc.compare(before, after, wc.cluster(before))
    assert_adds_up(table, before, after)
    (new,) = table[table["is_new"]].itertuples()
    assert len(withheld.intersection(new.added_pages)) >= 0.75 * max(len(withheld), new.added)
    assert new.pages_before == 0
    assert new.name == chapter


def test_many_more_pages_of_a_known_topic_are_only_added():
    after = shop(60)
    boots = sorted(page for page in after if "/boots/" in page)
    before = after.subgraph(after.nodes - set(boots) | set(boots[::3]))
    table = wc.compare(before, after, "label").set_index("name")
    assert table["added"].to_dict() == {"recipes": 0, "tents": 0, "boots": 40}
    assert table.loc["boots", ["clicks_before", "clicks_after", "clicks_change"]].tolist() == [
        40,
        120,
        80,
    ]


def test_page_types_get_new_patterns_and_a_remainder():
    before = site(*(f"/blog/post{letter}" for letter in "abcdef"))
    after = nx.compose(before, site("/contact", *(f"/jobs/{letter}" for letter in "abcde")))
    table = wc.compare(before, after, wc.url_templates(before))
    assert_adds_up(table, before, after)
    assert table[["name", "added", "is_new"]].values.tolist() == [
        ["/blog/*", 0, False],
        ["/jobs/*", 5, True],
        ["(unplaced)", 1, False],
    ]


def test_a_page_is_known_in_any_spelling_and_a_missing_total_is_unknown():
    before = wc.from_pages({"url": f"{SITE}/{n}", "Clicks": 3, "views": 1} for n in "ab")
    after = nx.DiGraph()
    after.add_nodes_from(["HTTPS://EXAMPLE.com/a#top", f"{SITE}/b"], clicks=4)
    (row,) = wc.compare(before, after, [set(before)]).itertuples()
    assert (row.added, row.removed, row.Clicks_change, row.views_before) == (0, 0, 2, 2)
    assert pd.isna(row.views_after)
    assert pd.isna(row.views_change)


def test_crawls_that_share_no_page_get_a_warning():
    before = site("/a/1", "/a/2")
    with pytest.warns(wc.WebgraphWarning, match="No page is in both"):
        wc.compare(before, site("/a/1/", "/a/2/"), wc.cluster(before))


@pytest.mark.parametrize("method", [wc.cluster, wc.url_templates])
def test_a_shops_two_periods(corpora, method):
    files = sorted((corpora / "exports").glob("leather_search_console_*"))
    before, after = map(wc.read, files)
    table = wc.compare(before, after, method(before))
    assert (table["pages_before"].sum(), table["pages_after"].sum()) == (len(before), len(after))
    # Both exports stop at 1,000 rows.
    assert table[["added", "removed"]].sum().tolist() == [0, 0]
    came, went = table[["not_listed_before", "not_listed_after"]].sum()
    assert (came, went) == (len(after.nodes - before.nodes), len(before.nodes - after.nodes))
    first, last = (pd.read_csv(file)["Clicks"].sum() for file in files)
    assert (table["Clicks_before"].sum(), table["Clicks_change"].sum()) == (first, last - first)
