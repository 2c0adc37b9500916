"""A comparison lists each page that changed, and calls no old topic new."""

import pandas as pd
import pytest

import webgraph_cluster as wc

from .samples import SITE, TOPICS

BOOT, TENT = f"{SITE}/boots/0", f"{SITE}/tents/0"


def crawl(**changes):
    rows = {
        f"{SITE}/{name}/{n}": {
            "Status Code": 200,
            "title": TOPICS[name],
            "Indexability": "Indexable",
        }
        | {"Clicks": 10, "Impressions": 100, "CTR": "10%", "Position": 5.0}
        for name in ("boots", "tents")
        for n in range(6)
    }
    for url, cells in changes.items():
        rows[url] = rows.get(url, {}) | cells
    return wc.read([{"url": url, **cells} for url, cells in rows.items()])


def written(tmp_path, G, table):
    wc.write_tables(G, table, tmp_path)
    return (pd.read_csv(tmp_path / name) for name in ("changes.csv", "changed_pages.csv"))


def test_every_kind_of_change_is_listed_the_largest_first(tmp_path):
    old = f"{SITE}/old"
    before = crawl(**{old: {"Status Code": 404}, BOOT: {"Clicks": 97}})
    after = crawl(
        **{
            old: {"Status Code": 301, "Redirect URL": BOOT},
            BOOT: {"Clicks": 4},
            TENT: {"Position": 9.0, "Impressions": 300},
            f"{SITE}/tents/1": {"Indexability": "Non-Indexable"},
            f"{SITE}/tents/2": {"Status Code": 404},
            f"{SITE}/p": {"Status Code": 200, "title": TOPICS["boots"], "Clicks": 20},
            f"{SITE}/tents/3": {"title": TOPICS["boots"]},
        }
    )
    table = wc.compare(before, after, wc.cluster(before, 2, weights={"url": 0}, semantic=False))
    clusters, pages = written(tmp_path, after, table)
    changes = dict(zip(pages["url"].str.removeprefix(SITE), pages["change"], strict=True))
    assert list(changes.items())[:4] == [
        ("/boots/0", "traffic"),
        ("/p", "added"),
        ("/tents/2", "removed, status"),
        ("/tents/0", "traffic, position"),
    ]
    assert dict(list(changes.items())[4:]) == {
        "/old": "status",
        "/tents/1": "indexability",
        "/tents/3": "title, topic",
    }
    total = clusters.iloc[-1]
    assert total[["name", "pages_after", "Clicks_change"]].tolist() == ["Total", 12, -83]
    assert total["Position_after"] == pytest.approx((10 * 100 * 5 + 300 * 9) / 1_300)
    assert total["CTR_before"] == pytest.approx(207 / 1_200)


def test_a_migration_is_compared_page_for_page(tmp_path):
    before = crawl()
    moved = {url: url.replace(SITE, "https://new.example/shop") for url in before}
    after = wc.from_pages({"url": moved[url], **page} for url, page in before.nodes.items())
    after.nodes[moved[BOOT]]["Clicks"] = 1
    matches = pd.DataFrame({"old": list(moved), "new": list(moved.values()), "status": "sure"})
    matches.loc[matches["old"] == TENT, "status"] = "review"
    with pytest.warns(wc.WebgraphWarning, match="only guesses.*: 1"):
        table = wc.compare(before, after, wc.cluster(before, 2, semantic=False), redirects=matches)
    assert (table["added"].sum(), table["removed"].sum()) == (1, 1)
    row = list(written(tmp_path, after, table))[1].set_index("url").loc[moved[BOOT]]
    assert row[["change", "url_before", "Clicks_change"]].tolist() == ["moved, traffic", BOOT, -9]


def test_one_export_of_two_periods_is_enough(write, tmp_path):
    ranges = [
        f"{days} {name}"
        for name in ("Clicks", "Impressions", "Position")
        for days in ("Last 28 days", "Previous 28 days")
    ]
    rows = f"{BOOT},4,97,40,900,8,3\n{TENT},7,0,70,0,2,0\n{SITE}/boots/1,0,5,0,50,0,4\n"
    G = wc.read(write(f"Top pages,{','.join(ranges)}\n{rows}"))
    clusters, pages = written(tmp_path, G, wc.compare(G, clustering=[set(G)]))
    assert clusters.iloc[-1][["Clicks_before", "Clicks_after"]].tolist() == [102, 11]
    assert pages["change"].tolist() == ["traffic, position", "added", "removed"]
    with pytest.raises(wc.InputError, match="nothing to compare"):
        wc.compare(crawl(), clustering=[set(crawl())])


