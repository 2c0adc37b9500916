"""Matching the old pages of a migration to the new."""

from itertools import permutations
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import webgraph_cluster as wc
from benchmarks.redirects import load_migrations, rebuilt_manual, scores

from .samples import site

A = "https://a.example"


def matched(old, new, **options):
    """Return the new path and the status of each old path."""
    old, new = (
        [A + p for p in side.split()] if isinstance(side, str) else side for side in (old, new)
    )
    rows = wc.match_urls(old, new, **options)[["old", "new", "status"]].to_numpy()
    return {old.removeprefix(A): (new and new.removeprefix(A), status) for old, new, status in rows}


def crawl(*rows):
    table = pd.DataFrame(rows, columns=["Address", "Content Type", "Status Code", "Redirect URL"])
    return table.assign(Address=A + table["Address"])


def test_matching_for_a_migration():
    cases = {
        "http://old.example/": "https://new.example/",
        "http://old.example/vitamin-c": "https://new.example/shop/vitamin-c",
        "http://old.example/Blog/2019/Hiking_Boot.html": "https://new.example/guides/hiking-boots/",
        "http://old.example/product.php?id=1042": "https://new.example/product/1042",
        "http://old.example/zzz": None,
        "http://old.example/vitamin-k": None,
    }
    others = ["https://new.example/vitamin-d", "https://new.example/product/1043"]
    table = wc.match_urls(list(cases), [*filter(None, cases.values()), *others])
    assert dict(zip(table["old"], table["new"], strict=True)) == cases
    assert table["score"].between(0, 1).all()


def test_titles_match_pages_whose_paths_do_not():
    old = wc.from_pages([{"url": "a.org/node/17", "title": "Caring for leather boots"}])
    new = [
        {"url": "a.org/care", "title": "Caring for leather boots"},
        {"url": "a.org/t", "title": "Tents"},
    ]
    assert wc.match_urls(old, new)["new"].tolist() == ["a.org/care"]
    assert wc.match_urls(site("/a"), [])["new"].tolist() == [None]


def test_each_status():
    old = "/about /wool-scarf /boots/alpine-trekker /blog/Rain_Jacket.html /zzz"
    assert matched(old, "/about /shop/wool-scarf /boots /guides/rain-jackets") == {
        "/about": ("/about", "unchanged"),
        "/wool-scarf": ("/shop/wool-scarf", "sure"),
        "/boots/alpine-trekker": ("/boots", "parent"),
        "/blog/Rain_Jacket.html": ("/guides/rain-jackets", "review"),
        "/zzz": (None, "none"),
    }
    assert matched("/boots/trekker", "/boots", threshold=0.95) == {"/boots/trekker": (None, "none")}
    assert matched("/a", ["https://b.example/a"]) == {"/a": ("https://b.example/a", "sure")}


def test_a_page_number_does_not_outweigh_the_path():
    assert (
        matched("/kettles?page=5", "/kettles /pillows?page=5")["/kettles?page=5"][0] == "/kettles"
    )


def test_never_sure_of_the_same_name_in_a_rival_section():
    old = "/women/coats/green-f7"
    assert matched(old, "/women/coats /men/coats/green-f7")[old][1] in ("review", "parent")
    assert matched(old, "/shop/women/coats/green-f7")[old][1] == "sure"


def test_never_sure_of_a_retired_pages_sibling():
    bag = "/medium-leather-bucket-bag-62455-"
    found = matched(f"{bag}black {bag}pink", f"/shop{bag}pink /tents")
    assert [status for _, status in found.values()] == ["review", "sure"]


def test_never_sure_of_another_colour_with_another_id():
    old, new = (
        f"/bags/small-leather-work-briefcase-4553-{end}" for end in ("black-p631", "tan-p932")
    )
    assert matched(old, new)[old] == (new, "review")


def test_signs_tell_languages_apart():
    found = matched("/c++ /c%23", "/lang/c /lang/c++ /lang/c%23")
    assert {old: new for old, (new, _) in found.items()} == {
        o: "/lang" + o for o in ("/c++", "/c%23")
    }


def test_ids_count_only_where_they_survive():
    names = ["big-ridge-tent", "wool-scarf", "steel-kettle", "rain-jacket", "trail-map"]
    new = [f"/{name}-{500 + n}" for n, name in enumerate(names)]
    kept = [f"/item-p{500 + n}" for n in range(5)]
    renumbered = [f"/{name}-p{500 + (n + 1) % 5}" for n, name in enumerate(names)]
    for old in (kept, renumbered):
        found = matched(" ".join(old), " ".join(new))
        assert [found[path][0] for path in old] == new


