"""No file of the user's is replaced or removed."""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import networkx as nx
import pandas as pd
import pytest

import webgraph_cluster as wc
from webgraph_cluster._cli.folder import AUDIT_FILES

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


@pytest.mark.parametrize(
    "line", ["assign out new.txt", "cluster shop.csv", "compare shop.csv shop.csv"]
)
def test_another_command_keeps_an_audits_findings_and_says_so(command, line):
    command("audit shop.csv -o out")
    findings = {n: text for n, text in files_in("out").items() if n in AUDIT_FILES}
    status, _, err = command(f"{line} -o out")
    assert (status, {"orphans.csv", "summary.txt"} <= set(findings)) == (0, True)
    assert findings.items() <= files_in("out").items()
    assert all(name in err for name in findings)


def test_write_tables_and_the_command_know_each_others_files_and_the_users(command, shop):
    wc.write_tables(shop, "label", "out")
    assert command("audit shop.csv -o out")[0] == 0
    wc.write_tables(shop, [set(shop)], "out")
    Path("out/pages.csv").write_text("mine")
    before = files_in("out")
    with pytest.raises(wc.InputError, match=r"pages\.csv: .*changed since.*force=True"):
        wc.write_tables(shop, "label", "out")
    assert files_in("out") == before
    wc.write_tables(shop, "label", "out", force=True)
    assert len(pd.read_csv("out/pages.csv")) == len(shop)


def write_run(folder, *names, text="new", **options):
    with wc.OutputFolder(folder, "abc", **options).writing() as scratch:
        for name in names:
            (scratch / name).write_text(text)


def test_only_untouched_files_of_an_earlier_run_are_removed(tmp_path):
    write_run(tmp_path, *"abcd", text="old")
    (tmp_path / "b").write_text("mine")
    write_run(tmp_path, "a", force=True)
    left = {file.name: file.read_text() for file in tmp_path.glob("?")}
    assert left == {"a": "new", "b": "mine", "d": "old"}


def test_an_edit_during_the_work_is_kept(tmp_path):
    write_run(tmp_path, "a")
    folder = wc.OutputFolder(tmp_path, "a")
    (tmp_path / "a").write_text("mine")
    with pytest.raises(wc.InputError, match="changed since"), folder.writing() as scratch:
        (scratch / "a").write_text("new")
    assert (tmp_path / "a").read_text() == "mine"


def test_a_read_only_file_is_never_replaced(command, shop):
    wc.write_tables(shop, "label", "out")
    Path("out/pages.csv").chmod(0o444)
    before = files_in("out")
    assert "pages.csv: is read-only" in command("audit shop.csv -o out --force")[2]
    for writer in (
        lambda: wc.write_tables(shop, [set(shop)], "out", force=True),
        lambda: wc.write_graph(shop, "out/pages.csv"),
    ):
        with pytest.raises(wc.InputError, match="is read-only"):
            writer()
    assert files_in("out") == before


@pytest.mark.skipif(sys.platform == "win32", reason="needs symbolic links")
@pytest.mark.parametrize("disk", [None, "/dev/shm"])
def test_a_symbolic_link_is_written_through(command, shop, disk):
    if disk and not os.path.isdir(disk):
        pytest.skip("no second file system")
    with tempfile.TemporaryDirectory(dir=disk) as elsewhere:
        link, real = Path("out/clusters.csv"), Path(elsewhere, "shared.csv")
        link.parent.mkdir()
        link.symlink_to(real)
        assert command("audit shop.csv -o out -k 2")[0] == 0
        assert (link.is_symlink(), len(pd.read_csv(real))) == (True, 2)
        real.chmod(0o640)
        wc.write_tables(shop, "label", "out")
        assert (link.is_symlink(), len(pd.read_csv(real))) == (True, 3)
        assert (real.stat().st_mode & 0o777, os.listdir(elsewhere)) == (0o640, [real.name])


def test_a_killed_runs_files_are_cleared_and_a_live_ones_are_not(tmp_path, write):
    program = """
import sys, webgraph_cluster as wc
with wc.OutputFolder(sys.argv[1], "a").writing() as scratch:
    (scratch / "a").write_text("half")
    print(scratch / "a", flush=True)
    input()
"""
    mine = write("mine", ".writing-projects/new/novel.txt")
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", program, tmp_path], **pipes) as other:
        half = Path(other.stdout.readline().strip())
        write_run(tmp_path, "a")
        assert half.read_text() == "half"
        other.kill()
    write_run(tmp_path, "a")
    assert list(tmp_path.glob(".writing-*")) == [mine.parents[1]]
    assert mine.exists()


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
