import os
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

import webgraph_cluster as wc
from webgraph_cluster._cli.main import main
from webgraph_cluster._cli.parser import METHODS
from webgraph_cluster._support.output_folder import MANIFEST

from .samples import SITE

RESULTS = {"pages.csv", "clusters.csv", "clustering.json", "report.html", MANIFEST}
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


def test_coverage_is_printed_beside_stability(run):
    lines = [line.split() for line in run("cluster shop.csv -o out")[1].splitlines()]
    first = lines.index(["#", "pages", "coverage", "stability", "name", "pattern"]) + 1
    shares = pd.read_csv("out/clusters.csv")["coverage"]
    printed = [line[2] for line in lines[first : first + len(shares)]]
    assert printed == [f"{share:.2f}" for share in shares]


def test_assign(run, write):
    run("cluster shop.csv -o out")
    write(f"{SITE}/tents/new\n", "new.txt")
    assert run("assign out new.txt -o placed")[0] == 0
    tents = pd.read_csv("out/pages.csv").query("label == 'tents'")["cluster_name"]
    assert set(tents) == {pd.read_csv("placed/pages.csv")["cluster_name"].item()}
    assert "Tents" in tents.iloc[0]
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
    expected[table["url"][2]] = "(unplaced)"
    table.loc[:3, "cluster_name"] = ["2024", "", "(unplaced)", " café"]
    save(table[:-1], tmp_path / "edited.csv")
    assert run("cluster shop.csv --partition edited.csv -o again")[0] == 0
    assert {file.name for file in (tmp_path / "again").iterdir()} == RESULTS | PLOTS
    found = pd.read_csv("again/pages.csv", dtype=str).set_index("url")["cluster_name"]
    assert found.to_dict() == expected
    assert pd.read_csv("again/pages.csv", dtype=str)["topic_path"].tolist() == found.tolist()
    names = wc.Clustering.load("again/clustering.json").names
    assert set(names) == {"Café", "2024", "=A", "(unplaced)"}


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
        ("cluster n_clusters.csv -o out", "n_clusters.csv: no such file"),
        ("cluster shop.csv -o out -k 0", "-k must be"),
        ("cluster shop.csv -o out.xlsx", "Change -o to a folder"),
        ("match shop.csv shop.csv -o map.json", "End its name in .csv"),
        ("match shop.csv", "Give OLD and NEW"),
        ("match shop.csv --format nginx", "no columns 'old' and 'new'"),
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
    assert "The Information Schema" in done.stdout
    assert done.stderr == ""
    assert {file.name for file in tmp_path.iterdir()} == RESULTS | PLOTS


def test_the_sections_of_a_real_site(corpora):
    names = " ".join(wc.cluster(wc.read(corpora / "full/hollins_links.tsv.gz")).names)
    assert all(word in names.lower() for word in ("librar", "registrar", "faculty", "calendar"))


def files_in(folder):
    return {file.name: file.read_bytes() for file in Path(folder).iterdir() if file.is_file()}


@pytest.mark.parametrize(
    "line",
    [
        "cluster pages.csv -o .",
        "cluster alias.csv -o ./sub/..",
        "cluster shop.csv --partition pages.csv -o .",
        "match pages.csv shop.csv -o pages.csv",
        "match shop.csv page?.csv -o alias.csv",
        "assign . pages.csv -o . --force",
    ],
)
def test_no_input_is_overwritten(run, shop, line):
    groups = wc.cluster(shop, 3)
    wc.write_tables(shop, groups, ".")
    groups.save("clustering.json")
    os.link("pages.csv", "alias.csv")
    os.mkdir("sub")
    before = files_in(".")
    status, _, err = run(line)
    assert (status, files_in(".")) == (1, before)
    assert "is an input" in err


def test_a_folder_holds_one_run_and_the_users_own_files(run, write, monkeypatch):
    write("mine", "out/notes.txt")
    write("\n".join(f"{SITE}/{a}/{n}" for a in ("boots", "tents") for n in range(3)), "urls.txt")
    assert run("cluster shop.csv -o out")[0] == 0
    before = files_in("out")

    def no_room(file):
        raise OSError(28, "No space left on device", str(file))

    def full(file, text, write_text=Path.write_text, **options):
        return no_room(file) if file.name == "report.html" else write_text(file, text, **options)

    def locked(source, target, replace=os.replace):
        is_report = Path(source) == Path("out/report.html").resolve()
        return no_room(source) if is_report else replace(source, target)

    for name, failure in (("pathlib.Path.write_text", full), ("os.replace", locked)):
        with monkeypatch.context() as patch:
            patch.setattr(name, failure)
            status, _, err = run("cluster urls.txt -o out")
        assert (status, files_in("out"), len(os.listdir("out"))) == (1, before, len(before))
        assert f"{Path('out/report.html')}: cannot be written (No space" in err
    assert run("cluster urls.txt -o out")[0] == 0
    assert set(files_in("out")) == set(before) - {"purity.png"}


def test_a_redirect_map_is_in_the_format_of_its_name(run, write):
    write(f"{SITE}/a\n", "urls.txt")
    for name, read in (("map.tsv", pd.read_table), ("map.xlsx", pd.read_excel)):
        assert run(f"match urls.txt urls.txt -o {name}")[0] == 0
        assert read(name)["new"].tolist() == [f"{SITE}/a"]


def test_from_matches_to_rules(run, write):
    clicks = {"/wool-scarf": 90, "/boots/trekker": 5, "/zzz": 70}
    write("url,clicks\n" + "".join(f"{SITE}{path},{n}\n" for path, n in clicks.items()), "old.csv")
    write(f"{SITE}/shop/wool-scarf\n{SITE}/boots\n", "new.txt")
    _, out, err = run("match old.csv new.txt --format netlify -o moved/")
    assert "To review, by clicks: 2" in out
    assert out.index("/zzz") < out.index("/trekker")
    assert "no rule for 2 rows" in err
    assert ".writing" not in err
    assert Path("moved/_redirects").read_text().count(" 301") == 1
    assert run("match moved/matches.csv --format nginx --status sure,parent -o a.conf")[0] == 0
    assert Path("a.conf").read_text().count("return 301") == 2
    assert run("match old.csv new.txt --format apache -o .htaccess")[0] == 0
    assert Path(".htaccess").read_text().count("R=301") == 1
    assert not Path("matches.csv").exists()


def test_an_interrupt_ends_the_process_while_threads_still_work(tmp_path):
    program = """
import os, signal, time
from webgraph_cluster._cli import main
from webgraph_cluster._support.parallel import map_threads

def work(item):
    time.sleep(0.5)
    os.kill(os.getpid(), signal.SIGINT) if item else None
    time.sleep(600)

signal.signal(signal.SIGINT, signal.default_int_handler)
main._COMMANDS["demo"] = lambda _: list(map_threads(work, [0, 1], "Work", 2))
main.run()
"""
    done = subprocess.run([sys.executable, "-c", program, "demo"], capture_output=True, timeout=120)
    assert (done.returncode, done.stderr) == (130, b"webgraph-cluster: Interrupted.\n")
