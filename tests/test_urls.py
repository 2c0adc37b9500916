import ada_url
import pytest
from hypothesis import given
from hypothesis import strategies as st

import webgraph_cluster as wc
from webgraph_cluster._urls.identity import canonical_url

from .samples import urls


@pytest.mark.parametrize(
    ("typed", "page"),
    [
        ("HTTPS://Example.COM:443", "https://example.com/"),
        ("http://example.com:80/a#top", "http://example.com/a"),
        ("http://example.com#/caf%C3%A9?a=1#top", "http://example.com/#/café?a=1"),
        ("http://example.com/a?b#!pricing", "http://example.com/a?b#!pricing"),
        ("http://example.com/#/", "http://example.com/"),
        (" https://u:p@example.com/a \n", "https://example.com/a"),
        ("https://example.com/caf%c3%a9", "https://example.com/café"),
        ("https://xn--bcher-kva.example/", "https://bücher.example/"),
        ("https://example.com/my file", "https://example.com/my%20file"),
        ("https://example.com/%E9", "https://example.com/%E9"),
        ("https://example.com/a%2Fb", "https://example.com/a%2Fb"),
        ("example.com:8080/a", "http://example.com:8080/a"),
        ("www.cs.cmu.edu/afs", "http://www.cs.cmu.edu/afs"),
        ("https://example.com/docs/../b/./c/%2E%2e", "https://example.com/b/"),
        ("https://example.com/../a?up=/../", "https://example.com/a?up=/../"),
        ("https://example.com//a///b", "https://example.com//a///b"),
        ("https://example.com\\a\\b?c\\d", "https://example.com/a/b?c%5Cd"),
        ("https://ＢÜcher。example/", "https://bücher.example/"),
        ("https://b%C3%BCcher.example/", "https://bücher.example/"),
        ("https://faß.de/", "https://faß.de/"),
        ("https://example.com/?to=https://bob:pw@a.org/", "https://example.com/?to=https://a.org/"),
        ("https://example.com/@bob", "https://example.com/@bob"),
        ("http://a.org/x http://www.a.org/x", None),
        ("mailto:shop@example.com", None),
        ("index.html", None),
        ("007", None),
        ("3.14", None),
    ],
)
def test_canonical_spelling(typed, page):
    assert canonical_url(typed) == page


def test_different_pages_stay_apart():
    paths = ["/a", "/A", "/a/", "/a?x=1", "/%E9", "/%E8"]
    others = ["http://example.com/a", "https://www.example.com/a", "https://example.com:8443/a"]
    assert len(wc.from_pages([f"https://example.com{path}" for path in paths] + others)) == 9


noise = st.text(st.one_of(st.sampled_from("%/:@#?.[] 0aEC3x-\\2。ß"), st.characters()))


@given(st.one_of(urls, noise, noise.map("http://".__add__), noise.map("https://a.org/".__add__)))
def test_identity_is_idempotent_and_never_crashes(text):
    url = canonical_url(text)
    assert url is None or canonical_url(url) == url


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"fold": "scheme"}, "https://www.a.example.co.uk/x/?utm_source=m&id=1"),
        ({"fold": "www"}, "http://a.example.co.uk/x/?utm_source=m&id=1"),
        ({"fold": ["slash", "tracking"]}, "http://www.a.example.co.uk/x?id=1"),
        ({"fold": True}, "https://a.example.co.uk/x?id=1"),
        ({"roll_up": "host"}, "https://www.a.example.co.uk/"),
        ({"roll_up": "domain"}, "https://example.co.uk/"),
    ],
)
def test_folding(write, options, expected):
    path = write("http://www.a.example.co.uk/x/?utm_source=m&id=1\n")
    assert list(wc.read(path, **options)) == [expected]


def test_a_folded_graph_takes_any_spelling_that_folds_to_its_pages():
    G = wc.read(["https://a.org/boots", "https://a.org/boots-care"], fold=True)
    typed = "http://www.a.org/boots/?utm_source=mail"
    assert wc.similar_pages(G, typed, measure="urlsim")[0][0] == "https://a.org/boots-care"
    wc.add_pages(G, [{"url": typed, "title": "Boots"}])
    assert dict(G.nodes(data="title")) == {
        "https://a.org/boots": "Boots",
        "https://a.org/boots-care": None,
    }


@given(
    st.lists(st.sampled_from(["/", "\\", ".", "..", "%2e", "a", "é", "?", "'", " b"]), max_size=9)
)
def test_a_url_is_the_page_that_a_browser_would_fetch(pieces):
    typed = "https://example.com/" + "".join(pieces)
    assert canonical_url(typed) == canonical_url(ada_url.normalize_url(typed))
