import random
import subprocess
import sys
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import adjusted_mutual_info_score

import webgraph_cluster as wc
from benchmarks.corpora import load_task
from webgraph_cluster._features.model_files import require_file
from webgraph_cluster._links.louvain import louvain
from webgraph_cluster._support.matrices import cosines_with_others

from . import samples
from .samples import SITE, by_label, site


def ami(G, groups):
    return adjusted_mutual_info_score(
        [G.nodes[n]["label"] for n in G], [groups.membership[n] for n in G]
    )


@pytest.mark.parametrize("signal", ["url", "title", "text", "links"])
@pytest.mark.parametrize("count", [3, None])
def test_each_signal_alone_finds_the_sections(shop, signal, count):
    groups = wc.cluster(shop, count, weights={signal: 1})
    assert set(groups) == by_label(shop)
    assert groups.weights[signal] == 1


def test_a_noisy_signal_loses_trust():
    G, rng = samples.shop(40), random.Random(0)
    noise = [f"word{letter}{other}" for letter in "bcdfgh" for other in "jklmnp"]
    for node in G:
        G.nodes[node]["title"] = " ".join(rng.sample(noise, 2))
    groups = wc.cluster(G, 3)
    assert groups.weights["title"] < 0.05 < groups.weights["text"]
    assert set(groups) == by_label(G)
    assert wc.cluster(G, 3, weights={"title": 0.6}).weights["title"] == pytest.approx(0.6)


def test_labels_and_other_columns_are_never_read(shop):
    before = wc.cluster(shop, 5)
    for number, node in enumerate(shop):
        shop.nodes[node].update(label=number % 5, clicks=number)
    assert wc.cluster(shop, 5) == before


def test_hash_seed_and_threads_do_not_matter():
    program = (
        "import sys, webgraph_cluster as wc; from tests.samples import shop;"
        "g = wc.cluster(shop(30), 7, threads=int(sys.argv[1]));"
        "print(g.membership, g.names, g.scores)"
    )
    outputs = {
        subprocess.check_output(
            [
                sys.executable,
                "-c",
                f"import os; os.chdir({str(Path(__file__).parents[1])!r});" + program,
                n,
            ],
            env={"PYTHONHASHSEED": n, "OMP_NUM_THREADS": n},
        )
        for n in ("1", "3")
    }
    assert len(outputs) == 1


def test_names_are_the_words_that_set_clusters_apart():
    G = site("/docs/api/get", "/docs/api/put", "/docs/guide/start", "/docs/guide/tips")
    for groups in (wc.cluster(G, 2), wc.average_link(G).cut(2)):
        assert groups.names == ["Api", "Guide"]


def test_a_script_folder_is_no_name():
    G = site("/cgi-bin/forum/1", "/cgi-bin/forum/2", "/shop/3", "/shop/4")
    assert wc.cluster(G, 2).names == ["Forum", "Shop"]
    assert wc.cluster(site("/bin/1", "/bin/2", "/shop/3", "/shop/4"), 2).names == ["Bin", "Shop"]


def test_patterns():
    G = site(*(f"/item/{n}/{tab}" for n in (7, 42, 913) for tab in ("reviews", "photos")))
    assert set(wc.cluster(G, 2).to_frame()["pattern"]) == {"/item/*/reviews", "/item/*/photos"}


def test_every_cluster_explains_itself():
    G = wc.load_dataset("postgres")
    groups = wc.cluster(G, 27)
    table = groups.to_frame()
    assert table["name"].is_unique
    assert table["size"].is_monotonic_decreasing
    assert not {"www", "html", "docs", "org"} & set(
        " ".join(table["keywords"]).replace(",", "").split()
    )
    assert "/docs/15/infoschema-*" in set(table["pattern"])
    assert nx.community.is_partition(G, groups)
    for members, center, top in zip(groups, table["center"], table["authority"], strict=True):
        assert groups.scores[center] == max(map(groups.scores.get, members))
        authority = wc.hits(G.subgraph(members))[1]
        assert authority[top] == pytest.approx(max(map(authority.get, members)), abs=1e-6)


def test_pages_with_nothing_to_go_on_are_flagged(shop):
    wc.add_pages(shop, [f"{SITE}/qqq", f"{SITE}/zzz"])
    groups = wc.cluster(shop, 3)
    assert groups.unplaced == groups[3] == {f"{SITE}/qqq", f"{SITE}/zzz"}
    assert (groups.names[3], groups.centers[3], groups.scores[f"{SITE}/qqq"]) == (
        "(unplaced)",
        None,
        0,
    )


def test_finer_coarser_and_a_smallest_size():
    G = wc.load_dataset("homepages")
    coarse, usual, fine = (len(wc.cluster(G, resolution=r)) for r in (0.5, 1, 2))
    assert coarse < usual < fine
    for groups in (wc.cluster(G, min_size=90), wc.cluster(G, 12, min_size=90)):
        assert min(len(group) for group in groups if group != groups.unplaced) >= 90
    assert len(groups) - bool(groups.unplaced) == 12


