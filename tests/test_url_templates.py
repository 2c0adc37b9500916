"""Page types from the grammar of URLs."""

import re

import numpy as np
import pandas as pd
import pytest
import re2
from hypothesis import given
from hypothesis import strategies as st

import webgraph_cluster as wc
from benchmarks.page_types import site_scores

WORDS = [a + b + c for a in "bdgkmz" for b in ("al", "er", "in", "ou") for c in ("ma", "to", "vi")]


def site(paths, host="https://example.com"):
    return wc.from_pages(host + path for path in paths)


def each(form, count, start=0):
    """Fill a form with different words and numbers."""
    return [
        form.format(w=WORDS[n % len(WORDS)], few=WORDS[n % 4], some=WORDS[n % 9], n=n + 1)
        for n in range(start, start + count)
    ]


SITES = {
    "ids at any depth": {
        "/**/*-p{n}": each("/{few}-c1/{w}-p{n}", 20) + each("/{few}-c1/x-c2/{w}-p{n}", 9, 20),
        "/**/*-c{n}": each("/{w}-c{n}", 6) + each("/{few}-c1/{w}-c{n}", 6, 6),
    },
    "dates and pagination": {
        "/{year}/{n}/*": each("/2024/09/{w}", 9) + each("/2023/11/{w}", 5, 9),
        "/tag/*": each("/tag/{w}", 8),
        "/**/page/{n}": each("/page/{n}", 3) + each("/tag/{few}/page/{n}/", 3),
    },
    "a fixed word deep in a path": {
        "/towns/*/*/plans/*": each("/towns/{few}/{some}/plans/{w}", 36),
        "/towns/*/*/homes/*": each("/towns/{few}/{some}/homes/{w}", 18),
        "/towns/*/*": each("/towns/{few}/{some}", 12),
    },
    "filters, and one product under two paths": {
        "/**/products/*": each("/products/{w}", 20) + each("/collections/{few}/products/{w}", 9),
        "/collections/*": [*each("/collections/{w}", 9), "/collections/x?utm_source=a"],
        "/collections/*?color|size=*": each("/collections/{few}?color={w}", 7)
        + each("/collections/{few}?page=2&size={n}", 5),
        "/collections/*?page=*": each("/collections/{few}?page={n}", 6),
    },
    "one script": {
        "/index.php?route=product": each("/index.php?route=product&id={n}", 9),
        "/index.php?route=category": each("/index.php?id={n}&route=category", 5),
        "/view.php?t=*": each("/view.php?t={n}", 7),
        "/view.php?f=*": each("/view.php?f={n}", 4),
    },
    "languages": {
        "[/{lang}]/blog/*": each("/blog/{w}", 5) + each("/de/blog/{w}", 5) + ["/pt-BR/blog/x"],
        "/de/produkte/*": each("/de/produkte/{w}", 6),
        "/products/*": each("/products/{w}", 6),
    },
    "months by name, and states that look like languages": {
        "/live/{year}/{month}/*": [
            f"/live/2024/{m}/{w}" for m in ("jan", "may") for w in WORDS[:4]
        ],
        "/*/*": [
            f"/{s}/{w}"
            for s in ("ar", "ca", "de", "id", "ny", "tx", "wa", "oh")
            for w in WORDS[:12]
        ],
    },
    "sections that are categories": {
        "/*/*": each("/{some}/{w}", 45),
        "/jobs/*": each("/jobs/{w}", 5),
    },
    "characters that regexes use": {
        "/c++/*": each("/c++/{w}", 5),
        "/café (new)/*": each("/café%20(new)/{w}", 4),
        "/files/*.pdf": each("/files/{w}.pdf", 4),
    },
}


def by_the_table(types, urls, engine):
    regexes = list(map(engine.compile, types.to_frame()["regex"]))
    return {url: next(n for n, r in enumerate(regexes) if r.search(url)) for url in urls}


@pytest.mark.parametrize("name", SITES)
def test_the_grammar_is_found_and_one_offs_are_left(name):
    one_offs = ["/contact", "/legal/terms/of/use/today/only"]
    G = site(["/", *one_offs, *(path for paths in SITES[name].values() for path in paths)])
    types = wc.url_templates(G)
    expected = {pattern: set(site(paths)) for pattern, paths in SITES[name].items()}
    expected |= {"/": set(site(["/"])), "(unplaced)": set(site(one_offs))}
    assert dict(zip(types.names, types, strict=True)) == expected
    assert by_the_table(types, G, re2) == types.membership


SEGMENT = st.sampled_from(
    [
        *WORDS[:5],
        *each("a-p{n}", 5),
        *["tag", "page", "2", "2024", "de", "é", "a.b", "x.php", "(", "$", "*", "%2A", "", "feed"],
    ]
)
URL = st.builds(
    lambda host, segments, query: f"https://{host}/{'/'.join(segments)}{query}",
    st.sampled_from(["a.org", "a.org", "a.org", "www.a.org", "de.a.org", "b.org:8080"]),
    st.lists(SEGMENT, max_size=4),
    st.sampled_from(["", "", "", "?page=2", "?a[]=1&b", "?action=x+y", "?"]),
)


@given(st.lists(URL, min_size=40, max_size=150))
def test_the_first_regex_that_matches_gives_the_membership(urls):
    G = wc.from_pages(urls)
    types = wc.url_templates(G, min_size=2)
    assert by_the_table(types, G, re2) == by_the_table(types, G, re) == types.membership
    for name, pages in zip(types.names, types, strict=True):
        assert len(pages) >= 2 or name.endswith("/") or pages == types.unplaced
    assert len(set(types.names)) == len(types)


