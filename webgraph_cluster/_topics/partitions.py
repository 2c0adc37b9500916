"""The forms in which users give a partition."""

import os
from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import networkx as nx
import numpy as np
import pandas as pd

from .._graph.arrays import Node, folding_of, in_order
from .._graph.lookup import NodeFinder, as_pages, is_collection
from .._graph.values import present
from .._io.tables.partition_table import partition_rows
from .._results.clustering import Clustering
from .._results.placement import ASIDE
from .._results.summary import UNPLACED_NAME
from .._support.credentials import without_credentials
from .._support.errors import InputError, quoted, warn

_FORMS = (
    "Give a Clustering, sets of pages, a dict or Series from pages to clusters or the other way "
    "round, or the name of a node attribute. For a Hierarchy, pass tree.cut(n_clusters), "
    "and for a TopicTree, one of tree.levels."
)


class Partition(NamedTuple):
    """A cluster number or -1 for each node, and the label that the user gave each number."""

    labels: np.ndarray
    keys: Sequence[Hashable]
    aside: Sequence[int] = ()  # the rows that the user put in no cluster, as against left out

    @property
    def names(self) -> dict[int, str]:
        """The labels that are text."""
        return {number: key for number, key in enumerate(self.keys) if isinstance(key, str)}


def read_partition(
    G: nx.Graph,
    nodes: Sequence[Node],
    given: Any,
    *,
    strict: bool = False,
    encoding: str | None = None,
) -> Partition:
    """Return any form of partition over `nodes`, which are those of `G`.

    A page that a whole graph lacks is refused if `strict`, and otherwise left out with a
    warning. A view is meant to hide pages, so only `strict` warns of those.
    """
    row_of = {node: row for row, node in enumerate(nodes)}
    finder = NodeFinder(row_of, folding_of(G))
    origin, pairs = _pairs(G, finder, given, encoding)
    label_of: dict[int, Hashable] = {}
    unknown = []
    for page, label in pairs:
        if (node := finder.find(page)) is None:
            unknown.append(page)
        elif (label := _plain_label(label)) is not None:
            earlier = label_of.setdefault(row_of[node], label)
            if earlier != label:
                raise InputError(
                    f"{origin}The page {quoted(page)} is in two clusters, "
                    f"{quoted(earlier)} and {quoted(label)}. Keep it in one."
                )
    keys = [label for label in dict.fromkeys(label_of.values()) if label != UNPLACED_NAME]
    if unknown:
        _tell_of_unknown(origin, unknown, bool(nodes) and not keys, nx.is_frozen(G), strict)
    numbers = {label: number for number, label in enumerate(keys)}
    labels = np.array([numbers.get(label_of.get(row), -1) for row in range(len(nodes))], np.int64)
    return Partition(labels, keys, [row for row in label_of if labels[row] < 0])


def labels_for(G: nx.Graph, nodes: Sequence[Node], groups: Any) -> np.ndarray:
    """Return the number of the set that each of `nodes` is in, or -1 if it is left out."""
    if isinstance(groups, Clustering):
        labels = groups._numbers(nodes)
    else:
        labels = read_partition(G, nodes, groups).labels
    if len(labels) and (labels < 0).all():
        raise InputError(
            "The clustering holds none of this graph's pages. Use assign(G, it) first."
        )
    return labels


def _pairs(
    G: nx.Graph, finder: NodeFinder, given: Any, encoding: str | None
) -> tuple[str, Iterable[tuple[Any, Any]]]:
    """Return what messages should begin with, and each page with its cluster."""
    if isinstance(given, Clustering):
        names, held = given.names, given._placement.take(given._rows(finder.nodes))
        places = zip(
            finder.nodes, held.labels.tolist(), (held.homes == ASIDE).tolist(), strict=True
        )
        return "", [(node, names[n]) for node, n, is_aside in places if n >= 0 or is_aside]
    if isinstance(given, os.PathLike | pd.DataFrame):
        origin, rows = partition_rows(given, encoding)
        known = (
            next((key for key in keys if finder.find(key) is not None), keys[0]) for keys, _ in rows
        )
        return f"{origin}: ", zip(known, (label for _, label in rows), strict=True)
    if isinstance(given, str):
        return "", _from_attribute(G, given)
    if (
        isinstance(given, pd.Series)
        and isinstance(given.index, pd.RangeIndex)
        and not any(finder.find(key) is not None for key in given.index)
        and not any(map(is_collection, given))
    ):
        raise InputError("This Series is indexed by row, not by page. Use set_index('url') first.")
    if isinstance(given, Mapping | pd.Series):
        return "", _from_items(list(given.items()), finder)
    if not is_collection(given) or isinstance(given, nx.Graph):
        raise InputError(f"A {type(given).__name__} is no partition. {_FORMS}")
    groups = list(given)
    for group in groups:
        if not is_collection(group):
            raise InputError(
                f"Each cluster must be a set of pages, unlike {quoted(group)}. {_FORMS}"
            )
    return "", [(page, number) for number, group in enumerate(groups) for page in group]


def _from_attribute(G: nx.Graph, name: str) -> list[tuple[Node, Any]]:
    if len(G) and not any(name in page for page in G.nodes.values()):
        if os.path.exists(name):
            raise InputError(
                f"{quoted(name)} is taken for a node attribute. For a table of clusters pass a "
                "pathlib.Path, and for a saved clustering use Clustering.load."
            )
        found = sorted({str(key) for page in G.nodes.values() for key in page})[:20]
        raise InputError(f"No page has the attribute {quoted(name)}. Choose among {found}.")
    return sorted(G.nodes(data=name), key=lambda pair: str(pair[0]))


def _from_items(items: list[tuple[Any, Any]], finder: NodeFinder) -> list[tuple[Any, Any]]:
    """Read pairs of page and cluster, or of cluster and pages, whichever they are."""
    # A tuple may be a cluster's label, or a node, or several pages.
    has_lists = any(is_collection(v) and not isinstance(v, tuple) for _, v in items)
    keys_are_pages = any(finder.find(key) is not None for key, _ in items)
    if keys_are_pages and not has_lists:
        return items
    pairs = [(page, label) for label, pages in items for page in as_pages(pages, finder)]
    if any(finder.find(page) is not None for page, _ in pairs):
        return pairs
    return pairs if has_lists and not keys_are_pages else items


def _plain_label(label: Any) -> Hashable | None:
    """Return a cluster's label, or None for an empty one."""
    if not isinstance(label, Hashable):
        raise InputError(f"A page is in one cluster, so {quoted(label)} cannot be its label.")
    # scikit-learn, HDBSCAN and BERTopic mark noise with -1.
    if str(label).strip().lower() in (UNPLACED_NAME, "-1", "-1.0"):
        return UNPLACED_NAME
    if isinstance(label, str):
        return without_credentials(str(label)) if label.strip() else None
    return present(label)


def _tell_of_unknown(
    origin: str, unknown: list[Any], is_all: bool, is_view: bool, strict: bool
) -> None:
    others = f", nor {len(unknown) - 1:,} more of the partition's" if len(unknown) > 1 else ""
    missing = (
        f"{origin}The page {quoted(in_order(unknown)[0])} is not in this graph or view{others}."
    )
    if is_all and not strict:
        raise InputError(f"The partition holds none of this graph's pages. {missing}")
    if strict and (is_all or not is_view):
        raise InputError(f"{missing} Check its scheme, www and trailing slash, or leave it out.")
    if strict or not is_view:
        warn(f"{missing} Such pages are left out.")
