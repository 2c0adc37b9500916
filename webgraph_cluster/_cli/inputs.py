"""Reading a command's inputs."""

import glob
import os
import warnings
from argparse import Namespace
from pathlib import Path
from typing import Any

import networkx as nx

import webgraph_cluster as wc


def file_in(name: str, file: str) -> Path:
    """Return a file that may be given by the folder that holds it."""
    path = Path(name).expanduser()
    return path / file if path.is_dir() else path


def report_title(inputs: list[str], subject: str = "Clusters") -> str:
    """Return a report's title. The report itself lists all its inputs."""
    names = [Path(name).name for name in input_paths(inputs)]
    more = f" and {len(names) - 3:,} more" if len(names) > 3 else ""
    return f"{subject} of {', '.join(names[:3])}{more}"


def input_paths(patterns: list[str]) -> list[str]:
    """Return the files that patterns name, since Windows' shells pass those on as they are."""
    return [
        path
        for name in map(os.path.expanduser, patterns)
        for path in ([name] if Path(name).exists() else sorted(glob.glob(name)) or [name])
    ]


def table_options(options: Namespace) -> dict[str, Any]:
    """Return the options that `read` and `read_traffic` share."""
    return {
        "base_url": options.base_url,
        "url_column": _column(options.url_column),
        "separator": "\t" if options.separator in ("tab", r"\t") else options.separator,
        "encoding": options.encoding,
    }


def _column(typed: str | None) -> str | int | None:
    return int(typed) if typed and typed.isdecimal() else typed


def read_inputs(
    patterns: list[str], options: Namespace, *, keep_non_pages: bool = False
) -> nx.Graph:
    """Read files with the command's reading options."""
    roles = "source_column", "target_column", "title_column", "text_column"
    columns: dict[str, Any] = {role: _column(getattr(options, role)) for role in roles}
    G = wc.read(
        *input_paths(patterns),
        fold=options.fold == "all" or (options.fold.split(",") if options.fold else False),
        roll_up=options.roll_up,
        keep_non_pages=keep_non_pages or options.keep_non_pages,
        crawled_only=options.crawled_only,
        exclude=options.exclude,
        threads=getattr(options, "threads", None),
        **table_options(options),
        **columns,
    )
    if "columns" in G.graph:
        warnings.warn(f"Taken from {G.graph['columns']}.", wc.WebgraphWarning, stacklevel=1)
    return G
