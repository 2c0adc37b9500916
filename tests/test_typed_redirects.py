"""Tables of redirects as people type them: other hosts, status codes and patterns."""

import warnings
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urljoin, urlsplit

import pandas as pd
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

import webgraph_cluster as wc

from .servers import answering

REPORTED = Path(__file__).parent / "data/reported"
SHOP, DESK = "https://shop.example", "https://desk.vendor.example"
REAL = ["nginx", "apache", "htaccess"]
SERVERS = [*REAL, "netlify"]
NO_RULE = (404, None)


def typed(*rows):
    return pd.DataFrame([(*row, None)[:3] for row in rows], columns=["old", "new", "Status Code"])


@contextmanager
def deployed(server, table, folder):
    """Yield a function from an address to its status and destination. Paths are the shop's."""

    def ask(address):
        url = urljoin(SHOP, address)
        status, location = answer(url)
        if not location:
            return (status, None) if status == 410 else NO_RULE
        parts = urlsplit(urljoin(url, location))
        # Servers complete a path with their own scheme and port.
        whole = parts._replace(scheme="https", netloc=parts.hostname).geturl()
        return status, whole.removeprefix(SHOP)

    wc.write_redirects(table, folder / "rules", format="apache" if server == "htaccess" else server)
    with answering(server, folder / "rules") as answer:
        yield ask


def shopify_rows(table, folder):
    wc.write_redirects(table, folder / "rules.csv", format="shopify")
    return dict(pd.read_csv(folder / "rules.csv").values)


HOSTS = [
    ("redirect_paths_leave_site", {"/old-hat": "/products/hat", "/support": f"{DESK}/shop"}),
    (
        "shopify_outside_host",
        {"/help-sizes": f"{DESK}/articles/sizes", "/old-hat": "/products/hat"},
    ),
    ("redirect_false_chain", {"/follow-us": "https://social.example/shop"}),
    ("redirect_same_path", {"/size-guide/": "https://learn.shop.example/size-guide/"}),
]


@pytest.mark.parametrize(("name", "expected"), HOSTS)
@pytest.mark.parametrize("server", SERVERS)
def test_each_destination_keeps_its_host(tmp_path, server, name, expected):
    with deployed(server, REPORTED / f"{name}.csv", tmp_path) as ask:
        assert {old: ask(old) for old in expected} == {o: (301, n) for o, n in expected.items()}


@pytest.mark.parametrize(("name", "expected"), HOSTS)
def test_each_destination_keeps_its_host_on_shopify(tmp_path, name, expected):
    assert expected.items() <= shopify_rows(REPORTED / f"{name}.csv", tmp_path).items()


@pytest.mark.parametrize("server", REAL)
def test_a_bare_path_does_not_loop_if_its_destination_is_the_site_itself(tmp_path, server):
    rows = [(f"/{old}", f"{SHOP}/{new}") for old, new in ("aa", "bc", "cb", "de")]
    with deployed(server, typed(*rows), tmp_path) as ask:
        assert [ask(f"/{name}") for name in "abcd"] == [NO_RULE] * 3 + [(301, "/e")]
        assert ask("https://old.example/a") == (301, "/a")


@pytest.mark.parametrize("server", SERVERS)
def test_bare_paths_and_whole_urls_in_one_table(tmp_path, server):
    rows = [("/a", "/b"), (f"{DESK}/a", "/help"), (f"{SHOP}/c", "/a")]
    with deployed(server, typed(*rows), tmp_path) as ask:
        found = [ask(url) for url in ("/a", f"{DESK}/a", "/c")]
    assert found == [(301, "/b"), (301, f"{DESK}/help"), (301, "/b")]


@pytest.mark.parametrize("server", SERVERS)
def test_status_codes_are_kept(tmp_path, server):
    with deployed(server, REPORTED / "redirect_codes.csv", tmp_path) as ask:
        assert ask("/sale") == (302, "/collections/winter")
        assert ask("/old-hat") == (301, "/products/hat")
    codes = [301, 302, 303, 308] + [307] * (server != "netlify")
    rows = [(f"/{code}", "/new", code) for code in codes] + [("/x", "", 410), ("/y", "/new", 410)]
    with deployed(server, typed(*rows), tmp_path) as ask:
        assert [ask(f"/{code}") for code in codes] == [(code, "/new") for code in codes]
        assert ask("/x") == ask("/y") == (410, None)


