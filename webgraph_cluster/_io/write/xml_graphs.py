"""GEXF and GraphML, as Gephi reads them. networkx's writers stray from both schemas."""

import math
from collections.abc import Collection, Iterator, Sequence
from typing import Any, NamedTuple

from ..._graph.values import are_display_names, is_number
from ..graphs.networkx_graph import ESCAPE
from ..source_rows import Columns

# Names that networkx or Gephi would take for their own, in any letter case.
_OWN_NAMES = {"id", "key", "networkx_key", "source", "target", "label", "timeset"}
_OF_GEXF = _OWN_NAMES | {"pid", "parents", "spells", "start", "end", "viz", "type", "slices"}
_OF_GRAPHML = _OWN_NAMES | {"size", "color", "x", "y", "z", "r", "g", "b", "edgeid", "edgelabel"}
_GEPHIS_LAYOUT = ("x", "y", "size", "r", "g", "b")
_ENTITIES = {ord(c): f"&#{ord(c)};" for c in '&<>"\t\n\r'}
_TYPES = {bool: "boolean", int: "long", float: "double", str: "string"}

Viz = dict[str, Any]


class Tables(NamedTuple):
    """Pages and links, with one type in each column. `pairs` are rows of `keys`."""

    keys: list[str]
    pages: Columns
    pairs: list[Any]
    links: Columns


def is_viz(value: Any) -> bool:
    """Tell whether a value is a node's position, colour, size and shape, as networkx reads them."""
    parts = {"position": ("xy", "xyz"), "color": ("rgb", "abgr")}

    def is_part(name: str, part: Any) -> bool:
        if name in parts and isinstance(part, dict):
            is_complete = {*parts[name][0]} <= part.keys() <= {*parts[name][1]}
            return is_complete and all(map(is_number, part.values()))
        return is_number(part) if name == "size" else name == "shape" and str(part).isalpha()

    return isinstance(value, dict) and all(map(is_part, value, value.values()))


def gephis_layout(page: dict[Any, Any]) -> Viz:
    """Return the layout that a page brought from Gephi's GEXF or GraphML, which may be none."""
    if is_viz(page.get("viz")):
        return page["viz"]
    if not all(is_number(page.get(name)) for name in _GEPHIS_LAYOUT):
        return {}
    position, color = ({name: page[name] for name in names} for names in ("xy", "rgb"))
    return {"position": position, "color": color, "size": page["size"]}


def gexf_lines(tables: Tables, layouts: Sequence[Viz]) -> Iterator[str]:
    """Yield a graph with a layout for each page, and its display name or title as its label."""
    keys, pages, pairs, links = tables
    is_named = are_display_names(pages.get("label", ()))
    labels = pages.get("label" if is_named else "title", [None] * len(keys))
    links = dict(links)
    weights: Sequence[Any] = [None] * len(pairs)
    if _type_of(links.get("weight", ())) in ("long", "double"):
        weights = links.pop("weight")
    pages, links = _escaped(pages, _OF_GEXF), _escaped(links, _OF_GEXF | {"weight"})

    def values(columns: Columns, row: int) -> str:
        found = (f'<attvalue for="{n}" value={_quoted(v)}/>' for n, v in _cells(columns, row))
        return f"<attvalues>{listed}</attvalues>" if (listed := "".join(found)) else ""

    namespace = "http://www.gexf.net/1.2draft"
    yield '<?xml version="1.0" encoding="UTF-8"?>'
    yield f'<gexf xmlns="{namespace}" xmlns:viz="{namespace}/viz" version="1.2">'
    yield '<graph defaultedgetype="directed" mode="static">'
    for kind, columns in (("node", pages), ("edge", links)):
        yield f'<attributes class="{kind}" mode="static">'
        for number, (name, cells) in enumerate(columns.items()):
            yield f'<attribute id="{number}" title={_quoted(name)} type="{_type_of(cells)}"/>'
        yield "</attributes>"
    yield "<nodes>"
    for row, (key, label, layout) in enumerate(zip(keys, labels, layouts, strict=True)):
        start = f"<node id={_quoted(key)} label={_quoted(key if label is None else label)}>"
        yield f"{start}{values(pages, row)}{''.join(map(_viz, layout, layout.values()))}</node>"
    yield "</nodes><edges>"
    for row, ((source, target), weight) in enumerate(zip(pairs, weights, strict=True)):
        ends = f"source={_quoted(keys[source])} target={_quoted(keys[target])}"
        weighed = "" if weight is None else f" weight={_quoted(weight)}"
        yield f'<edge id="{row}" {ends}{weighed}>{values(links, row)}</edge>'
    yield "</edges></graph></gexf>"


