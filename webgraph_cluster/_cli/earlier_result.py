"""The earlier result that --previous names: the user's edits to it, and what became of it."""

from collections import Counter
from pathlib import Path

import networkx as nx

import webgraph_cluster as wc

from .output import printable

_UNPLACED = "(unplaced)"


def edited_pages(path: str) -> list[Path]:
    """Return an output folder's pages.csv, if somebody has changed it."""
    folder = Path(path).expanduser()
    is_edited = folder.is_dir() and "pages.csv" in wc.OutputFolder(folder, []).edited
    return [folder / "pages.csv"] if is_edited else []


def with_edits(
    G: nx.Graph, saved: wc.Clustering, file: Path, encoding: str | None
) -> wc.Clustering:
    """Rename and move as a table of pages says. Unlike `from_partition`, this keeps the numbers."""
    listed = wc.from_partition(G, file, semantic=False, encoding=encoding)
    names = saved.names
    was = {page: names[number] for page, number in saved.membership.items()}
    for name, group in zip(listed.names, listed, strict=True):
        sources = Counter(was[page] for page in sorted(group & was.keys(), key=str))
        if not sources:
            continue
        source, known = sources.most_common(1)[0][0], [*saved.names, _UNPLACED]
        # A new name is that of an old cluster if the old name is no longer in use.
        if name not in known and source in known and source not in [*listed.names, _UNPLACED]:
            saved = saved.rename({source: name})
        else:
            source = name
        if moved := [page for page in group if was.get(page, source) != source]:
            saved = wc.move_pages(
                G, saved, moved, name, create=name not in [*saved.names, _UNPLACED]
            )
    return saved


def print_changes(groups: wc.Clustering, previous: wc.Clustering) -> None:
    """Print how many topics were kept, and the names of the others."""
    table = groups.to_frame().head(len(groups) - bool(groups.unplaced))
    table = table[(table["status"] != "ended") | ~table["name"].isin(previous.names)]
    print(f"Topics that were kept: {sum(table['status'] == 'kept'):,}")
    for status, names in table[table["status"] != "kept"].groupby("status")["name"]:
        print(f"{str(status).capitalize()}: {printable('; '.join(names))}")
    print()
