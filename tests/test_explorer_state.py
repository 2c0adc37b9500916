"""The explorer's selection, edits and sorting, in Node.js and with no browser."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

import webgraph_cluster as wc
from webgraph_cluster._report.explorer.data import explorer_data
from webgraph_cluster._report.explorer.packing import to_json

from .samples import by_label


@pytest.mark.skipif(not shutil.which("node"), reason="no Node.js on the PATH")
def test_the_scripts_state(shop, tmp_path):
    for number, page in enumerate(sorted(shop)):
        shop.nodes[page]["year"] = 2019 + number % 3
    for name, max_pages in (("whole", 36), ("cut", 9)):
        data = explorer_data(shop, "label", "label", max_pages).data
        (tmp_path / f"{name}.json").write_text(to_json(data), "utf-8")
    unnamed = wc.from_partition(shop, by_label(shop), semantic=False)
    data = explorer_data(shop, unnamed, "label", 36).data
    (tmp_path / "unnamed.json").write_text(to_json(data), "utf-8")
    command = ["node", "--test", Path(__file__).with_name("explorer_state.mjs")]
    subprocess.run(command, env=os.environ | {"EXPLORER_DATA": str(tmp_path)}, check=True)
