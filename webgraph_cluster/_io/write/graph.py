"""Graphs as files that Gephi, Cytoscape and `read` open."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import networkx as nx

from ..._graph.arrays import edges_with_kind, sorted_nodes
from ..._graph.pages import ONLY_LINKED, only_linked
from ..._graph.shared import shared_columns, shared_nodes
from ..._graph.values import is_number, present
from ..._support.errors import InputError
from ..._support.files import PathLike, atomic_path, format_of
from ..source_rows import Columns, columns_of
from ..tables.cells import JSON_SUFFIX, to_json
from ..xml_text import NOT_IN_XML
from .delimited import beside, write_columns
from .xml_graphs import Tables, Viz, gephis_layout, gexf_lines, graphml_lines, is_viz

_SEPARATORS = {".csv": ",", ".tsv": "\t", ".txt": "\t", ".edges": "\t", ".edgelist": "\t"}


def write_graph_file(
    G: nx.Graph, path: PathLike, results: Columns, drawn: Sequence[Viz] | None = None
) -> None:
    """Write a graph in the format that its name asks for.

    `results` and the layout that was `drawn` for GEXF follow the sorted nodes.
    """
    from xopen import xopen

    form = format_of(path)
    if form not in (".gexf", ".graphml", *_SEPARATORS):
        raise InputError(f"{path}: the name must end in .gexf, .graphml, .csv or .tsv.")
    nodes = sorted_nodes(G)
    keys = list(map(_as_text, shared_nodes(nodes)))
    if len(set(keys)) < len(keys):
        raise InputError("Two nodes are the same as text, such as 1 and '1'. Relabel one of them.")
    own = columns_of([G.nodes[node] for node in nodes])
    if form == ".gexf" and all(is_viz(value) for value in own.get("viz", ()) if value is not None):
        own.pop("viz", None)
    pages = _writable(beside(results | _only_linked_marks(G, nodes), own))
    row_of = {node: row for row, node in enumerate(nodes)}
    edges = [(row_of[a], row_of[b], kind, data) for a, b, kind, data in edges_with_kind(G)]
    if not G.is_directed():
        edges += [(b, a, kind, data) for a, b, kind, data in edges if a != b]
    edges.sort(key=lambda edge: edge[:3])
    pairs = [edge[:2] for edge in edges]
    links = _writable(columns_of([{"kind": kind, **data} for *_, kind, data in edges]))
    if form in _SEPARATORS:
        write_columns(_edge_list(keys, pages, pairs, links, list(results)), path, _SEPARATORS[form])
        return
    tables = Tables(keys, pages, pairs, links)
    if form == ".gexf":
        lines = gexf_lines(tables, drawn or [gephis_layout(G.nodes[node]) for node in nodes])
    else:
        lines = graphml_lines(tables)
    with atomic_path(path) as scratch, xopen(scratch, "wb", threads=0) as file:
        file.writelines(line.encode() + b"\n" for line in lines)


def _only_linked_marks(G: nx.Graph, nodes: list[Any]) -> Columns:
    """Say which URLs only links name, wherever a reader could not tell from the rest."""
    marks: dict[Any, bool] = {}
    if G.is_directed():
        # An edge list has no row for a page that has no attributes and only links in.
        targets = (node for node in nodes if not G.nodes[node] and not G[node] and G.pred[node])
        marks = {node: False for node in targets if "://" in str(node)}
    marks |= dict.fromkeys(only_linked(G), True)
    return {ONLY_LINKED: list(map(marks.get, nodes))} if marks else {}


def _writable(columns: Columns) -> Columns:
    """Give each column one type that all the formats have."""
    written: Columns = {}
    plain = {name: list(map(present, given)) for name, given in columns.items()}
    for name, values in shared_columns(plain).items():
        found = [value for value in values if value is not None]
        name = _as_text(name)
        convert: Callable[[Any], Any] = _as_text
        if any(isinstance(value, Iterable) and not isinstance(value, str) for value in found):
            name, convert = name + JSON_SUFFIX, lambda value: _as_text(to_json(value))
        elif len(set(map(type, found))) == 1 and isinstance(found[0], int | float):
            convert = type(found[0])
        elif all(map(is_number, found)):
            convert = float
        written[name] = [None if value is None else convert(value) for value in values]
    return written


def _as_text(value: Any) -> Any:
    return NOT_IN_XML.sub(" ", str(value))


def _edge_list(
    keys: list[str], pages: Columns, pairs: list[Any], links: Columns, repeated: list[str]
) -> Columns:
    """Return a row for each edge, then one with no target for each page that has none.

    A page's results stand on each of its rows, and its other attributes on the first alone.
    """
    alone = sorted(set(range(len(keys))).difference(*pairs))
    ends = {
        "source": [pair[0] for pair in pairs] + alone,
        "target": [pair[1] for pair in pairs] + [None] * len(alone),
    }
    table: Columns = {end: _at(keys, rows) for end, rows in ends.items()}
    table = beside(table, {name: [*values, *[None] * len(alone)] for name, values in links.items()})
    seen: set[int | None] = set()
    for end, rows in ends.items():
        firsts = []
        for row in rows:
            firsts.append(None if row in seen else row)
            seen.add(row)
        for name, values in pages.items():
            table[f"{end}.{name}"] = _at(values, rows if name in repeated else firsts)
    return table


def _at(values: Sequence[Any], rows: Sequence[int | None]) -> list[Any]:
    return [None if row is None else values[row] for row in rows]
