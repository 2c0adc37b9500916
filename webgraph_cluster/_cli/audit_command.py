"""The audit command."""

import warnings
from argparse import Namespace
from collections import Counter
from pathlib import Path
from urllib.parse import urlsplit

import networkx as nx
import pandas as pd

import webgraph_cluster as wc

from .folder import AUDIT_FILES, TABLES, output_folder
from .inputs import file_in, input_paths, read_inputs, report_title, table_options
from .output import print_clusters, printable


def audit(options: Namespace) -> None:
    """Write a site's page types, topics, missing links, orphans, misfiled pages and duplicates."""
    partition = file_in(options.partition, "pages.csv") if options.partition else None
    inputs: list[str | Path] = [*input_paths(options.inputs), *filter(None, [partition])]
    folder = output_folder(options, inputs, (*TABLES, "clustering.json", *AUDIT_FILES))
    G = read_inputs(options.inputs, options)
    found = wc.audit(
        G,
        n_clusters=options.n_clusters,
        partition=partition,
        traffic=_queries(G, options),
        top=options.top,
        semantic=options.semantic,
        threads=options.threads,
    )
    summary = "\n".join(map(printable, _summary(G, found)))
    with folder.writing() as scratch:
        wc.write_tables(G, found, scratch)
        title = options.title or _title(found) or report_title(options.inputs, "Audit")
        wc.write_report(G, found, scratch / "report.html", title=title)
        found.topics.save(scratch / "clustering.json")
        if found.page_types is not None:
            found.page_types.save(scratch / "page_types.json")
        (scratch / "summary.txt").write_text(summary + "\n", encoding="utf-8")
    if found.page_types is not None:
        print_clusters(found.page_types, "page type", "page_types.csv", is_brief=True)
        print()
    print_clusters(found.topics, "topic", is_brief=True)
    print(f"\n{summary}\n\nOpen {printable(folder.path / 'report.html')}")


def _title(found: wc.Audit) -> str:
    """Name the site, if most pages are on one host."""
    hosts = Counter(urlsplit(str(page)).netloc for page in found.topics.membership)
    host, count = hosts.most_common(1)[0]
    return f"Audit of {host}" if host and 2 * count > hosts.total() else ""


def _queries(G: nx.Graph, options: Namespace) -> pd.DataFrame | None:
    """Return the inputs' traffic if it has queries. A crawl among them tells where URLs moved."""
    if not any("top_query" in page for page in G.nodes.values()):
        return None
    paths = input_paths(options.inputs)
    try:
        return wc.read_traffic(*paths, **table_options(options))
    except wc.InputError as error:
        # The other findings stand without it.
        warnings.warn(f"The queries could not be read. {error}", wc.WebgraphWarning, stacklevel=1)
        return pd.DataFrame(columns=["url"])


def _summary(G: nx.Graph, found: wc.Audit) -> list[str]:
    lines = []
    for name, row in found.to_frame().iterrows():
        traffic = f", with {row[found.traffic]:,.0f} {found.traffic}" if found.traffic else ""
        line = f"{row['meaning']}: {row['pages']:,}{traffic}"
        if name == "broken_links":
            dead = f"dead URLs: {found.broken_links['target'].nunique():,}"
            line = f"{dead}; {line}" if row["pages"] else dead
        lines.append(f"{name}.csv: {line}")
    lines += [*dict.fromkeys(found.unchecked.values()), *found.notes]
    lines += [f"Pages are sorted by {found.traffic}."] * bool(found.traffic)
    return lines + G.graph.get("notes", "").splitlines()
