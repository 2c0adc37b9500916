"""What a release saved opens whole, and places pages as it did then."""

import gzip
import json
from pathlib import Path

import pytest

import webgraph_cluster as wc

V1 = Path(__file__).parent / "data" / "saved" / "v1"
# New pages, and what the release that wrote each file read from it and did with them.
EXPECTED = json.loads(gzip.decompress((V1 / "expected.json.gz").read_bytes()))


@pytest.mark.parametrize("name", EXPECTED["clusterings"])
@pytest.mark.parametrize("saved_again", [False, True])
def test_version_1_opens_whole_and_assigns_the_same(name, saved_again, tmp_path):
    groups, expected = wc.Clustering.load(V1 / f"{name}.json.gz"), EXPECTED["clusterings"][name]
    if saved_again:
        groups.save(tmp_path / "again.json")
        groups = wc.Clustering.load(tmp_path / "again.json")
    assert groups.to_frame()[list(expected["table"])].to_dict("list") == expected["table"]
    for attribute in ("membership", "scores", "weights"):
        assert getattr(groups, attribute) == expected[attribute]
    placed = wc.assign(wc.from_pages(EXPECTED["pages"], EXPECTED["links"]), groups)
    assigned = expected["assigned"]
    assert placed.membership == {page: number for page, (number, _) in assigned.items()}
    scores = {page: score for page, (_, score) in assigned.items()}
    assert placed.scores == pytest.approx(scores, abs=2e-4)


@pytest.mark.parametrize("form", ["gexf", "graphml", "csv", "tsv"])
def test_graph_files_of_the_first_release(form):
    G = wc.read(V1 / f"graph.{form}")
    expected = json.loads((V1 / "graph.expected.json").read_text("utf-8"))
    assert dict(G.nodes(data=True)) == expected["pages"]
    assert sorted(map(list, G.edges(keys=True, data=True))) == expected["edges"]
