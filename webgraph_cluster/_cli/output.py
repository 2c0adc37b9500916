"""What the commands print and write."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import networkx as nx
import pandas as pd
from tqdm import tqdm

import webgraph_cluster as wc

_PRINTED_CLUSTERS, _BRIEF_CLUSTERS = 40, 10
_CELL_WIDTH = 60
# Stacked bars leave any more topics than these grey.
_COLORED_TOPICS = 15


def printable(value: object) -> str:
    """Return text on one line, with nothing that a terminal would act on."""
    return "".join(c if c.isprintable() else " " for c in str(value))


def print_table(
    header: Sequence[str], rows: Sequence[Sequence[Any]], numeric: Sequence[str] = ()
) -> None:
    """Print rows in aligned columns. Those in `numeric` are aligned to the right."""
    cells = [[printable(cell) for cell in row] for row in (header, *rows)]
    cells = [[c if len(c) <= _CELL_WIDTH else c[: _CELL_WIDTH - 1] + "…" for c in r] for r in cells]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    aligns = [">" if name in ("#", "pages", "score", *numeric) else "<" for name in header]
    for row in cells:
        print("  ".join(map("{:{}{}}".format, row, aligns, widths)).rstrip())


def print_clusters(
    groups: wc.Clustering, kind: str = "name", file: str = "clusters.csv", *, is_brief: bool = False
) -> None:
    """Print the first clusters or, in brief, the few largest, with their sizes and patterns."""
    table = groups.to_frame()
    table = table.nlargest(_BRIEF_CLUSTERS, "size") if is_brief else table.head(_PRINTED_CLUSTERS)
    last = "keywords" if groups.method == "url_templates" else "pattern"
    shares = table.filter(["coverage", "stability"]).dropna(axis="columns", how="all")
    header = ["#", "pages", *shares, kind, last]
    columns = [
        table.index,
        table["size"].map("{:,}".format),
        *(shares[name].map("{:.2f}".format).replace("nan", "") for name in shares),
        table["name"],
        table[last],
    ]
    print_table(header, list(zip(*columns, strict=True)), list(shares))
    if len(groups) > len(table):
        print(f"and {len(groups) - len(table):,} more in {file}")


def write_results(
    G: nx.Graph,
    groups: wc.Clustering,
    tree: wc.Hierarchy | wc.TopicTree | None,
    folder: wc.OutputFolder,
    title: str,
    label: str,
) -> None:
    """Write the tables, the saved clustering, the plots and the report, and say where."""
    topics = tree if isinstance(tree, wc.TopicTree) else None
    tree = tree if isinstance(tree, wc.Hierarchy) else None
    if tree is not None:
        wc.evaluate(G, groups, measure=tree.parameters["measure"])  # warns of one giant cluster
    plots: dict[str, Callable[[], Any]] = {
        "graph.png": lambda: wc.plot_graph(G, groups),
        "dendrogram.png": lambda: wc.plot_dendrogram(tree or G, groups, G=G, label=label),
        "keywords.png": lambda: wc.plot_keywords(groups),
    }
    has_labels = _has_classes(G, label)
    if has_labels:
        plots["purity.png"] = lambda: wc.plot_purity(G, clustering=topics or groups, label=label)
    over_time = _timeline(G, groups)
    if over_time is not None:
        kind = "lines" if over_time["name"].nunique() > _COLORED_TOPICS else "bars"
        plots["timeline.png"] = lambda: wc.plot_timeline(over_time, kind=kind)
    with folder.writing() as scratch:
        if over_time is not None:
            periods = over_time["period"].astype(str).where(over_time["period"].notna(), "undated")
            wc.write_csv(over_time.assign(period=periods), scratch / "timeline.csv")
            wc.write_csv(wc.trends(over_time), scratch / "trends.csv")
        wc.write_tables(G, topics or groups, scratch)
        has_hosts = (scratch / "topics_by_host.csv").exists()
        groups.save(scratch / "clustering.json")
        for name, draw in tqdm(
            plots.items(), "Plots", leave=False, delay=1, position=0, disable=None
        ):
            _save_plot(draw, scratch / name)
        wc.write_report(
            G, topics or groups, scratch / "report.html", title=title, tree=tree, label=label
        )
    print_clusters(groups)
    if topics and len(topics.levels) > 1:
        counts = ", ".join(f"{len(level) - bool(level.unplaced):,}" for level in topics.levels)
        print(f"\nTopics by level: {counts}. pages.csv has each page's topic_path.")
    if len(groups.weights) > 1:
        print(
            "\nWeights: " + ", ".join(f"{n} {weight:.2f}" for n, weight in groups.weights.items())
        )
    if has_labels:
        print(
            f"\nAgainst {printable(label)}: purity {wc.purity(G, groups, label=label):.2f}, "
            f"where one cluster has {wc.purity(G, [set(G)], label=label):.2f}"
        )
    if over_time is not None:
        by = printable(over_time.attrs["by"])
        print(f"\nWrote timeline.csv and trends.csv, by the dates in {by}")
    if has_hosts:
        print("\nWrote topics_by_host.csv, with the topics that each host has and lacks")
    print(f"\nWrote pages.csv, clusters.csv, clustering.json, {', '.join(plots)}")
    print(f"Open {printable(folder.path / 'report.html')}")


def _timeline(G: nx.Graph, groups: wc.Clustering) -> pd.DataFrame | None:
    try:
        table = wc.timeline(G, groups)
    except wc.InputError as error:
        if not isinstance(error, LookupError):  # pages with no dates need no word
            print(f"No timeline: {printable(error)}\n")
        return None
    return table if table["period"].nunique() > 1 else None


def _has_classes(G: nx.Graph, label: str) -> bool:
    try:
        wc.purity(G, [set(G)], label=label)
    except wc.InputError:
        return False
    return True


def _save_plot(draw: Callable[[], Any], path: Path) -> None:
    import matplotlib.pyplot as plt

    plt.switch_backend("Agg")
    with plt.rc_context({"figure.dpi": 150}):
        figure = draw().figure
    try:
        # savefig would draw everything twice, the first time only to lay it out.
        figure.canvas.print_png(path, pil_kwargs={"compress_level": 3})
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error
    finally:
        plt.close(figure)
