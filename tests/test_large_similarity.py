"""Neighbours in corpora past the sizes where samples and cells take over."""

import numpy as np
import pytest

import webgraph_cluster as wc
from webgraph_cluster._similarity import cells, rare_terms, stored_edges


@pytest.fixture(scope="module")
def manual():
    return wc.load_dataset("postgres")


@pytest.fixture
def low_limits(monkeypatch):
    monkeypatch.setattr(stored_edges, "_EXACT_PAGES", 300)
    monkeypatch.setattr(cells, "_PAGES_PER_CELL", 20)
    monkeypatch.setattr(cells, "_PROBES", 4)
    monkeypatch.setattr(rare_terms, "_MOST_PAGES", 30)
    monkeypatch.setattr(cells, "_LARGEST_CELL", 40)
    monkeypatch.setattr(cells, "_QUERIES_AT_ONCE", 64)


def stored(G, **options):
    G = G.copy()
    wc.add_similarity_edges(G, k=10, **options)
    return {
        (a, b): weight for a, b, key, weight in G.edges(keys=True, data="weight") if key != "link"
    }


@pytest.mark.parametrize("measure", ["combined", "text"])
def test_approximate_neighbours_are_mostly_exact_ones_with_their_weights(
    manual, low_limits, measure
):
    exact, found = (stored(manual, measure=measure, exact=exact) for exact in (True, False))
    shared = sorted(exact.keys() & found.keys())
    assert 0.9 * len(exact) <= len(shared) < len(exact)
    np.testing.assert_allclose([found[p] for p in shared], [exact[p] for p in shared], atol=1e-5)
    assert all(a != b for a, b in found)
    assert found == stored(manual, measure=measure, exact=False, threads=1)


def test_a_threshold_holds_for_approximate_neighbours(manual, low_limits):
    assert min(stored(manual, measure="text", exact=False, threshold=0.5).values()) > 0.5


def test_small_corpora_and_url_measures_stay_exact(manual, monkeypatch):
    assert stored(manual, measure="text", exact=False) == stored(manual, measure="text")
    monkeypatch.setattr(stored_edges, "_EXACT_PAGES", 300)
    assert stored(manual, exact=False) == stored(manual)
    with pytest.raises(wc.InputError, match="Give k"):
        wc.add_similarity_edges(manual.copy(), k=None, exact=False)


def test_the_combined_measure_finds_pages_of_the_same_chapter(manual):
    label = manual.nodes(data="label")
    found = wc.similar_pages(manual, list(manual), top=5)
    pairs = [(a, b, score) for a, similar in found.items() for b, score in similar]
    assert np.mean([label[a] == label[b] for a, b, _ in pairs]) > 0.7
    assert all(0 < score <= 1.0001 for *_, score in pairs)


@pytest.mark.parametrize("measure", ["combined", "text", "urlsim", "ngram"])
def test_many_pages_get_what_each_would_alone_and_what_edges_hold(manual, measure):
    pages = sorted(manual)[::400]
    found, edges = (
        wc.similar_pages(manual, iter(pages), measure=measure),
        stored(manual, measure=measure),
    )
    assert list(found) == pages
    assert found[pages[1]] == wc.similar_pages(manual, pages[1], measure=measure)
    for page in pages:
        assert dict(found[page]) == pytest.approx(
            {b: w for (a, b), w in edges.items() if a == page}, abs=1e-5
        )


def test_new_urls_are_asked_about_and_never_returned():
    G = wc.from_pages(["a.org/hiking-boots", "a.org/tents", "b.net/maps"])
    found = wc.similar_pages(G, ["a.org/red-boots", "a.org/red-boots-2"], top=1)
    assert [similar[0][0] for similar in found.values()] == ["http://a.org/hiking-boots"] * 2
    assert wc.similar_pages(G, []) == {}


def test_a_new_url_in_the_call_leaves_other_answers_alone(manual):
    pages = sorted(manual)[::400]
    mixed = wc.similar_pages(manual, [*pages, "example.org/vacuum-tables"])
    assert mixed.pop("example.org/vacuum-tables")
    assert mixed == wc.similar_pages(manual, pages)


@pytest.mark.parametrize("blank", [None, float("nan"), " "])
def test_a_missing_page_is_called_so(manual, blank):
    with pytest.raises(wc.InputError, match="is empty"):
        wc.similar_pages(manual, [min(manual), blank])
