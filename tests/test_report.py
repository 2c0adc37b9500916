"""The explorer as a file, in a browser."""

import csv
import re
from urllib.parse import quote

import pytest

import webgraph_cluster as wc
from webgraph_cluster._cli.main import main

from . import samples
from .browser import (  # noqa: F401
    IS_FIREFOX,
    browser,
    downloaded,
    downloads,
    lasso_side_of,
    middle,
    submit,
    topic,
)
from .samples import SITE

HOSTILE = "</script><!--<script>document.title = 'run'</script><img src=x>"


@pytest.fixture
def opened(browser, tmp_path):  # noqa: F811
    problems, pages = [], []

    def open_report(G, groups="label", *, width=1400, scheme="light", **options):
        if G is not None:
            wc.write_report(G, groups, tmp_path / "report.html", **options)
        size = {"width": width, "height": 900}
        page = browser.new_context(viewport=size, color_scheme=scheme).new_page()
        page.on("console", lambda message: problems.append(message.text))
        page.on("pageerror", lambda error: problems.append(error.stack))
        local = ("file:", "data:", "blob:")
        page.on("request", lambda r: r.url.startswith(local) or problems.append(r.url))
        page.set_default_timeout(10_000)
        page.goto((tmp_path / "report.html").as_uri())
        pages.append(page)
        return page

    yield open_report
    for page in pages:
        page.context.close()
    assert problems == []


def table(page, name="Pages"):
    return page.get_by_role("region", name=name, exact=True)


def headings(page, name="Pages"):
    return table(page, name).locator("th").all_inner_texts()


def column(page, heading, name="Pages"):
    place = headings(page, name).index(heading) + 1
    return table(page, name).locator(f"td:nth-child({place})").all_inner_texts()


def listed(page):
    return table(page).locator("a").evaluate_all("links => links.map(link => link.href)")


def status(page):
    return table(page).get_by_role("status").inner_text()


def test_search_sort_and_paging_each_start_at_the_top(opened):
    G = samples.shop(40)
    page = opened(G)
    scroller = table(page).locator(".wgc-scroller")
    assert status(page) == "1–100 of 120"
    steps = [table(page).get_by_role("button", name=name) for name in ("Next", "In-links")]
    for step in (*steps, topic(page, "tents")):
        scroller.evaluate("box => box.scrollTop = 300")
        step.click()
        assert scroller.evaluate("box => box.scrollTop") == 0
    degrees = sorted((G.in_degree(n) for n in G if "tents" in n), reverse=True)
    assert list(map(int, column(page, "In-links"))) == degrees
    page.get_by_label("Search").fill("PEGS")
    expected = {n for n, title in G.nodes(data="title") if "tents" in n and "pegs" in n + title}
    assert set(listed(page)) == expected


def test_search_finds_encoded_urls_and_the_end_of_a_long_title(opened, shop):
    url = f"{SITE}/tents/café au lait"
    wc.add_pages(shop, [{"url": url, "title": "dome " * 80 + "needle", "label": "tents"}])
    page = opened(shop)
    for query in (quote(url, safe=":/"), "caf%c3%a9", "CAFÉ", "needle"):
        page.get_by_label("Search").fill(query)
        assert status(page) == "1–1 of 1"


def test_the_tree_the_map_and_the_table_select_together(opened):
    G = samples.shop(30)
    G = G.subgraph(page for page in G if "recipes" not in page)
    page = opened(G)
    lasso_side_of(page, "tents", "boots")
    assert set(listed(page)) == {url for url in G if "tents" in url}
    assert page.locator(".wgc-tree .wgc-selected .wgc-name").all_inner_texts() == ["tents"]
    topic(page, "boots").click()
    assert set(column(page, "Cluster")) == {"boots"}
    page.locator(".wgc-names .wgc-faded", has_text="tents").wait_for()
    table(page).get_by_role("checkbox").nth(1).check()
    assert "1 of 30" in page.locator(".wgc-tree .wgc-selected").inner_text()


