"""GEXF, GraphML, GML, Pajek and node-link JSON, through networkx."""

import io
import re
from typing import Any

import networkx as nx

from ..._support.errors import InputError
from ..source_rows import Inventory
from ..xml_text import plain_xml
from .networkx_graph import ESCAPE, read_graph
from .pajek import plain_pajek
from .xml_graphs import plain_gexf, plain_graphml


def read_graph_file(content: Any, form: str, origin: str, inventory: Inventory) -> None:
    """Add the graph in a file's text, or in its JSON value, to the inventory."""
    try:
        graph = _parse(content, form, origin, inventory)
    except (InputError, MemoryError):
        raise
    except Exception as error:  # networkx's parsers raise whatever their input leads to
        raise InputError(
            f"{origin}: is not a valid {form} file ({error}). Export it again."
        ) from error
    if form == "GEXF":
        pages = graph.nodes(data=True)
        are_titles = all(data.get("label") == str(data.get("title", n)) for n, data in pages)
        for node, data in pages:
            # A label that only repeats the id, the title or a column is no attribute of its own.
            if are_titles or data.get("label") == node or ESCAPE + "label" in data:
                data.pop("label", None)
    read_graph(graph, origin, inventory, dropped=("id", "networkx_key", "key"))


def is_node_link(value: Any) -> bool:
    """Tell whether a JSON value is a graph, as networkx, D3, Sigma or Cytoscape write it."""
    value = value.get("elements", value) if isinstance(value, dict) else None
    return (
        isinstance(value, dict)
        and "nodes" in value
        and bool({"links", "edges", "adjacency"} & set(value))
    )


def _parse(content: Any, form: str, origin: str, inventory: Inventory) -> nx.Graph:
    if form == "GEXF":
        return nx.read_gexf(io.BytesIO(plain_gexf(plain_xml(content, origin))))
    if form == "GraphML":
        return nx.read_graphml(io.BytesIO(plain_graphml(plain_xml(content, origin), origin)))
    if form == "GML":
        # Real files repeat links without saying so, which networkx would refuse.
        text = re.sub(r"\bmultigraph\s+[01]\b", "", content, count=1)
        text = re.sub(r"\bgraph\s*\[", "graph [ multigraph 1 ", text, count=1)
        return nx.parse_gml(text.splitlines(), label=None)
    if form == "Pajek":
        return nx.parse_pajek(plain_pajek(content, origin, inventory))
    return _node_link_graph(content)


def _node_link_graph(document: dict[str, Any]) -> nx.Graph:
    def flat(item: dict[str, Any]) -> dict[str, Any]:
        inner = next((key for key in ("data", "attributes") if isinstance(item.get(key), dict)), "")
        return {key: value for key, value in item.items() if key != inner} | item.get(inner, {})

    parts = document.get("elements", document)
    is_directed = document.get("directed", document.get("options", {}).get("type") != "undirected")
    # An adjacency list has each undirected edge at both of its ends already.
    graph = nx.MultiDiGraph() if is_directed or "adjacency" in parts else nx.MultiGraph()
    ids: list[Any] = []
    for node in map(flat, parts["nodes"]):
        name = next((name for name in ("id", "key", "url", "name") if name in node), None)
        ids.append(node.pop(name) if name else len(ids))
        graph.add_nodes_from([(ids[-1], node)])
    links = parts.get("links") or parts.get("edges") or []
    for source, neighbors in zip(ids, parts.get("adjacency", ()), strict=False):
        links += [link | {"source": source, "target": link["id"]} for link in neighbors]
    for link in map(flat, links):
        ends = [link.pop(end) for end in ("source", "target")]
        # D3's links may give the places of their nodes.
        source, target = (
            ids[end] if type(end) is int and end not in graph else end for end in ends
        )
        graph.add_edges_from([(source, target, link)])
    return graph
