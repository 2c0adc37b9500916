"""The compare command."""

from argparse import Namespace
from pathlib import Path

import networkx as nx
import pandas as pd

import webgraph_cluster as wc

from .folder import COMPARISON_FILES, OutputFolder
from .inputs import file_in, input_paths, read_inputs
from .output import print_table, printable
from .traffic import by_traffic, traffic_column

_PRINTED_ROWS = 40


def compare(options: Namespace) -> None:
    """Write what changed between two crawls or two periods."""
    if options.clustering and (options.by == "types" or options.n_clusters is not None):
        raise wc.InputError("--clustering gives the clusters, so leave out --by and -k.")
    if options.by == "types" and options.n_clusters is not None:
        raise wc.InputError("-k counts topics. Leave it out, or leave out --by types.")
    saved = [file_in(options.clustering, "clustering.json")] if options.clustering else []
    inputs: list[str | Path] = [*input_paths([options.before, options.after]), *saved]
    folder = OutputFolder.of(options, inputs, COMPARISON_FILES)
    before, after = (read_inputs([name], options) for name in (options.before, options.after))
    if saved:
        groups = wc.Clustering.load(saved[0])
    elif options.by == "types":
        groups = wc.url_templates(before)
    else:
        groups = wc.cluster(
            before, options.n_clusters, semantic=options.semantic, threads=options.threads
        )
    table = wc.compare(before, after, groups, threads=options.threads)
    traffic = traffic_column(before)
    with folder.writing() as scratch:
        wc.write_csv(table.drop(columns=["added_pages", "removed_pages"]), scratch / "changes.csv")
        pages = [_pages(after, table, "added"), _pages(before, table, "removed")]
        wc.write_csv(pd.concat(pages), scratch / "changed_pages.csv")
    _print_changes(table, f"{traffic}_change")
    print(f"\nWrote changes.csv and changed_pages.csv in {printable(folder.path)}")


def _pages(G: nx.Graph, table: pd.DataFrame, change: str) -> pd.DataFrame:
    rows = [
        (page, change, name, is_new)
        for name, is_new, pages in zip(
            table["name"], table["is_new"], table[f"{change}_pages"], strict=True
        )
        for page in pages
    ]
    found = pd.DataFrame(rows, columns=["url", "change", "cluster_name", "is_new"], dtype=object)
    if traffic := traffic_column(G):
        found = by_traffic(G, found, "url", traffic)
    return found.assign(url=[G.nodes[page].get("url_as_typed", page) for page in found["url"]])


def _print_changes(table: pd.DataFrame, traffic: str) -> None:
    counts = {
        "before": "pages_before",
        "after": "pages_after",
        "added": "added",
        "removed": "removed",
    }
    shown = table[(table.index < _PRINTED_ROWS) | table["is_new"]]
    columns = {"name": shown["name"] + shown["is_new"].map({True: " (new)", False: ""})}
    columns |= {heading: shown[name].map("{:,}".format) for heading, name in counts.items()}
    if traffic in table and table[traffic].notna().all():
        columns[traffic.replace("_", " ")] = shown[traffic].map("{:+,.0f}".format)
    print_table(list(columns), list(zip(*columns.values(), strict=True)), list(columns)[1:])
    if len(shown) < len(table):
        print(f"and {len(table) - len(shown):,} more in changes.csv")