def test_hovering_and_clicking_a_page(opened, shop):
    groups = wc.from_partition(shop, "label")
    page = opened(shop, groups)
    x, y = middle(page.locator(".wgc-names").get_by_text("tents"))
    page.mouse.move(x, y)
    url = SITE + page.get_by_role("tooltip").locator(".wgc-address").inner_text()
    page.mouse.click(x, y)
    details = page.get_by_role("region", name="Details")
    text = details.inner_text()
    assert all(part in text for part in (url, shop.nodes[url]["title"], "Nearest pages"))
    assert f"Linked from it: {shop.out_degree(url)}" in text
    why = wc.explain(shop, groups, url, top=1).set_index("signal")
    shown = dict(re.findall(r"^(\w+)\t([\d.]+)", details.locator("table").inner_text(), re.M))
    assert {name: float(score) for name, score in shown.items()} == pytest.approx(
        why["score"].to_dict(), abs=0.011
    )
    words = why["evidence"][["url", "title", "text"]]
    assert dict(re.findall(r"Its (\w+) shares (.*)\.", text)) == words.to_dict()
    details.get_by_role("button", name="Select its cluster").click()
    assert set(listed(page)) == {url for url in shop if "tents" in url}


@pytest.mark.parametrize("method", [wc.topic_tree, wc.cluster])
def test_zooming_shows_finer_names(opened, method):
    kinds = ["boots/hiking", "boots/riding", "tents/dome", "tents/tunnel"]
    G = wc.from_pages(f"a.org/{kind}/{n}" for kind in kinds for n in range(10))
    page = opened(G, method(G, 2))
    names = page.locator(".wgc-names")
    page.mouse.move(*middle(names.get_by_text("tents")))
    assert sorted(names.locator("bdi").all_inner_texts()) == ["Boots", "Tents"]
    page.mouse.wheel(0, -250)
    names.get_by_text(re.compile("^(Dome|Tunnel)$")).first.wait_for()
    for _ in range(15):
        page.get_by_role("button", name="Zoom in").click()
    names.locator(".wgc-of-page").first.wait_for()


def test_own_columns_totals_and_colours(opened):
    rows = [
        {"url": f"{SITE}/{'ab'[n % 2]}/{n}", "Clicks": n, "Owner": "xyz"[n % 3]} for n in range(12)
    ]
    G = wc.from_pages(rows)
    page = opened(
        G, {"odd": [row["url"] for row in rows[1::2]], "even": [r["url"] for r in rows[::2]]}
    )
    assert headings(page) == ["", "Page", "Cluster", "Fit", "Clicks", "Owner"]
    assert column(page, "Clicks")[:2] == ["11", "10"]
    totals = zip(*(column(page, name, "Clusters") for name in ("Cluster", "Clicks")), strict=True)
    assert dict(totals) == {"odd": "36", "even": "30"}
    page.get_by_label("Colour by").select_option(label="Owner")
    page.locator(".wgc-legend").get_by_role("button", name="y").click()
    assert column(page, "Owner") == ["y"] * 4


def test_edits_download_as_a_partition(opened, shop, tmp_path, downloads):  # noqa: F811
    page = opened(shop)
    topic(page, "boots").click()
    submit(page, "New name", "TENTS")
    assert "is taken" in page.get_by_role("alert").first.inner_text()
    submit(page, "New name", '=Footwear, "é"')
    page.get_by_label("Add tents").check()
    submit(page, "Merge 2 clusters", "Gear")
    page.get_by_role("button", name="Undo").click()
    page.get_by_role("button", name="Clear selection").click()
    for name in ("tents", "recipes"):
        page.get_by_label(f"Add {name}").check()
    submit(page, "Merge 2 clusters", "Camp")
    table(page).get_by_role("checkbox").first.check()
    moved = listed(page)[0]
    submit(page, "Move 1 page", "Sale")
    path = downloaded(page, downloads, tmp_path / "partition.csv")
    assert "\"'=Footwear" in path.read_text("utf-8")
    groups = wc.from_partition(shop, path)
    boots = {url for url in shop if "boots" in url}
    assert dict(zip(groups.names, groups, strict=True)) == {
        "Camp": shop.nodes - boots - {moved},
        '=Footwear, "é"': boots,
        "Sale": {moved},
    }


