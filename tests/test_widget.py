"""The explorer in Jupyter."""

import os
import secrets
import socket
import subprocess
import sys
import time
from pathlib import Path

import nbformat
import pytest

import webgraph_cluster as wc

from .browser import browser, downloads, lasso_side_of, submit, topic  # noqa: F401

CELLS = [
    """\
import webgraph_cluster as wc
from tests.samples import shop

G = shop(30)
G = G.subgraph(page for page in G if "recipes" not in page)
explorer = wc.explore(G, wc.from_partition(G, "label"))
explorer""",
    """\
labels = {label for _, label in G.subgraph(explorer.selection).nodes(data="label")}
print("selected", len(explorer.selection), *labels, "in", *explorer.clustering.names)
explorer.selection = sorted(G)[:7]""",
]


def test_the_selection_is_a_set_of_nodes_in_both_directions(shop):
    explorer, pages, seen = wc.explore(shop), sorted(shop), []
    explorer.observe(lambda change: seen.append(change["new"]), "selection")
    assert explorer.selection == set()
    explorer.set_state({"_rows": [0, 5]})
    assert seen == [{pages[0], pages[5]}]
    explorer.selection = pages[3].upper().replace(pages[3][19:].upper(), pages[3][19:])
    assert (explorer.selection, explorer.get_state()["_rows"]) == ({pages[3]}, [3])
    with pytest.raises(wc.InputError, match="not in this graph"):
        explorer.selection = ["https://example.com/other"]


def test_edits_and_undoing_reach_the_clustering(shop):
    groups = wc.from_partition(shop, "label")
    explorer = wc.explore(shop, groups)
    edits = [
        {"kind": "rename", "cluster": "boots", "name": "Footwear"},
        {"kind": "merge", "clusters": ["tents", "recipes"], "name": "Camp"},
        {"kind": "move", "rows": [0], "name": "Sale"},
    ]
    explorer.set_state({"_edits": edits})
    assert explorer.clustering.names == ["Footwear", "Camp", "Sale"]
    assert list(map(len, explorer.clustering)) == [11, 24, 1]
    explorer.set_state({"_edits": [edits[0], {"kind": "move", "rows": [0], "name": "(unplaced)"}]})
    assert explorer.clustering.unplaced == {min(shop)}
    emptying = {"kind": "move", "rows": list(range(12)), "name": "tents"}
    explorer.set_state({"_edits": [emptying, {**edits[0], "cluster": "recipes", "name": "boots"}]})
    assert sorted(explorer.clustering.names) == ["boots", "tents"]
    explorer.set_state({"_edits": []})
    assert explorer.clustering is groups


@pytest.fixture
def lab(tmp_path):
    """Start JupyterLab on loopback, and return the address of a notebook in it."""
    cells = list(map(nbformat.v4.new_code_cell, CELLS))
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=kernel), tmp_path / "a.ipynb")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port, token = free.getsockname()[1], secrets.token_hex()
    options = [
        *("--no-browser", "--allow-root", "--ip=127.0.0.1", f"--port={port}"),
        *("--ServerApp.port_retries=0", f"--IdentityProvider.token={token}"),
        # These keep it from asking the network for news, updates and extensions.
        "--LabApp.news_url=None",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        "--LabApp.extension_manager=readonly",
    ]
    private = {
        f"JUPYTER_{kind}_DIR": str(tmp_path / kind) for kind in ("CONFIG", "DATA", "RUNTIME")
    }
    environment = os.environ | private | {"PYTHONPATH": str(Path(__file__).parents[1])}
    command = [sys.executable, "-m", "jupyterlab", *options]
    with subprocess.Popen(command, cwd=tmp_path, env=environment) as server:
        try:
            while server.poll() is None and not list(tmp_path.glob("RUNTIME/jpserver-*.json")):
                time.sleep(0.2)
            yield f"http://127.0.0.1:{port}/lab/tree/a.ipynb?token={token}"
        finally:
            server.terminate()


def test_in_jupyterlab_a_lasso_and_an_edit_reach_python(browser, lab):  # noqa: F811
    page = browser.new_page(viewport={"width": 1700, "height": 1800})
    page.set_default_timeout(120_000)
    page.goto(lab)
    page.get_by_text("(ipykernel) | Idle").wait_for()

    cells = page.locator(".jp-Notebook .cm-content")

    def run_cell(number):
        cells.nth(number).click()
        page.keyboard.press("Shift+Enter")

    run_cell(0)
    topic(page, "boots").click()
    submit(page, "New name", "<b>$Foot$wear")
    cells.nth(1).click()  # Shift and a press would select every cell from this one on
    lasso_side_of(page, "tents", "<b>$Foot$wear", by_shift=True)
    page.get_by_text("Lassoed pages").wait_for()
    page.keyboard.press("Shift+Enter")
    run_cell(1)
    printed = page.locator(".jp-OutputArea-output pre", has_text="selected").inner_text()
    assert printed.strip() == "selected 30 tents in <b>$Foot$wear tents"
    page.get_by_text("1–7 of 7").wait_for()
    assert page.locator(".jp-InputPrompt").all_inner_texts()[:2] == ["[1]:", "[2]:"]
    page.close()
