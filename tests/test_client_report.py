"""What a client reads: the tasks, the lists and their downloads, the hosts, and paper."""

import io
import re

import pandas as pd
import pytest

import webgraph_cluster as wc
from webgraph_cluster._cli.main import main

from .browser import IS_FIREFOX, browser, downloads  # noqa: F401
from .samples import SITE, TOPICS
from .test_report import opened  # noqa: F401

LOST = [f"{SITE}/tents/lost-{n}" for n in range(30)]
chromium_only = pytest.mark.skipif(IS_FIREFOX, reason="Playwright cannot do this in stock Firefox")


def site(twin_clicks=1):
    """Thirty orphans, whose clicks are their numbers, and two pages with one title."""
    linked = [f"{SITE}/{topic}/{n}" for topic in ("boots", "tents") for n in range(10)]
    pages = [
        {"url": url, "title": f"{TOPICS[url.split('/')[3]]} {n}", "clicks": 1}
        for n, url in enumerate(linked)
    ]
    pages[0] |= {"title": pages[1]["title"], "clicks": twin_clicks}
    pages += [{"url": url, "title": f"=dome pegs {n}", "clicks": n} for n, url in enumerate(LOST)]
    G = wc.from_pages(pages, list(zip(linked, [*linked[1:], linked[0]], strict=True)))
    return G, wc.audit(G, n_clusters=2, semantic=False)


def two_hosts():
    topics = {"a.org": {"boots": 6, "tents": 2}, "www.b.org": {"boots": 5}}
    return wc.from_pages(
        {"url": f"https://{host}/{topic}/{n}", "label": topic, "clicks": n}
        for host, counts in topics.items()
        for topic, count in counts.items()
        for n in range(count)
    )


def orphans_card(page):
    return page.locator(".wgc-card", has_text="Orphans: 30")


@pytest.mark.parametrize(
    ("twin_clicks", "first", "second"),
    [
        (1, "Link to 30 orphan pages.* 435 clicks", "Write a distinct title.* 2 clicks"),
        (999, "Write a distinct title.* 1,000 clicks", "Link to 30 orphan pages.* 435 clicks"),
    ],
)
def test_faults_are_ranked_by_the_clicks_at_stake(opened, twin_clicks, first, second):  # noqa: F811
    page = opened(*site(twin_clicks))
    tasks = page.locator(".wgc-fixes > li").all_inner_texts()
    assert re.match(first, tasks[0])
    assert re.match(second, tasks[1])
    assert "No check of competing pages" in page.locator(".wgc-summary").inner_text()


@chromium_only
def test_findings_totals_and_downloads_are_of_all_pages(opened):  # noqa: F811
    G, found = site()
    page = opened(G, found, max_pages=6)
    card = orphans_card(page)
    assert "30, with 435 clicks" in card.inner_text()
    assert card.locator("li .wgc-number").all_text_contents() == [
        f"{n} clicks" for n in range(29, -1, -1)
    ]
    for heading in ("Topics", "Page types"):
        parts = page.locator(".wgc-cards .wgc-card", has=page.get_by_text(heading, exact=True))
        figures = re.findall(r"(\d+) pages? · (\d+)", " ".join(parts.all_inner_texts()))
        assert [sum(map(int, column)) for column in zip(*figures, strict=True)] == [50, 455]
    assert page.locator(f"[aria-label=Pages] a[href='{LOST[-1]}']").count() == 1
    with page.expect_download() as download:
        card.get_by_role("button", name="Download orphans.csv").click()
    table = pd.read_csv(io.BytesIO(download.value.path().read_bytes()))
    assert table["url"].tolist() == LOST[::-1]
    assert table.loc[0, ["title", "clicks"]].tolist() == ["'=dome pegs 29", 29]
    assert table["link_from"].fillna("").tolist() == found.orphans["link_from"].fillna("").tolist()


@chromium_only
def test_paper_cuts_nothing_off_unannounced(opened):  # noqa: F811
    page = opened(*site(), width=700)
    page.emulate_media(media="print")
    page.locator(".wgc-printing").wait_for()
    assert orphans_card(page).locator("li:visible").count() == 20
    assert "first 20. All 30 are in orphans.csv" in orphans_card(page).inner_text()
    assert page.locator(".wgc-names bdi:visible").count() > 0
    is_cut = "e => e.scrollHeight > e.clientHeight + 1 || e.scrollWidth > e.clientWidth + 1"
    boxes = page.locator(".wgc-card, .wgc-card ul, .wgc-clamped, .wgc-scroller")
    assert boxes.evaluate_all(f"all => all.filter({is_cut}).length") == 0


