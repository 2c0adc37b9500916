"""Pages as they stand in files that go to other people."""

from collections.abc import Mapping, Sequence
from typing import Any

from .._support.errors import counted, quoted, warn
from .._support.masking import MASK, is_secret_value, masked_nodes, masked_value
from .arrays import Node


def shared_nodes(nodes: Sequence[Node]) -> list[Node]:
    """Return the nodes with their secrets masked, and say how many had any."""
    shown = masked_nodes(nodes)
    if count := sum(MASK in str(new) for new, old in zip(shown, nodes, strict=True) if new != old):
        warn(
            f"Passwords, tokens, session ids or e-mail addresses are masked as {MASK} in "
            f"{counted(count, 'URL')}. Tables of pages, such as pages.csv, keep them whole."
        )
    return shown


def shared_columns(columns: Mapping[Any, Sequence[Any]]) -> dict[Any, Sequence[Any]]:
    """Return attributes with their secrets masked, and name those that hold nothing else."""
    hidden = [
        quoted(name)
        for name, values in columns.items()
        if any(is_secret_value(value, name) for value in values)
    ]
    if hidden:
        warn(f"Columns that are masked as secrets: {', '.join(sorted(hidden))}.")
    shown = ([masked_value(value, name) for value in values] for name, values in columns.items())
    return dict(zip(masked_nodes(list(columns)), shown, strict=True))
