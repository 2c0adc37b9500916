"""The report opens with what changed since an earlier clustering."""

from dataclasses import replace

import pytest

import webgraph_cluster as wc

from .browser import browser, downloads, submit  # noqa: F401
from .test_report import HOSTILE, column, listed, opened  # noqa: F401


@pytest.fixture
def groups(shop):
    return wc.from_partition(shop, "label", semantic=False)


def with_statuses(groups, *changes):
    fitted = [
        summary._replace(status=status, earlier_size=size, relatives=tuple(relatives))
        for summary, (status, size, *relatives) in zip(groups._fitted, changes, strict=True)
    ]
    return replace(groups, _fitted=fitted)


def changed(page):
    return page.get_by_role("region", name="What changed")


def cards(page):
    return [" ".join(text.split()) for text in changed(page).locator(".wgc-card").all_inner_texts()]


def test_without_an_earlier_clustering_there_is_no_section(opened, shop, groups):  # noqa: F811
    assert changed(opened(shop, groups)).count() == 0


def test_it_says_so_if_nothing_changed(opened, shop, groups):  # noqa: F811
    page = opened(shop, with_statuses(groups, *[("kept", 12)] * 3))
    assert "Nothing changed" in changed(page).inner_text()
    assert cards(page) == []


def test_new_grown_and_shrunk_topics_come_first_and_select(opened, shop, groups):  # noqa: F811
    page = opened(shop, with_statuses(groups, ("kept", 5), ("kept", 20), ("new", 0)))
    assert cards(page) == [
        "New: 1 tents 12 pages",
        "Grew: 1 boots 5 → 12 pages",
        "Shrank: 1 recipes 20 → 12 pages",
    ]
    assert page.locator("header + section").get_attribute("aria-label") == "What changed"
    changed(page).get_by_role("button", name="tents").click()
    assert set(listed(page)) == groups[2]
    submit(page, "New name", "Shelters")
    assert cards(page)[0] == "New: 1 Shelters 12 pages"


def test_splits_and_merges_name_their_relatives(opened, shop, groups):  # noqa: F811
    changes = ("split", 24, "tents"), ("merged", 7, HOSTILE), ("split", 0, "boots")
    assert cards(opened(shop, with_statuses(groups, *changes))) == [
        "Split: 2 boots split off: tents 24 → 12 pages tents split from boots 12 pages",
        f"Merged: 1 recipes merged with {HOSTILE} 7 → 12 pages",
    ]


@pytest.mark.parametrize(
    ("size", "ended"), [(9, ["Ended: 1 boots taken into tents 9 → 0 pages"]), (0, [])]
)
def test_an_ended_topic_is_told_once_and_shown_nowhere_else(opened, shop, groups, size, ended):  # noqa: F811
    G = shop.subgraph(groups[1] | groups[2])
    rows = groups._rows(sorted(G))
    emptied = replace(groups, _nodes=sorted(G), _placement=groups._placement.take(rows))
    page = opened(G, with_statuses(emptied, ("ended", size, "tents"), ("kept", 12), ("kept", 12)))
    assert cards(page) == ended
    assert changed(page).get_by_role("button", name="boots").count() == 0
    assert column(page, "Cluster", "Clusters") == ["recipes", "tents"]
    for part in (".wgc-panels", ".wgc-figures"):
        assert "boots" not in page.locator(part).inner_text()
