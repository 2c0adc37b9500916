"""A loaded clustering knows its masked pages as the one in memory did."""

import json
import random
import warnings

import networkx as nx
import pytest

import webgraph_cluster as wc
from webgraph_cluster._results import fingerprints
from webgraph_cluster._support.masking import weak_secrets

from .samples import SITE


def arbitrary_clusters(urls):
    """Nothing but knowing a page can place it in these."""
    G = wc.from_pages([*urls, f"{SITE}/about"])
    return wc.from_partition(G, {url: "AB"[n % 2] for n, url in enumerate(urls)}, semantic=False)


def reloaded(groups, path):
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Passwords, tokens")
        groups.save(path)
    return wc.Clustering.load(path)


@pytest.mark.parametrize("form", ["/doc?token={}", "/{}@firm.org/x", "/in?password={}", "/é?pw={}"])
@pytest.mark.parametrize("count", [1, 6])
def test_a_loaded_clustering_knows_the_same_pages(tmp_path, form, count):
    rng = random.Random(count)
    urls = [SITE + form.format(rng.randbytes(rng.choice([3, 16])).hex()) for _ in range(2 * count)]
    old, new = urls[:count], urls[count:]
    groups = arbitrary_clusters(old)
    loaded = reloaded(groups, tmp_path / "first.json")
    again = reloaded(loaded.rename({}), tmp_path / "second.json")
    assert (tmp_path / "first.json").read_bytes() == (tmp_path / "second.json").read_bytes()
    respelled = [url.replace("https://example", "HTTPS://Example") for url in old]
    for pages in (old, new, urls, old[1:3] + new[:4], respelled):
        G = nx.empty_graph(pages, nx.DiGraph)
        expected = wc.assign(G, groups)
        for other in (loaded, again):
            assert other._rows(pages).tolist() == groups._rows(pages).tolist()
            placed = wc.assign(G, other)
            assert (placed.membership, placed.scores) == (expected.membership, expected.scores)


def test_a_guess_at_a_weak_secret_needs_scrypt(tmp_path, monkeypatch):
    weak = ["?password=a-long-phrase-that-9-people-chose", "?code=483920", "ann.lee@a-firm.example"]
    urls = [f"{SITE}/{rest}" for rest in [*weak, "?token=" + "9f8e7d6c" * 4]]
    assert [len(weak_secrets(url)) for url in urls] == [1, 1, 1, 0]
    loaded = reloaded(arbitrary_clusters(urls), tmp_path / "groups.json")
    assert (loaded._rows(urls) >= 0).all()
    monkeypatch.setattr(fingerprints, "_stretched", lambda secrets, salt: secrets)
    assert (loaded._rows(urls) >= 0).tolist() == [False, False, False, True]


def test_too_many_weak_secrets_get_no_fingerprint(tmp_path):
    urls = [f"{SITE}/in?code={100_000 + n}" for n in range(2_001)] + [f"{SITE}/?sid={'a1' * 16}"]
    groups = arbitrary_clusters(urls)
    with pytest.warns(wc.WebgraphWarning, match="2,001 different"):
        loaded = reloaded(groups, tmp_path / "groups.json")
    assert len(json.loads((tmp_path / "groups.json").read_text())["content"]["fingerprints"]) == 1
    assert loaded._rows(urls).tolist() == groups._rows(urls).tolist()