@pytest.mark.parametrize("column", ["Status", "Type", "redirect_type", "HTTP code"])
@pytest.mark.parametrize("cell", ["302", 302.0, "302 Found", "Temporary"])
def test_ways_to_ask_for_a_code(tmp_path, column, cell):
    table = pd.DataFrame({"old": ["/a"], "new": ["/b"], column: [cell]})
    wc.write_redirects(table, tmp_path / "rules", format="netlify")
    assert (tmp_path / "rules").read_text().endswith("/a /b 302\n")


@pytest.mark.parametrize("cell", [200, 404, "soon"])
def test_a_code_that_is_no_redirect_is_refused(tmp_path, cell):
    with pytest.raises(wc.InputError, match=f"row 2 .*{cell}.*'Status Code'"):
        wc.write_redirects(typed(("/a", "/b"), ("/c", "/d", cell)), tmp_path / "r", format="nginx")


@pytest.mark.parametrize("server", SERVERS)
def test_no_rule_skips_a_temporary_redirect(tmp_path, server):
    rows = [("/a", "/b"), ("/b", "/c", 302), ("/c", "/d"), ("/x", "/y"), ("/y", "/x", 302)]
    with deployed(server, typed(*rows), tmp_path) as ask:
        assert [ask(f"/{n}") for n in "abxy"] == [(301, "/b"), (302, "/d"), NO_RULE, NO_RULE]


@pytest.mark.parametrize("server", SERVERS)
def test_a_wildcard_keeps_its_meaning(tmp_path, server):
    with deployed(server, REPORTED / "redirect_wildcard.csv", tmp_path) as ask:
        assert ask("/blog/2024/hats?page=2") == (301, "/news/2024/hats?page=2")
        assert ask("/blog/") == ask("/blog") == (301, "/news/")
        assert ask("/blogs") == NO_RULE
    rows = [("/a/*", "/b/:splat", 302), ("^/a/deep/(.*)$", f"{DESK}/$1"), ("/a/one", "/two")]
    rows += [("/tag/*", "/tags"), ("/old/*", "", 410), ("/first", "/a/deep/x")]
    expected = {
        **{"/a/x": (302, "/b/x"), "/a/deep/x": (301, f"{DESK}/x"), "/a/one": (301, "/two")},
        **{"/tag/x": (301, "/tags"), "/old/x": (410, None), "/first": (301, f"{DESK}/x")},
    }
    with deployed(server, typed(*rows), tmp_path) as ask:
        assert {old: ask(old) for old in expected} == expected


@pytest.mark.parametrize("server", REAL)
def test_a_wildcard_spares_its_destination_and_pages_that_stay(tmp_path, server):
    rows = [("/blog/*", "/blog"), ("/blog/keep", "/blog/keep"), ("/*.html", "/*"), ("/p/*", "/*")]
    with deployed(server, typed(*rows), tmp_path) as ask:
        assert [ask("/blog/x"), ask("/a/b%20c.html")] == [(301, "/blog"), (301, "/a/b%20c")]
        assert {ask(p) for p in ("/blog", "/blog/", "/blog/keep", "/p//x.example")} == {NO_RULE}


@pytest.mark.parametrize("server", REAL)
def test_a_bare_pattern_works_whichever_host_is_the_site(tmp_path, server):
    with deployed(server, typed(("/blog/*", f"{SHOP}/blog")), tmp_path) as ask:
        assert ask("/blog/x") == ask("https://old.example/blog") == (301, "/blog")
        assert ask("/blog") == NO_RULE


def test_a_star_in_a_matched_url_is_no_wildcard(tmp_path):
    matches = wc.match_urls([f"{SHOP}/signs/*"], [f"{SHOP}/help/signs/*"]).assign(status="sure")
    with deployed("nginx", matches, tmp_path) as ask:
        assert [ask("/signs/*"), ask("/signs/plus")] == [(301, "/help/signs/*"), NO_RULE]