def test_the_sites_name_in_titles_is_no_evidence():
    def pages(folder, *titles):
        return [
            {"url": f"{A}/{folder}{t[::-1]}", "title": f"{t} | Acme Outdoor Supply Co"}
            for t in titles
        ]

    found = matched(pages("x", "Tents", "Maps"), pages("y", "Tents", "Jobs"))
    assert found == {"/xspaM": (None, "none"), "/xstneT": ("/ystneT", "review")}


def test_a_page_follows_its_folder():
    moved = {"women": ("damen", "dress skirt blouse sale"), "men": ("herren", "tie suit vest sale")}
    truth = {f"/{a}/{n}": f"/{b}/{n}" for a, (b, names) in moved.items() for n in names.split()}
    found = matched(" ".join(truth), " ".join(truth.values()))
    assert {old: new for old, (new, _) in found.items()} == truth


@pytest.mark.parametrize("how", ["table", "graph", "graph of everything"])
def test_redirects_that_the_crawl_holds(how):
    old = crawl(
        ("/a", "text/html", 301, f"{A}/b"),
        ("/b", "text/html", 308, "/kettles"),
        ("/away", "text/html", 301, "https://bob:SECRET@b.example/"),
        ("/c", "text/html", 301, "/wool-scarf"),
        ("/wool-scarf", "text/html", 200, None),
        ("/x", "text/html", 301, "/y"),
        ("/y", "text/html", 301, "/x"),
        ("/z", "text/html", 301, "/404"),
        ("/404", "text/html", 404, None),
    )
    old = old if how == "table" else wc.read(old, keep_non_pages=how != "graph")
    found = matched(old, "/kettles /shop/wool-scarf")
    assert found["/a"] == found["/b"] == ("/kettles", "known")
    assert found["/away"] == ("https://b.example/", "known")
    assert found["/c"] == found["/wool-scarf"] == ("/shop/wool-scarf", "sure")
    assert found["/x"] == found["/y"] == found["/z"] == (None, "none")


def test_a_view_shows_only_the_redirects_to_its_pages():
    rows = [(f"/{n}", "text/html", 200, None) for n in "ab"]
    G = wc.read(crawl(*rows, *((f"/old-{n}", "text/html", 301, f"/{n}") for n in "ab")))
    assert set(matched(G.subgraph([f"{A}/a"]), G)) == {"/a", "/old-a"}


def test_a_refresh_in_a_folder_of_html_is_known(write):
    page = write('<meta http-equiv="refresh" content="0; url=/kettles">', "site/a.html")
    G = wc.read(page.parent, base_url=A, keep_non_pages=True)
    assert matched(G, "/kettles")["/a.html"] == ("/kettles", "known")


def test_images_and_scripts_are_never_matched_to_pages():
    old = crawl(
        ("/kettles.jpg", "image/jpeg", 200, None),
        ("/kettles.js", "text/html", 404, None),
        ("/thumb/kettles", "image/png", 200, None),
        ("/tents", "text/html", 200, None),
    )
    found = matched(old, "/kettles /img/tents.png", threshold=0)
    assert list(found.values()) == [(None, "none")] * 4


def test_clicks_are_carried_over_and_the_busiest_come_first():
    urls = [f"{A}/a", f"{A}/b", f"{A}/b#top", f"{A}/c"]
    old = pd.DataFrame(
        {"url": urls, "Impressions": [9, 8, 7, 6], "Clicks": [1, 2, 3, 4], "CTR": 0.1}
    )
    table = wc.match_urls(old, [f"{A}/a"])
    assert list(table)[4:] == ["alternative_score", "status", "reason", "Clicks", "Impressions"]
    assert table["old"].str.removeprefix(A).tolist() == ["/b", "/c", "/a", "/b#top"]
    assert table["Clicks"].tolist() == [5, 4, 1, 0]


def test_text_matches_pages_whose_urls_say_nothing():
    found = scores(rebuilt_manual(with_text=True))
    assert min(found["match_urls"], found["sure: right"]) > 0.97
    assert found["sure: of rows"] > 0.2


def test_embeddings_match_pages_whose_urls_say_nothing():
    rng = np.random.default_rng(0)
    vectors = rng.normal(3, 1, (200, 32))
    old, new = (
        wc.from_pages({"url": f"{A}/{start + n}", "embedding": v} for n, v in enumerate(rows))
        for start, rows in ((1_000, vectors), (5_000, vectors + rng.normal(0, 0.1, vectors.shape)))
    )
    table = wc.match_urls(old, new, threads=1)
    assert table["new"].tolist() == sorted(new)
    pd.testing.assert_frame_equal(table, wc.match_urls(old, new, threads=3))
    with pytest.raises(wc.InputError, match="same model"):
        wc.match_urls(old, [{"url": A, "embedding": [1.0, 2.0]}])