def graphml_lines(tables: Tables) -> Iterator[str]:
    """Yield a graph. Only display names and Gephi's own layout keep the names that Gephi takes."""
    keys, pages, pairs, links = tables
    meant = {"label"} if are_display_names(pages.get("label", ())) else set()
    meant |= {*_GEPHIS_LAYOUT, "z"} if pages.keys() >= {*_GEPHIS_LAYOUT} else set()
    has_weights = _type_of(links.get("weight", ())) in ("long", "double")
    pages = _escaped(pages, _OF_GRAPHML, meant)
    links = _escaped(links, _OF_GRAPHML | {"weight"}, ["weight"] if has_weights else [])

    def values(kind: str, columns: Columns, row: int) -> str:
        cells = ((n, _text(value).translate(_ENTITIES)) for n, value in _cells(columns, row))
        return "".join(f'<data key="{kind}{n}">{text}</data>' for n, text in cells)

    yield '<?xml version="1.0" encoding="UTF-8"?>'
    yield '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">'
    for kind, columns in (("node", pages), ("edge", links)):
        for number, (name, cells) in enumerate(columns.items()):
            declared = f'attr.name={_quoted(name)} attr.type="{_type_of(cells)}"'
            yield f'<key id="{kind}{number}" for="{kind}" {declared}/>'
    yield '<graph edgedefault="directed">'
    for row, key in enumerate(keys):
        yield f"<node id={_quoted(key)}>{values('node', pages, row)}</node>"
    for row, (source, target) in enumerate(pairs):
        ends = f"source={_quoted(keys[source])} target={_quoted(keys[target])}"
        yield f'<edge id="{row}" {ends}>{values("edge", links, row)}</edge>'
    yield "</graph></graphml>"


def _escaped(columns: Columns, reserved: Collection[str], meant: Collection[str] = ()) -> Columns:
    """Rename the columns that are reserved and not `meant` so, or differ only in letter case."""
    taken, renamed = set(reserved), {}
    for name in sorted(columns, key=lambda name: (not name.islower(), name)):
        new_name = name
        while new_name.lower() in taken and name not in meant:
            new_name = ESCAPE + new_name
        taken.add(new_name.lower())
        renamed[name] = new_name
    return {renamed[name]: cells for name, cells in columns.items() if _type_of(cells)}


def _cells(columns: Columns, row: int) -> Iterator[tuple[int, Any]]:
    return ((n, cells[row]) for n, cells in enumerate(columns.values()) if cells[row] is not None)


def _type_of(cells: Sequence[Any]) -> str:
    return next((_TYPES[type(cell)] for cell in cells if cell is not None), "")


def _viz(name: str, part: Any) -> str:
    values = part if isinstance(part, dict) else {"value": part}
    values = {k: int(v) if k in ("r", "g", "b") else v for k, v in values.items()}
    return f"<viz:{name} {' '.join(f'{k}={_quoted(v)}' for k, v in values.items())}/>"


def _text(value: Any) -> str:
    if isinstance(value, float) and math.isinf(value):
        return "INF" if value > 0 else "-INF"
    return str(value).lower() if isinstance(value, bool) else str(value)


def _quoted(value: Any) -> str:
    return f'"{_text(value).translate(_ENTITIES)}"'
