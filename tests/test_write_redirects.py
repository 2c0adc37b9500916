"""Redirect rules, tried on the servers that they are for."""

import os
import warnings
from urllib.parse import unquote

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import webgraph_cluster as wc

from .servers import serving

A, B = "https://a.example", "https://b.example"
FORMATS = ["nginx", "apache", "netlify"]
REAL = ["nginx", "apache", "htaccess"]
ODD = [
    *("a b", 'say"hi"', "it's", "$uri", "$1", "a;b", "100%25", "%251", "c%23", "{x}", "${HOME}"),
    *(
        "%25{HTTP_HOST}",
        "a%5Cb",
        "café",
        "日本語",
        "a%0D%0ASet-Cookie:x",
        "c++",
        "(a|b)*",
        ":splat",
    ),
    *("a%3Fb", "a%2Fb", "[1]", "a.b", "a&b=c", "~me", "%FF"),
]


def table(*rows):
    rows = [[A + c if c.startswith("/") else c for c in (*row, "sure")[:3]] for row in rows]
    return pd.DataFrame(rows, columns=["old", "new", "status"]).assign(score=1.0)


@pytest.fixture
def deploy(tmp_path):
    def deployed(server, matches, **options):
        format = "apache" if server == "htaccess" else server
        wc.write_redirects(matches, tmp_path / "rules", format=format, **options)
        return serving(server, tmp_path / "rules")

    return deployed


@pytest.mark.parametrize("server", REAL)
def test_odd_characters_stay_text(deploy, server):
    rows = [(f"{A}/old/{word}", f"{A}/new/{word}") for word in ODD]
    values = [word for word in [*ODD, "5%", "a\\b", "a%2Db"] if "&" not in word]
    rows += [(f"{A}/find?q={word}", f"{A}/found?q={word}") for word in values]
    with deploy(server, table(*rows, ("/line\nbreak", "/x\r\nSet-Cookie: a"))) as ask:
        for old, new in rows:
            assert unquote(ask(old) or "") == unquote(new)
        assert ask(f"{A}/line%0Abreak") == f"{A}/x%0D%0ASet-Cookie:%20a"
        assert ask(f"{A}/old/caf%c3%a9") == f"{A}/new/caf%C3%A9"
        assert ask(f"{A}/old/c%2B%2B") == f"{A}/new/c++"
        assert ask(f"{A}/find?q=a+b") == f"{A}/found?q=a%20b"
        for other in ("/old/aXb", "/old/a", "/old/a.b/c", "/x/old/a.b", "/find", "/find?q=z"):
            assert ask(A + other) is None


@pytest.mark.parametrize("server", REAL)
def test_queries_case_slashes_and_index_pages(deploy, server):
    matches = table(
        *(("/About", "/about"), ("/shop", "/shop/"), ("/index.html", "/"), ("/a", "/a?v=2")),
        *(("/p?id=1", "/one"), ("/p", "/all"), ("/p?id=2", "/two", "review"), ("/f", "/g#top")),
    )
    expected = {
        **{"/About": "/about", "/shop": "/shop/", "/index.html": "/", "/a": "/a?v=2"},
        **{"/p?id=1": "/one", "/p": "/all", "/f": "/g#top", "/About?utm=a%20b": "/about?utm=a%20b"},
        **{"/p?gclid=1&utm_medium=x": "/all?gclid=1&utm_medium=x", "/p?id=1&_ga=x": "/one?_ga=x"},
    }
    with deploy(server, matches) as ask:
        assert {old: ask(A + old) for old in expected} == {o: A + n for o, n in expected.items()}
        for path in ("/about", "/shop/", "/", "/a?v=2", "/p?id=2", "/p?id=11"):
            assert ask(A + path) is None


@pytest.mark.parametrize("server", [*REAL, "netlify"])
def test_hosts(deploy, server):
    with deploy(server, table(("/a", f"{B}/a"), ("/b", "https://c.example/b"))) as ask:
        found = [ask(url) for url in (f"{A}/a", f"{B}/a", f"{B}/b", "https://c.example/b")]
        assert found == [f"{B}/a", None, None, None]
    several = table(("/a", "/x"), (f"{B}/a", "/y"), ("https://bücher.example/a", "/z"))
    with deploy(server, several) as ask:
        found = [ask(f"{host}/a") for host in (A, B, "https://bücher.example", "https://c.example")]
        assert found == [f"{A}/x", f"{A}/y", f"{A}/z", None]


