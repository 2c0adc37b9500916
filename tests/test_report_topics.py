"""What the explorer says of topics and pages, in a browser."""

import webgraph_cluster as wc

from .browser import browser, downloads, topic  # noqa: F401
from .samples import SITE
from .test_report import column, opened, table  # noqa: F401


def test_link_scores_are_readable_and_say_which_links_they_are_from(opened):  # noqa: F811
    G = wc.from_pages({"url": f"{SITE}/{n}", "label": "ab"[n // 4]} for n in range(6))
    links = [(0, 1), (2, 1), (3, 1), (4, 5)]
    G.add_edges_from((f"{SITE}/{a}", f"{SITE}/{b}") for a, b in links)
    page = opened(G)
    assert sorted(column(page, "Authority overall")) == [*"00000", "100"]
    assert column(page, "Top authority within it", "Clusters") == ["/1", "/5"]
    topic(page, "b").click()
    page.get_by_role("heading", name="Authorities within the cluster").wait_for()
    page.get_by_label("Add a").check()
    page.get_by_role("heading", name="Authorities overall").wait_for()


def test_a_piece_of_a_word_is_explained(opened):  # noqa: F811
    words = {"a": ["snowboots", "rainboots", "workboots"], "b": ["tent/1", "tent/2", "tent/3"]}
    page = opened(
        wc.from_pages({"url": f"{SITE}/{w}", "label": k} for k in words for w in words[k])
    )
    for name, count in (("a", 1), ("b", 0)):
        table(page).get_by_role("button", name=name, exact=True).first.click()
        assert page.get_by_text("~ marks a piece").count() == count


def with_traffic():
    clicks = {"(home page)": [900], "big": [1, 1, 2], "busy": [30, 10], "none": [0, 0]}
    return wc.from_pages(
        {"url": f"{SITE}/{len(name)}/{name[0]}{n}", "label": name, "Impressions": 5, "Clicks": c}
        for name, counts in clicks.items()
        for n, c in enumerate(counts)
    )


def test_topics_are_sorted_by_clicks_and_show_their_busiest_page(opened):  # noqa: F811
    page, order = opened(with_traffic()), ["busy", "big", "none", "(home page)"]
    assert page.locator(".wgc-tree li .wgc-name").all_inner_texts() == order
    assert column(page, "Cluster", "Clusters") == order
    assert column(page, "Busiest page's share", "Clusters") == ["75%", "50%", "", "100%"]
    assert "8 pages · 3 clusters" in page.inner_text("main")
    topic(page, "busy").click()
    page.get_by_text("The busiest page has 75% of the Clicks").wait_for()


def test_a_report_that_was_cut_has_the_totals_of_all_pages(opened):  # noqa: F811
    page = opened(with_traffic(), max_pages=4)
    details = page.get_by_role("region", name="Details")
    assert details.locator("dd").all_inner_texts() == ["8", "944", "40"]
    clicks = page.locator(".wgc-tree li .wgc-number + .wgc-number").all_inner_texts()
    assert clicks == column(page, "Clicks", "Clusters") == ["40", "4", "0", "900"]
    topic(page, "big").click()
    assert details.locator("dd").all_inner_texts() == ["3", "4", "15"]