def test_percentages_sort_as_numbers_and_a_few_large_values_get_colours_of_their_own(opened):
    rates = ["0.1%", "0.02%", "10%", "9.5%"]
    clicks = [*range(1, 37), 100, 1_000, 10_000, 100_000]
    G = wc.from_pages(
        {"url": f"{SITE}/{n}", "label": "all", "CTR": rates[n % 4], "Clicks": count}
        for n, count in enumerate(clicks)
    )
    page = opened(G)
    table(page).get_by_role("button", name="CTR (%)").click()
    assert column(page, "CTR (%)")[::10] == ["10", "9.5", "0.1", "0.02"]
    page.get_by_label("Colour by").select_option(label="Clicks")
    assert page.locator(".wgc-map .wgc-legend button").all_inner_texts()[-2:] == [
        "10,000",
        "100,000",
    ]


def test_back_restores_the_filter_and_the_edits(opened, shop, tmp_path):
    page = opened(shop)
    topic(page, "tents").click()
    submit(page, "New name", "Shelter")
    page.get_by_label("Search").fill("pegs")
    before = listed(page)
    (tmp_path / "other.html").write_text("elsewhere")
    page.goto((tmp_path / "other.html").as_uri())
    page.go_back()
    assert (page.get_by_label("Search").input_value(), listed(page)) == ("pegs", before)
    assert page.get_by_label("Add Shelter").is_checked()


def test_edits_outlast_the_tab_and_ticks_and_sorts_a_reload(opened, shop):
    first = opened(shop)
    topic(first, "tents").click()
    first.get_by_label("New name").fill("Shelter")
    first.get_by_role("button", name="Rename").dblclick()
    page = first.context.new_page()
    address = first.url
    first.close()
    page.goto(address)
    page.get_by_role("button", name="Download CSV (1 edit)").wait_for()
    topic(page, "Shelter").click()
    table(page).get_by_role("button", name="Page", exact=True).click()
    table(page).get_by_role("checkbox").nth(0).check()
    table(page).locator("td.wgc-tick").nth(2).click(position={"x": 2, "y": 2})
    table(page).locator("td.wgc-number").last.click()
    before = listed(page)
    page.reload()
    assert listed(page) == before
    assert table(page).locator("td input:checked").count() == 2


def test_a_range_of_time_selects_pages(opened, shop):
    for number, url in enumerate(sorted(shop)[1:]):
        shop.nodes[url]["year"] = 2019 + number % 4
    page = opened(shop)
    over_time = page.get_by_role("region", name="Over time")
    assert "Undated: 1 page" in over_time.inner_text()
    over_time.get_by_label("From").select_option(label="2021")
    assert set(column(page, "year")) == {"2021", "2022"}
    bars = over_time.locator(".wgc-periods > div")
    bars.nth(0).drag_to(bars.nth(1))
    assert set(listed(page)) == {url for url, year in shop.nodes("year") if year in (2019, 2020)}


def test_the_tree_and_the_table_are_one_stop_each(opened, shop):
    page = opened(shop)
    page.get_by_label("Search").fill("tents")
    page.keyboard.press("Enter")
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Space")
    assert table(page).get_by_role("checkbox").nth(1).is_checked()
    stops = "e => [...e.querySelectorAll(':not(:disabled)')].filter(c => c.tabIndex >= 0).length"
    for part in (page.locator(".wgc-tree"), table(page).locator(".wgc-scroller")):
        assert part.evaluate(stops) == 1
    topic(page, "boots").press("ArrowDown")
    assert page.evaluate("document.activeElement.textContent") == "recipes"


def test_on_a_phone_details_and_the_menu_come_into_view(opened, shop):
    page = opened(shop, width=390)
    table(page).get_by_title("Why is it here?").last.click()
    assert -1 < page.get_by_role("region", name="Details").bounding_box()["y"] < 700
    page.get_by_text("Columns", exact=True).last.click()
    menu = page.locator(".wgc-menu > div")
    assert 0 <= menu.bounding_box()["x"] <= 390 - menu.bounding_box()["width"]
    page.keyboard.press("Escape")
    assert menu.is_hidden()


def test_the_dendrogram_is_the_tree_of_topics_and_follows_edits(opened, shop):
    page = opened(shop)
    topic(page, "tents").click()
    submit(page, "New name", "Shelter")
    assert "Shelter (12)" in page.get_by_role("region", name="Dendrogram").inner_text()


