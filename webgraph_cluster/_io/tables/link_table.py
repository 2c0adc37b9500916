"""Tables with a row for each link: edge lists and link exports."""

import re
from ast import literal_eval
from collections.abc import Sequence
from typing import Any

from ..._graph.dates import is_full_date
from ..._graph.values import as_key
from ..._support.errors import InputError, quoted
from ..._text.column_labels import plain_name
from ..._urls.identity import canonical_url, host_of
from ..non_pages import REDIRECTS, is_asset_url, is_permanent, status_code, why_no_page
from ..options import ReadOptions
from ..source_rows import (
    Columns,
    Inventory,
    LinkBatch,
    PageBatch,
    columns_of,
    mostly_urls,
    sparse_columns_of,
)
from . import column_names as names
from .attributes import addresses, attributes, pick, pick_rows, with_anchors
from .cells import is_missing, parse_column
from .column_names import named
from .page_table import status_column
from .roles import LinkRoles
from .table import Table, wrong_width

_HYPERLINKS = frozenset(
    "hyperlink,href,ahref,hyperlien,lien hypertexte,hipervinculo,hiperenlace,hiperlink,"  # noqa: SIM905
    "collegamento ipertestuale,гиперссылка,ハイパーリンク".split(",")
)
_RESOURCES = frozenset({"css", "javascript", "js", "img", "image", "html canonical", "font"})
_REDIRECT = re.compile("redirec|weiterleitung|umleitung|reindirizza")
_NUMPY_SCALAR = re.compile(r"\bnp\.\w+\(([^()]*)\)")


def read_link_table(
    table: Table, roles: LinkRoles, options: ReadOptions, inventory: Inventory
) -> None:
    """Add a table's links to `inventory`, with whatever it says of the pages at their ends."""
    sources, targets = (addresses(table, column, options.base_url) for column in roles)
    allow_ids = not (mostly_urls(sources) and mostly_urls(targets))
    _check_short_rows(table, roles, sources, allow_ids, inventory)
    columns = _with_dicts_spread(table, attributes(table, roles, _renamed(table, roles)))
    _check_weights(table, columns.get("weight", ()))
    with_anchors(columns)
    kinds = ["undirected"] * len(table) if is_undirected(table) else _link_types(table)
    rows, is_crawl = _link_rows(table, roles, (sources, targets), kinds, options, inventory)
    ends = [pick(sources, rows), pick(targets, rows)]
    columns = pick_rows(columns, rows)
    linked: Sequence[int] = range(len(rows))
    if not all(map(str.strip, ends[1])):
        linked = [row for row, target in enumerate(ends[1]) if target.strip()]
    if columns or len(linked) < len(rows):
        _read_end_pages(table.origin, ends, columns, allow_ids, inventory)
    forth = pick(ends[0], linked), pick(ends[1], linked), pick_rows(columns, linked)
    inventory.links.append(LinkBatch(table.origin, *forth, allow_ids, is_crawl))
    if {"undirected", "mutual"} & set(kinds):
        both = [
            row for row, kind in enumerate(pick(kinds, rows)) if kind in ("undirected", "mutual")
        ]
        back = pick(ends[1], both), pick(ends[0], both), pick_rows(columns, both)
        inventory.links.append(LinkBatch(table.origin, *back, allow_ids))


def _check_short_rows(
    table: Table, roles: LinkRoles, sources: list[str], allow_ids: bool, inventory: Inventory
) -> None:
    """Refuse a line that lacks an end. A note among URLs is skipped later, and counted."""
    for line, width, row in table.short_rows:
        is_link = allow_ids or canonical_url(sources[row])
        has_ends = all(table.columns[column][row].strip() for column in roles)
        if is_link and not (has_ends and table.has_header):
            raise wrong_width(table.origin, line, width, len(table.columns))
    inventory.skip("short lines, filled with empty cells", len(table.short_rows))


def _with_dicts_spread(table: Table, columns: Columns) -> Columns:
    """Give a column to each key of the dicts that networkx writes after an edge's ends."""
    last = next(reversed(columns), "")
    if table.has_header or not last or not all(as_key(c)[:1] == "{" for c in columns[last]):
        return columns
    parsed: dict[str, Any] = {}
    for row, cell in enumerate(cells := columns.pop(last)):
        try:
            if cell not in parsed:
                parsed[cell] = dict(literal_eval(_NUMPY_SCALAR.sub(r"\1", cell)))
        except (ValueError, TypeError, SyntaxError, RecursionError, MemoryError) as error:
            raise InputError(
                f"{table.place(row)}: {quoted(cell)} is no dict of plain values. Write the list "
                "again with data=['weight']."
            ) from error
    return columns | sparse_columns_of([parsed[cell] for cell in cells])


def _check_weights(table: Table, weights: Sequence[Any]) -> None:
    """Refuse a stray cell among numbers, which would make text of them all."""
    if str in set(map(type, weights)):
        strays = [
            row for row, w in enumerate(weights) if not (is_missing(w) or _is_weight(as_key(w)))
        ]
        if strays and 2 * len(strays) <= sum(w is not None for w in weights):
            raise InputError(
                f"{table.place(strays[0])}: the weight {quoted(weights[strays[0]])} is no number. "
                "Mend it, or empty it to have it count as 1."
            )


def _is_weight(text: str) -> bool:
    return isinstance(parse_column("weight", [text], None)[0], int | float)


