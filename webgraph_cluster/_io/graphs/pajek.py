"""Pajek's sections, rewritten as the vertices and arcs that networkx reads rightly."""

import shlex
from collections import Counter
from collections.abc import Iterator

from ..._support.errors import InputError, quoted
from ..._urls.identity import canonical_url
from ..source_rows import Inventory

_LINK_SECTIONS = ("*arcs", "*edges", "*arcslist", "*edgeslist")
_VERTEX_DATA = ("*partition", "*vector", "*permutation", "*cluster", "*hierarchy")
# Vertices may go unlisted, so one short line could otherwise ask for any amount of memory.
_MAX_UNLISTED = 10_000_000


def plain_pajek(text: str, origin: str, inventory: Inventory) -> list[str]:
    """Return the lines of one network: all of its vertices, then all of its links as arcs."""
    vertices: dict[int, list[str]] = {}
    arcs: list[list[str]] = []
    section, count, is_network = "", None, True
    for number, line in enumerate(text.splitlines(), 1):
        if line.strip()[:1] in ("", "%"):
            continue
        if line.lstrip().startswith("*"):
            section, *arguments = line.lower().split()
            if section in _VERTEX_DATA:
                is_network = False
                inventory.skip("Pajek partitions and vectors", 1, f"{origin}, line {number}")
            elif section == "*vertices" and count is None:
                count = int(arguments[0])
            elif section == "*network" and count is not None:
                raise InputError(
                    f"{origin}, line {number}: begins a second network. Save each alone."
                )
            elif is_network and section not in ("*network", *_LINK_SECTIONS):
                raise InputError(
                    f"{origin}, line {number}: the section {quoted(section)} is not read. "
                    "Save the network with *Arcs or *Edges."
                )
        elif is_network and section == "*vertices":
            cells = shlex.split(line)
            vertices[int(cells[0])] = cells[1:] or cells
        elif is_network:
            arcs += _arcs(section, line.split())
    count = count or 0
    if count - len(vertices) > _MAX_UNLISTED:
        raise InputError(
            f"{origin}: has over {_MAX_UNLISTED:,} unlisted vertices. Give an edge list."
        )
    mentioned = {int(end) for arc in arcs for end in arc[:2]}.union(vertices)
    if strays := mentioned.difference(range(1, count + 1)):
        raise InputError(
            f"{origin}: names vertex {min(strays)}, but counts from 1 to {count}. Mend it."
        )
    return [
        f"*vertices {count}",
        *_vertex_lines(vertices, count, origin, inventory),
        "*arcs",
        *map(" ".join, arcs),
    ]


def _arcs(section: str, cells: list[str]) -> list[list[str]]:
    if cells[0].endswith(":"):  # the line begins with the number of a relation
        cells = cells[1:]
    found = [[cells[0], end] for end in cells[1:]] if section.endswith("list") else [cells]
    if section.startswith("*edges"):
        found += [[b, a, *rest] for a, b, *rest in found if a != b]
    return found


def _vertex_lines(
    vertices: dict[int, list[str]], count: int, origin: str, inventory: Inventory
) -> Iterator[str]:
    """Yield each vertex's line. networkx keys nodes by label, so repeated labels get a number."""
    labels = Counter(cells[0] for cells in vertices.values())
    for number in range(1, count + 1):
        label, *rest = vertices.get(number, [str(number)])
        n_others = labels[label] - 1 if number in vertices else labels[label]
        if n_others and not canonical_url(label):
            inventory.skip(
                "repeated labels, told apart by their numbers", 1, f"in {origin}: {quoted(label)}"
            )
            label = f"{label} ({number})"
        yield shlex.join([str(number), label, *rest])
