"""Only real topics are found, and they are found again."""

import random

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import normalized_mutual_info_score

import webgraph_cluster as wc
from benchmarks.corpora import load_task
from benchmarks.trust import noise_corpora, with_strays, words_of
from webgraph_cluster._topics.divide import runs

from . import samples
from .samples import SITE, by_label, site

NOISE = noise_corpora(seed=7, size=150)
labelings = st.lists(st.tuples(st.integers(-1, 3), st.integers(0, 4)), min_size=2, max_size=25)


@pytest.fixture(scope="module")
def manual():
    G = wc.load_dataset("postgres")
    return G, wc.cluster(G)


@pytest.mark.parametrize("name", NOISE)
def test_noise_is_one_group(name):
    with pytest.warns(wc.WebgraphWarning, match="no more structure than chance"):
        tree = wc.topic_tree(NOISE[name])
    assert [list(level) for level in tree.levels] == [[set(NOISE[name])]]


@pytest.mark.parametrize(("vocabulary", "length"), [(100, 3), (1_000, 2), (2_000, 30)])
@pytest.mark.parametrize("semantic", ["auto", False])
def test_random_words_are_no_topics_though_they_repeat_and_have_meanings(
    vocabulary, length, semantic
):
    rng = random.Random(length)
    words = rng.sample(sorted(set(words_of(wc.load_dataset("postgres")))), vocabulary)
    G = wc.from_pages(
        {"url": f"a.org/{n}", "title": " ".join(rng.sample(words, length))} for n in range(500)
    )
    assert list(wc.cluster(G, semantic=semantic)) == [set(G)]


def planted(sizes):
    """Topics with no word in common."""
    rng, words = random.Random(0), iter(sorted(set(words_of(wc.load_dataset("postgres"))))[::-2])
    vocabularies = [[next(words) + "x" for _ in range(25)] for _ in sizes]
    return wc.from_pages(
        {
            "url": f"a.org/{label * 10_000 + n}",
            "text": " ".join(rng.choices(own, k=12)),
            "label": label,
        }
        for label, (size, own) in enumerate(zip(sizes, vocabularies, strict=True))
        for n in range(size)
    )


@pytest.mark.parametrize("sizes", [[1_000, 50], [500] * 4 + [20] * 5, [10] * 150])
def test_topics_of_any_sizes_are_found_exactly_and_have_no_parts(sizes):
    G = planted(sizes)
    tree = wc.topic_tree(G, semantic=False)
    assert set(tree.levels[tree.main_level]) == by_label(G)
    assert tree.main_level == len(tree.levels) - 1


@pytest.mark.parametrize("bridges", [[], [(1, 100), (2, 108), (3, 116)]])
def test_small_cliques_beside_a_large_one_are_topics(bridges):
    G = nx.disjoint_union_all(map(nx.complete_graph, (100, 8, 8, 8)))
    G.add_edges_from(bridges)
    assert list(map(len, wc.cluster(G))) == [100, 8, 8, 8]


@pytest.mark.parametrize("weight", ["weight", None])
def test_the_karate_club_has_factions(weight):
    G = nx.karate_club_graph()
    groups = wc.cluster(G, weight=weight)
    assert nx.community.modularity(G, groups, weight=weight) > 0.35
    assert groups.membership[0] != groups.membership[33]


def test_one_real_folder_among_random_slugs_is_the_only_topic():
    rng, words = random.Random(0), sorted(set(words_of(wc.load_dataset("postgres"))))
    slugs = ["/" + "-".join(rng.choices(words, k=3)) for _ in range(1_000)]
    folder = [f"/shop/boots/leather-boots-{word}" for word in rng.sample(words, 60)]
    topic, unplaced = wc.cluster(site(*slugs, *folder), semantic=False)
    assert len(topic ^ {SITE + path for path in folder}) <= 6
    assert len(unplaced) > 990


def test_short_titles_whose_topics_hang_on_one_word_each_need_no_model(corpora):
    G = load_task(corpora / "fourth_tasks" / "stackoverflow_titles")
    G = G.subgraph(random.Random(0).sample(sorted(G), 3_000))
    assert wc.evaluate(G, wc.cluster(G, semantic=False))["ami"].item() > 0.4


def test_a_given_count_is_honoured_with_a_warning():
    with pytest.warns(wc.WebgraphWarning, match="these 5 clusters are arbitrary"):
        groups = wc.cluster(NOISE["random links, 5 a page"], 5)
    assert len(groups) == 5


def test_identical_pages_are_one_cluster():
    G = wc.from_pages({"url": f"{SITE}/{n}", "text": "leather boots"} for n in range(40))
    groups = wc.cluster(G)
    assert (len(groups), groups.unplaced) == (1, frozenset())


@pytest.mark.parametrize("size", [2, 200])
def test_pages_of_one_word_each_keep_their_groups(size):
    G = site(*(f"/{word}-{word[0]}{n}" for word in ("boots", "tents", "maps") for n in range(size)))
    assert list(map(len, wc.cluster(G, semantic=False))) == [size] * 3


@pytest.mark.parametrize("count", [None, 2])
def test_a_small_folder_is_not_lost_beside_a_large_one(count):
    G = site(*(f"/products/{n}" for n in range(500)), *(f"/blog/{n}" for n in range(15)))
    assert list(map(len, wc.cluster(G, count))) == [500, 15]


