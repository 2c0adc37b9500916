"""What is said of one cluster."""

from typing import NamedTuple

from .._graph.arrays import Node

UNPLACED_NAME = "(unplaced)"


class Summary(NamedTuple):
    """What sets one cluster apart."""

    name: str
    keywords: tuple[tuple[str, float], ...] = ()
    pattern: str = ""
    center: Node | None = None
    authority: Node | None = None
