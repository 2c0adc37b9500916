"""Queries whose impressions are split between pages."""

from collections import Counter, defaultdict

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import webgraph_cluster as wc

from .browser import browser, downloads  # noqa: F401
from .samples import SITE

A, B, C = (f"{SITE}/{name}" for name in "abc")
FIGURES = ["clicks", "impressions", "position"]


def searches(rows):
    return pd.DataFrame(rows, columns=["query", "url", *FIGURES])


def audited(rows, **options):
    G = wc.read([{"url": url, "clicks": 100} for url in (A, B, C, f"{A}?page=2")], **options)
    return G, wc.audit(G, traffic=searches(rows), partition=[set(G)], semantic=False)


def test_a_split_query_is_listed_with_the_page_to_keep():
    _, found = audited(
        [
            ("tents", A, 0, 50, 30),
            ("tents", C, 0, 150, None),
            ("boots", A, 2, 100, 4),
            ("boots", A, 1, 300, 8),
            ("boots", B, 9, 90, 3),
            ("boots", C, 0, 10, 50),
            (None, B, 50, 900, 5),
            (None, C, 50, 900, 5),
        ]
    )
    table = found.competing[["query", "url", *FIGURES, "share", "keep"]]
    assert table.fillna(-1).values.tolist() == [
        ["boots", B, 9, 90, 3, 0.18, B],
        ["boots", A, 3, 400, 7, 0.8, B],
        ["tents", C, 0, 150, -1, 0.75, C],
        ["tents", A, 0, 50, 30, 0.25, C],
    ]
    assert found.to_frame().loc["competing", ["rows", "pages", "clicks"]].tolist() == [4, 3, 300]


@pytest.mark.parametrize(
    "rows",
    [
        [(A, 50, 1_000, 3), (B, 0, 20, 40)],
        [(A, 1, 3, 8), (B, 0, 2, 9)],
        [(A, 5, 100, 4), (f"{A}#sizes", 1, 90, 4)],
        [(A, 90, 200, 1), (B, 9, 190, 1.1), (C, 4, 190, 1.1)],
        [(A, 5, 100, 4), (f"{A}?page=2", 1, 90, 9)],
        [(A, 5, 100, 4), (f"{A}/", 1, 90, 9)],
    ],
    ids=["small share", "rare", "section", "sitelinks", "later page", "folded"],
)
def test_trivial_splits_are_left_out(rows):
    found = audited([("boots", *row) for row in rows], fold=True)[1]
    assert found.competing.empty
    assert "competing" not in found.unchecked


def test_links_to_sections_add_clicks_and_no_impressions():
    rows = [("q", A, 5, 100, 4), ("q", f"{A}#x", 2, 90, 5), ("q", B, 6, 100, 9)]
    found = audited([*rows, ("q", f"{SITE}/gone", 1, 50, 2)])[1]
    assert found.competing[["url", *FIGURES]].values.tolist() == [[A, 7, 100, 4], [B, 6, 100, 9]]
    assert any("no page here" in note and note.endswith(": 1.") for note in found.notes)


def test_exports_that_overlap_count_a_query_once():
    G, rows = audited([])[0], searches([("q", A, 5, 100, 4), ("q", B, 6, 100, 9)])
    by_country = rows.assign(country="uk", impressions=90, source="countries.csv")
    for is_apart in (False, True):
        parts = [rows.assign(source=name, is_apart=is_apart) for name in ("may.csv", "june.csv")]
        traffic = pd.concat([*parts, by_country.assign(is_apart=True)])
        found = wc.audit(G, traffic=traffic, partition=[set(G)], semantic=False)
        assert found.competing["clicks"].tolist() == [12, 10]


ROW = st.tuples(
    st.sampled_from("xyz"),
    st.sampled_from([A, B, C]),
    st.integers(0, 5),
    st.integers(0, 60),
    st.integers(3, 30),
)


@settings(max_examples=25, deadline=None, derandomize=True)
@given(st.lists(ROW, max_size=15))
def test_the_table_agrees_with_plain_sums(rows):
    shown = defaultdict(Counter)
    for query, url, _, impressions, _ in rows:
        shown[query][url] += impressions
    expected = []
    for query, pages in shown.items():
        rivals = [[query, u, n] for u, n in pages.items() if n >= 10 and 10 * n >= pages.total()]
        expected += rivals if len(rivals) > 1 else []
    table = audited(rows)[1].competing
    assert sorted(table[["query", "url", "impressions"]].values.tolist()) == sorted(expected)


def test_what_is_missing_is_told():
    G, found = audited([("boots", A, 3, None, 4), ("boots", B, 3, None, 5)])
    assert "impressions by page and query" in found.unchecked["competing"]
    G.nodes[A]["top_query"] = "boots"
    assert "traffic=" in wc.audit(G, semantic=False).unchecked["competing"]
    for table in ("Pages.csv", pd.DataFrame({"Page": [A]}), searches([("q", A, "a", "b", "c")])):
        with pytest.raises(wc.InputError, match="read_traffic"):
            wc.audit(G, traffic=table)


def test_the_report_lists_pages_under_their_masked_query(browser, tmp_path):  # noqa: F811
    query = "<i>ann@corp.example login"
    G, found = audited([(query, A, 1, 40, 9), (query, B, 2, 60, 4.25)])
    wc.write_tables(G, found, tmp_path)
    assert pd.read_csv(tmp_path / "competing.csv")["keep"].tolist() == [B, B]
    wc.write_report(G, found, report := tmp_path / "report.html")
    assert "corp.example" not in report.read_text()
    page = browser.new_page()
    page.goto(report.as_uri())
    card = page.locator(".wgc-card", has_text="Competing pages: 1 query")
    assert card.locator("li").inner_text().splitlines() == [
        "“<i>*** login”",
        "/b",
        "keep: 2 clicks, 60 impressions, position 4.2",
        "/a",
        "1 click, 40 impressions, position 9.0",
    ]
