from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import webgraph_cluster as wc

from . import reference
from .samples import shop, site, urls

settings = st.builds(
    wc.URLSim,
    level_weights=st.sampled_from([(10, 8, 6, 4, 2), (1,), (0, 5, 0.5)]),
    stop_words=st.sampled_from([("com", "net", "www"), (), ("ABC",)]),
    reverse_host=st.booleans(),
    case_sensitive=st.booleans(),
    normalize=st.booleans(),
    min_match=st.integers(1, 5),
)


@pytest.mark.parametrize(
    ("a", "b", "expected"),
    [
        ("http://www.iitm.ac.in/students", "http://www.cs.cmu.edu/afs", 10.708333),
        ("http://www.iitm.ac.in/students", "http://www.iitm.ac.in/students", 25.833333),
        ("www.kerala.gov.in", "www.newkerala.com", 5.972222),
        ("www.whitehouse.gov", "www.whitehorse.com", 6.277778),
        ("http://a.org/1/2/3/4/5/tennis", "http://tennis.org/", 8.333333),
        ("http://news.org/", "http://news.org/", 10),
        ("http://news.org/", "http://news.org/news", 15.666667),
        (
            "https://u:p@Example.org:8080/My%20Files/a.html?x=1#top",
            "http://example.org/my-files",
            27.951190,
        ),
    ],
)
def test_known_values(a, b, expected):
    assert wc.url_sim(a, b) == pytest.approx(expected, abs=1e-6)
    assert wc.url_sim(b, a) == pytest.approx(expected, abs=1e-6)


@given(st.lists(urls, max_size=6), settings)
def test_matrix_agrees_with_the_papers_loops(found, measure):
    G = wc.from_pages(found)
    expected = [[reference.url_sim(a, b, measure) for b in sorted(G)] for a in sorted(G)]
    matrix = wc.similarity_matrix(G, measure=measure)
    np.testing.assert_allclose(matrix, np.reshape(expected, matrix.shape), rtol=1e-5)


@given(st.lists(urls, max_size=6), settings, st.integers(1, 4))
def test_keywords_agree_with_the_papers_loops(found, measure, min_length):
    G = wc.from_pages(found)
    expected = {w: s for w, s in reference.keywords(G, measure).items() if len(w) >= min_length}
    assert dict(wc.keywords(G, top=None, min_length=min_length, measure=measure)) == pytest.approx(
        expected
    )


def test_a_vocabulary_large_enough_for_rare_grams_and_several_blocks():
    rng = np.random.default_rng(0)
    letters = list("abcdefghijklmnopqrstuvwxyz0123456789")
    words = ["".join(rng.choice(letters, rng.integers(1, 9))) for _ in range(900)]
    G = site(*(f"/{rng.choice(words)}/{rng.choice(words)}-{word}" for word in words))
    matrix, nodes = wc.similarity_matrix(G), sorted(G)
    assert np.array_equal(matrix, matrix.T)
    assert np.array_equal(matrix, wc.similarity_matrix(G, threads=1))
    for i, j in rng.integers(len(G), size=(300, 2)):
        assert matrix[i, j] == pytest.approx(reference.url_sim(nodes[i], nodes[j]), rel=1e-5)
    total = sum(score for _, score in wc.keywords(G, top=None, min_length=1))
    assert total == pytest.approx(np.triu(matrix, 1).sum(dtype=float), rel=1e-5)
    few = G.subgraph(nodes[::8])
    assert dict(wc.keywords(few, top=None, min_length=1)) == pytest.approx(reference.keywords(few))


@pytest.mark.parametrize(
    ("university", "published"),
    [
        ("cornell", {"Info": 6560, "Courses": 3780, "cornell": 3095}),
        ("utexas", {"users": 5624, "utexas": 2343, "edu": 1171}),
        ("washington", {"education": 22800, "courses": 17100}),
        ("", {"education": 22800, "courses": 17864, "washington": 9753}),
    ],
)
def test_published_webkb_keyword_scores(task, university, published):
    G = task("webkb_courses")
    view = G.subgraph(url for url in G if university in url.split("/")[2])
    found = dict(wc.keywords(view, measure=wc.URLSim(reverse_host=False, case_sensitive=True)))
    assert {word: found[word] for word in published} == pytest.approx(published, abs=1.001)


@pytest.mark.parametrize("measure", ["urlsim", "ngram", "text", "ranksum", "combined"])
def test_nodelist_takes_any_order_and_spelling(shop, measure):
    nodes, rows = sorted(shop), [5, 0, 20]
    typed = [nodes[row].replace("https://example", "HTTPS://EXAMPLE") + "#x" for row in rows]
    expected = wc.similarity_matrix(shop, measure=measure)[np.ix_(rows, rows)]
    np.testing.assert_allclose(
        wc.similarity_matrix(shop, measure=measure, nodelist=typed), expected, 1e-5
    )


def test_a_huge_token_is_shortened_by_name():
    with pytest.warns(wc.WebgraphWarning, match="first 255 characters"):
        found = wc.keywords(site("/" + "a" * 5_000, "/" + "a" * 5_000 + "b"), top=None)
    assert "a" * 255 in dict(found)


def test_a_matrix_that_cannot_fit_is_refused(monkeypatch):
    G = shop()
    monkeypatch.setattr("psutil.virtual_memory", lambda: SimpleNamespace(available=1_000))
    with pytest.raises(wc.InputError, match=r"36 pages needs .* GiB.*add_similarity_edges"):
        wc.similarity_matrix(G)
    with pytest.raises(wc.InputError, match=r"edges needs .* k="):
        wc.add_similarity_edges(G, k=None)


@pytest.mark.parametrize("function", [wc.similarity_matrix, wc.keywords, wc.average_link])
def test_ids_and_unknown_measures_are_refused(function):
    with pytest.raises(wc.InputError, match="needs URLs"):
        function(wc.load_dataset("ten_pages"))
    with pytest.raises(wc.InputError, match="'cosine'"):
        function(site("/a"), measure="cosine")


@given(urls, urls, settings)
def test_one_pair_agrees_with_the_papers_loops(a, b, measure):
    (first,), (second,) = wc.from_pages([a]), wc.from_pages([b])
    assert measure(a, b) == pytest.approx(reference.url_sim(first, second, measure))


def test_only_the_start_of_a_huge_url_is_compared():
    start = "/" + "-".join(f"w{n:03}" for n in range(600))
    G = site(start + "/tennis" * 3_000, start + "/tennis-week" * 2_000)
    with pytest.warns(wc.WebgraphWarning, match="2,048 of a URL, which shortens 2 URLs"):
        assert "tennis" not in dict(wc.keywords(G, top=None))
    assert wc.similarity_matrix(G)[0, 1] == pytest.approx(wc.url_sim(*G), rel=1e-4)
