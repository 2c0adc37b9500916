"""The ``match`` command."""

import os
from argparse import Namespace
from pathlib import Path

import pandas as pd

import webgraph_cluster as wc

from .inputs import input_paths, read_inputs
from .output import print_table, printable

RULE_FILES = {
    "nginx": "redirects.nginx.conf",
    "apache": "redirects.apache.conf",
    "netlify": "_redirects",
    "shopify": "redirects.shopify.csv",
}

_TABLE_ENDINGS = {".csv", ".tsv", ".tab", ".xlsx"}
_PRINTED_ROWS = 20
_URL_WIDTH = 50


def match(options: Namespace) -> None:
    """Write a redirect map, a server's rules, or both."""
    if not options.format and (options.new is None or options.status):
        raise wc.InputError(
            "Give OLD and NEW to match them. To write rules, from those or from an edited table "
            "of matches, add --format; --status only chooses the rows for it."
        )
    table_path, rules_path = _outputs(options)
    inputs = input_paths([name for name in (options.old, options.new) if name])
    outputs = [path for path in (table_path, rules_path) if path]
    names = [path.name for path in outputs]
    folder = wc.OutputFolder(outputs[0].parent, names, inputs=inputs, force=options.force)
    matches = options.old
    if options.new is not None:
        old = read_inputs([options.old], options, keep_non_pages=True)
        new = read_inputs([options.new], options, keep_non_pages=True)
        matches = wc.match_urls(old, new, threshold=options.threshold)
    with folder.writing() as scratch:
        if table_path:
            wc.write_csv(matches, scratch / table_path.name)
        if rules_path:
            chosen = {"statuses": options.status.split(",")} if options.status else {}
            wc.write_redirects(matches, scratch / rules_path.name, format=options.format, **chosen)
    if options.new is not None:
        _print_matches(matches)
    print("Wrote " + " and ".join(map(printable, outputs)))


def _outputs(options: Namespace) -> tuple[Path | None, Path | None]:
    """Return where the table and the rules go, by whether -o names a folder, a table or rules."""
    path = Path(options.output).expanduser()
    is_folder = path.is_dir() or options.output.endswith(("/", os.sep))
    if not options.format:
        return path / "matches.csv" if is_folder or not path.suffix else path, None
    is_table = not _TABLE_ENDINGS.isdisjoint(map(str.lower, path.suffixes))
    # Shopify's rules are a table themselves.
    if not is_folder and (not is_table or options.format == "shopify" or options.new is None):
        return None, path
    table = path / "matches.csv" if is_folder else path
    return None if options.new is None else table, table.with_name(RULE_FILES[options.format])


def _print_matches(table: pd.DataFrame) -> None:
    """Print the rows that need a person, busiest first, or else the first rows."""
    busiest_by = list(table.loc[:, "reason":].columns[1:2])
    open_rows = table[table["status"].isin(["review", "parent", "none"])]
    if len(open_rows):
        order = f", by {printable(busiest_by[0])}" if busiest_by else ""
        print(f"To review{order}: {len(open_rows):,}\n")
    shown = (open_rows if len(open_rows) else table).head(_PRINTED_ROWS)
    columns = {
        "old": shown["old"].map(_short),
        "new": shown["new"].fillna("(no match)").map(_short),
        "score": shown["score"].map("{:.2f}".format),
        "status": shown["status"],
        "reason": shown["reason"],
        **{name: shown[name].map("{:,.0f}".format) for name in busiest_by},
    }
    print_table(list(columns), list(zip(*columns.values(), strict=True)))
    counts = ", ".join(f"{n:,} {status}" for status, n in table["status"].value_counts().items())
    print(f"\nMatched {table['new'].notna().sum():,} of {len(table):,}. By status: {counts}.")


def _short(url: str) -> str:
    """Keep the end of a long URL, which is what names the page."""
    url = str(wc.WebgraphWarning(url))  # with its secrets masked, as in any message
    return url if len(url) <= _URL_WIDTH else "…" + url[1 - _URL_WIDTH :]
