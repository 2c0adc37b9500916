"""The whole cluster command, beside that of the first release. A case of `benchmarks.speed`."""

import compileall
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from .corpora import corpora_folder
from .measuring import Figure, multiple, seconds

_FIRST_RELEASE = "567fb50"
_CHECKOUT = Path(__file__).parents[1]


def command() -> Iterator[Figure]:
    folder = corpora_folder()
    hollins = folder and folder.resolve() / "full/hollins_links.tsv.gz"
    source = hollins or _CHECKOUT / "datasets/homepages/pages.csv.xz"
    with tempfile.TemporaryDirectory() as scratch:
        archive, earlier = Path(scratch, "earlier.zip"), Path(scratch, "earlier")
        subprocess.run(["git", "archive", "-o", archive, _FIRST_RELEASE], cwd=_CHECKOUT, check=True)
        shutil.unpack_archive(archive, earlier)

        def run(code: Path) -> float:
            arguments = [
                sys.executable,
                "-m",
                "webgraph_cluster",
                "cluster",
                source,
                "-o",
                code.name + "-out",
            ]
            options = {"cwd": scratch, "env": os.environ | {"PYTHONPATH": str(code)}}
            return seconds(
                lambda: subprocess.run(arguments, check=True, capture_output=True, **options), 1
            )

        for code in (_CHECKOUT, earlier):
            compileall.compile_dir(code / "webgraph_cluster", quiet=1)
        # They take turns, so that a busy spell slows both. The first turn compiles the kernels.
        turns = [(run(_CHECKOUT), run(earlier)) for _ in range(4)]
    ours, peer = np.median(turns[1:], axis=0)
    yield multiple(f"the cluster command on {source.name}, against 0.1", ours, peer, 1)
