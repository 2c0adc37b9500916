"""A networkx graph as an inventory."""

import re
from collections.abc import Mapping
from typing import Any

import networkx as nx

from ..._graph.arrays import SIMILARITY, edges_with_kind
from ..._graph.pages import ONLY_LINKED, only_linked
from ..._graph.values import as_key, present
from ..._support.credentials import scrubbed
from ..source_rows import Inventory, LinkBatch, PageBatch, mostly_urls, sparse_columns_of
from ..tables import column_names as names
from ..tables.attributes import with_anchors
from ..tables.cells import JSON_SUFFIX, from_json

# Put before the names of attributes that networkx or Gephi would take for its own.
ESCAPE = "attribute."
_ESCAPES = re.compile(f"^(?:{re.escape(ESCAPE)})+")


def read_graph(
    graph: nx.Graph, origin: str, inventory: Inventory, dropped: tuple[str, ...] = ()
) -> None:
    """Add a networkx graph to the inventory. Its URLs may be its nodes or an attribute of them."""
    nodes = list(graph)
    keys = list(map(as_key, nodes))
    columns = sparse_columns_of([_attributes(graph.nodes[node], ()) for node in nodes])
    if not mostly_urls(keys):
        for name in names.named(columns, (*names.URL, "label", "name")):
            urls = list(map(as_key, columns[name]))
            if mostly_urls(urls):
                keys = [url or key for url, key in zip(urls, keys, strict=True)]
                del columns[name]
                break
    if marked := only_linked(graph):
        columns[ONLY_LINKED] = [node in marked for node in nodes]
    inventory.pages.append(PageBatch(origin, keys, columns, allow_ids=True))
    key_of = dict(zip(nodes, keys, strict=True))
    edges = [
        (key_of[source], key_of[target], _attributes(data, dropped), kind)
        for source, target, kind, data in edges_with_kind(graph)
    ]
    if not graph.is_directed():
        edges += [(target, source, *rest) for source, target, *rest in edges if source != target]  # type: ignore[misc]
    if edges:
        sources, targets, records, kinds = zip(*edges, strict=True)
        records = tuple(
            record | {"kind": kind} if kind == SIMILARITY else record
            for record, kind in zip(records, kinds, strict=True)
        )
        details = sparse_columns_of(records)
        with_anchors(details)
        inventory.links.append(LinkBatch(origin, sources, targets, details, True))


def _attributes(data: Mapping[Any, Any], dropped: tuple[str, ...]) -> dict[str, Any]:
    return {
        _ESCAPES.sub("", str(name)).removesuffix(JSON_SUFFIX): (
            scrubbed(from_json(value)) if str(name).endswith(JSON_SUFFIX) else present(value)
        )
        for name, value in data.items()
        if name not in dropped
    }