@pytest.mark.parametrize("server", ["nginx", "apache"])
def test_thousands_of_rules_and_long_urls(deploy, server):
    rows = [(f"/old/{n}", f"/new/{n}") for n in range(5_000)]
    rows += [("/" + "long/" * 700, "/" + "new/" * 900), ("/" + "x" * 9_000, "/y")]
    with pytest.warns(wc.WebgraphWarning, match="too long.*: 1"):
        running = deploy(server, table(*rows))
    with running as ask:
        for old, new in [*rows[:-1:500], rows[4_999]]:
            assert ask(A + old) == A + new


URLS = st.builds(
    "{}://{}.example{}{}".format,
    st.sampled_from(["http", "https"]),
    st.sampled_from(["a", "a", "a", "b"]),
    st.sampled_from(["/", "/a", "/A", "/a/", "/%61", "/$", "/%24", "/index.html"]),
    st.sampled_from(["", "", "", "?x=1", "?x=1&y=2", "?y=2&x=1", "#top"]),
)


@pytest.mark.parametrize("server", FORMATS)
@settings(max_examples=40)
@given(rows=st.lists(st.tuples(URLS, URLS), min_size=4, max_size=14))
def test_no_loop_or_chain_is_ever_written(tmp_path_factory, server, rows):
    path = tmp_path_factory.mktemp("rules") / "rules"
    with warnings.catch_warnings(record=True) as told:
        warnings.simplefilter("always", wc.WebgraphWarning)
        wc.write_redirects(table(*rows), path, format=server)
    with serving(server, path) as ask:
        for old, _ in rows:
            assert ask(old) or told
        for url in {url for row in rows for url in row}:
            destination = ask(url)
            assert destination is None or ask(destination) is None


@pytest.mark.parametrize("server", FORMATS)
def test_chains_are_cut_and_the_rest_is_counted(deploy, tmp_path, server):
    matches = table(
        *(("/1", "/2"), ("/2", "/3"), ("/3", "/4", "known"), ("http://a.example/s", "/s")),
        *(("/x", "/y"), ("/y", "/x"), ("/w", "/x"), ("/c", "/d"), ("http://a.example/c", "/e")),
        *(("/u", "/u", "unchanged"), ("http://a.example/u", "/v"), ("/r", "/q", "review")),
    )
    counts = "8 rows.*'review': 1.*disagree.*: 3.*loop.*: 3.*same URL.*: 1"
    with pytest.warns(wc.WebgraphWarning, match=counts):
        running = deploy(server, matches)
    with running as ask:
        assert [ask(f"{A}/{n}") for n in "123"] == [f"{A}/4"] * 3
        assert not any(ask(f"{A}/{n}") for n in "4sxywcur")
    assert f"#   {A}/w\n" in (tmp_path / "rules").read_text()


def test_what_netlify_cannot_tell_apart(tmp_path):
    rows = [("/a", "/a/"), ("/B", "/b"), ("/c", "/c?v=2"), ("/d?x=1", "/d"), ("/e?flag", "/f")]
    with pytest.warns(wc.WebgraphWarning, match="no rule for 5 rows"):
        wc.write_redirects(
            table(*rows, ("/p", "/all"), ("/p?id=1", "/one")), tmp_path / "r", format="netlify"
        )
    lines = [n for n in (tmp_path / "r").read_text().splitlines() if n.startswith("/")]
    assert lines == [f"/p id=1 {A}/one 301", f"/p {A}/all 301"]


@pytest.mark.parametrize("name", ["matches.csv", "matches.tsv", "matches.xlsx"])
def test_a_file_gives_what_its_table_gives_in_any_order(tmp_path, name):
    matches = table(*((f"/old/{word}", f"/new/{word}") for word in ODD), ("/gone", "", "none"))
    wc.write_csv(matches[::-1], tmp_path / name)
    for source, rules in ((matches, "first"), (tmp_path / name, "second")):
        wc.write_redirects(source, tmp_path / rules, format="nginx")
    assert (tmp_path / "first").read_text() == (tmp_path / "second").read_text()