def _renamed(table: Table, roles: LinkRoles) -> dict[str, str]:
    others = [name for name in table.columns if name not in roles]
    if not table.has_header:
        return _unnamed_columns(table, others)
    wanted = {
        "count": ("count",),
        "kind": ("kind",),
        "weight": names.WEIGHT,
        "source.title": names.SOURCE_TITLE,
        "target.title": names.TARGET_TITLE,
    }
    return {column: name for name, known in wanted.items() for column in named(others, known)[:1]}


def _unnamed_columns(table: Table, others: list[str]) -> dict[str, str]:
    """KONECT and most edge lists have a weight, then a time. Web archives have the date first."""
    samples = {name: list(map(as_key, table.sample(name))) for name in others}
    dated = [name for name in others if all(map(is_full_date, samples[name]))][:1]
    rest = [name for name in others if name not in dated]
    renamed = dict.fromkeys(dated, "time")
    if all(
        2 * sum(map(_is_weight, samples[name])) >= sum(map(bool, samples[name])) for name in rest
    ):
        return renamed | dict(zip(rest, ("weight", "time")[: 2 - len(dated)], strict=False))
    return renamed | ({rest[0]: "anchor"} if dated and len(rest) == 1 else {})


def is_undirected(table: Table) -> bool:
    """Read the first comment of a KONECT or SNAP file."""
    first = " ".join(next(iter(table.comments), "").lower().split())
    if re.match(r"% ?bip\b", first):
        raise InputError(
            f"{table.origin}: is a bipartite graph, whose two columns number different things. "
            "Put a letter before the ids of one column, and remove the first line."
        )
    return bool(re.match(r"% ?sym\b|# ?undirected\b", first))


def _link_types(table: Table) -> list[str]:
    """Return each row's type, from the column of that name or one that begins the table."""
    first = list(table.columns)[:1]
    marked = [n for n in first if _HYPERLINKS & {plain_name(as_key(c)) for c in table.sample(n)}]
    for column in named(table.columns, names.LINK_TYPE) + marked:
        return [plain_name(as_key(cell)) for cell in table.columns[column]]
    return []


def _link_rows(
    table: Table,
    roles: LinkRoles,
    ends: tuple[list[str], list[str]],
    kinds: list[str],
    options: ReadOptions,
    inventory: Inventory,
) -> tuple[Sequence[int], bool]:
    """Return the rows that are links between pages, and whether a crawler wrote them."""
    (sources, targets), seen = ends, set(kinds)
    marks_hyperlinks = bool(seen & _HYPERLINKS)
    # In a backlink export, "text" and "image" are kinds of anchor, and both are links.
    is_backlinks = "text" in seen or plain_name(roles.source).startswith("referring")
    wanted = _HYPERLINKS if marks_hyperlinks else seen if is_backlinks else seen - _RESOURCES
    status = status_column(table, by_content=marks_hyperlinks)
    if status and any(map(_REDIRECT.search, seen)):
        # A row's status is its target's, so a redirect's own is on the links that lead to it.
        for target, cell in set(zip(targets, map(as_key, table.columns[status]), strict=True)):
            if why_no_page(cell, None) == REDIRECTS:
                inventory.note_permanence(target, is_permanent(cell))
    if options.keep_non_pages:
        for source, target, kind in zip(sources, targets, kinds, strict=False):
            if kind not in wanted and _REDIRECT.search(kind):
                inventory.note_redirect(source, target)
    if options.keep_non_pages or not (status or marks_hyperlinks or seen - wanted):
        return range(len(sources)), False
    rows, answered = [], set()
    for row, target in enumerate(targets):
        code = status_code(table.columns[status][row]) if status else None
        if kinds and kinds[row] and kinds[row] not in wanted:
            if _REDIRECT.search(kinds[row]):
                inventory.reject(sources[row], REDIRECTS, target)
            else:
                inventory.skip("references that are no hyperlinks")
            continue
        rows.append(row)
        # 0 stands for a target that was not fetched, which is a page all the same.
        reason = why_no_page(code or None, None)
        if reason and canonical_url(target) not in inventory.non_pages:
            inventory.reject(target, reason, status=code)
        elif code and not reason:
            answered.add(target)
    # A crawler checks the status of other sites' pages too, but does not crawl them.
    hosts = {host_of(canonical_url(source) or "") for source in set(sources)}
    own = (url for url in answered if host_of(canonical_url(url) or "") in hosts)
    inventory.confirm(url for url in own if not is_asset_url(url))
    return rows, True


def _read_end_pages(
    origin: str, ends: list[Sequence[str]], columns: Columns, allow_ids: bool, inventory: Inventory
) -> None:
    """Move ``source.`` and ``target.`` columns to pages, and list pages that have no link."""
    pages: dict[str, dict[str, Any]] = {
        source: {} for source, target in zip(*ends, strict=True) if not target.strip()
    }
    for keys, prefix in zip(ends, ("source.", "target."), strict=True):
        for name in [name for name in columns if name.startswith(prefix)]:
            for key, value in zip(keys, columns.pop(name), strict=True):
                if value is not None:
                    pages.setdefault(key, {}).setdefault(name.removeprefix(prefix), value)
    if pages:
        by_name = columns_of(list(pages.values()))
        inventory.pages.append(PageBatch(origin, list(pages), by_name, allow_ids=allow_ids))
