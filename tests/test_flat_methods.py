import numpy as np
import pytest

import webgraph_cluster as wc
from webgraph_cluster._features.paper_vectors import ngram_vectors

from .samples import SITE, by_label, shop, site


def test_ngrams_stay_inside_segments_and_sum_to_one():
    vectors = ngram_vectors(["http://www.abc.org/", "http://ab.com/ab2c/ab", "http://a.com/7"], 2)
    assert vectors.toarray().tolist() == [[0.25] * 4, [1, 0, 0, 0], [0] * 4]


@pytest.mark.parametrize("options", [{"n": 2}, {"n": 3}, {"initial_clusters": 9}])
def test_ngram_kmeans_finds_the_sections(shop, options):
    assert set(wc.ngram_kmeans(shop, 3, **options)) == by_label(shop)


def test_equal_vectors_still_give_the_count():
    assert len(wc.ngram_kmeans(site("/p/1", "/p/2", "/p/3", "/p/4"), 3)) == 3


def test_bigram_purity_on_webkb(task):
    G = task("webkb_courses")
    assert np.mean([wc.purity(G, wc.ngram_kmeans(G, 3, seed=seed)) for seed in range(10)]) > 0.97


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(("measure", "k"), [("text", 1), ("text", 4), ("urlsim", 3), ("ngram", 2)])
def test_no_swap_improves_on_kmedoids(measure, k, seed):
    G = shop(13, seed)
    groups, matrix = (
        wc.kmedoids(G, k, measure=measure, seed=seed),
        wc.similarity_matrix(G, measure=measure),
    )

    def cost(rows):
        return np.delete(matrix[rows].max(axis=0), rows).sum(dtype=float)

    rows = [sorted(G).index(center) for center in groups.centers[:k]]
    swaps = [
        [*rows[:i], new, *rows[i + 1 :]]
        for i in range(k)
        for new in range(len(G))
        if new not in rows
    ]
    assert groups.total_cost == pytest.approx(cost(rows))
    assert max(map(cost, swaps)) <= cost(rows) * (1 + 1e-5)


def test_kmedoids_from_given_medoids(shop):
    start = wc.hits_clusters(shop, 3).centers
    assert wc.kmedoids(shop, 3, medoids=start).total_cost >= wc.total_cost(shop, start)
    with pytest.raises(wc.InputError, match="one medoid for each"):
        wc.kmedoids(shop, 2, medoids=start)
    with pytest.raises(wc.InputError, match="not in this graph"):
        wc.kmedoids(shop, 1, medoids=[f"{SITE}/missing"])


def test_kmedoids_says_when_it_samples(shop):
    with pytest.warns(wc.WebgraphWarning, match="sample of .* of 36 pages"):
        assert set(wc.kmedoids(shop, 3, sample_size=15)) == by_label(shop)
