"""The ``match`` command."""

from argparse import Namespace
from pathlib import Path

import webgraph_cluster as wc

from .folder import refuse_overwriting
from .inputs import input_paths, read_inputs
from .output import print_table, printable


def match(options: Namespace) -> None:
    """Write a redirect map."""
    path = Path(options.output).expanduser()
    is_folder = path.is_dir() or not path.suffix
    path = path / "matches.csv" if is_folder else path
    refuse_overwriting(input_paths([options.old, options.new]), [path])
    old = read_inputs([options.old], options, keep_non_pages=True)
    table = wc.match_urls(old, read_inputs([options.new], options), threshold=options.threshold)
    if is_folder:
        path.parent.mkdir(parents=True, exist_ok=True)
    wc.write_csv(table, path)
    shown = table.head(20)
    columns = shown["old"], shown["new"].fillna("(no match)"), shown["score"].map("{:.2f}".format)
    print_table(["old", "new", "score"], list(zip(*columns, strict=True)))
    print(f"\nMatched {table['new'].notna().sum():,} of {len(table):,}. Wrote {printable(path)}")
