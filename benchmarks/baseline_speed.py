"""Everyday jobs beside an earlier commit, and beside BERTopic: cases of `benchmarks.speed`."""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import webgraph_cluster as wc

from .corpora import corpora_folder, load_task, titled_pages
from .measuring import Figure, alone, multiple, seconds

ROOT = Path(__file__).parents[1]
BASELINE = os.environ.get("WEBGRAPH_BASELINE", "7f0a263")


def _edits() -> dict[str, float]:
    G = titled_pages(50_000)
    groups, page = wc.cluster(G, 50, semantic=False), min(G)
    return {
        "split_cluster, 50,000 pages": seconds(lambda: wc.split_cluster(G, groups, 0)),
        "move_pages, ten": seconds(lambda: wc.move_pages(G, groups, sorted(groups[1])[:10], 0)),
        "explain": seconds(lambda: wc.explain(G, groups, page)),
    }


def _report() -> dict[str, float]:
    with tempfile.TemporaryDirectory() as folder:
        # The first is large enough to compile all the kernels that the second uses.
        for count in (31_000, 100_000):
            G = titled_pages(count)
            groups = wc.cluster(G, 50, semantic=False)
            time = seconds(lambda: wc.write_report(G, groups, f"{folder}/a.html"), 1)  # noqa: B023
    return {"write_report, 100,000 pages": time}


def _command() -> dict[str, float]:
    folder = corpora_folder()
    source = (
        folder / "full/hollins_links.tsv.gz" if folder else ROOT / "datasets/homepages/pages.csv.xz"
    )
    with tempfile.TemporaryDirectory() as scratch:
        arguments = [
            sys.executable,
            "-m",
            "webgraph_cluster",
            "cluster",
            source.resolve(),
            "-o",
            scratch,
        ]

        def run() -> None:
            subprocess.run(arguments, check=True, capture_output=True, cwd=scratch)

        run()
        return {f"the cluster command on {source.name}": seconds(run, 1)}


def _beside_baseline(job: str, target: float) -> Iterator[Figure]:
    """Run one of the functions above with this checkout's package, and with the baseline's."""
    program = f"import json, {__name__} as jobs; print(json.dumps(jobs.{job}()))"
    with tempfile.TemporaryDirectory() as old:
        paths = ["webgraph_cluster", "datasets"]
        archive = subprocess.check_output(["git", "archive", BASELINE, *paths], cwd=ROOT)
        subprocess.run(["tar", "-xf", "-"], input=archive, cwd=old, check=True)
        ours, theirs = (
            json.loads(
                subprocess.check_output(
                    [sys.executable, "-P", "-W", "ignore", "-c", program],
                    env=os.environ | {"PYTHONPATH": f"{first}{os.pathsep}{ROOT}"},
                )
            )
            for first in (ROOT, old)
        )
    for name, time in ours.items():
        yield multiple(f"{name}, against {BASELINE}", time, theirs[name], target)


def edits() -> Iterator[Figure]:
    return _beside_baseline("_edits", 0.5)


def large_report() -> Iterator[Figure]:
    return _beside_baseline("_report", 0.34)


def command() -> Iterator[Figure]:
    return _beside_baseline("_command", 0.5)


def _titles(is_ours: bool) -> float:
    folder = corpora_folder()
    G = load_task(folder / "fourth_tasks/stackoverflow_titles") if folder else titled_pages(20_000)
    if is_ours:
        return seconds(lambda: wc.cluster(G, semantic=True), 1)
    from bertopic import BERTopic

    titles = [title for _, title in G.nodes(data="title")]
    return seconds(lambda: BERTopic(embedding_model="all-MiniLM-L6-v2").fit(titles), 1)


def bertopic() -> Iterator[Figure]:
    """Needs the package bertopic, which no extra installs, as it brings PyTorch."""
    (ours, _), (peer, _) = alone(_titles, True), alone(_titles, False)
    yield multiple("20,000 titles with the model, against BERTopic", ours, peer, 0.5)
