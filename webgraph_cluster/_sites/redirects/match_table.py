"""Reading a table of matches back, perhaps after a person has edited it."""

import re
from collections import Counter
from collections.abc import Collection
from pathlib import Path
from typing import Any

import pandas as pd

from ..._graph.values import as_key
from ..._io.non_pages import status_code
from ..._io.tables.cells import from_spreadsheet_text
from ..._io.tables.column_names import NEW, OLD, STATUS, named
from ..._io.tables.edited import edited_tables
from ..._io.tables.table import Table
from ..._support.errors import InputError, quoted
from .servers.redirect_rule import GONE, Moves, Rule
from .servers.urls import STAR, WebUrl

STATUSES = ("unchanged", "known", "sure", "review", "parent", "none")

_GUESSES = ("review", "parent", "none")
_CODES = (301, 302, 303, 307, 308, GONE)
_CODE_WORDS = {"permanent": 301, "temporary": 302, "temp": 302, "gone": GONE}
# Columns with these names may hold anything, so only their cells that are codes count.
_VAGUE_COLUMNS = ("status", "type", "code")
_CODE_COLUMNS = (*STATUS, *_VAGUE_COLUMNS, "redirect type", "redirect code", "redirect status")
_WILDCARD = re.compile(r"\(\.\*\)|(?<=/)\.\*|\*")
_CAPTURE = re.compile(r"\*|:splat|\$1")
_OTHER_SYNTAX = re.compile(r"^\^|\$$|\\|\.\+|\.\*|\][+*{]|\([^)]*\||/:[A-Za-z]")


def read_moves(matches: Any, statuses: Collection[str]) -> tuple[Moves, Counter[str]]:
    """Return the moves of the rows with these statuses, and count those that are passed over."""
    return _moves(_table(matches), statuses)


def settled_moves(matches: Any) -> tuple[Moves, int]:
    """Return the moves of all rows but the guesses that nobody has accepted, and count those."""
    table = _table(matches)
    rows = _rows(table)
    settled = {status for *_, status in rows if status is not None}.difference(_GUESSES)
    n_guesses = sum(bool(new) and status in _GUESSES for _, new, status in rows)
    return _moves(table, {*settled, "sure"})[0], n_guesses


def _moves(table: Table, statuses: Collection[str]) -> tuple[Moves, Counter[str]]:
    rows = _rows(table)
    found = {status for *_, status in rows}
    if unknown := sorted(set(statuses) - found - set(STATUSES)):
        raise InputError(
            f"No row has the status {quoted(unknown[0])}. Choose among {', '.join(STATUSES)}."
        )
    code_columns = {name: _cells(table, name) for name in named(table.columns, _CODE_COLUMNS)}
    # A row with a score was matched from a real URL, in which a star is only a character.
    scores = [_cells(table, name) for name in named(table.columns, ("score",))]
    rules, unchanged, odd_patterns = [], [], []
    listed: list[WebUrl] = []
    old_hosts: set[str] = set()
    passed_over: Counter[str] = Counter()
    for row, (old, new, status) in enumerate(rows):
        place = f"{table.origin}, row {row + 1:,} below the header"
        marks = {name: cells[row] for name, cells in code_columns.items() if cells[row]}
        is_gone = GONE in map(_code, marks.values())
        is_chosen = status is None or status in statuses or (_code(status) and "sure" in statuses)
        is_pattern = not any(cells[row] for cells in scores) and _is_pattern(old)
        source, target = _pattern(old, new) if is_pattern else map(WebUrl.parse, (old, new))
        if is_gone:
            target = source
        elif source and target:
            target = target.on_site_of(source)
        else:
            target = None
        listed += filter(None, (source, target))
        if source:
            old_hosts.add(source.host)
        if source and status == "unchanged" and (not new or str(source) == str(target)):
            unchanged.append(source)
        elif not (new or is_gone):
            passed_over["have no new URL"] += bool(old)
        elif not is_chosen:
            passed_over[f"have the status {quoted(status)}"] += 1
        elif source and target:
            rules.append(Rule(source, target, _status(marks, place)))
        elif is_pattern and not source:
            odd_patterns.append(old)
        else:
            cell = f"{quoted(new)} under 'new'" if source else f"{quoted(old)} under 'old'"
            raise InputError(
                f"{place}: {cell} is no http or https URL. "
                "Write it in full or, to give it no rule, empty that row's cell under 'new'."
            )
    if odd_patterns:
        reason = f"are patterns other than one * in a path (such as {quoted(min(odd_patterns))})"
        passed_over[reason] = len(odd_patterns)
    return Moves(rules, unchanged, listed, old_hosts), +passed_over


def _code(cell: str) -> int | None:
    return status_code(cell) or _CODE_WORDS.get(cell.lower())


def _status(marks: dict[str, str], place: str) -> int:
    """Return the status code that a row's cells ask for."""
    vague = named(marks, _VAGUE_COLUMNS)
    asked = {name: _code(cell) for name, cell in marks.items() if _code(cell) or name not in vague}
    for name, code in asked.items():
        if code not in _CODES or len(set(asked.values())) > 1:
            raise InputError(
                f"{place}: {quoted(marks[name])} under {quoted(name)} cannot be the rule's status "
                f"code. Give just one of {', '.join(map(str, _CODES))} or, if the column tells "
                "what the old URL answers now, remove it."
            )
    return next(filter(None, asked.values()), 301)


def _is_pattern(old: str) -> bool:
    return "*" in old or bool(_OTHER_SYNTAX.search(old.partition("?")[0]))


def _pattern(old: str, new: str) -> tuple[WebUrl | None, WebUrl | None]:
    """Return both ends with a `STAR` for the wildcard, or no source if it is another pattern."""
    old = _WILDCARD.sub("*", old.removeprefix("^").removesuffix("$"))
    new = _CAPTURE.sub("*", new)
    source, target = (
        url._replace(path=url.path.replace("*", STAR)) if url else None
        for url in map(WebUrl.parse, (old, new))
    )
    if not source or source.query or not source.is_pattern or _OTHER_SYNTAX.search(old):
        return None, None
    # Servers cannot join a captured path with a query or a fragment alike.
    is_plain = target and target.is_pattern and not (target.query or target.fragment)
    if old.count("*") > 1 or new.count("*") > (1 if is_plain else 0):
        return None, None
    return source, target


def _table(matches: Any) -> Table:
    if not isinstance(matches, pd.DataFrame | str | Path):
        raise InputError(
            f"matches must be the table of match_urls or its file, not a {type(matches).__name__}."
        )
    tables = edited_tables(matches, None)
    for table in tables:
        if named(table.columns, OLD) and named(table.columns, NEW):
            return table
        # With no rows under it, a header is read as the one row of a table that has none.
        cells = [as_key(column[0]) for column in table.columns.values() if len(column) == 1]
        if named(cells, OLD) and named(cells, NEW):
            raise InputError(f"{table.origin}: has a header but no rows. Add the redirects.")
    raise InputError(
        f"{tables[0].origin if tables else matches}: has no columns 'old' and 'new'. "
        "Give the table of an earlier match, with its header."
    )


def _rows(table: Table) -> list[tuple[str, str, str | None]]:
    old, new = (_cells(table, named(table.columns, names)[0]) for names in (OLD, NEW))
    status = named(table.columns, ("status",))
    marks = [mark.lower() for mark in _cells(table, status[0])] if status else [None] * len(table)
    return list(zip(old, new, marks, strict=True))


def _cells(table: Table, name: str) -> list[str]:
    return [from_spreadsheet_text(as_key(cell).strip()) for cell in table.columns[name]]
