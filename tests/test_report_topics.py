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