def test_pages_that_hang_on_one_hub_each_are_grouped_by_it():
    assert list(map(len, wc.cluster(nx.disjoint_union_all([nx.star_graph(40)] * 2)))) == [41, 41]


@pytest.mark.parametrize("size", [16, 24, 60])
def test_the_model_finds_nothing_in_a_few_random_words(size):
    for seed in range(4):
        letters = np.random.default_rng(seed).choice(list("abcdefghijklmnopqrstuvwxyz"), (size, 9))
        assert len(wc.cluster(site(*("/" + "".join(slug) for slug in letters)))) == 1


def test_the_model_places_few_pages_of_another_kind(manual):
    groups = wc.cluster(wc.from_pages(list(manual[0])))
    assert groups.weights["semantic"] > 0.5
    letters = np.random.default_rng(0).choice(list("abcdefghijklmnopqrstuvwxyz"), (100, 9))
    foreign = wc.from_pages(f"https://{''.join(host)}.org/" for host in letters)
    assert len(wc.assign(foreign, groups).unplaced) >= 70


def test_a_smallest_size_leaves_the_large_clusters_apart(manual):
    G, groups = manual
    large = [group for group in groups if len(group) >= 50]
    found = wc.cluster(G, min_size=40)
    homes = {pd.Series([found.membership[page] for page in group]).mode()[0] for group in large}
    assert len(homes) == len(large) < len(groups)


@pytest.mark.parametrize("count", [None, 3])
def test_a_new_page_that_fits_by_chance_is_unplaced(shop, count):
    groups, new = wc.cluster(shop, count), site("/privacy-policy", "/contact", "/sale/tent-pegs")
    assert set(groups) == by_label(shop)
    assert wc.assign(new, groups).unplaced == {f"{SITE}/privacy-policy", f"{SITE}/contact"}
    assert wc.explain(new, groups, f"{SITE}/privacy-policy")["cluster"][0] == "(unplaced)"


def test_random_words_stay_out_of_real_topics(manual):
    G, groups = manual
    mixed, strays = with_strays(G, words_of(G), seed=0)
    assert len(wc.assign(mixed.subgraph(strays), groups).unplaced) >= 0.9 * len(strays)
    found = wc.cluster(mixed)
    real = [group for group in found if 2 * len(group - {*strays}) > len(group)]
    assert len({*strays} & set().union(*real) - found.unplaced) <= 0.1 * len(strays)
    assert len(found.unplaced - {*strays}) < 0.05 * len(G)


def test_a_pages_score_is_what_explain_adds_up_and_nearly_always_its_best(manual):
    G, groups = manual
    pages, is_best = sorted(groups.membership.keys() - groups.unplaced)[::20], []
    for page in pages:
        fits = wc.explain(G, groups, page).groupby("cluster", sort=False)["score"].sum()
        assert 1 - 0.5 ** fits.iloc[0] == pytest.approx(groups.scores[page], abs=1e-3)
        is_best.append(fits.iloc[0] >= fits.max() - 1e-3)
    assert np.mean(is_best) > 0.85


def test_another_seed_on_nearly_the_same_pages_gives_nearly_the_same(manual):
    G, groups = manual
    again = wc.cluster(G.subgraph(random.Random(0).sample(sorted(G), 834)), seed=1)
    pairs = [(groups.membership[page], number) for page, number in again.membership.items()]
    assert normalized_mutual_info_score(*zip(*pairs, strict=True)) > 0.92
    assert 0.75 < len(groups) / len(again) < 1.33


def test_stability_tells_real_clusters_from_forced_ones_and_is_kept(tmp_path):
    G = samples.shop(30)
    groups = wc.cluster(G)
    stability = groups.to_frame()["stability"]
    assert stability.min() > 0.9 > wc.cluster(G, 12).to_frame()["stability"].median()
    groups.save(tmp_path / "saved.json")
    wc.write_tables(G, wc.Clustering.load(tmp_path / "saved.json"), tmp_path)
    assert pd.read_csv(tmp_path / "clusters.csv")["stability"].tolist() == stability.tolist()
    merged = wc.merge_clusters(G, groups, [0, 1]).to_frame()["stability"]
    assert (np.isnan(merged[0]), merged[1]) == (True, stability[2])
    assert "stability" not in wc.from_partition(G, "label").to_frame()


@given(labelings)
def test_stability_is_as_defined(pairs):
    labels, run = np.array(pairs).T
    sets = [{*np.flatnonzero((run == c) & (labels >= 0))} for c in range(5)]
    own = [{*np.flatnonzero(labels == c)} for c in range(4)]
    best = [max(len(a & b) / max(len(a | b), 1) for b in sets) for a in own]
    np.testing.assert_allclose(runs.stability([run], labels, 4), best, atol=1e-3)


@settings(max_examples=30)
@given(
    st.lists(samples.urls, min_size=1, max_size=14, unique=True),
    st.integers(1, 14),
    st.integers(1, 3),
)
def test_any_count_and_smallest_size_are_met(urls, count, min_size):
    G = wc.from_pages(urls)
    if count * min_size <= len(G):
        groups = wc.cluster(G, count, min_size=min_size)
        sizes = [len(group) for group in groups if group != groups.unplaced]
        assert (len(sizes), min(sizes) >= min_size) == (count, True)