@pytest.mark.parametrize(
    ("format", "row", "reason"),
    [
        ("shopify", ("/sale", "/winter", 302), "other than 301"),
        ("shopify", ("/sale", "", 410), "other than 301"),
        ("shopify", ("/blog/*", "/news/*"), r"are patterns.*/blog/\*"),
        ("shopify", ("/hats.html", "/hats"), "drop .html"),
        ("netlify", ("/sale", "/winter", 307), "307"),
        ("netlify", ("/sale/*.html", "/winter/*"), "patterns that Netlify"),
        ("netlify", ("/sale/*", "/sale"), "patterns that Netlify"),
        ("nginx", ("/sale/*", "/sale/old/*"), "loop"),
        ("nginx", ("/sale/*/*", "/winter/*"), "patterns other than"),
        ("nginx", ("/sale/:year/:slug", "/winter/:slug"), "patterns other than"),
        ("apache", (r"^/sale/(\d+)$", "/winter/$1"), "patterns other than"),
        ("apache", ("/sale?id=*", "/winter"), "patterns other than"),
    ],
)
def test_what_a_format_cannot_say_gets_no_rule(tmp_path, format, row, reason):
    wc.write_redirects(typed(("/x", "/y")), tmp_path / "without", format=format)
    with pytest.warns(wc.WebgraphWarning, match=f"no rule for 1 row.*{reason}"):
        wc.write_redirects(typed(("/x", "/y"), row), tmp_path / "with", format=format)
    written = (tmp_path / "with").read_text().partition("\n# No rule")[0]
    assert written == (tmp_path / "without").read_text()


PATHS = ["/a", "/a/", "/a/b", "/b", "/b/a", "/a/*", "/b/*", "/a/b/*", "/*"]
ENDS = st.builds(str.__add__, st.sampled_from(["", "", SHOP, DESK]), st.sampled_from(PATHS))


@pytest.mark.parametrize("server", ["nginx", "apache"])
@settings(max_examples=40, phases=[Phase.generate])  # shrinking would start a server each time
@given(rows=st.lists(st.tuples(ENDS, ENDS, st.sampled_from([301, 302])), min_size=2, max_size=8))
def test_every_visit_ends(tmp_path_factory, server, rows):
    with (
        warnings.catch_warnings(action="ignore"),
        deployed(server, typed(*rows), tmp_path_factory.mktemp("rules")) as ask,
    ):
        hosts = [SHOP, DESK] if any(old.startswith(DESK) for old, *_ in rows) else [SHOP]
        for start in (host + path.replace("*", "x") for host in hosts for path in PATHS):
            url = start
            for _ in range(20):
                url = ask(url)[1] if url and url.startswith(("/", *hosts)) else None
            assert url is None, start


def test_shopifys_reserved_paths_get_no_rule(tmp_path):
    reserved = "/shop /Shop/hats /cart/ /services/repair /products /collections/all /tools/x"
    reserved += " /collections/hats/red"
    free = "/shopping /products/hat /collections/hats /collections/hats/products/red /about"
    with pytest.warns(wc.WebgraphWarning, match="Shopify reserves.*: 8"):
        rows = shopify_rows(typed(*((p, "/new") for p in f"{reserved} {free}".split())), tmp_path)
    assert set(rows) == set(free.split())


def test_shopifys_limit_on_rows_is_told(tmp_path, monkeypatch):
    monkeypatch.setattr("webgraph_cluster._sites.redirects.servers.shopify._MOST_ROWS", 2)
    with pytest.warns(wc.WebgraphWarning, match="3 redirects.*Plus"):
        assert len(shopify_rows(typed(*((f"/{n}", "/new") for n in "xyz")), tmp_path)) == 3


def test_one_store_has_one_old_host(tmp_path):
    with pytest.raises(wc.InputError, match=r"several hosts.*desk.vendor.example, shop.example"):
        shopify_rows(typed((f"{SHOP}/x", "/y"), (f"{DESK}/z", "/y")), tmp_path)


@pytest.mark.parametrize(
    ("row", "message"),
    [(("/p?id=1", "/one"), "no further parameter"), (("/p", f"{DESK}/p"), "loop.*desk.vendor")],
)
def test_netlifys_limits_are_told(tmp_path, row, message):
    with pytest.warns(wc.WebgraphWarning, match=message):
        wc.write_redirects(typed(row), tmp_path / "rules", format="netlify")


@pytest.mark.parametrize("header", ["old,new", "Redirect from,Redirect to", "Old URL;New URL;Code"])
def test_a_table_with_only_a_header_is_called_that(write, tmp_path, header):
    with pytest.raises(wc.InputError, match="has a header but no rows"):
        wc.write_redirects(write(f"{header}\n"), tmp_path / "rules.conf", format="nginx")