@pytest.mark.parametrize(
    ("collection", "accuracy", "coverage"),
    [("migrations", 0.59, 0.17), ("more_migrations", 0.96, 0.52)],
)
def test_real_migrations(corpora, collection, accuracy, coverage):
    found = pd.DataFrame(map(scores, load_migrations(corpora, collection).values()))
    assert found["match_urls"].mean() >= accuracy
    assert found["sure: right"].min() >= 0.97
    assert found["sure: of rows"].mean() >= coverage


def test_never_sure_when_one_word_is_swapped():
    kept = [f"{kind}-{color}" for kind in ("hat", "bag", "scarf") for color in ("red", "tan")]
    old = [f"https://a.org/{slug}" for slug in ("mens-running-shoe", "usb-c-cable-1m", *kept)]
    new = [f"https://a.org/p/{slug}" for slug in ("womens-running-shoe", "usb-c-cable-2m", *kept)]
    status = wc.match_urls(old, new).set_index("old")["status"]
    assert status[old].tolist() == ["review"] * 2 + ["sure"] * 6


@pytest.mark.parametrize("shape", ["{}-to-{}", "{}-{}", "{}/{}", "convert?from={}&to={}"])
def test_never_sure_of_the_same_words_in_another_order(shape):
    retired, *kept = (
        shape.format(*pair) for pair in permutations(["pdf", "word", "png", "jpg"], 2)
    )

    def pages(folder, names):
        return [{"url": f"{A}/{folder}/{name}", "title": f"Convert {name}"} for name in names]

    found = matched(pages("tools", [retired, *kept]), pages("apps", kept))
    assert found.pop(f"/tools/{retired}")[1] != "sure"
    assert [found[f"/tools/{name}"][0] for name in kept] == [f"/apps/{name}" for name in kept]


KEPT = [f"{kind}-{color}" for kind in ("hat", "bag", "scarf") for color in ("red", "tan")]


def test_never_sure_that_one_word_became_a_longer_name():
    old, new = (" ".join(f"{folder}/{name}" for name in KEPT) for folder in ("", "/p"))
    found = matched(f"{old} /install /kettles", f"{new} /p/installer /p/kettles-12")
    assert found["/install"] == ("/p/installer", "review")
    assert found["/kettles"] == ("/p/kettles-12", "sure")


def test_never_sure_between_two_pages_of_one_name():
    old, new = (" ".join(f"{folder}/{name}" for name in KEPT) for folder in ("/help", ""))
    old, new = f"{old} /help/returns /help/rates /help/credit", f"{new} /trade/rates /trade/credit"
    assert matched(old, f"{new} /returns")["/help/returns"] == ("/returns", "sure")
    assert matched(old, f"{new} /returns /trade/returns")["/help/returns"] == ("/returns", "review")


def test_never_sure_of_a_common_name_in_a_retired_folder():
    old, new = (" ".join(f"{folder}/{name}" for name in KEPT) for folder in ("/shop", "/p"))
    new += " /p/opening-hours"
    assert matched(f"{old} /shop/opening-hours", new)["/shop/opening-hours"][1] == "sure"
    retired = " ".join(f"/cafe/{name}" for name in ("menu", "wine", "jobs", "opening-hours"))
    assert matched(f"{old} {retired}", new)["/cafe/opening-hours"][1] == "review"


def test_a_name_of_signs_is_not_the_home_page():
    assert matched("/+ /about", "/ /about")["/+"] == (None, "none")


def test_a_route_is_matched_by_its_words():
    found = matched("/#/pricing /#!/team /#/blog", "/ /pricing /team /#/blog")
    assert {old: new for old, (new, _) in found.items()} == {
        "/#/pricing": "/pricing",
        "/#!/team": "/team",
        "/#/blog": "/#/blog",
    }
    assert found["/#/blog"][1] == "unchanged"


def test_folding_keeps_a_route():
    G = wc.read([f"{A}/app/?gclid=1#/a/?utm_id=2", f"{A}/app/#/b"], fold=True)
    assert set(G) == {f"{A}/app#/a/?utm_id=2", f"{A}/app#/b"}


@pytest.mark.parametrize("status", [302, 303, 307])
@pytest.mark.parametrize("how", ["table", "graph", "graph of everything"])
def test_a_temporary_redirect_is_no_move(tmp_path, how, status):
    old = crawl(
        ("/checkout", "text/html", status, "/cart"),
        ("/pay", "text/html", 301, "/checkout"),
        ("/cart", "text/html", 200, None),
    )
    old = old if how == "table" else wc.read(old, keep_non_pages=how != "graph")
    found = matched(old, "/checkout /cart")
    assert found["/pay"] == ("/checkout", "known")
    assert found.get("/checkout") == (None if how == "graph" else ("/checkout", "unchanged"))
    matches = wc.match_urls(old, [f"{A}/checkout", f"{A}/cart"])
    wc.write_redirects(matches, tmp_path / "rules", format="nginx")
    assert "/cart" not in (tmp_path / "rules").read_text()