def test_a_narrow_type_comes_before_a_larger_one_that_covers_it():
    G = site(each("/{some}/{w}", 45) + each("/jobs/{w}", 5) + each("/a/b/c/{w}", 20))
    assert wc.url_templates(G).names == ["/a/b/c/*", "/jobs/*", "/*/*"]


def test_several_hosts_have_their_own_grammars():
    blogs = [f"https://{word}.blogs.org/posts/{n}" for n, word in enumerate(WORDS[:9])]
    G = wc.from_pages([*blogs, *site(each("/posts/{w}", 4)), "https://other.net/posts/x"])
    assert wc.url_templates(G).names == [
        "*.blogs.org/posts/{n}",
        "example.com/posts/*",
        "(unplaced)",
    ]


@pytest.fixture
def shop():
    G = site(each("/products/{w}", 9) + each("/blog/{w}", 6) + each("/jobs/{w}", 4) + ["/x"])
    return G, wc.url_templates(G)


def placed_names(types, paths):
    placed = wc.assign(site(paths), types)
    return [placed.names[placed.membership["https://example.com" + path]] for path in paths]


def test_new_pages_go_by_the_regexes_also_once_saved_or_on_dask(shop, tmp_path):
    shop[1].save(tmp_path / "types.json")
    types = wc.Clustering.load(tmp_path / "types.json")
    paths = ["/blog/products", "/products/new/?utm_medium=x", "/products/a/b"]
    assert placed_names(types, paths) == ["/blog/*", "/products/*", "(unplaced)"]
    assert types.to_frame().equals(shop[1].to_frame())
    rows = pd.DataFrame({"url": ["https://example.com" + path for path in paths]})
    placed = wc.dask_assign(rows, types).compute(scheduler="synchronous")
    assert placed["cluster_name"].tolist() == placed_names(types, paths)


def test_edits_carry_the_rules(shop):
    G, types = shop
    merged = wc.merge_clusters(G, types, ["/blog/*", "/jobs/*"], name="Posts")
    assert merged.to_frame()["pattern"].tolist() == ["/products/*", "/blog/*, /jobs/*", ""]
    assert by_the_table(merged, G, re2) == merged.membership
    assert placed_names(merged, ["/jobs/new"]) == ["Posts"]
    emptied = wc.move_pages(G, types, types[2], "/blog/*")
    assert placed_names(emptied, ["/jobs/new", "/blog/new"]) == ["(unplaced)", "/blog/*"]
    split = wc.split_cluster(G, types.rename({0: "Products"}), "Products", 2)
    assert placed_names(split, ["/products/new"]) == ["Products"]


def test_tables_explanations_and_pictures_work(shop, tmp_path):
    G, types = shop
    assert wc.explain(G, types, min(types[1]))["evidence"].tolist() == ["matches /blog/*"]
    wc.write_tables(G, types, tmp_path)
    assert pd.read_csv(tmp_path / "clusters.csv")["regex"].equals(
        types.to_frame()["regex"].reset_index(drop=True)
    )
    wc.write_report(G, types, tmp_path / "report.html")
    assert "/products/*" in (tmp_path / "report.html").read_text()
    assert len(wc.plot_dendrogram(G, types).get_yticklabels()) == 3


def test_ids_are_refused():
    with pytest.raises(wc.InputError, match="needs URLs"):
        wc.url_templates(wc.load_dataset("ten_pages"))


def test_real_sites(corpora):
    scores = [site_scores(file)["url_templates"] for file in (corpora / "page_types").iterdir()]
    assert np.mean(scores) >= 0.85


def has_regex(types):
    """Tell which types have a regex, having checked that each gives just its members."""
    left, regexes = set(types.membership), types.to_frame()["regex"].tolist()
    for regex, members in zip(regexes, types, strict=True):
        if regex:
            assert set(filter(re2.compile(regex).search, left)) == members
            left -= members
    return list(map(bool, regexes))


def test_after_an_edit_a_regex_gives_its_members_or_is_empty(shop, tmp_path):
    G, types = shop
    post = min(types[1])
    assert has_regex(types) == [True] * 4
    assert has_regex(wc.move_pages(G, types, post, "/jobs/*")) == [True, False, False, False]
    assert has_regex(wc.move_pages(G, types, post, "(unplaced)")) == [True, False, True, False]
    assert has_regex(wc.split_cluster(G, types, 0, 2)) == [False, True, True, False, False]
    wc.move_pages(G, types, post, "Mine", create=True).save(tmp_path / "types.json")
    edited = wc.Clustering.load(tmp_path / "types.json")
    assert has_regex(edited) == [True, False, True, False, False]
    assert has_regex(wc.move_pages(G, edited, post, "/blog/*")) == [True] * 4


def test_a_regex_that_would_take_another_types_pages_is_empty():
    G = site(each("/{some}/{w}", 45) + each("/jobs/{w}", 5) + each("/a/b/c/{w}", 20))
    types = wc.url_templates(G)
    merged = wc.merge_clusters(G, types, ["/a/b/c/*", "/*/*"])
    assert merged.names == ["/a/b/c/*, /*/*", "/jobs/*"]
    assert has_regex(merged) == [False, True]
    assert placed_names(merged, ["/jobs/new"]) == ["/jobs/*"]
    moved = wc.move_pages(G, types, "https://example.com/jobs/balma", "/a/b/c/*")
    assert has_regex(moved) == [False] * 3