def test_the_focus_follows_a_cluster_that_is_opened_by_keyboard(opened, shop):
    page = opened(shop)
    table(page, "Clusters").get_by_role("button", name="tents", exact=True).press("Enter")
    assert page.evaluate("document.activeElement.textContent") == "Pages"
    topic(page, "boots").press("Enter")
    assert page.evaluate("document.activeElement.ariaLabel") == "Details"


@pytest.mark.skipif(IS_FIREFOX, reason="Playwright cannot set a theme or print in stock Firefox")
def test_a_phone_the_dark_theme_and_print(opened):
    page = opened(samples.shop(40), width=390, scheme="dark")
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    box = table(page).locator("td:nth-child(3)").first.bounding_box()
    assert box["x"] + box["width"] < 390
    background = "getComputedStyle(document.querySelector('main')).backgroundColor"
    assert max(map(int, re.findall(r"\d+", page.evaluate(background)))) < 50
    page.emulate_media(media="print")
    table(page).get_by_text("1–120 of 120").wait_for()
    assert (
        table(page).locator(".wgc-scroller").evaluate("e => e.scrollHeight <= e.clientHeight + 1")
    )
    assert page.evaluate(background) == "rgb(255, 255, 255)"


def test_users_text_stays_text_in_its_own_direction(opened, shop, tmp_path, downloads):  # noqa: F811
    arabic = "أحذية Gore-Tex للمشي"
    shop.add_node("javascript:alert(1)", title=HOSTILE, label=HOSTILE, **{HOSTILE: HOSTILE})
    shop.add_node(f'{SITE}/"onclick="x', title=arabic, label="bytes")
    shop.add_node("https://bob:SECRET@example.com/", label="boots", bytes="1")
    page = opened(shop, title=HOSTILE)
    assert page.title() == HOSTILE
    topic(page, HOSTILE).click()
    table(page).get_by_role("button", name=HOSTILE).last.click()
    page.get_by_label("Colour by").select_option(label=HOSTILE)
    page.get_by_role("button", name="Clear selection").click()
    assert all(link.startswith("https://") for link in listed(page))
    assert page.locator("[onclick], img").count() == 0
    assert table(page).get_by_text(arabic).evaluate("e => getComputedStyle(e).direction") == "rtl"
    with downloaded(page, downloads, tmp_path / "p.csv").open(
        encoding="utf-8-sig", newline=""
    ) as file:
        assert {row["cluster_name"] for row in csv.DictReader(file)} >= {HOSTILE}
    assert "SECRET" not in (tmp_path / "report.html").read_text("utf-8")


def test_a_view_lists_only_its_own_clusters(opened, shop, tmp_path):
    view = shop.subgraph(url for url in shop if "recipes" not in url)
    page = opened(view, wc.from_partition(shop, "label"))
    assert column(page, "Cluster", "Clusters") == ["boots", "tents"]
    assert "recipes" not in page.inner_text("main")


def test_a_sample_says_so_and_keeps_the_true_totals(opened, shop):
    page = opened(shop, max_pages=9)
    assert "holds 9 of 36 pages" in page.inner_text("main")
    assert column(page, "clicks", "Clusters") == ["24"] * 3


def test_the_command_names_all_inputs_and_what_was_skipped(opened, write, tmp_path):
    files = [
        write(f"url,status code\n{SITE}/a/{n},200\n{SITE}/gone{n},404\n", f"in/{n}.csv")
        for n in range(5)
    ]
    assert main(["cluster", *map(str, files), "-o", str(tmp_path), "--title", "My site"]) == 0
    page = opened(None)
    page.get_by_text("error responses: 5").click()
    text = page.get_by_role("region", name="About").inner_text()
    assert page.title() == "My site"
    assert all(f"{n}.csv" in text and f"{SITE}/gone{n}" in text for n in range(5))


@pytest.mark.parametrize("size", [0, 1, 2, 36])
@pytest.mark.parametrize(
    "method",
    [wc.cluster, wc.url_templates, lambda G: wc.average_link(G).cut(min(len(G), 2)) if G else []],
)
def test_any_size_and_any_method_opens(opened, shop, size, method):
    G = shop.subgraph(sorted(shop)[:size])
    page = opened(G, method(G))
    assert len(listed(page)) == size
    if size:
        table(page).locator("td.wgc-number").first.click()
        assert "Why it is in" in page.inner_text("main")
