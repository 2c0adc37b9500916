"""The branches that only large corpora reach: at full size once, and else with lowered limits."""

import itertools

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.metrics import adjusted_rand_score

import webgraph_cluster as wc
from webgraph_cluster import _tuning
from webgraph_cluster._features import word_signals
from webgraph_cluster._links.louvain import between_groups
from webgraph_cluster._topics import draft
from webgraph_cluster._topics.model import scoring, sums

TOPICS = {
    "garden": ["roses", "compost", "hedges"],
    "music": ["violin", "drums", "choir"],
    "travel": ["ferries", "hostels", "passport"],
    "kitchen": ["baking", "knives", "pickles"],
}
KINDS = [(topic, kind) for topic, kinds in TOPICS.items() for kind in kinds]


def shop(count):
    """Pages whose titles have a topic, a kind within it, and noise."""
    rng = np.random.default_rng(0)
    noise = [
        "".join(letters) for letters in itertools.product("bdfgklmn", "aeiou", "prstvz", "aou")
    ]
    rows = []
    for number, (which, a, b) in enumerate(rng.integers([12, 720, 720], size=(count, 3)).tolist()):
        topic, kind = KINDS[which]
        title = f"The {topic} and the {kind} for {noise[a]}"
        rows.append((f"https://a.org/{topic}/{noise[b]}-{number}", title, topic, kind))
    return wc.from_pages(pd.DataFrame(rows, columns=["url", "title", "label", "kind"]))


def agreement(G, groups, attribute="label"):
    membership = groups.membership
    return adjusted_rand_score([G.nodes[n][attribute] for n in G], [membership[n] for n in G])


@pytest.fixture(scope="module")
def small():
    G = shop(1_500)
    return G, wc.cluster(G, 4, semantic=False)


def test_over_fifty_thousand_pages_are_clustered_named_edited_and_placed(tmp_path):
    G = shop(52_000)
    groups = wc.cluster(G, 4, semantic=False)
    assert agreement(G, groups) == 1
    assert sorted(name.split(",")[0].lower() for name in groups.names) == sorted(TOPICS)
    assert groups._model.sizes.tolist() == [len(group) for group in groups]
    split = wc.split_cluster(G, groups, 0, 3)
    # The URLs' slugs are noise, and within one folder they are all that the URLs have.
    by_title = wc.from_partition(
        part := G.subgraph(groups[0]), [groups[0]], semantic=False, weights={"url": 0}
    )
    assert agreement(part, wc.split_cluster(part, by_title, 0, 3), "kind") > 0.99
    assert split.names[1:4] == groups.names[1:]
    split.save(tmp_path / "saved.json")
    new = wc.from_pages([{"url": "a.org/music/new", "title": "The music and the drums"}])
    placed = wc.assign(new, wc.Clustering.load(tmp_path / "saved.json"))
    cluster = split[placed.membership["http://a.org/music/new"]]
    assert {G.nodes[page]["label"] for page in cluster} == {"music"}


def test_blocks_of_rows_change_nothing(small, monkeypatch):
    G, whole = small
    monkeypatch.setattr(sums, "_ROWS_PER_BLOCK", 100)
    monkeypatch.setattr(scoring, "_ROWS_PER_BLOCK", 70)
    monkeypatch.setattr(word_signals, "_ROWS_PER_BLOCK", 200)
    assert wc.cluster(G, 4, semantic=False).scores == whole.scores


@pytest.mark.parametrize("edit", ["merge", "move", "move_many", "set_aside"])
def test_large_edits_score_what_they_touch_as_small_ones_do(small, monkeypatch, edit):
    G, groups = small
    pages = sorted(groups[1])
    work, touched = {
        "merge": (lambda: wc.merge_clusters(G, groups, [0, 1]), groups[0] | groups[1]),
        "move": (lambda: wc.move_pages(G, groups, pages[:2], 0), pages[:2]),
        "move_many": (lambda: wc.move_pages(G, groups, pages[:99], 0), pages[:99]),
        "set_aside": (lambda: wc.move_pages(G, groups, pages[:2], "(unplaced)"), pages[:2]),
    }[edit]
    exact = work()
    monkeypatch.setattr(draft, "_MANY_PAGES", 100)
    quick = work()
    assert (quick.membership, quick.names) == (exact.membership, exact.names)
    quick_scores, exact_scores = quick.scores, exact.scores
    assert all(quick_scores[page] == exact_scores[page] for page in touched)
    assert quick_scores == pytest.approx(exact_scores, abs=0.05)


def test_a_split_finds_its_count(small):
    G, groups = small
    assert agreement(G.subgraph(groups[2]), wc.split_cluster(G, groups, 2), "kind") == 1


def test_a_large_tree_is_nested_and_finds_subtopics(small, monkeypatch):
    G, _ = small
    monkeypatch.setattr(_tuning, "SAMPLE", 200)
    tree = wc.topic_tree(G, 4, semantic=False)
    assert max(agreement(G, level, "kind") for level in tree.levels) > 0.9
    for coarse, fine in itertools.pairwise(tree.levels):
        assert all(any(part <= whole for whole in coarse) for part in fine)


@pytest.fixture
def communities(monkeypatch):
    monkeypatch.setattr(_tuning, "SAMPLE", 200)
    G = nx.planted_partition_graph(8, 50, 0.3, 0.004, seed=0, directed=True)
    nx.set_node_attributes(G, {node: node // 50 for node in G}, "label")
    return G


def test_a_large_link_graph_gets_its_communities_at_any_count(communities):
    G = communities
    found = wc.cluster(G)
    assert agreement(G, found) == 1
    assert found.scores == wc.from_partition(G, list(found)).scores
    assert [len(wc.cluster(G, k)) for k in (1, 3, 8, 12, 300)] == [1, 3, 8, 12, 300]
    assert len(wc.cluster(G, resolution=0.5)) == 4
    assert min(map(len, wc.cluster(G, min_size=60))) >= 60
    tree = wc.topic_tree(G)
    assert list(found) in [list(level) for level in tree.levels]


def test_tiny_detached_pieces_of_a_large_link_graph_are_unplaced(communities):
    communities.add_edge("a", "b")
    communities.add_node("c")
    assert wc.cluster(communities).unplaced == {"a", "b", "c"}


def test_weights_between_groups_add_up():
    rng = np.random.default_rng(0)
    graph, labels = (
        sparse.csr_array(rng.random((30, 30)) * (rng.random((30, 30)) < 0.2)),
        np.arange(30) % 4,
    )
    members = np.eye(4)[labels]
    expected = members.T @ graph.toarray() @ members
    np.testing.assert_allclose(between_groups(graph, labels).toarray(), expected, rtol=1e-6)


def test_a_large_vague_cluster_is_not_named_after_one_page():
    titles = [f"{'quince' if n < 20 else ''} {n}" for n in range(400)]
    G = wc.from_pages([{"url": f"a.org/{n}", "title": t} for n, t in enumerate(titles * 2)])
    parts = {f"http://a.org/{n}": int(n >= 400) for n in range(800)}
    for n in range(400, 800):
        G.nodes[f"http://a.org/{n}"]["title"] = "walnut" if n < 440 else str(n)
    assert wc.from_partition(G, parts).names == ["Mixed: Quince", "Mixed: Walnut"]


def test_fillers_name_no_cluster():
    titles = ["I just really like my quince", "The walnut is for him"]
    G = wc.from_pages({"url": f"a.org/{n}", "title": titles[n % 2]} for n in range(10))
    assert sorted(wc.cluster(G, 2).names) == ["Quince", "Walnut"]
