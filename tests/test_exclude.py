"""Leaving out pages by the patterns of their URLs."""

import json
import re

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import webgraph_cluster as wc
from webgraph_cluster._cli.main import main
from webgraph_cluster._graph.arrays import LINKED_FROM_EXCLUDED
from webgraph_cluster._urls.patterns import UrlPattern

PAGES = {
    "home": "https://www.a.org/",
    "tag": "https://www.a.org/tag/boots",
    "deep": "https://www.a.org/tag/boots/page/2",
    "reviews": "https://www.a.org/item/7/reviews",
    "nested": "https://www.a.org/item/7/8/reviews",
    "reply": "https://www.a.org/2020/post/?replytocom=5",
    "login": "https://www.a.org/login?next=/item/7",
    "cafe": "https://www.a.org/caf%C3%A9/menu.html",
    "blog": "http://blog.a.org/tag/x",
    "books": "https://xn--bcher-kva.de/1",
}
TABLE = pd.DataFrame({"url": list(PAGES.values())})


@pytest.mark.parametrize(
    ("pattern", "gone"),
    [
        ("/tag/**", "tag deep blog"),
        ("/tag/*", "tag blog"),
        ("/item/*/reviews", "reviews"),
        ("/item/**/reviews", "reviews nested"),
        ("**/reviews", "reviews nested"),
        ("blog.a.org/**", "blog"),
        ("*.a.org/**", "blog"),
        ("HTTPS://WWW.A.org/tag/**", "tag deep"),
        ("https://a.org", "home"),
        ("/", "home"),
        ("*?replytocom=*", "reply"),
        ("?replytocom=*", "reply"),
        ("/login?next=*", "login"),
        ("*.html", "cafe"),
        ("/café/*", "cafe"),
        ("/caf%c3%a9/*", "cafe"),
        ("bücher.de/**", "books"),
        (["/tag/*", "/tag/**", "/"], "tag deep blog home"),
    ],
)
def test_patterns(pattern, gone):
    with pytest.warns(wc.WebgraphWarning, match=f"Excluded {len(gone.split())} page"):
        G = wc.read(TABLE, exclude=pattern)
    kept = [url for name, url in PAGES.items() if name not in gone.split()]
    assert set(G) == set(wc.from_pages(kept))


@pytest.mark.parametrize(
    ("pattern", "cause"),
    [
        ("/item/{n}", "only wildcards"),
        ("/shop?a|b=*", "only wildcards"),
        ("*#*", "no fragment"),
        ("", "is text"),
        (7, "is text"),
        ("/**", "every page"),
    ],
)
def test_refusals(pattern, cause):
    with pytest.raises(wc.InputError, match=cause):
        wc.read(TABLE, exclude=pattern)


def test_a_pattern_that_matches_nothing_is_named():
    with pytest.warns(wc.WebgraphWarning, match="No page matches '/tags/\\*\\*' of"):
        wc.read(TABLE, exclude=["/tag/**", "/tags/**"])


def test_links_are_counted_and_pages_that_lose_all_theirs_are_recorded():
    pairs = [("", "tag/a"), ("tag/a", "x"), ("tag/a", "y"), ("", "y"), ("tag/a", "tag/b")]
    links = "https://a.org/" + pd.DataFrame(pairs, columns=["source", "target"])
    G = wc.read_edgelist(links, exclude="/tag/**")
    assert list(G.edges()) == [("https://a.org/", "https://a.org/y")]
    assert json.loads(G.graph["skipped"]) == {"excluded pages": 2, "links of excluded pages": 4}
    assert G.graph[LINKED_FROM_EXCLUDED] == "https://a.org/x"
    assert "tag" not in G.graph["only_linked"]


def test_excluded_errors_leave_no_status():
    urls = ["https://a.org/", "https://a.org/tag/gone", "https://a.org/gone"]
    G = wc.read(pd.DataFrame({"Address": urls, "Status Code": [200, 404, 404]}), exclude="/tag/*")
    assert json.loads(G.graph["statuses"]) == {"https://a.org/gone": 404}


def test_broken_links_go_with_either_end():
    pairs = [("", "gone"), ("", "tag/gone"), ("tag/a", "gone")]
    links = "https://a.org/" + pd.DataFrame(pairs, columns=["Source", "Destination"])
    G = wc.read(links.assign(**{"Type": "Hyperlink", "Status Code": 404}), exclude="/tag/*")
    assert list(json.loads(G.graph["broken_links"])) == ["https://a.org/ https://a.org/gone"]


def test_a_folded_slash_still_matches():
    table = pd.DataFrame({"url": ["https://a.org/", "https://a.org/tag/", "https://a.org/p/?r=1"]})
    assert list(wc.read(table, fold=True, exclude=["/tag/**", "/p/?r=*"])) == ["https://a.org/"]


def test_the_command_takes_several(tmp_path):
    TABLE.to_csv(tmp_path / "in.csv", index=False)
    options = ["--exclude", "/tag/**", "--exclude", "/item/**", "--no-semantic"]
    main(["cluster", str(tmp_path / "in.csv"), "-o", str(tmp_path / "out"), *options])
    assert len(pd.read_csv(tmp_path / "out" / "pages.csv")) == len(PAGES) - 5


@settings(derandomize=True, max_examples=500, deadline=None)
@given(st.text("ab/*", max_size=7), st.text("ab/", max_size=7))
def test_the_matcher_agrees_with_a_regular_expression(pattern, address):
    regex = re.sub(r"\*+", lambda stars: "[^/]*" if stars[0] == "*" else ".*", pattern)
    assert UrlPattern(pattern).matches(address) == bool(re.fullmatch(regex, address))


def test_many_wildcards_come_to_an_end():
    assert not UrlPattern("**a*a" * 30 + "b").matches("a" * 2_000)