def test_a_table_edited_in_a_spreadsheet(deploy, write):
    rows = f"Old;New;Status\r\n{A}/é;/typed#top; OK \r\n{A}/b;{A}/c;review\r\n;;\r\n{A}/d;;ok\r\n"
    with deploy("nginx", write(rows.encode("cp1252")), statuses="ok") as ask:
        assert [ask(f"{A}/{name}") for name in "ébd"] == [f"{A}/typed#top", None, None]
    with deploy("nginx", write(f"old,new\n{A}/a,{A}/b\n")) as ask:
        assert ask(f"{A}/a") == f"{A}/b"


@pytest.mark.parametrize("format", FORMATS)
def test_no_password_is_written(tmp_path, format):
    secret = "https://bob:SECRET@a.example"
    rows = [(f"{secret}/a", f"{secret}/b?next={secret}/c#{secret}/d"), (f"{secret}/s", "/s")]
    wc.write_redirects(table(*rows), tmp_path / "rules", format=format)
    assert "a.example/b" in (tmp_path / "rules").read_text()
    assert "SECRET" not in (tmp_path / "rules").read_text()


@pytest.mark.parametrize(
    ("matches", "options", "message"),
    [
        (table(("/a", "/b")), {"format": "iis"}, "one of nginx"),
        (table(("/a", "/b")), {"statuses": ["shure"]}, "status 'shure'"),
        (table(("/a", "/b"), ("/c", "ask Kim")), {}, "'ask Kim' under 'new' is no http"),
        (table(("/a", "https://$host/b")), {}, "is no http"),
        (pd.DataFrame({"url": [A]}), {}, "no columns 'old' and 'new'"),
        ([A], {}, "not a list"),
    ],
)
def test_bad_input_leaves_the_old_file(write, matches, options, message):
    path = write("earlier", "rules")
    with pytest.raises(wc.InputError, match=message):
        wc.write_redirects(matches, path, **{"format": "nginx"} | options)
    assert path.read_text() == "earlier"


def test_a_failed_write_leaves_the_old_file(write, monkeypatch):
    def full(*_):
        raise OSError(28, "No space left on device")

    path = write("earlier", "rules")
    monkeypatch.setattr(os, "replace", full)
    with pytest.raises(wc.InputError, match="No space"):
        wc.write_redirects(table(("/a", "/b")), path, format="apache")
    assert [file.read_text() for file in path.parent.iterdir()] == ["earlier"]


def test_no_input_is_overwritten(write):
    edited, urls = write(f"old,new\n{A}/a,{A}/b\n"), write(f"{A}/a\n", "urls.txt")
    for matches, path in ((edited, edited), (wc.match_urls(urls, [f"{A}/b/a"]), urls)):
        with pytest.raises(wc.InputError, match="is an input"):
            wc.write_redirects(matches, path, format="nginx")


def test_a_typed_path_is_on_the_host_of_its_old_url(deploy):
    matches = pd.DataFrame({"old": [f"{A}/a", f"{A}/b"], "new": [f"{B}/a", "/contact"]})
    with deploy("nginx", matches) as ask:
        assert ask(f"{A}/b") == f"{A}/contact"


@pytest.mark.parametrize("server", [*REAL, "netlify"])
@pytest.mark.parametrize("row", [(f"{B}/about", "unchanged"), (f"{B}/us", "review"), ("", "none")])
def test_a_host_with_no_rules_is_left_alone(deploy, server, row):
    with deploy(server, table(("/about", "/company"), ("/a", "/b"), (f"{B}/about", *row))) as ask:
        assert ask(f"{A}/about") == f"{A}/company"
        assert ask(f"{B}/about") is ask(f"{B}/a") is None


