"""Periods of different lengths, and exports that stop at a limit of rows."""

import json
import warnings

import pandas as pd
import pytest

import webgraph_cluster as wc

from .samples import SITE

JANUARY, FEBRUARY = ("2025-01-01", "2025-01-31"), ("2025-02-01", "2025-02-28")
MARCH, UNDATED = ("2025-03-01", "2025-03-31"), (None, None)


def export(clicks, *periods, is_cut=False):
    G = wc.from_pages(
        {"url": f"{SITE}/{path}"} | ({} if n is None else {"Clicks": n})
        for path, n in clicks.items()
    )
    G.graph["traffic"] = json.dumps(
        [{"start": start, "end": end, "is_cut": is_cut} for start, end in periods or [UNDATED]]
    )
    return G


def compared(before, after, folder):
    table = wc.compare(before, after, [set(before)])
    wc.write_tables(after, table, folder)
    wc.write_report(after, table, folder / "report.html")
    total = pd.read_csv(folder / "changes.csv").iloc[-1]
    pages = pd.read_csv(folder / "changed_pages.csv")
    pages.index = pages["url"].str.removeprefix(f"{SITE}/")
    return total, pages, (folder / "report.html").read_text()


def test_unequal_periods_are_compared_per_day(tmp_path):
    before = export({"steady": 310, "up": 62, "down": 93}, JANUARY)
    after = export({"steady": 280, "up": 112, "down": 56}, FEBRUARY)
    with pytest.warns(wc.WebgraphWarning, match="differ in length.* 31 days.* 28"):
        total, pages, report = compared(before, after, tmp_path)
    assert total.filter(like="Clicks").tolist() == [465, 448, -17, 15, 16, 1]
    assert total[["period_before", "days_after"]].tolist() == ["2025-01-01 to 2025-01-31", 28]
    assert list(pages["Clicks_per_day_change"].items()) == [("up", 2), ("down", -1)]
    for text in ("2025-02-01 to 2025-02-28 (28 days)", "Change in Clicks per day", "+7%"):
        assert text in report
    assert "−4%" not in report


@pytest.mark.parametrize(
    ("periods", "text", "days"),
    [
        ([JANUARY, JANUARY], "2025-01-01 to 2025-01-31", 31),
        ([FEBRUARY, JANUARY], "2025-01-01 to 2025-02-28", 59),
        ([JANUARY, MARCH], "2025-01-01 to 2025-01-31, 2025-03-01 to 2025-03-31", 62),
        ([JANUARY, UNDATED], "2025-01-01 to 2025-01-31", None),
        (
            [MARCH, (JANUARY[0], MARCH[1])],
            "2025-01-01 to 2025-03-31, 2025-03-01 to 2025-03-31",
            None,
        ),
        ([UNDATED], None, None),
    ],
)
def test_a_sides_days_are_those_of_its_files(periods, text, days, tmp_path):
    before, after = export({"a": 5}, *periods), export({"a": 5}, MARCH)
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", wc.WebgraphWarning)
        total, _, report = compared(before, after, tmp_path)
    found = total[["period_before", "days_before"]]
    assert [None if pd.isna(value) else value for value in found] == [text, days]
    assert ("Clicks_per_day_change" in total) == bool(caught) == (days not in (None, 31))
    assert ("are not known" in report) == (days is None)


@pytest.mark.parametrize(
    ("cuts", "old", "new", "counts"),
    [
        ((True, True), "not listed", "not listed", [0, 0, 1, 1]),
        ((False, True), "not listed", "added", [1, 0, 0, 1]),
        ((True, False), "removed", "not listed", [0, 1, 1, 0]),
    ],
)
def test_a_page_past_an_exports_last_row_is_not_listed(cuts, old, new, counts, tmp_path):
    before = export({"a": 50, "old": 9}, is_cut=cuts[0])
    after = export({"a": 50, "new": 4}, is_cut=cuts[1])
    total, pages, report = compared(before, after, tmp_path)
    assert list(pages["change"].items()) == [("old", old), ("new", new)]
    assert total[["added", "removed", "not_listed_before", "not_listed_after"]].tolist() == counts
    assert pages["Clicks_change"].isna().tolist() == [cuts[1], cuts[0]]
    assert pages.loc["old", "Clicks_before"] == 9
    assert "limit of rows" in report


def test_a_crawl_beside_a_cut_export_tells_what_was_removed(tmp_path):
    before = export({"a": 50, "fell": 9, "gone": 4, "quiet": None}, is_cut=True)
    after = export({"a": 50, "fell": None, "quiet": None}, is_cut=True)
    total, pages, _ = compared(before, after, tmp_path)
    assert pages["change"].to_dict() == {"fell": "not listed", "gone": "removed"}
    assert total["removed"] == 1


@pytest.mark.parametrize(
    ("later", "earlier", "expected"),
    [
        (
            "2/1/25 - 2/28/25",
            "1/1/25 - 1/31/25",
            ["2025-01-01 to 2025-01-31", "2025-02-01 to 2025-02-28", 31, 28],
        ),
        ("Last 28 days", "Previous 28 days", ["Previous 28 days", "Last 28 days", 28, 28]),
        ("2/1/25 - 2/2/25", "1/1/25 - 1/2/25", ["1/1/25 - 1/2/25", "2/1/25 - 2/2/25", None, None]),
    ],
)
def test_one_export_names_both_its_periods(later, earlier, expected, write):
    G = wc.read(write(f"Top pages,{later} Clicks,{earlier} Clicks\n{SITE}/a,28,31\n"))
    table = wc.compare(G, clustering=[set(G)])
    assert table.filter(regex="^(period|days)_").iloc[0].tolist() == expected
