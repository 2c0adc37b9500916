"""The compare command."""

from argparse import Namespace
from pathlib import Path

import pandas as pd

import webgraph_cluster as wc

from .folder import COMPARISON_FILES, output_folder
from .inputs import file_in, input_paths, read_inputs
from .output import print_table, printable

_PRINTED_ROWS = 40


def compare(options: Namespace) -> None:
    """Write what changed between two crawls or two periods."""
    if options.clustering and (options.by == "types" or options.n_clusters is not None):
        raise wc.InputError("--clustering gives the clusters, so leave out --by and -k.")
    if options.by == "types" and options.n_clusters is not None:
        raise wc.InputError("-k counts topics. Leave it out, or leave out --by types.")
    saved = [file_in(options.clustering, "clustering.json")] if options.clustering else []
    sides = list(filter(None, [options.before, options.after]))
    redirects = Path(options.redirects).expanduser() if options.redirects else None
    inputs: list[str | Path] = [*input_paths(sides), *saved, *filter(None, [redirects])]
    folder = output_folder(options, inputs, COMPARISON_FILES)
    graphs = [read_inputs([name], options) for name in sides]
    before, after, threads = graphs[0], graphs[1] if options.after else None, options.threads
    groups: wc.Clustering | wc.Audit
    if saved:
        groups = wc.Clustering.load(saved[0])
    elif options.by == "types":
        groups = wc.url_templates(before)
    else:
        groups = wc.audit(
            before, n_clusters=options.n_clusters, top=0, semantic=options.semantic, threads=threads
        )
    table = wc.compare(before, after, groups, redirects=redirects, threads=threads)
    with folder.writing() as scratch:
        wc.write_tables(before, table, scratch)
        wc.write_report(before, table, scratch / "report.html", title=options.title)
    _print_periods(table)
    _print_changes(table, before.graph.get("traffic_column", ""))
    print(
        f"\nWrote changes.csv and changed_pages.csv\nOpen {printable(folder.path / 'report.html')}"
    )


def _print_changes(table: pd.DataFrame, traffic: str) -> None:
    counts = {
        "before": "pages_before",
        "after": "pages_after",
        "added": "added",
        "removed": "removed",
    }
    counts |= {name.replace("_", " "): name for name in table if name.startswith("not_listed_")}
    shown = table[(table.index < _PRINTED_ROWS) | table["is_new"]]

    def column(name: str, form: str) -> list[str]:
        return [form.format(value) for value in (*shown[name], table[name].sum())]

    columns = {"name": [*shown["name"] + shown["is_new"].map({True: " (new)", False: ""}), "Total"]}
    columns |= {heading: column(name, "{:,}") for heading, name in counts.items()}
    # One file has a range of dates in each heading, and the table does not.
    for name in table.columns[table.columns.str.endswith("_change")]:
        if (count := name.removesuffix("_change")) in traffic and table[name].notna().all():
            if (per_day := f"{count}_per_day_change") in table:
                columns[f"{count} change per day"] = column(per_day, "{:+,.2f}")
            else:
                columns[f"{count} change"] = column(name, "{:+,.0f}")
    print_table(list(columns), list(zip(*columns.values(), strict=True)), list(columns)[1:])
    if len(shown) < len(table):
        print(f"The total includes {len(table) - len(shown):,} more in changes.csv.")
    if "not_listed_after" in table:
        print("An export stops at its limit of rows. Pages that it does not list may still exist.")
    has_figures = table.columns.str.endswith("_change").any()
    if has_figures and table.reindex(columns=["days_before", "days_after"]).isna().any(axis=None):
        print("The lengths of the periods are not known. Check that they are equal.")


def _print_periods(table: pd.DataFrame) -> None:
    if "period_before" not in table or table.empty:
        return
    for end in ("before", "after"):
        period, days = table[[f"period_{end}", f"days_{end}"]].iloc[0]
        length = "" if pd.isna(days) else f" ({days:,} day{'s' * int(days > 1)})"
        print(f"{end.title()}: {'no dates in the files' if pd.isna(period) else period}{length}")
    print()
