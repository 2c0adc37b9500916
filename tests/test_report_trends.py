"""The explorer's timeline and trends."""

import pytest

import webgraph_cluster as wc
from webgraph_cluster._report.explorer.data import explorer_data

from . import samples
from .browser import browser, downloads, submit  # noqa: F401
from .test_report import listed, opened  # noqa: F401


@pytest.fixture(scope="module")
def dated():
    """Boots fall, tents rise and recipes hold steady. One page of each has no date."""
    G = samples.shop(41)
    counts = {"boots": [19, 13, 7, 1], "tents": [1, 7, 13, 19], "recipes": [10] * 4}
    for name, own in counts.items():
        years = [2019 + place for place, count in enumerate(own) for _ in range(count)]
        for url, year in zip(pages_of(G, name), years, strict=False):
            G.nodes[url]["year"] = year
    return G


def pages_of(G, name):
    return sorted(url for url, label in G.nodes(data="label") if label == name)


def test_trends_are_those_of_the_table_even_if_pages_are_left_out(dated):
    groups = wc.from_partition(dated.subgraph(sorted(dated)[5:]), "label", semantic=False)
    expected = wc.trends(wc.timeline(dated, groups)).set_index("name")[["change", "low", "high"]]
    clusters = explorer_data(dated, groups, "label", 12).data["clusters"]
    assert len(clusters) == 3
    for cluster in clusters:
        assert cluster["trend"] == pytest.approx(expected.loc[cluster["name"]].to_dict())


def test_segments_periods_undated_pages_and_shares(opened, dated):  # noqa: F811
    page = opened(dated)
    over_time = page.get_by_role("region", name="Over time")
    over_time.get_by_title("2020, tents: 7 pages, 23% of 30").click()
    assert set(listed(page)) == set(pages_of(dated, "tents")[1:8])
    over_time.get_by_role("button", name="Shares").click()
    assert "The highest bar is 63%" in over_time.inner_text()
    over_time.locator(".wgc-periods > div").first.click(position={"x": 9, "y": 9})
    assert listed(page) == pages_of(dated, "tents")[:1]
    page.get_by_role("button", name="Clear selection").click()
    over_time.get_by_role("button", name="Undated: 3 pages").click()
    assert set(listed(page)) == {url for url, year in dated.nodes("year") if not year}
    assert page.locator(".wgc-details h2").inner_text() == "undated"


def test_rising_and_falling_topics_are_listed_until_they_are_edited(opened, dated):  # noqa: F811
    page = opened(dated)
    cards = page.get_by_role("region", name="Over time").locator(".wgc-card")
    assert [text.split()[:4] for text in cards.all_inner_texts()] == [
        ["Rising:", "1", "tents", "+60"],
        ["Falling:", "1", "boots", "−60"],
    ]
    cards.get_by_role("button", name="tents").click()
    assert set(listed(page)) == set(pages_of(dated, "tents"))
    page.get_by_role("region", name="Pages", exact=True).get_by_role("checkbox").nth(1).check()
    submit(page, "Move 1 page to", "recipes")
    assert cards.locator("h2").all_inner_texts() == ["Falling: 1"]
