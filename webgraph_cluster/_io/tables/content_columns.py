"""Which columns of a table of pages hold their titles, texts, labels and embeddings."""

import numpy as np

from ..._graph.values import as_key
from ..._support.errors import InputError, option, quoted
from ..options import ReadOptions
from ..source_rows import Inventory
from . import column_names as names
from .roles import PageRoles
from .table import Table

_HEADINGS = {
    "title": names.TITLE,
    "text": names.TEXT,
    "label": names.LABEL,
    "embedding": names.EMBEDDING,
}
_WORDS_OF_TEXT = 6
_LETTERS_OF_LONG_TEXT = 80


def content_columns(
    table: Table, roles: PageRoles, others: list[str], options: ReadOptions, inventory: Inventory
) -> dict[str, str]:
    """Map some of the `others` columns to attributes, by the user's options, else by heading."""
    renamed: dict[str, str] = {}
    for role, choice in (("title", options.title_column), ("text", options.text_column)):
        if (column := names.chosen(table.columns, choice)) is None:
            continue
        if column == roles.key or column in renamed:
            raise InputError(
                f"{table.origin}: {quoted(column)} is the {renamed.get(column, 'URL')} already. "
                f"Name another column with {option(f'{role}_column')}."
            )
        renamed[column] = role
    for role, headings in _HEADINGS.items():
        free = [name for name in others if name not in renamed and role not in renamed.values()]
        renamed |= dict.fromkeys(names.named(free, headings)[:1], role)
    if not table.has_header:
        renamed |= {} if renamed else _unnamed_prose(table, others, inventory)
        renamed |= {roles.id: "id"} if roles.id else {}
    unused = [name for name in others if name not in renamed and _is_long_text(table, name)]
    # A user who named the text column needs no note about the others.
    if unused and options.text_column is None:
        inventory.notes.append(
            f"{table.origin}: topics do not read the long text in {', '.join(map(quoted, unused))}."
            f" Choose the text with {option('text_column')}."
        )
    return renamed


def _unnamed_prose(table: Table, others: list[str], inventory: Inventory) -> dict[str, str]:
    """Name the column that holds running text or titles, in a table with no header."""
    renamed = {}
    lengths = {n: np.mean([len(as_key(c).split()) for c in table.sample(n)] or [0]) for n in others}
    for name in sorted(lengths, key=lengths.__getitem__)[-1:]:
        cells = list(map(as_key, table.sample(name)))
        # Labels repeat, and titles hardly do.
        is_title = lengths[name] > 1 and 2 * len(set(cells)) > len(cells)
        if lengths[name] >= _WORDS_OF_TEXT or (is_title and any(map(str.islower, "".join(cells)))):
            renamed[name] = role = "text" if lengths[name] >= _WORDS_OF_TEXT else "title"
            inventory.notes.append(
                f"{table.origin}: has no header, and {name} is taken as the {role}."
            )
    return renamed


def _is_long_text(table: Table, column: str) -> bool:
    """Tell prose from short cells, URLs and JSON, and from one notice on every row."""
    cells = [cell for cell in table.sample(column) if isinstance(cell, str) and cell.strip()]
    starts = {cell[: 4 * _LETTERS_OF_LONG_TEXT] for cell in cells}
    prose = [text for text in starts if not text.startswith(("http", "/", "{", "["))]
    return 2 * sum(sum(map(str.isalpha, t)) >= _LETTERS_OF_LONG_TEXT for t in prose) > len(cells)
