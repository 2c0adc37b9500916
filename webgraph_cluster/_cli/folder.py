"""The files that each command writes, and the folder that -o names."""

import re
import warnings
from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path

import webgraph_cluster as wc

TABLES = ("pages.csv", "clusters.csv", "topics_by_host.csv", "report.html")
_PLOTS = ("graph.png", "dendrogram.png", "keywords.png", "purity.png", "timeline.png")
RESULTS = (*TABLES, "clustering.json", "timeline.csv", "trends.csv", *_PLOTS)
AUDIT_FILES = (
    "summary.txt",
    "page_types.csv",
    "page_types.json",
    "cluster_links.csv",
    "link_suggestions.csv",
    "orphans.csv",
    "misfiled.csv",
    "duplicates.csv",
    "competing.csv",
    "broken_links.csv",
    "canonicals.csv",
)
COMPARISON_FILES = ("changes.csv", "changed_pages.csv", "report.html")

_FILE_ENDINGS = (
    ".csv",
    ".tsv",
    ".xlsx",
    ".xls",
    ".json",
    ".html",
    ".txt",
    ".parquet",
    ".png",
    ".pdf",
)


def output_folder(
    options: Namespace, inputs: Sequence[str | Path], names: Sequence[str]
) -> wc.OutputFolder:
    """Return the folder that -o names, and note the other commands' results that stay in it."""
    path = Path(options.output).expanduser()
    if path.suffix.lower() in _FILE_ENDINGS and not path.is_dir():
        raise wc.InputError(
            f"{options.output}: names a file, but several are written. Change -o to a folder."
        )
    others = [n for n in (*RESULTS, *AUDIT_FILES) if n not in names and (path / n).is_file()]
    if others and (path / "report.html").is_file():
        warnings.warn(
            f"{path}: kept from an earlier run, and not brought up to date: {', '.join(others)}.",
            wc.WebgraphWarning,
            stacklevel=1,
        )
    return wc.OutputFolder(path, names, inputs=inputs, force=options.force)


def with_final_paths(message: str) -> str:
    """A writer's message names the scratch file, and the user knows it by its final place."""
    return re.sub(r"\.writing-\w+[/\\]new[/\\]", "", message)
