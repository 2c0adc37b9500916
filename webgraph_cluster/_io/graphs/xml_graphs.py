"""GEXF and GraphML as other tools write them, rewritten into what networkx reads rightly."""

import copy
import re
from typing import Any

from ..._graph.dates import TIMES, UNTIL
from ..._support.errors import InputError

_GEXF = b"http://www.gexf.net/1.2draft"
_GEXF_NAMESPACE = re.compile(rb"https?://(?:www\.)?gexf\.net/1\.\d(?:draft)?(?=[\"'/])")
_WHOLE_TYPES = ("int", "long", "integer")
# Any other type, such as a list, is read as text.
_GEXF_TYPES = {name: name for name in (*_WHOLE_TYPES, "float", "double", "boolean")}
_GEXF_TYPES |= {"byte": "int", "short": "int", "biginteger": "int", "bigdecimal": "double"}
_MOMENT = r"[\w.:+-]+"
_WHOLE_AS_FLOAT = re.compile(r"\s*([-+]?\d+)\.0*\s*")


def plain_gexf(document: bytes) -> bytes:
    """Return a directed graph in one namespace, with only types that networkx knows."""
    from lxml import etree

    root = _parsed(_GEXF_NAMESPACE.sub(_GEXF, document), _GEXF.decode())
    for graph in root.iterfind("{*}graph"):
        default = graph.get("defaultedgetype", "undirected")
        graph.set("defaultedgetype", "directed")
        for edge in list(graph.iter("{*}edge")):
            if edge.attrib.pop("type", default) != "directed":
                _add_reverse(edge)
        graph.set("timeformat", "date")  # which networkx leaves as text
        for entry in graph.iter("{*}attribute"):
            declared_type = entry.get("type", "").lower()
            entry.set("type", _GEXF_TYPES.get(declared_type, "string"))
        for kind in ("node", "edge"):
            _gather_times(graph, kind)
            declared = graph.iterfind(f"{{*}}attributes[@class='{kind}']/{{*}}attribute")
            whole = {entry.get("id") for entry in declared if entry.get("type") in _WHOLE_TYPES}
            for value in graph.iterfind(f".//{{*}}{kind}/{{*}}attvalues/{{*}}attvalue"):
                if value.get("for") in whole:
                    value.set("value", _as_whole(value.get("value")))
    return etree.tostring(root)


def plain_graphml(document: bytes, origin: str) -> bytes:
    """Return one flat, directed graph, with whole numbers written as such."""
    from lxml import etree

    root = _parsed(document, "http://graphml.graphdrawing.org/xmlns")
    graphs = root.findall("{*}graph")
    if len(graphs) > 1:
        raise InputError(f"{origin}: holds {len(graphs)} graphs. Save each as a file of its own.")
    for edge in list(root.iter("{*}edge")):
        by_default = "true" if edge.getparent().get("edgedefault") == "directed" else "false"
        if edge.attrib.pop("directed", by_default) in ("false", "0"):
            _add_reverse(edge)
    for top in graphs:
        top.set("edgedefault", "directed")
        for inner in top.findall(".//{*}graph"):
            top.extend(inner.findall("{*}node") + inner.findall("{*}edge"))
            inner.getparent().attrib.pop("yfiles.foldertype", None)
            inner.getparent().remove(inner)
    whole = {key.get("id") for key in root.iter("{*}key") if key.get("attr.type") in _WHOLE_TYPES}
    for data in root.iter("{*}data"):
        if data.get("key") in whole:
            data.text = _as_whole(data.text)
    return etree.tostring(root)


def _parsed(document: bytes, namespace: str) -> Any:
    from lxml import etree

    root = etree.fromstring(document, etree.XMLParser(resolve_entities=False, huge_tree=True))
    if not root.tag.startswith("{"):
        for element in root.iter(etree.Element):
            if not element.tag.startswith("{"):
                element.tag = f"{{{namespace}}}{element.tag}"
    return root


def _gather_times(graph: Any, kind: str) -> None:
    """Put each node's or edge's timestamps and intervals, however written, in one attribute."""
    from lxml import etree

    def child(parent: Any, tag: str, attributes: dict[str, str]) -> Any:
        return etree.SubElement(parent, f"{{{_GEXF.decode()}}}{tag}", attributes)

    key = "webgraph_cluster.times"
    declarations = child(graph, "attributes", {"class": kind})
    child(declarations, "attribute", {"id": key, "title": TIMES, "type": "string"})
    for element in graph.findall(f".//{{*}}{kind}"):
        spells = element.findall("{*}spells/{*}spell") + element.findall("{*}slices/{*}slice")
        times = [time for spell in spells or [element] for time in _times(spell)]
        for group in {spell.getparent() for spell in spells}:
            element.remove(group)
        if times:
            values = next(element.iterfind("{*}attvalues"), None)
            values = child(element, "attvalues", {}) if values is None else values
            child(values, "attvalue", {"for": key, "value": "\n".join(times)})


def _times(element: Any) -> list[str]:
    """Read attributes such as ``start``, ``timestamps="<[1, 2]>"`` and ``intervals="<[1, 2]>"``."""
    ends = [element.get(end) or element.get(f"{end}open", "") for end in ("start", "end")]
    listed = re.findall(f"({_MOMENT}), *({_MOMENT})", element.get("intervals", ""))
    intervals = [
        UNTIL.join("" if "inf" in end.lower() else end for end in both) for both in [ends, *listed]
    ]
    moments = re.findall(_MOMENT, element.get("timestamp") or element.get("timestamps", ""))
    return moments + [interval for interval in intervals if interval != UNTIL]


def _add_reverse(edge: Any) -> None:
    if edge.get("source") != edge.get("target"):
        reverse = copy.deepcopy(edge)
        reverse.attrib.update({"source": edge.get("target"), "target": edge.get("source")})
        if "id" in edge.attrib:
            reverse.set("id", edge.get("id") + " reversed")
        edge.addnext(reverse)


def _as_whole(text: str | None) -> str | None:
    return match[1] if (match := _WHOLE_AS_FLOAT.fullmatch(text or "")) else text
