import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

import webgraph_cluster as wc
from webgraph_cluster._cli.main import main
from webgraph_cluster._cli.parser import METHODS

from .samples import SITE

RESULTS = {"pages.csv", "clusters.csv", "clustering.json", "report.html"}
PLOTS = {"graph.png", "dendrogram.png", "keywords.png", "purity.png"}


@pytest.fixture
def run(tmp_path, monkeypatch, capsys, shop):
    monkeypatch.chdir(tmp_path)
    wc.write_graph(shop, "shop.csv")

    def run_command(line):
        try:
            status = main(line.split())
        except SystemExit as stop:
            status = stop.code
        return status, *capsys.readouterr()

    return run_command


@pytest.mark.parametrize("method", METHODS)
def test_cluster(run, tmp_path, method):
    status, out, _ = run(f"cluster shop.csv -o out -k 3 --method {method}")
    assert status == 0
    assert {file.name for file in (tmp_path / "out").iterdir()} == RESULTS | PLOTS
    clusters = pd.read_csv("out/clusters.csv")
    assert (len(clusters), clusters["clicks"].sum()) == (3, 72)
    assert all(name in out for name in [*clusters["name"], "report.html"])


def test_assign(run, write):
    run("cluster shop.csv -o out")
    write(f"{SITE}/tents/new\n", "new.txt")
    assert run("assign out new.txt -o placed")[0] == 0
    assert "tents" in pd.read_csv("placed/pages.csv")["cluster_name"].item()
    assert f"{SITE}/tents/new" in Path("placed/report.html").read_text()


@pytest.mark.parametrize(
    "save",
    [
        lambda table, path: table.to_csv(path, index=False, encoding="utf-8-sig"),
        lambda table, path: table.to_csv(
            path, sep=";", decimal=",", index=False, encoding="cp1252"
        ),
        lambda table, path: table.to_csv(path, sep="\t", index=False, encoding="utf-16"),
        lambda table, path: table[["cluster_name", "url"]].to_excel(path.open("wb"), index=False),
    ],
)
def test_the_spreadsheet_is_the_editor(run, tmp_path, save):
    run("cluster shop.csv -o out")
    table = pd.read_csv("out/pages.csv").sort_values("url", ignore_index=True)
    table["cluster_name"] = table["label"].map({"boots": "Café", "recipes": "2024", "tents": "'=A"})
    expected = table.set_index("url")["cluster_name"].to_dict() | {table["url"][0]: "2024"}
    table.loc[:3, "cluster_name"] = ["2024", "", "(unplaced)", " café"]
    save(table[:-1], tmp_path / "edited.csv")
    assert run("cluster shop.csv --partition edited.csv -o again")[0] == 0
    assert {file.name for file in (tmp_path / "again").iterdir()} == RESULTS | PLOTS
    found = pd.read_csv("again/pages.csv", dtype=str).set_index("url")["cluster_name"]
    assert found.to_dict() == expected
    assert set(wc.Clustering.load("again/clustering.json").names) == {"Café", "2024", "=A"}


def test_keywords_and_match(run, write):
    assert run("keywords shop.csv --top 1")[1].split()[:3] == ["keyword", "score", "example"]
    write(f"{SITE}/vitamin-c\n{SITE}/zzz\n", "old.txt")
    write(f"{SITE}/vitamin-d\n{SITE}/shop/vitamin-c\n", "new.txt")
    assert "Matched 1 of 2" in run("match old.txt new.txt -o map.csv")[1]
    assert pd.read_csv("map.csv")["new"].fillna("").tolist() == [f"{SITE}/shop/vitamin-c", ""]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("cluster gone.csv -o out", "gone.csv: no such file"),
        ("cluster shop.csv -o out -k 99", "99 clusters from 36 pages"),
        ("cluster shop.csv -o shop.csv", "Change -o"),
        ("cluster shop.csv -o out --label topic", "another with --label"),
        ("cluster shop.csv -o out --method hits --min-size 3", "for the default method"),
        ("cluster shop.csv -o out --fold everything", "Cannot fold"),
        ("cluster shop.csv -o out --encoding klingon", "klingon"),
        ("cluster shop.csv -o out --partition shop.csv", "no column 'cluster_name'"),
        ("cluster shop.csv -o out --partition x.csv -k 2", "Leave them out"),
        ("cluster shop.csv", "required"),
        ("assign shop.csv shop.csv -o out", "no saved clustering"),
    ],
)
def test_a_users_error_is_one_line(run, line, message):
    status, _, err = run(line)
    assert status != 0
    assert message in err
    assert len(err.splitlines()) == 1


def test_demo_as_a_process(tmp_path):
    command = [sys.executable, "-m", "webgraph_cluster", "demo", "-o", str(tmp_path)]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "infoschema" in done.stdout
    assert done.stderr == ""
    assert {file.name for file in tmp_path.iterdir()} == RESULTS | PLOTS


def test_the_sections_of_a_real_site(corpora):
    names = " ".join(wc.cluster(wc.read(corpora / "full/hollins_links.tsv.gz")).names)
    assert all(word in names for word in ("library", "registrar", "faculty", "calendar"))