def test_a_topic_that_earlier_pages_would_have_joined_is_not_new():
    def holdalls(numbers):
        return [{"url": f"{SITE}/p{n}", "title": "holdall luggage weekend duffel"} for n in numbers]

    before, after = crawl(), crawl()
    wc.add_pages(before, holdalls(range(3)))
    wc.add_pages(after, holdalls(range(10, 18)))
    tents = {page for page in before if "tents" in page}
    groups = wc.from_partition(before, [tents, set(before) - tents], semantic=False)
    assert not wc.compare(before, after, groups)["is_new"].any()
    assert wc.compare(crawl(), after, wc.cluster(crawl(), 2, semantic=False))["is_new"].any()


def test_the_report_shows_text_as_text_and_no_secret(tmp_path):
    before = crawl()
    after = crawl(
        **{BOOT: {"title": "<script>x</script>"}, f"{TENT}?token=s3cretvalue": {"Clicks": 1}}
    )
    wc.write_report(after, wc.compare(before, after), tmp_path / "report.html")
    page = (tmp_path / "report.html").read_text()
    assert ("&lt;script&gt;" in page, "<script" in page, "s3cretvalue" in page) == (
        True,
        False,
        False,
    )


def test_the_table_holds_whole_titles_and_the_report_masks_them(tmp_path):
    titles = ["Write to ann@corp.example", "Write to bob@corp.example"]
    before, after = (crawl(**{BOOT: {"title": title}}) for title in titles)
    table = wc.compare(before, after, [set(before)])
    pages = list(written(tmp_path, after, table))[1]
    assert pages[["title_before", "title_after"]].values.tolist() == [titles]
    wc.write_report(after, table, tmp_path / "report.html")
    report = (tmp_path / "report.html").read_text()
    assert "Write to ***" in report
    assert "@corp.example" not in report


def pairs(old, new, rows, **options):
    """Return the new URL of each page that the comparison takes to have moved."""
    before, after = (
        wc.read([f"https://{url}" for url in side.split()], **options) for side in (old, new)
    )
    redirects = pd.DataFrame(rows, columns=["old", "new", "status code"][: len(rows[0])])
    groups = wc.from_partition(before, [set(before)], semantic=False)
    changed = wc.compare(before, after, groups, redirects=redirects)["changed_pages"].sum()
    moved = (page for page in changed if "moved" in page["change"].split(", "))
    return {
        p["url_before"].removeprefix("https://"): p["url"].removeprefix("https://") for p in moved
    }


def test_a_path_is_on_the_host_of_its_old_url():
    old, new = (
        "a.org/1 a.org/2 b.org/hat b.org/cap",
        "a.org/1 a.org/2 a.org/hats b.org/hats b.org/caps",
    )
    rows = [("https://b.org/hat", "/hats"), ("/cap", "/caps")]
    assert pairs(old, new, rows) == {"b.org/hat": "b.org/hats", "b.org/cap": "b.org/caps"}


def test_a_page_that_is_gone_pairs_with_none():
    rows = [("/fax", "/mail", 410), ("/telex", "/fax", 301), ("/sale", "/winter", 302)]
    found = pairs("a.org/fax a.org/telex a.org/sale", "a.org/mail a.org/winter", rows)
    assert found == {"a.org/sale": "a.org/winter"}


@pytest.mark.parametrize("fold", [False, True])
def test_patterns_pair_pages_after_exact_rows(fold):
    site = "www.a.org"
    old = " ".join(f"{site}/{path}" for path in ("blog/x/", "blog/y", "blog/z", "grow/x"))
    new = " ".join(f"{site}/{path}" for path in ("news/x/", "news/y", "why", "zed"))
    rows = [(f"https://{site}/blog/*", "/news/*"), ("/blog/y", "/why"), ("/news/z", "/zed")]
    assert pairs(old, new, [*rows, ("/grow/*", "/grow/more/*")], fold=fold) == {
        f"{site}/blog/x/": f"{site}/news/x/",
        f"{site}/blog/y": f"{site}/why",
        f"{site}/blog/z": f"{site}/zed",
    }


def test_routes_and_escaped_urls_pair():
    rows = [("/#/prices", "/prices"), ("/caf%C3%A9|1", "/thé#top")]
    found = pairs("a.org/ a.org/#/prices a.org/café|1", "a.org/ a.org/prices a.org/thé", rows)
    assert found == {"a.org/#/prices": "a.org/prices", "a.org/café|1": "a.org/thé"}


def test_a_path_moves_no_whole_host():
    rows = [("/help", "https://desk.org/help"), ("https://b.org/", "https://c.org/")]
    assert pairs("a.org b.org", "a.org c.org desk.org", rows, roll_up="host") == {"b.org": "c.org"}
