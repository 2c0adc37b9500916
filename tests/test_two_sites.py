"""Topics across a large site and a small one, whose URLs follow other habits."""

import math

import numpy as np
import pytest
from scipy import sparse

import webgraph_cluster as wc
from webgraph_cluster._similarity.across import weighed_within
from webgraph_cluster._tuning import IDF_POWER

TRADES = [
    ["plumbing", "drain", "pipes", "faucet", "sewer"],
    ["cooling", "compressor", "coolant", "thermostat", "ducts"],
    ["roofing", "shingles", "gutter", "flashing", "tiles"],
]
TOWNS = ["ashby", "brook", "colne", "derry", "epsom", "frome", "goole", "hythe", "irlam", "jarrow"]


@pytest.mark.parametrize("seed", range(3))
def test_a_small_site_joins_the_topics_of_a_large_one(seed):
    rng = np.random.default_rng(seed)
    large = [
        [f"https://big.com/{'-'.join(rng.choice(words, 3, False))}-{n}" for n in range(40)]
        for words in TRADES
    ]
    small = [[f"https://little.ca/our/services/{word}" for word in words[:3]] for words in TRADES]
    areas = [f"https://little.ca/areas/{side}/{town}" for town in TOWNS for side in "ns"]
    G = wc.from_pages([url for urls in (*large, *small, areas) for url in urls])
    groups = wc.cluster(G, across="host", semantic=False)
    for theirs, ours in zip(large, small, strict=True):
        assert all(groups[groups.membership[url]] - set(ours) <= set(theirs) for url in ours)
        assert all(groups[groups.membership[url]] & set(theirs) for url in ours)


def test_weights_agree_with_a_plain_statement():
    rng = np.random.default_rng(0)
    vectors = (rng.random((30, 12)) * (rng.random((30, 12)) < 0.4)).astype(np.float32)
    groups = np.array([0] * 20 + [1] * 7 + [2, -1, -1])
    vectors[:, 0] = groups == 1
    expected = vectors.copy()
    for row, term in zip(*vectors.nonzero(), strict=True):
        own = vectors[groups == groups[row], term] > 0
        if groups[row] >= 0 and own.sum() > 1:
            inside = math.log((len(own) + 1) / (own.sum() + 0.5))
            overall = math.log(31 / (np.count_nonzero(vectors[:, term]) + 0.5))
            expected[row, term] *= 0 if own.all() else min(inside / overall, 1) ** IDF_POWER
    lengths = [np.linalg.norm(rows, axis=1, keepdims=True) for rows in (vectors, expected)]
    expected *= lengths[0] / lengths[1].clip(1e-9)
    strata = sparse.csr_array((groups[:, None] == np.arange(3)).astype(np.float32))
    found = weighed_within(sparse.csr_array(vectors), strata).toarray()
    np.testing.assert_allclose(found, expected, rtol=1e-4)
    assert not found[:, 0].any()
