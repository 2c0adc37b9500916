"""A table that gives each page's cluster, such as an edited ``pages.csv``."""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from ..._support.errors import InputError, quoted, warn
from . import column_names as names
from .attributes import addresses, attributes
from .column_names import named
from .edited import edited_tables
from .renumbered import AS_WRITTEN, folded_name, follow_numbers
from .table import Table

_CLUSTER_COLUMNS = ("cluster name", "cluster")


def partition_rows(source: Any, encoding: str | None) -> tuple[str, list[tuple[list[str], Any]]]:
    """Return a file's or a DataFrame's name and, for each row, its page's spellings and cluster."""
    table = _table_with_clusters(source, encoding)
    column, *others = named(table.columns, _CLUSTER_COLUMNS)
    keys = named(table.columns, ("node",)) + named(table.columns, names.URL + names.ID)[:1]
    if not keys:
        raise InputError(f"{table.origin}: has no column of pages. Name one 'url'.")
    spellings = zip(*(addresses(table, key, None) for key in keys), strict=True)
    labels = attributes(table, set(table.columns) - {column}, {})[column]
    numbers = [table.columns[name] for name in named(table.columns, ("cluster",))]
    if others and numbers and AS_WRITTEN in table.columns:
        labels = follow_numbers(table.origin, labels, numbers[0], table.columns[AS_WRITTEN])
    labels = _same_case(labels, numbers[0] if numbers else [0] * len(table), table.origin)
    rows = [
        ([key for key in found if key.strip()], label)
        for found, label in zip(spellings, labels, strict=True)
    ]
    return table.origin, [(found, label) for found, label in rows if found]


def _table_with_clusters(source: Any, encoding: str | None) -> Table:
    if not isinstance(source, pd.DataFrame) and Path(source).expanduser().is_dir():
        source = Path(source, "pages.csv")
    tables = edited_tables(source, encoding)
    for table in tables:
        if named(table.columns, _CLUSTER_COLUMNS):
            return table
    raise InputError(
        f"{tables[0].origin}: has no column 'cluster_name' among {list(tables[0].columns)[:20]}. "
        "Give the pages.csv of an earlier run, or any table with url and cluster_name."
    )


def _same_case(labels: Sequence[Any], numbers: Sequence[Any], origin: str) -> list[Any]:
    """Give names that differ only in letter case or spacing their commonest spelling.

    A spelling that most rows of one cluster number bear is a name in its own right.
    """
    texts = [pair for pair in zip(numbers, labels, strict=True) if isinstance(pair[1], str)]
    leading = dict(pair for pair, _ in reversed(Counter(texts).most_common()))
    counts, established = Counter(name for _, name in texts), set(leading.values())
    usual: dict[str, str] = {}
    spelled = {}
    for name in sorted(counts, key=lambda name: (-counts[name], name)):
        if re.fullmatch(r"[?\s]{3,}", name):
            raise InputError(
                f"{origin}: the name {quoted(name)} has lost its letters. Save as CSV UTF-8."
            )
        common = usual.setdefault(folded_name(name), name.strip())
        spelled[name] = name.strip() if name in established else common
        if spelled[name] != name.strip():
            warn(f"{origin}: the cluster {quoted(name)} is taken to be {quoted(common)}.")
    return [spelled.get(label, label) for label in labels]
