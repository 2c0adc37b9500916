"""Secrets reach nothing that is sent to others."""

import re
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import webgraph_cluster as wc
from webgraph_cluster._support.masking import masked, masked_nodes

from .samples import SITE
from .test_cli import run  # noqa: F401

JWT = "eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiJib2IifQ.c2lnbmF0dXJl"
SECRETS = re.compile(r"correcthorse|zebulon|hunter|opensesame|confidential|deadbeef", re.IGNORECASE)


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        ("/in?user=7&password=correct%20horse&next=1", "/in?user=7&password=***&next=1"),
        (
            "/a?accessToken=x&API_KEY=y&user%5Bpwd%5D=z",
            "/a?accessToken=***&API_KEY=***&user%5Bpwd%5D=***",
        ),
        (
            "/f?X-Amz-Signature=ab&X-Amz-Credential=c/d",
            "/f?X-Amz-Signature=***&X-Amz-Credential=***",
        ),
        ("/cart;jsessionid=A1.node2/view?page=2", "/cart;jsessionid=***/view?page=2"),
        ("/a?PHPSESSID=1&amp;email=bob", "/a?PHPSESSID=***&amp;email=***"),
        ("/u/bob.b+x@mail.org/posts?to=al%40mail.co.uk", "/u/***/posts?to=***"),
        ("/in?next=%2Fa%3Ftoken%3Dabc%26page%3D2", "/in?next=%2Fa%3Ftoken%3D***%26page%3D2"),
        ("/in?next=/a?token=abc", "/in?next=/a?token=***"),
        ("/#/reset?token=abc", "/#/reset?token=***"),
        ("/cb#access_token=abc&type=1", "/cb#access_token=***&type=1"),
        ("/in?pass=horse&_wpnonce=1&passenger=2", "/in?pass=***&_wpnonce=***&passenger=2"),
        (f"/s?t={JWT}", "/s?t=***"),
        ("/order?key=wc_order_Ab3dE9fGh1JkL", "/order?key=***"),
        ("/reset-password/9f8e7d6c5b4a39281706/", "/reset-password/***/"),
        ("/(S(lit3py55t21z5v55vlm25s55))/a.aspx", "/(S(***))/a.aspx"),
        ("/acs?samlRESPONSE=PHNhbWw%2B&RelayState=a", "/acs?samlRESPONSE=***&RelayState=a"),
        ("/cb?code=4%2F0AbCdEf&state=xYzzQ", "/cb?code=***&state=***"),
        ("/in?PassWord=oatmeal&code=483920", "/in?PassWord=***&code=***"),
        ("/in?to=%252Fa%253Ftoken%253Dabc", "/in?to=%252Fa%253Ftoken%253D***"),
        ("/in?to=%2Fa%3Fu%3Dann%40b.org", "/in?to=%2Fa%3Fu%3D***"),
        ("/Unsubscribe/0a1b2c3d4e5f/done", "/Unsubscribe/***/done"),
        ("/accounts/reset/MQ/b7x2k1-9f8e7d6c/", "/accounts/reset/MQ/***/"),
        ("/u/ann@gmail.com", "/u/***"),
        ("/people/o'neil@firm.example", "/people/***"),
        *((url, url) for url in ("/Logo@2x.PNG", "/@ann@home.example", "/c/bikes@home.example")),
        *((url, url) for url in ("/?cookie=oatmeal", "/?state=Massachusetts", "/?key=靴")),
        *((url, url) for url in ("/?product_code=B07XJ8C8F5", "/activated-charcoal/B07XJ8C8F5")),
        *((url, url) for url in ("/presets/123e4567-e89b-12d3-a456-426614174000", "/?bypass=1")),
        *((url, url) for url in ("/logo@2x.png", "/@ann.lee/post", "/npm/vue@3.4.1/index.js")),
        *((url, url) for url in ("/s?key=boots&code=SUMMER24&sid=4711", "/?author=1&token=")),
        *((url, url) for url in ("/reset/how-to-reset-an-iphone-12", "/?utm_medium=email")),
    ],
)
def test_what_is_masked(url, expected):
    assert masked(SITE + url) == SITE + expected
    assert masked(f"See {SITE}{url} today") == f"See {SITE}{expected} today"


@given(st.sets(st.text("ab1*@.=&", max_size=5), max_size=14), st.sampled_from(["token", "q"]))
def test_pages_stay_apart_and_masking_again_changes_nothing(values, name):
    nodes = [f"{SITE}/a?{name}={value}" for value in sorted(values)]
    shown = masked_nodes(nodes)
    assert len(set(shown)) == len(nodes)
    assert masked_nodes(shown) == shown
    assert masked_nodes(nodes[::-1]) == shown[::-1]