def test_a_page_that_the_new_site_redirects_for_now_is_unchanged():
    new = crawl(
        ("/account", "text/html", 302, "/my/account"), ("/my/account", "text/html", 200, "")
    )
    assert matched("/account", new) == {"/account": ("/account", "unchanged")}


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("/product/{}/", "/products/{}"),
        ("/archive/2009/03/31/{}", "/archive/2009/04/01/{}"),
    ],
)
def test_a_kept_name_is_sure_though_its_old_folder_seems_to_live_on(old, new):
    names = ["red-roses", "white-tulips", "glass-vase", "product"]
    olds, news = ([f"https://a.org{path.format(name)}" for name in names] for path in (old, new))
    table = wc.match_urls(olds, [*news, "https://a.org/archive/2009/03/31/spring"]).set_index("old")
    assert table.loc[olds[:3], "new"].tolist() == news[:3]
    assert set(table.loc[olds[:3], "status"]) == {"sure"}
    assert all(reason.startswith("same name") for reason in table.loc[olds[:3], "reason"])


def test_a_retired_page_with_its_words_turned_is_not_sure():
    files = (Path(__file__).parent / f"data/reported/word_order_{s}.csv" for s in ("old", "new"))
    table = wc.match_urls(*files)
    is_retired = table["old"].str.contains("pdf-to-word")
    assert table["status"][is_retired].item() != "sure"
    names = (table[side][~is_retired].str.extract(r"(\w+-to-\w+)")[0] for side in ("old", "new"))
    assert next(names).equals(next(names))


def test_a_canonicalised_copy_is_no_destination():
    new = [
        {"url": "https://b.org/sale/wool-scarf", "Indexability Status": "Canonicalised"},
        {"url": "https://b.org/products/winter/wool-scarf"},
        {"url": "https://b.org/contact"},
    ]
    assert wc.match_urls(["https://a.org/sale/wool-scarf"], new)["new"].item() == new[1]["url"]


@pytest.mark.parametrize("how", ["folder", "crawl", "links", "pages"])
def test_the_target_of_a_broken_link_is_no_destination(write, how):
    home, scarf, broken = (A + path for path in ("/", "/shop/wool-scarf.html", "/wool-scarf.html"))
    links = [(home, scarf), (home, broken), (scarf, home)]
    if how == "folder":
        write('<html><a href="/">Home</a>', "site/shop/wool-scarf.html")
        page = write(f'<html><a href="{scarf}">a</a> <a href="{broken}">b</a>', "site/index.html")
        new = wc.read(page.parent, base_url=A, keep_non_pages=True)
    elif how == "crawl":
        new = [{"url": home, "outlinks": [scarf, broken]}, {"url": scarf, "outlinks": []}]
    elif how == "links":
        new = pd.DataFrame(links[:2], columns=["Source", "Destination"])
        new["Status Code"] = [200, 404]
    else:
        new = wc.from_pages([home, scarf], links[:2])
    with pytest.warns(wc.WebgraphWarning, match="links to 1 old URL.*wool-scarf.html"):
        assert wc.match_urls([broken], new)[["new", "status"]].values.tolist() == [[scarf, "sure"]]


def test_a_link_target_exists_once_a_source_lists_it():
    new = wc.from_pages([], [(f"{A}/", f"{A}/{name}") for name in "abc"])
    wc.add_pages(new, ["https://A.example/a"], [(f"{A}/b", f"{A}/")])
    found = matched("/a /b /c", new)
    assert [found[path][1] for path in ("/a", "/b", "/c")] == ["unchanged", "unchanged", "none"]


@pytest.mark.parametrize("with_results", [False, True])
@pytest.mark.parametrize("form", ["gexf", "graphml", "csv", "tsv", "graph"])
def test_a_graph_that_is_read_again_knows_which_pages_exist(tmp_path, form, with_results):
    home, listed, broken = f"{A}/", f"{A}/hats", f"{A}/hat"
    G = wc.from_pages([home, listed], [(home, listed), (home, broken)])
    source = G if form == "graph" else tmp_path / f"site.{form}"
    if with_results:
        wc.add_similarity_edges(G, measure="urlsim")
    if form != "graph":
        wc.write_graph(G, source, clustering=[set(G)] if with_results else None)
    again = wc.read(source)
    assert again.graph["only_linked"] == broken
    assert not any("only_linked" in page for page in again.nodes.values())
    assert set(wc.read(source, crawled_only=True)) == {home, listed}
    for sources in ([source, [broken]], [[broken], source]):
        assert "only_linked" not in wc.read(*sources).graph