@pytest.mark.parametrize("server", REAL)
def test_tracking_is_matched_anywhere_and_handed_on(deploy, server):
    matches = table(
        *(("/p?id=1", "/one"), ("/p?id=2&c=3", "/q?v=2"), ("/p", "/all"), ("/x", f"{B}/x")),
        *(("/f", "/g#top"), ("/h", "/#/h?tab=1"), ("/s", "/s?v=2"), ("/k?id=1", "/#/k")),
    )
    expected = {
        "/p?utm_source=x&id=1": "/one?utm_source=x",
        "/p?id=1&gclid=1&gad_campaignid=22": "/one?gclid=1&gad_campaignid=22",
        "/p?UTM_Term=a%20b+%3F%26,$1&id=1&fbclid": "/one?UTM_Term=a%20b+%3F%26,$1&fbclid",
        "/p?utm_id=1&id=2&gclid=2&c=3&_ga=3": "/q?v=2&utm_id=1&gclid=2&_ga=3",
        "/p?id=2&c=3": "/q?v=2",
        "/p?utm_source=x": "/all?utm_source=x",
        "/f?utm_source=x&a=1": "/g?utm_source=x&a=1#top",
        "/h": "/#/h?tab=1",
        "/h?gclid=1": "/?gclid=1#/h?tab=1",
        "/k?gclid=1&id=1": "/?gclid=1#/k",
        "/s?utm_source=x": "/s?v=2&utm_source=x",
    }
    with deploy(server, matches) as ask:
        assert {old: ask(A + old) for old in expected} == {o: A + n for o, n in expected.items()}
        for path in ("/p?id=1&gclids=1", "/p?utm_source=x&id=3", "/s?v=2&utm_source=x"):
            assert ask(A + path) is None
        assert ask(f"{B}/p?id=1&gclid=1") is ask(f"{B}/k?id=1") is None


@pytest.mark.parametrize("server", REAL)
def test_listed_urls_that_have_tracking(deploy, server):
    matches = table(
        *(("/a", "/b"), ("/a?utm_source=x", "/b"), ("/?utm_id=1", "/offer")),
        *(("/c?gclid=1", "/c"), ("/d", "/d?utm_source=d")),
    )
    expected = {
        **{"/a?utm_source=x": "/b?utm_source=x", "/a?utm_source=y": "/b?utm_source=y"},
        **{"/?utm_id=1": "/offer?utm_id=1", "/c?gclid=1": "/c", "/d": "/d?utm_source=d"},
    }
    with deploy(server, matches) as ask:
        assert {old: ask(A + old) for old in expected} == {o: A + n for o, n in expected.items()}
        assert not any(ask(A + path) for path in ("/", "/c", "/d?utm_source=d"))


@pytest.mark.parametrize("server", [*REAL, "netlify"])
def test_a_route_gets_no_rule_but_may_be_a_destination(deploy, tmp_path, server):
    rows = [("/#/pricing", "/pricing"), ("/app?v=1#!team", "/team"), ("/help#top", "/#/help")]
    rows += [("/1", "/2#/tab"), ("/2", "/3")]
    with pytest.warns(wc.WebgraphWarning, match="2 rows.*have a route.*never sends"):
        running = deploy(server, table(*rows))
    with running as ask:
        assert ask(f"{A}/") is ask(f"{A}/app?v=1") is None
        assert [ask(f"{A}/help"), ask(f"{A}/1")] == [f"{A}/#/help", f"{A}/3#/tab"]
    assert f"#   {A}/#/pricing\n" in (tmp_path / "rules").read_text()


def test_rows_that_disagree_on_a_route_get_no_rule(tmp_path):
    with pytest.warns(wc.WebgraphWarning, match="disagree.*: 2"):
        wc.write_redirects(table(("/a", "/#/x"), ("/a", "/#/y")), tmp_path / "r", format="nginx")


@pytest.mark.parametrize("others", [[], [(f"{B}/", f"{B}/", "unchanged")]])
def test_netlify_matches_what_it_has_decoded(deploy, others):
    paths = ["/wiki/Category:Shoes", "/e|f", "/café", "/日本語", "/c%23", "/100%25", "/a*b", "/{x}"]
    paths += ["/f?q=café", "/f?cat=a%2Cb", "/f?q=a%26b", "/f?q=c%2B%2B", "/f?q=a:b", "/f?q="]
    paths += ["/f?é=1", "/f?a%5B%5D=1"]
    rows = [(path, f"/new:{n}") for n, path in enumerate(paths)]
    with deploy("netlify", table(*rows, *others)) as ask:
        assert [ask(A + old).partition("?")[0] for old, _ in rows] == [A + new for _, new in rows]
        assert ask(f"{A}/f?utm_source=x&cat=a,b") == f"{A}/new:9?utm_source=x&cat=a,b"
        assert not any(ask(A + path) for path in ("/wiki/Category", "/e", "/axb", "/f?q=z", "/f"))


