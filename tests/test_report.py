import shutil

import pytest

import webgraph_cluster as wc

from . import samples
from .samples import SITE

HOSTILE = "</script><script>document.title = 'run'</script><img src=x>"


@pytest.fixture(scope="module")
def browser():
    program = next(
        filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None
    )
    if not program:
        pytest.skip("no Chromium on the PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def opened(browser, tmp_path):
    page, problems = browser.new_page(), []
    page.on("console", lambda message: problems.append(message.text))
    page.on("pageerror", problems.append)
    page.on("request", lambda r: r.url.startswith(("file:", "data:")) or problems.append(r.url))

    def open_report(G, **options):
        wc.write_report(G, wc.cluster(G, 3), tmp_path / "report.html", **options)
        page.goto((tmp_path / "report.html").as_uri())
        return page

    yield open_report
    page.close()
    assert problems == []


def column(page, number):
    return page.locator(f"#rows td:nth-child({number})").all_inner_texts()


def test_search_sort_filter_and_paging(opened):
    G = samples.shop(40)
    page = opened(G)
    assert page.inner_text("#count") == "1–100 of 120"
    page.click("#next")
    assert len(column(page, 1)) == 20
    page.fill("#search", "TENTS pegs")
    expected = {n for n, title in G.nodes(data="title") if "tents" in n and "pegs" in n + title}
    assert expected <= set(column(page, 1)) <= {n for n in G if "tents" in n}
    page.fill("#search", "")
    for is_descending in (False, True):
        page.click("th:has-text('In-links')")
        counts = sorted((degree for _, degree in G.in_degree), reverse=is_descending)
        assert list(map(int, column(page, 5))) == counts[:100]
    page.click("[data-cluster='1']")
    assert page.inner_text("#count") == "1–40 of 40"
    assert page.evaluate("[...document.images].map(image => image.naturalWidth > 0)") == [True] * 3


def test_users_text_stays_text(opened, shop):
    shop.add_node("javascript:alert(1)", title=HOSTILE, label=HOSTILE)
    shop.add_node(f'{SITE}/"onclick="x', title=HOSTILE)
    page = opened(shop, title=HOSTILE)
    assert page.title() == HOSTILE
    assert column(page, 2).count(HOSTILE) == 2
    links = page.evaluate("[...document.links].map(link => link.getAttribute('href'))")
    assert all(link.startswith(("https://", "#")) for link in links)
    assert page.locator("[onclick], img[src=x]").count() == 0


def test_it_says_what_was_skipped_and_left_out(opened, shop):
    wc.add_pages(shop, [min(shop), "mailto:shop@example.com"])
    text = opened(shop, max_pages=9).inner_text("body")
    assert "holds 9 of 36 pages" in text
    assert "addresses of no web page" in text
    assert "weight of links" in text