def test_a_crawls_faults_and_tracked_clicks_reach_the_report(opened, write):  # noqa: F811
    rows = [f"{SITE}/p/{n},200,Page {n},{SITE}/p/{n},1" for n in range(4)]
    rows += [f"{SITE}/copy,200,Copy,https://else.org/,5", f"{SITE}/copy?utm_source=x,200,Copy,,2"]
    rows += [f"{SITE}/{name},404,,," for name in ("gone", "unlinked")]
    crawl = "\n".join(["Address,Status Code,Title 1,Canonical Link Element 1,Clicks", *rows])
    links = "Source,Destination\n" + "".join(f"{SITE}/p/{n},{SITE}/gone\n" for n in range(3))
    G = wc.read(write(crawl, "crawl.csv"), write(links, "links.csv"))
    page = opened(G, wc.audit(G, semantic=False))
    assert re.match("Check the canonical.* 7 clicks", page.inner_text(".wgc-fixes"), re.IGNORECASE)
    card = page.locator(".wgc-card", has_text="Broken links: 2 dead URLs")
    assert [text.split("\n") for text in card.locator("li").all_inner_texts()] == [
        ["/gone", "error 404; linked from /p/0, and 2 more"],
        ["/unlinked", "error 404; the input does not say which pages link to it"],
    ]


def test_clusters_have_their_busiest_page(tmp_path):
    wc.write_tables(two_hosts(), "label", tmp_path)
    table = pd.read_csv(tmp_path / "clusters.csv")
    assert table[["top_page", "top_page_share"]].values.tolist() == [
        ["https://a.org/boots/5", 0.2],
        ["https://a.org/tents/1", 1],
    ]


def test_topics_by_host(opened, tmp_path):  # noqa: F811
    wc.write_tables(G := two_hosts(), "label", tmp_path)
    assert (tmp_path / "topics_by_host.csv").read_text().splitlines() == [
        "cluster,name,a.org pages,a.org share,b.org pages,b.org share,missing_from",
        "0,boots,6,0.75,5,1.0,",
        "1,tents,2,0.25,0,0.0,b.org",
    ]
    card = opened(G, max_pages=4).locator(".wgc-card", has_text="b.org has no page in 1 topic")
    assert card.locator("li").inner_text().split("\n") == ["tents", "2 pages elsewhere"]


@pytest.mark.parametrize("sizes", [[9], [9, 1], [5] * 11, [5, 5, *[1] * 20]])
def test_one_host_or_many_have_no_such_table(sizes, tmp_path):
    G = wc.from_pages(f"h{h}.org/{n}" for h, size in enumerate(sizes) for n in range(size))
    wc.write_tables(G, [set(G)], tmp_path)
    assert not (tmp_path / "topics_by_host.csv").exists()


def test_a_comparison_names_its_sides_and_movers_on_a_phone(opened, write, tmp_path):  # noqa: F811
    clicks = {"old": [90_000_000, 50, 7, 1, 3], "new": [30_000_000, 10, 7, 9, 9_999_974]}
    files = [
        write(
            "Page,Clicks\n" + "".join(f"{SITE}/{'long' * 30}/{n},{c}\n" for n, c in enumerate(own)),
            f"{side}/Pages.csv",
        )
        for side, own in clicks.items()
    ]
    assert main(["compare", *map(str, files), "--by", "types", "-o", str(tmp_path)]) == 0
    page = opened(None, width=390)
    page.locator("summary").click()
    text = page.inner_text("body")
    for part in ("Before: old/Pages.csv", "After: new/Pages.csv", "with 75% of the Clicks after"):
        assert part in text
    for heading, numbers in (("losers", ["0", "1"]), ("gainers", ["4", "3"])):
        links = page.locator(f"h2:text('Greatest {heading}') + table a").all_inner_texts()
        assert [link[-1] for link in links] == numbers
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
