"""Reading a table of matches back, perhaps after a person has edited it."""

from collections import Counter
from collections.abc import Collection
from pathlib import Path
from typing import Any

import pandas as pd

from ..._graph.values import as_key
from ..._io.tables.cells import from_spreadsheet_text
from ..._io.tables.column_names import NEW, OLD, named
from ..._io.tables.edited import edited_tables
from ..._support.errors import InputError, quoted
from ..._urls.identity import resolve
from .servers.rules import Moves
from .servers.urls import WebUrl

STATUSES = ("unchanged", "known", "sure", "review", "parent", "none")


def read_moves(matches: Any, statuses: Collection[str]) -> tuple[Moves, Counter[str]]:
    """Return the moves of the rows with these statuses, and count those that are passed over."""
    origin, rows = match_rows(matches)
    found = {status for *_, status in rows}
    if unknown := sorted(set(statuses) - found - set(STATUSES)):
        raise InputError(
            f"No row has the status {quoted(unknown[0])}. Choose among {', '.join(STATUSES)}."
        )
    pairs, unchanged, new_site = [], [], _new_site(rows)
    listed: list[WebUrl] = []
    old_hosts: set[str] = set()
    passed_over: Counter[str] = Counter()
    for number, (old, new, status) in enumerate(rows, 1):
        is_chosen = status is None or status in statuses
        source = WebUrl.parse(old)
        site = new_site if new_site and source and source.host else source
        target = WebUrl.parse(_on_host_of(site, new))
        listed += filter(None, (source, target))
        old_hosts.update([source.host] if source else [])
        if source and status == "unchanged" and (not new or str(source) == str(target)):
            unchanged.append(source)
        elif is_chosen and new:
            if not (source and target):
                cell = f"{quoted(new)} under 'new'" if source else f"{quoted(old)} under 'old'"
                raise InputError(
                    f"{origin}, row {number:,} below the header: {cell} is no http or https URL. "
                    "Write it in full or, to give it no rule, empty that row's cell under 'new'."
                )
            pairs.append((source, target))
        elif new:
            passed_over[f"have the status {quoted(status)}"] += 1
        elif old:
            passed_over["have no new URL"] += 1
    return Moves(pairs, unchanged, listed, old_hosts), passed_over


def _new_site(rows: list[tuple[str, str, str | None]]) -> WebUrl | None:
    """Return a URL on the host that nearly all the full destinations are on, if there is one."""
    targets = [url for _, new, _ in rows if new[:1] != "/" and (url := WebUrl.parse(new))]
    counts = Counter(url.host for url in targets)
    return max((url for url in targets if counts[url.host] >= 0.9 * len(targets)), default=None)


def _on_host_of(source: WebUrl | None, new: str) -> str:
    """Complete a destination that was typed as a path."""
    if not source or not source.host or not new.startswith("/"):
        return new
    address, mark, fragment = new.partition("#")
    return resolve(str(source), address) + mark + fragment


def match_rows(matches: Any) -> tuple[str, list[tuple[str, str, str | None]]]:
    if not isinstance(matches, pd.DataFrame | str | Path):
        raise InputError(
            f"matches must be the table of match_urls or its file, not a {type(matches).__name__}."
        )
    tables = edited_tables(matches, None)
    for table in tables:
        old, new, status = (named(table.columns, names) for names in (OLD, NEW, ("status",)))
        if old and new:
            cells = [
                [from_spreadsheet_text(as_key(cell).strip()) for cell in table.columns[name]]
                for name in (old[0], new[0], *status[:1])
            ]
            marks = [mark.lower() for mark in cells[2]] if status else [None] * len(table)
            return table.origin, list(zip(cells[0], cells[1], marks, strict=True))
    raise InputError(
        f"{tables[0].origin if tables else matches}: has no columns 'old' and 'new'. "
        "Give the table of an earlier match, with its header."
    )
