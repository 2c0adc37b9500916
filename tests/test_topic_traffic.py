"""Each topic's rates and top queries."""

import json

import pandas as pd
import pytest

import webgraph_cluster as wc

from .browser import browser, downloads, topic  # noqa: F401
from .samples import SITE

ROWS = {
    "boots/a": (10, 100, 2.0, {"red boots": 6, "boots": 4}),
    "boots/b": (8, 900, 12.0, {"blue boots": 5, "boots": 3}),
    "tents/a": (3, 30, 7.0, {"ann@corp.example tent": 2, "<b>tent</b>": 1}),
    "tents/b": (0, 70, None, {}),
    "maps/a": (0, 0, None, {}),
}


@pytest.fixture
def shop():
    G = wc.from_pages(
        {"url": f"{SITE}/{path}", "Clicks": clicks, "Impressions": shown, "Position": position}
        | ({"queries": json.dumps(queries), "top_query": next(iter(queries))} if queries else {})
        for path, (clicks, shown, position, queries) in ROWS.items()
    )
    topics = {name: [page for page in G if name in page] for name in ("boots", "tents", "maps")}
    return G, wc.from_partition(G, topics, semantic=False)


def test_rates_are_weighted_by_impressions_as_in_a_comparison(shop, tmp_path):
    wc.write_tables(*shop, tmp_path)
    clusters = pd.read_csv(tmp_path / "clusters.csv", index_col="name")
    compared = wc.compare(shop[0], *shop).set_index("name")
    for table, end in ((clusters, ""), (compared, "_after")):
        rates = table[[f"CTR{end}", f"Position{end}"]]
        assert rates.loc[["boots", "tents"]].values.tolist() == [[0.018, 11], [0.03, 7]]
        assert rates.loc["maps"].isna().all()


def test_a_topics_queries_are_added_up_over_its_pages(shop, tmp_path):
    wc.write_tables(*shop, tmp_path)
    assert pd.read_csv(tmp_path / "clusters.csv", index_col="name")[
        "top_queries"
    ].dropna().to_dict() == {
        "boots": "boots; red boots; blue boots",
        "tents": "*** tent; <b>tent</b>",
    }
    pages = pd.read_csv(tmp_path / "pages.csv")
    assert ("top_query" in pages, "queries" in pages) == (True, False)


@pytest.mark.parametrize("own", [12, "boots, tents", "[1]"])
def test_a_users_own_column_of_queries_stays(own, tmp_path):
    G = wc.from_pages([{"url": f"{SITE}/a", "queries": own}])
    wc.write_tables(G, [set(G)], tmp_path)
    assert pd.read_csv(tmp_path / "pages.csv")["queries"].tolist() == [own]
    assert "top_queries" not in pd.read_csv(tmp_path / "clusters.csv")


def test_the_report_shows_top_queries_masked(shop, browser, tmp_path):  # noqa: F811
    wc.write_report(*shop, report := tmp_path / "report.html")
    assert "corp.example" not in report.read_text()
    assert '"name":"queries"' not in report.read_text()
    page = browser.new_page()
    page.goto(report.as_uri())
    topic(page, "tents").click()
    assert "Top queries: *** tent; <b>tent</b>" in page.locator(".wgc-details").inner_text()
    assert "boots; red boots; blue boots" in page.locator("[aria-label=Clusters]").text_content()