def test_users_own_vectors():
    rng = np.random.default_rng(0)
    pages = [
        {"url": f"p{n}", "label": n % 3, "embedding": np.eye(8)[n % 3] + rng.random(8) / 5}
        for n in range(30)
    ]
    G = wc.from_pages(pages)
    groups = wc.cluster(G)
    assert set(groups) == by_label(G)
    new = wc.from_pages([{"url": "new", "embedding": np.eye(8)[1].tolist()}])
    assert wc.assign(new, groups).membership["new"] == groups.membership["p1"]
    G.nodes["p7"]["embedding"] = [1.0, 2.0]
    with pytest.raises(wc.InputError, match="embedding of 'p7'"):
        wc.cluster(G)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"n_clusters": 37}, "37 clusters from 36 pages"),
        ({"n_clusters": 0}, "whole number"),
        ({"n_clusters": 2.5}, "whole number"),
        ({"n_clusters": 4, "min_size": 10}, "Lower min_size"),
        ({"n_clusters": 3, "resolution": 2}, "not both"),
        ({"weights": {"images": 1}}, "no signal 'images'"),
        ({"weights": {"url": -1}}, "0 or more"),
        ({"weights": {"embedding": 1}}, "have no embedding"),
        ({"threads": 0}, "threads"),
    ],
)
def test_bad_options(shop, options, message):
    with pytest.raises(wc.InputError, match=message):
        wc.cluster(shop, **options)


def test_cosines_leave_a_row_out_of_its_own_group():
    rng, labels = np.random.default_rng(0), np.arange(30) % 5 - 1
    rows = rng.random((30, 12)) * (rng.random((30, 12)) < 0.5) / 4
    others = [
        [rows[(labels == c) & (np.arange(30) != r)].sum(axis=0) for c in range(4)]
        for r in range(30)
    ]
    expected = np.einsum("rt,rct->rc", rows, others) / np.linalg.norm(others, axis=2)
    sums = np.array([rows[labels == c].sum(axis=0) for c in range(4)])
    lengths, squares = np.linalg.norm(sums, axis=1), np.square(rows).sum(axis=1)
    np.testing.assert_allclose(
        cosines_with_others(rows @ sums.T, lengths, squares, labels), expected
    )


def test_louvain_is_as_good_as_networkxs():
    G = nx.planted_partition_graph(6, 30, 0.3, 0.02, seed=0)
    labels = louvain(nx.to_scipy_sparse_array(G, sorted(G)), 1, np.random.default_rng(0))
    ours = nx.community.modularity(
        G, [set(np.flatnonzero(labels == c).tolist()) for c in set(labels)]
    )
    assert ours >= nx.community.modularity(G, nx.community.louvain_communities(G, seed=0)) - 0.01


def test_quality_on_the_real_tasks(corpora, task):
    peers = pd.read_csv(corpora / "baselines.csv", index_col="task")
    scores = pd.Series(
        {
            n: ami(G := task(n), wc.cluster(G, int(peers.at[n, "labels"]), semantic=False))
            for n in peers.index
        }
    )
    floors = peers[["bigram_kmeans", "tfidf_lsa_kmeans", "louvain_links"]].max(axis=1) - 0.12
    assert scores.mean() >= 0.58
    assert scores[scores < floors].to_dict() == {}


@pytest.mark.parametrize(
    ("name", "floor"), [("handbook_multilingual", 0.5), ("gimp_de", 0.6), ("selfhosted", 0.45)]
)
def test_real_languages_and_platforms_are_no_topics(corpora, name, floor):
    G = load_task(corpora / "more_tasks" / name)
    assert ami(G, wc.cluster(G)) > floor


def test_the_real_model_groups_by_meaning(tmp_path):
    topics = {
        "pets": "puppy kitten hamster parrot goldfish rabbit",
        "money": "mortgage loans taxes pension banking savings",
    }
    G = wc.from_pages({"url": f"{SITE}/{w}", "label": t} for t in topics for w in topics[t].split())
    groups = wc.cluster(G, 2, semantic=True)
    assert set(groups) == by_label(G)
    groups.save(tmp_path / "saved.json")
    placed = wc.assign(site("/terrier"), wc.Clustering.load(tmp_path / "saved.json"))
    assert placed.membership[f"{SITE}/terrier"] == groups.membership[f"{SITE}/puppy"]

    folder = require_file(groups.parameters["semantic"], "tokenizer.json").parent
    assert wc.cluster(G, 2, semantic=folder) == groups
    with pytest.raises(wc.InputError, match=r"No onnx/model\.onnx"):
        wc.cluster(G, 2, semantic=tmp_path)


def test_no_single_page_makes_up_a_given_count():
    # Here the trial runs find ten groups at a resolution where all the runs agree on nine.
    groups = wc.cluster(wc.load_dataset("web_features"), 10)
    assert min(map(len, groups)) > 10


def test_a_dialect_that_the_identifier_sees_is_no_second_language(corpora):
    from benchmarks.corpora import load_task
    from webgraph_cluster._text.languages import corpus_languages

    G = load_task(corpora / "fourth_tasks" / "headlines_zh")
    assert corpus_languages([title for _, title in sorted(G.nodes(data="title"))]) == ("zh",)
