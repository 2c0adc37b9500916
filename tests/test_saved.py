"""What a release saved opens whole, and places pages much as it did then."""

import gzip
import json
from pathlib import Path

import pytest

import webgraph_cluster as wc
from webgraph_cluster import _tuning

SAVED = Path(__file__).parent / "data" / "saved"
# New pages, and what the release that wrote each file read from it and did with them.
EXPECTED = {
    version: json.loads(gzip.decompress((SAVED / version / "expected.json.gz").read_bytes()))
    for version in ("v1", "v2", "v3", "v4")
}
LEAST_AGREEMENT = {"v1": 0.95, "v2": 0.95, "v3": 0.98, "v4": 0.98}
# Beside each of these files are new pages, and where its release placed them.
HARD_TO_PLACE = sorted(
    f"{file.parent.name}/{file.name.partition('.')[0]}" for file in SAVED.glob("*/*.placed.json.gz")
)


@pytest.mark.parametrize(
    ("version", "name"), [(v, name) for v in EXPECTED for name in EXPECTED[v]["clusterings"]]
)
@pytest.mark.parametrize("saved_again", [False, True])
def test_a_file_opens_whole_and_assigns_alike(version, name, saved_again, tmp_path):
    groups = wc.Clustering.load(SAVED / version / f"{name}.json.gz")
    then, expected = EXPECTED[version], EXPECTED[version]["clusterings"][name]
    if saved_again:
        groups.save(tmp_path / "again.json")
        groups = wc.Clustering.load(tmp_path / "again.json")
    assert groups.to_frame()[list(expected["table"])].to_dict("list") == expected["table"]
    for attribute in ("membership", "scores", "weights"):
        assert getattr(groups, attribute) == expected[attribute]
    placed = wc.assign(wc.from_pages(then["pages"], then["links"]), groups)
    assigned = expected["assigned"]
    same = [placed.membership[page] == number for page, (number, _) in assigned.items()]
    assert sum(same) >= LEAST_AGREEMENT[version] * len(same)


def placed_then_and_now(name):
    then = json.loads(gzip.decompress((SAVED / f"{name}.placed.json.gz").read_bytes()))
    groups = wc.Clustering.load(SAVED / f"{name}.json.gz")
    return then["assigned"], wc.assign(wc.from_pages(then["pages"]), groups, threads=1).membership


@pytest.mark.parametrize("name", HARD_TO_PLACE)
def test_pages_with_little_to_go_by_are_placed_as_they_were(name):
    then, now = placed_then_and_now(name)
    assert sum(now[page] == then[page] for page in then) >= LEAST_AGREEMENT[name[:2]] * len(then)


@pytest.mark.parametrize("factor", [0, 5])
def test_no_tuned_value_changes_where_a_saved_clustering_places_pages(
    factor, tmp_path, monkeypatch
):
    G = wc.load_dataset("homepages")
    old = G.subgraph(sorted(G)[::8])
    wc.from_partition(old, "label", semantic=False).save(tmp_path / "labels.json")
    wc.cluster(old, 5, semantic=False, threads=1).save(tmp_path / "topics.json")
    files = [*tmp_path.iterdir(), *(SAVED / f"{name}.json.gz" for name in HARD_TO_PLACE)]
    hosts = wc.from_pages(sorted(G)[1::16])
    cases = [(file, hosts) for file in files] + [
        (SAVED / version / "cluster.json.gz", wc.from_pages(then["pages"], then["links"]))
        for version, then in EXPECTED.items()
    ]

    def places():
        results = (wc.assign(new, wc.Clustering.load(file), threads=1) for file, new in cases)
        return [(placed.membership, placed.scores) for placed in results]

    before = places()
    for name, value in vars(_tuning).items():
        if name.isupper():
            monkeypatch.setattr(_tuning, name, value * factor)
    assert places() == before


def test_the_edits_of_version_2_hold():
    groups = wc.Clustering.load(SAVED / "v2" / "edited.json.gz")
    G = wc.from_pages(list(groups.membership))
    assert wc.assign(G, groups).membership == groups.membership
    assert len(groups.unplaced) == 1
    assert "Mine" in wc.merge_clusters(G, groups, ["Mine", 1]).names


def test_the_masked_pages_of_version_3_are_known():
    groups = wc.Clustering.load(SAVED / "v3" / "masked.json.gz")
    urls = [f"https://example.com/doc?token=t{n}" for n in range(4)]
    placed = wc.assign(wc.from_pages(urls), groups)
    assert [placed.names[placed.membership[url]] for url in urls] == ["A", "B", "B", "A"]


@pytest.mark.parametrize("version", ["v1", "v2"])
@pytest.mark.parametrize("form", ["gexf", "graphml", "csv", "tsv"])
def test_graph_files_of_each_release(version, form):
    G = wc.read(SAVED / version / f"graph.{form}")
    expected = json.loads((SAVED / version / "graph.expected.json").read_text("utf-8"))
    assert dict(G.nodes(data=True)) == expected["pages"]
    assert sorted(map(list, G.edges(keys=True, data=True))) == expected["edges"]
