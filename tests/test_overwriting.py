"""No file of the user's is replaced or removed."""

import json
import subprocess
import sys
from pathlib import Path

import networkx as nx
import pandas as pd
import pytest

import webgraph_cluster as wc

from .samples import SITE
from .test_cli import files_in, run  # noqa: F401

MATCH = "match old.txt new.txt"


@pytest.fixture
def command(run, write):  # noqa: F811
    write(f"{SITE}/wool-scarf\n", "old.txt")
    write(f"{SITE}/shop/wool-scarf\n", "new.txt")
    return run


@pytest.mark.parametrize(
    ("earlier", "file", "line"),
    [
        ("", ".htaccess", f"{MATCH} --format apache -o .htaccess"),
        ("", "public/_redirects", f"{MATCH} --format netlify -o public/"),
        (MATCH, "matches.csv", f"{MATCH} --format nginx"),
        ("audit shop.csv -o out", "out/pages.csv", "audit shop.csv -o out"),
        ("", "summary.txt", "audit shop.csv -o ."),
        ("", "out/clustering.json", "cluster shop.csv -o out"),
        ("", "out/changes.csv", "compare shop.csv shop.csv -o out"),
    ],
)
def test_a_users_file_is_replaced_only_by_force(command, write, earlier, file, line):
    assert not earlier or command(earlier)[0] == 0
    path = write("mine", file)
    before = files_in(path.parent)
    status, out, err = command(line)
    assert (status, out, files_in(path.parent)) == (1, "", before)
    assert str(Path(file)) in err
    assert "--force" in err
    assert command(line + " --force")[0] == 0
    assert path.read_text("utf-8") != "mine"
    assert command(line)[0] == 0


def test_force_never_replaces_an_input(command):
    assert "is an input" in command(f"{MATCH} -o old.txt --force")[2]


def test_only_untouched_files_of_an_earlier_run_are_removed(command, shop):
    command("audit shop.csv -o out")
    command(f"{MATCH} -o out/")
    Path("out/orphans.csv").write_text("mine")
    assert command("cluster shop.csv -o out")[0] == 0
    left = set(files_in("out"))
    assert {"orphans.csv", "matches.csv"} <= left
    assert not {"summary.txt", "page_types.csv"} & left
    wc.cluster(shop, 3).rename({0: "Mine"}).save("out/clustering.json")
    wc.cluster(shop, 2).save("other.json")
    assert command("assign other.json new.txt -o out")[0] == 0
    assert wc.Clustering.load("out/clustering.json").names[0] == "Mine"
    assert "graph.png" not in files_in("out")


def test_a_manifest_cannot_name_other_files(command, write):
    command("cluster shop.csv -o out")
    manifest = Path("out/.webgraph-cluster.json")
    digest = json.loads(manifest.read_text())["pages.csv"]
    copy = write(Path("out/pages.csv").read_bytes(), "copy.csv")
    manifest.write_text(json.dumps({"../copy.csv": digest}))
    assert command("cluster shop.csv -o out --force")[0] == 0
    assert copy.exists()


@pytest.mark.parametrize(
    "writer",
    [
        lambda G, groups, path: groups.save(path),
        lambda G, groups, path: wc.write_csv(groups.to_frame(), path),
        lambda G, groups, path: wc.write_graph(wc.cluster_graph(G, groups), path),
        lambda G, groups, path: wc.write_csv(nx.to_pandas_edgelist(G), path),
        lambda G, groups, path: wc.write_redirects(wc.match_urls(G, G), path, format="nginx"),
    ],
)
def test_no_writer_overwrites_what_was_read(write, writer):
    content = "".join(f"{SITE}/{a}/{n},{SITE}/{a}/9\n" for a in ("boot", "tent") for n in range(3))
    path = write(content, "crawl.csv")
    G = wc.read(path)
    with pytest.raises(wc.InputError, match=r"crawl\.csv"):
        writer(G, wc.cluster(G, 2), path)
    assert path.read_text() == content


def test_what_the_package_wrote_can_be_written_again(shop, tmp_path):
    for name in ("A", "B"):
        wc.write_graph(shop, tmp_path / "shop.gexf")
        wc.cluster(wc.read(tmp_path / "shop.gexf"), 2).save(tmp_path / "groups.json")
        wc.Clustering.load(tmp_path / "groups.json").rename({0: name}).save(
            tmp_path / "groups.json"
        )
    assert wc.Clustering.load(tmp_path / "groups.json").names[0] == "B"


def test_save_refuses_other_formats_and_other_json(shop, write, tmp_path):
    groups = wc.cluster(shop, 2)
    with pytest.raises(wc.InputError, match=r"End its name in \.json"):
        groups.save(tmp_path / "new.CSV.gz")
    crawl = write(json.dumps([{"url": page} for page in shop]), "crawl.json")
    with pytest.raises(wc.InputError, match="is an input"):
        wc.cluster(wc.read(crawl), 2).save(crawl)


@pytest.mark.skipif(sys.platform == "win32", reason="needs a limit on the size of files")
def test_a_full_disk_under_a_workbook(tmp_path):
    path = tmp_path / "table.xlsx"
    wc.write_csv(pd.DataFrame({"a": [1]}), path)
    before = path.read_bytes()
    program = f"""
import resource, pandas as pd, webgraph_cluster as wc
resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000))
try:
    wc.write_csv(pd.DataFrame({{"a": range(20_000)}}), {str(path)!r})
except wc.InputError as error:
    print(error)
"""
    done = subprocess.run([sys.executable, "-B", "-c", program], capture_output=True, text=True)
    assert "table.xlsx: cannot be written" in done.stdout
    assert (done.stderr, path.read_bytes()) == ("", before)
