"""GEXF, GraphML, GML and Pajek, through networkx."""

import io
import re
from collections.abc import Mapping
from typing import Any

import networkx as nx

from ..._graph.arrays import SIMILARITY, edges_with_kind
from ..._graph.values import as_key, present
from ..._support.errors import InputError
from ..batches import Findings, LinkBatch, PageBatch, columns_of, mostly_urls
from ..tables import column_names as names
from ..tables.cells import JSON_SUFFIX, from_json
from ..xml_text import plain_xml

# Put before the names of attributes that GEXF or its writer would take for its own.
ESCAPE = "attribute."

_BOOKKEEPING = ("id", "networkx_key", "key")


def read_graph_file(text: str, form: str, origin: str, findings: Findings) -> None:
    """Add the graph in a file's text to the findings."""
    try:
        graph = _parse(text, form, origin)
    except InputError:
        raise
    except Exception as error:  # networkx's parsers raise whatever their input leads to
        raise InputError(
            f"{origin}: is not a valid {form} file ({error}). Export it again."
        ) from error
    if form == "GEXF":
        for node, data in graph.nodes(data=True):
            if data.get("label") == node:
                del data["label"]
    read_graph(graph, origin, findings, _BOOKKEEPING)


def _parse(text: str, form: str, origin: str) -> nx.Graph:
    if form == "GEXF":
        return nx.read_gexf(io.BytesIO(plain_xml(text, origin)))
    if form == "GraphML":
        return nx.read_graphml(io.BytesIO(plain_xml(text, origin)))
    if form == "GML":
        # Real files repeat links without saying so, which networkx would refuse.
        text = re.sub(r"\bmultigraph\s+[01]\b", "", text, count=1)
        text = re.sub(r"\bgraph\s*\[", "graph [ multigraph 1 ", text, count=1)
        return nx.parse_gml(text.splitlines(), label=None)
    return nx.parse_pajek([line for line in text.splitlines() if line.strip()[:1] not in ("", "%")])


def read_graph(
    graph: nx.Graph, origin: str, findings: Findings, dropped: tuple[str, ...] = ()
) -> None:
    """Add a networkx graph to the findings. Its URLs may be its nodes or an attribute of them."""
    nodes = list(graph)
    keys = list(map(as_key, nodes))
    columns = columns_of([_attributes(graph.nodes[node], ()) for node in nodes])
    if not mostly_urls(keys):
        for name in names.named(columns, (*names.URL, "label", "name")):
            urls = list(map(as_key, columns[name]))
            if mostly_urls(urls):
                keys = [url or key for url, key in zip(urls, keys, strict=True)]
                del columns[name]
                break
    findings.pages.append(PageBatch(origin, keys, columns, allow_ids=True))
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
        findings.links.append(LinkBatch(origin, sources, targets, columns_of(records), True))


def _attributes(data: Mapping[Any, Any], dropped: tuple[str, ...]) -> dict[str, Any]:
    return {
        str(name).removeprefix(ESCAPE).removesuffix(JSON_SUFFIX): (
            from_json(value) if str(name).endswith(JSON_SUFFIX) else present(value)
        )
        for name, value in data.items()
        if name not in dropped
    }
