"""Whole processes on ordinary corpora. These are cases of `benchmarks.speed`."""

import compileall
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np

import webgraph_cluster as wc

from .corpora import corpora_folder
from .measuring import Figure, multiple, seconds

_TURNS = 3
_SCRIPT = """
import sys
import pandas as pd
from sklearn.cluster import KMeans
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import TfidfVectorizer

vectors = TfidfVectorizer().fit_transform(pd.read_csv(sys.argv[1])["text"].fillna(""))
KMeans(20, n_init=10).fit(TruncatedSVD(100).fit_transform(vectors))
"""
_PROGRAM = "import sys, webgraph_cluster as wc; wc.cluster(wc.read(*sys.argv[1:])).names"


def start() -> Iterator[Figure]:
    package, folder = Path(wc.__file__).parent, corpora_folder()
    task = folder.resolve() / "tasks/postgres" if folder else package.parent / "datasets/postgres"
    files = [next(task.glob(f"{name}.*")) for name in ("pages", "links")]
    compileall.compile_dir(package, quiet=1)  # as pip does
    with tempfile.TemporaryDirectory() as scratch:

        def run(*arguments: object, **settings: str) -> float:
            command = [sys.executable, *arguments]
            options = {"cwd": scratch, "env": os.environ | settings, "capture_output": True}
            return seconds(lambda: subprocess.run(command, check=True, **options), 1)

        def turn(number: int) -> list[float]:
            demo = ("-m", "webgraph_cluster", "demo", "-o", "out")
            first = run(*demo, NUMBA_CACHE_DIR=f"{scratch}/{number}")
            return [run("-c", _SCRIPT, files[0]), run("-c", _PROGRAM, *files), run(*demo), first]

        # They take turns, so that a busy spell slows them all.
        script, program, demo, first = np.median(list(map(turn, range(_TURNS))), axis=0)
    yield multiple("reading, clustering and naming", program, script, 1.3)
    yield multiple("demo", demo, script, 2.2)
    yield multiple("demo, with no kernel compiled", first, script, 3.2)
