"""Damaged files give a graph or an InputError, and nothing else."""

import os
import random
from functools import partial
from pathlib import Path

import networkx as nx
import pytest

import webgraph_cluster as wc

from .samples import shop

DATA = Path(__file__).parent / "data"
SAMPLES = sorted(
    file
    for file in (
        *DATA.glob("faults/**/*"),
        *DATA.glob("inputs/**/*"),
        *DATA.glob("saved/v1/graph.*"),
    )
    if file.is_file() and file.name != "expected.csv"
)
SPLINTERS = [
    b'"',
    b",",
    b"\t",
    b";",
    b"\n",
    b"\r",
    b"#",
    b"%",
    b"*",
    b"<",
    b">",
    b"[",
    b"]",
    b"{",
    b"}",
]
SPLINTERS += [
    b"\0",
    b"\xff",
    b"\\",
    b" ",
    b"-1",
    b"1e999",
    b"null",
    b"[]",
    b"{}",
    b"//",
    b"@",
    b"9" * 30,
]
ROUNDS = int(os.environ.get("WEBGRAPH_FUZZ_ROUNDS", "25"))


def damaged(data, rng):
    data = bytearray(data)
    for _ in range(rng.randint(1, 3)):
        start = rng.randrange(len(data) + 1)
        end = start + rng.choice([0, 1, 1, 5, 30, len(data)])
        source = rng.randrange(len(data) + 1)
        data[start:end] = rng.choice([b"", rng.choice(SPLINTERS), data[source : source + 20]])
    return bytes(data)


def outcomes(read, data, path):
    rng, found = random.Random(path.name), set()
    for _ in range(ROUNDS):
        path.write_bytes(damaged(data, rng))
        try:
            found.add(type(read(path)))
        except wc.InputError:
            found.add(wc.InputError)
    return found


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda file: str(file.relative_to(DATA)))
def test_damaged_sources(sample, tmp_path):
    (tmp_path / "example.com").mkdir()
    path = tmp_path / "example.com" / sample.name
    assert outcomes(wc.read, sample.read_bytes(), path) <= {nx.MultiDiGraph, wc.InputError}


@pytest.mark.parametrize("suffix", ["", ".gz", ".xz", ".bz2", ".zst"])
def test_damaged_clusterings(suffix, tmp_path):
    path = tmp_path / f"saved.json{suffix}"
    wc.cluster(shop(4), 2).save(path)
    assert wc.InputError in outcomes(wc.Clustering.load, path.read_bytes(), path)


def test_damaged_partitions(tmp_path):
    G = shop(4)
    wc.write_tables(G, "label", tmp_path)
    path = tmp_path / "pages.csv"
    assert wc.Clustering in outcomes(partial(wc.from_partition, G), path.read_bytes(), path)