@pytest.mark.parametrize("new_host", [A, B])
@pytest.mark.parametrize("shape", ["/x/{}", "/x?q={}", "/x?{}=1"])
def test_on_netlify_a_row_is_matched_or_listed(deploy, tmp_path, new_host, shape):
    # Netlify takes a dot in a parameter's name for any sign, so a.b would answer for a;b.
    words = [word for word in ODD if word != "a.b"] + ["*", "a=b", "a//b", "a%09b", "a%C2%A0b"]
    paths = [shape.format(word) for word in words]
    rows = [(path, f"{A}/new" if new_host == A else B + path) for path in paths]
    with pytest.warns(wc.WebgraphWarning, match="Netlify cannot match"):
        running = deploy("netlify", table(*rows))
    listed = (tmp_path / "rules").read_text("utf-8").count("\n#   ")
    with running as ask:
        assert sum(ask(A + path) is None for path in paths) == listed
        assert ask(A + shape.format("other")) is None


@pytest.mark.parametrize(
    "other", [("/p?id=2", "/p?id=2", "unchanged"), ("/p?id=2", "", "none"), ("/p?q=a%20b", "/ab")]
)
def test_a_netlify_rule_takes_no_other_page_with_it(deploy, other):
    rows = [("/p", "/all"), ("/p?id=1", "/one"), ("/t", "/u"), ("/t?gclid=1", "", "none")]
    with pytest.warns(wc.WebgraphWarning, match="would also catch.*: 1"):
        running = deploy("netlify", table(*rows, other))
    with running as ask:
        found = [ask(A + path) for path in (other[0], "/p?id=1", "/t")]
        assert found == [None, f"{A}/one?id=1", f"{A}/u"]


@pytest.mark.parametrize("server", REAL)
def test_a_slash_more_or_less_arrives_unless_it_is_another_page(deploy, server):
    matches = table(("/a", "/x"), ("/b/", "/y"), ("/c", "/z"), ("/c/", "/c/", "unchanged"))
    with deploy(server, matches) as ask:
        found = [ask(A + path) for path in ("/a/", "/b", "/b?x=1", "/c", "/c/")]
    assert found == [f"{A}/x", f"{A}/y", f"{A}/y?x=1", f"{A}/z", None]


@pytest.mark.parametrize("server", REAL)
@pytest.mark.parametrize("others", [[], [(f"{B}/k", "/l")]])
def test_a_moved_folder_is_one_rule_for_just_its_pages(deploy, tmp_path, server, others):
    rows = [(f"/product/rose.{n}/", f"/products/rose.{n}") for n in range(100)]
    with deploy(server, table(*rows, ("/product/odd/", "/sale"), *others)) as ask:
        for old, new in rows[::9]:
            assert (ask(A + old), ask(f"{A}{old[:-1]}?a=1")) == (A + new, f"{A}{new}?a=1")
        assert ask(f"{A}/product/odd/") == f"{A}/sale"
        assert [ask(f"{A}/product/{name}") for name in ("rose.100", "rosex1", "")] == [None] * 3
    assert (tmp_path / "rules").read_text().count("/products/") == 1


def test_shopifys_table_is_written_and_read(deploy, tmp_path):
    matches = table(
        *(("/a,1/", "/products/a"), ("/a,1", "/products/a"), ("/p?id=1", "/pages/p")),
        *(("/same", "/Same"), ("/out", "https://c.example/x")),
    )
    with pytest.warns(wc.WebgraphWarning, match="same URL.*/same"):
        wc.write_redirects(matches, path := tmp_path / "shop.csv", format="shopify")
    rows = [["/a,1", "/products/a"], ["/out", "https://c.example/x"], ["/p?id=1", "/pages/p"]]
    written = pd.read_csv(path)
    assert (list(written), sorted(written.values.tolist())) == (
        ["Redirect from", "Redirect to"],
        rows,
    )
    wc.write_redirects(path, tmp_path / "again.csv", format="shopify")
    assert sorted(pd.read_csv(tmp_path / "again.csv").values.tolist()) == rows
    for server in REAL:
        with deploy(server, path) as ask:
            assert all(ask(A + old).endswith(new) for old, new in rows)