@pytest.fixture
def crawl():
    forms = {
        "login": "/login?email=zebulon{0}%40mail.org&password=correcthorse",
        "files": "/files/report.pdf?X-Amz-Signature=deadbeef{0}",
        "cart": "/cart/view;jsessionid=HUNTER{0}",
        "people": "/people/zebulon@mail.org/post-{0}",
    }
    return pd.DataFrame(
        {
            "url": (url := SITE + form.format(letter)),
            "title": f"{name} {url}",
            "canonical": url,
            "request_headers_Authorization": "Bearer opensesame",
            "Extractor 1": f"Bearer {JWT}opensesame",
            "Set-Cookie": "id=opensesame",
            "links": f"{SITE}{form.format('a')}",
            "clicks": 2,
        }
        for name, form in forms.items()
        for letter in "abcdef"
    )


@pytest.mark.parametrize(
    "line", ["cluster -k 4", "audit", *(f"cluster -k 4 --method {m}" for m in ("urlsim", "hits"))]
)
def test_the_commands_files_hold_no_secret(run, crawl, line):  # noqa: F811
    crawl.to_csv("crawl.csv", index=False)
    status, out, err = run(f"{line} crawl.csv -o out")
    assert status == 0
    assert err.count("masked as *** in 24 URLs") == 1
    assert not SECRETS.search(out + err)
    shared = {"report.html", "clustering.json", "clusters.csv", "page_types.json", "page_types.csv"}
    for file in Path("out").iterdir():
        assert file.name not in shared or not SECRETS.search(file.read_text("utf-8")), file
    assert set(pd.read_csv("out/pages.csv")["url"]) == set(crawl["url"])


@pytest.mark.parametrize("form", ["gexf", "graphml", "csv"])
def test_graph_files_hold_no_secret_and_every_page(crawl, tmp_path, form):
    G = wc.read(crawl.assign(meta=[{"headers": {"Cookie": ["opensesame"]}}] * len(crawl)))
    wc.write_graph(G, tmp_path / f"site.{form}", wc.cluster(G, 4))
    assert not SECRETS.search((tmp_path / f"site.{form}").read_text("utf-8"))
    again = wc.read(tmp_path / f"site.{form}")
    assert (len(again), again.number_of_edges()) == (24, 20)


def test_match_prints_no_secret(run, crawl):  # noqa: F811
    crawl.to_csv("crawl.csv", index=False)
    status, out, err = run("match crawl.csv shop.csv")
    assert (status, "***" in out, SECRETS.search(out + err)) == (0, True, None)


def test_masked_pages_are_known_again(crawl, tmp_path):
    G = wc.read(crawl)
    groups = wc.move_pages(G, wc.cluster(G, 4), sorted(G)[1], "Mine", create=True)
    groups.save(tmp_path / "groups.json")
    loaded = wc.Clustering.load(tmp_path / "groups.json")
    assert wc.assign(G, loaded).membership == groups.membership
    assert set(wc.from_partition(G, list(loaded))) == set(groups)


def test_keywords_and_plots_hold_no_secret(crawl):
    G = wc.read(crawl)
    found = [wc.keywords(G, measure=m, top=99) for m in ("urlsim", "text", "combined")]
    ax = wc.plot_dendrogram(wc.average_link(G))
    assert not SECRETS.search(str([found, ax.get_yticklabels(), ax.get_xticklabels(), ax.texts[:]]))


def test_page_types_match_the_real_urls(crawl):
    G = wc.read(crawl)
    types = wc.url_templates(G)
    assert not types.unplaced
    for regex, pages in zip(types.to_frame()["regex"], types, strict=True):
        assert all(re.match(regex, page) for page in pages)


@pytest.mark.parametrize(
    ("column", "words"),
    [("markdown", 2), ("Body Text 1", 2), ("html", 2), ("content", 2), ("Inhalt der Seite", 60)],
)
def test_a_report_holds_no_text_under_any_name(tmp_path, column, words):
    table = pd.DataFrame({"url": [f"{SITE}/{n}" for n in range(4)], "text": "a b", "team": "Blue"})
    G = wc.read(table.assign(**{column: "confidential " * words}))
    wc.write_report(G, wc.cluster(G, 1), tmp_path / "report.html")
    report = (tmp_path / "report.html").read_text("utf-8")
    assert ("confidential" in report, "Blue" in report) == (False, True)


def test_pages_that_differ_in_a_secret_are_matched_and_compared_apart():
    old, new = (wc.from_pages(f"{SITE}/doc?token={n}" for n in some) for some in ("ab", "bc"))
    statuses = wc.match_urls(old, new).set_index("old")["status"]
    assert statuses[f"{SITE}/doc?token=b"] == "unchanged"
    assert statuses[f"{SITE}/doc?token=a"] not in ("unchanged", "sure")
    assert wc.compare(old, new, wc.cluster(old, 1))[["added", "removed"]].sum().tolist() == [1, 1]


@given(st.lists(st.sampled_from(["a.org/?token=", "x@y.org", "mailto:", "/", "b", " ", "\n", "?"])))
def test_a_long_text_is_masked_as_a_short_one_is(pieces):
    text, filler = "".join(pieces), " word" * 200
    assert masked(text + filler) == masked(text) + filler
