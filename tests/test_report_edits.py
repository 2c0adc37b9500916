"""A reader's edits outlast a rebuilt report, and are not lost unasked."""

import csv

import pytest

import webgraph_cluster as wc

from .browser import IS_FIREFOX, browser, downloaded, downloads, submit, topic  # noqa: F401
from .test_report import listed, opened, table  # noqa: F401

FORBIDDEN = "Storage.prototype.setItem = () => { throw new Error('full'); }"


def site(**clusters):
    """Return a graph whose pages are letters, each labelled with its cluster's name."""
    return wc.from_pages(
        {"url": f"https://a.org/{letter}", "label": name}
        for name, letters in clusters.items()
        for letter in letters
    )


@pytest.fixture
def edited(opened):  # noqa: F811
    """Rename abcd to Feet, merge efg and hij as Camp, and move d and k to the cluster of mn."""
    page = opened(site(boots="abcd", tents="efg", pegs="hij", maps="kl", sale="mn"))
    topic(page, "boots").click()
    submit(page, "New name", "Feet")
    topic(page, "tents").click()
    page.get_by_label("Add pegs").check()
    submit(page, "Merge 2 clusters", "Camp")
    page.get_by_role("button", name="Clear selection").click()
    for letter in "dk":
        place = listed(page).index(f"https://a.org/{letter}")
        table(page).get_by_role("checkbox").nth(place).check()
    submit(page, "Move 2 pages", "sale")
    return page


@pytest.fixture
def rebuilt(edited, tmp_path, downloads):  # noqa: F811
    def rebuild(**clusters):
        wc.write_report(site(**clusters), "label", tmp_path / "report.html")
        edited.reload()
        notice = "".join(edited.get_by_role("region", name="Earlier edits").all_inner_texts())
        path, found = downloaded(edited, downloads, tmp_path / "partition.csv"), {}
        for row in csv.DictReader(path.read_text("utf-8-sig").splitlines()):
            found[row["cluster_name"]] = found.get(row["cluster_name"], "") + row["url"][-1]
        return found, notice

    return rebuild


def test_edits_follow_their_pages_under_other_names_and_rows(rebuilt):
    found, notice = rebuilt(one="0abcd", two="efg", three="hijx", four="kl", five="mn")
    assert found == {"Feet": "0abc", "Camp": "efghijx", "four": "l", "five": "dkmn"}
    assert "Carried over: 3 edits" in notice
    assert "could not" not in notice
    found, _ = rebuilt(all="abcdefghij", four="kl", five="mn")
    assert found == {"Feet": "abc", "Camp": "efghij", "four": "l", "five": "dkmn"}


def test_what_could_not_be_kept_is_named(rebuilt):
    found, notice = rebuilt(tents="efg", pegs="hij", maps="kl", sale="mn", Camp="xy")
    assert found == {"tents": "efg", "pegs": "hij", "maps": "l", "sale": "kmn", "Camp": "xy"}
    assert "Renaming “boots” to “Feet”: none of its pages" in notice
    assert "as “Camp”: another cluster now has that name" in notice
    assert "Moving 2 pages to “sale”: 1 of them is not in this report" in notice


def test_edits_come_back_after_another_sites_report(rebuilt):
    for _ in range(2):
        assert rebuilt(boots="uvw", tents="xyz")[0] == {"boots": "uvw", "tents": "xyz"}
    found, _ = rebuilt(boots="abcd", tents="efg", pegs="hij", maps="kl", sale="mn")
    assert found == {"Feet": "abc", "Camp": "efghij", "maps": "l", "sale": "dkmn"}


def test_a_report_that_has_the_edits_already_says_nothing(rebuilt):
    clusters = {"Feet": "abc", "Camp": "efghij", "maps": "l", "sale": "dkmn"}
    assert rebuilt(**clusters) == (clusters, "")


def test_carried_edits_can_be_discarded_for_good(edited, tmp_path):
    wc.write_report(site(boots="abc", tents="efg"), "label", tmp_path / "report.html")
    edited.reload()
    edited.get_by_role("button", name="Discard").click()
    edited.reload()
    topic(edited, "boots").wait_for()
    assert "rebuilt" not in edited.inner_text("main")


@pytest.mark.skipif(IS_FIREFOX, reason="Playwright sees no such prompt in stock Firefox")
@pytest.mark.parametrize(("script", "risk"), [("", "private window"), (FORBIDDEN, "cannot keep")])
def test_leaving_asks_until_the_edits_are_downloaded(opened, tmp_path, downloads, script, risk):  # noqa: F811
    page, prompts = opened(site(boots="abc", tents="efg")), []
    page.on("dialog", lambda dialog: (prompts.append(dialog.type), dialog.accept()))
    page.add_init_script(script)

    def asks():
        prompts.clear()
        page.get_by_label("Search").click()  # browsers ask only on a page that was used
        page.reload()
        return prompts == ["beforeunload"]

    assert not asks()
    topic(page, "boots").click()
    submit(page, "New name", "Feet")
    assert risk in page.inner_text("header")
    assert [asks(), asks()] == [True, True]
    downloaded(page, downloads, tmp_path / "partition.csv")
    assert [asks(), asks()] == [False, False]
    topic(page, "Feet").wait_for()


def test_pages_are_gathered_over_searches_and_set_aside(opened):  # noqa: F811
    page = opened(site(boots="bcd", tents="xyz", maps="kl"))
    search, details = page.get_by_label("Search"), page.get_by_role("region", name="Details")
    for query in ("boots", "org/x"):
        search.fill(query)
        table(page).get_by_role("checkbox").first.check()
    assert "This search hides 1 of them" in details.inner_text()
    page.get_by_role("button", name="Set 2 pages aside").click()
    assert (search.input_value(), listed(page)) == ("org/x", ["https://a.org/x"])
    assert details.get_by_role("button", name="aside").count() == 0
    counts = page.locator(".wgc-tree li .wgc-number")
    assert counts.all_inner_texts() == ["0 of 2", "0 of 2", "0 of 2", "1 of 2"]
    search.fill("nowhere")
    assert counts.all_inner_texts() == ["0 of 2"] * 4
    search.fill("")
    assert counts.all_inner_texts() == ["2"] * 4
