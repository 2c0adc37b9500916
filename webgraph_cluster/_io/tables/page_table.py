"""Tables with a row for each page: URL lists, crawler exports and analytics."""

from collections.abc import Mapping, Sequence
from typing import Any

from ..._graph.values import as_key
from ..._urls.identity import resolve
from ..batches import Columns, Findings, LinkBatch, PageBatch, columns_of, mostly_urls
from ..non_pages import ASSETS, ERRORS, MEDIA_TYPE, is_asset_url, status_code, why_no_page
from ..options import ReadOptions
from . import column_names as names
from .attributes import addresses, attributes, pick, pick_rows
from .cells import from_json
from .column_names import named
from .roles import PageRoles
from .table import Table

# advertools joins the items of a list with this.
_JOINT = "@@"
_LINK_DETAILS = {"links_text": "anchor", "links_nofollow": "nofollow"}


def read_page_table(table: Table, roles: PageRoles, options: ReadOptions, found: Findings) -> None:
    """Add a table's pages to `found`, with any links that its rows list."""
    keys = addresses(table, roles.key, options.base_url)
    media = next((name for name in table.columns if _holds_media_types(table.sample(name))), None)
    others = [name for name in table.columns if name not in (roles.key, media)]
    outlinks = next((n for n in named(others, names.OUTLINKS) if _holds_lists(table, n)), None)
    wanted = {"title": names.TITLE, "text": names.TEXT, "label": names.LABEL}
    renamed = {
        column: attribute
        for attribute, known in (wanted | {"embedding": names.EMBEDDING}).items()
        for column in named(others, known)[:1]
    }
    used = [roles.key, outlinks, *(_LINK_DETAILS if outlinks else ())]
    if roles.id and not table.has_header:
        renamed[roles.id] = "id"
    columns = attributes(table, used, renamed)
    found.skip("short lines, filled with empty cells", len(table.short_rows))
    rows = range(len(keys)) if options.keep_non_pages else _page_rows(table, keys, media, found)
    ids = list(map(as_key, pick(table.columns[roles.id], rows))) if roles.id else []
    allow_ids = not mostly_urls(keys)
    batch = PageBatch(table.origin, pick(keys, rows), pick_rows(columns, rows), ids, allow_ids)
    found.pages.append(batch)
    for column in named(others, names.REDIRECTED_FROM):
        for row in rows:
            for earlier in _items(table.columns[column][row]):
                found.reject(as_key(earlier), "redirects", keys[row])
    if outlinks:
        _read_outlinks(table, outlinks, keys, rows, options, found)


def status_column(table: Table, by_content: bool) -> str | None:
    """Return the column of HTTP status codes."""
    for name in [*named(table.columns, names.STATUS), *(table.columns if by_content else ())]:
        codes = [status_code(cell) for cell in table.sample(name) if as_key(cell).strip()]
        is_named = bool(named([name], names.STATUS))
        fitting = sum(code is not None for code in codes)
        if any(codes) and (2 * fitting > len(codes) if is_named else _are_common(codes)):
            return name
    return None


def _are_common(codes: list[int | None]) -> bool:
    common = {
        0,
        200,
        204,
        301,
        302,
        303,
        304,
        307,
        308,
        400,
        401,
        403,
        404,
        410,
        429,
        500,
        502,
        503,
    }
    return 200 in codes and sum(code in common for code in codes) >= 0.95 * len(codes)


def _holds_media_types(cells: list[Any]) -> bool:
    filled = [cell for cell in cells if isinstance(cell, str) and cell.strip()]
    return 2 * sum(bool(MEDIA_TYPE.match(cell)) for cell in filled) > len(filled)


def _page_rows(table: Table, keys: list[str], media: str | None, found: Findings) -> Sequence[int]:
    """Return the rows that are pages, and record the others."""
    status = status_column(table, by_content=media is not None)
    error = next(iter(named(table.columns, names.ERROR)), None)
    if not (status or media or error):
        return range(len(keys))
    redirect = next(iter(named(table.columns, names.REDIRECT)), None)
    cells = [
        table.columns[n] if n else [None] * len(keys) for n in (status, media, error, redirect)
    ]
    rows = []
    for row, (key, code, media_type, fault, moved) in enumerate(zip(keys, *cells, strict=True)):
        reason = why_no_page(code, media_type)
        if not reason and status and not as_key(media_type) and is_asset_url(key):
            reason = ASSETS
        # A column of errors may also be an audit's count of faults on a good page.
        has_failed = isinstance(fault, str) and fault.strip() and not fault.strip().isdigit()
        if (
            not reason
            and has_failed
            and status_code(code) is None
            and (status or not table.is_text)
        ):
            reason = ERRORS
        if reason:
            found.reject(key, reason, as_key(moved) and resolve(key, as_key(moved)))
        else:
            rows.append(row)
    return rows


def _holds_lists(table: Table, column: str) -> bool:
    return any(
        isinstance(cell, list | tuple) or (isinstance(cell, str) and "/" in cell)
        for cell in table.columns[column]
    )


def _items(cell: Any) -> Sequence[Any]:
    if isinstance(cell, str) and cell.startswith("["):
        cell = from_json(cell)
    if isinstance(cell, list | tuple):
        return cell
    return as_key(cell).split(_JOINT) if as_key(cell) else []


def _read_outlinks(
    table: Table,
    column: str,
    keys: list[str],
    rows: Sequence[int],
    options: ReadOptions,
    found: Findings,
) -> None:
    sources, targets, records = [], [], []
    for row in rows:
        details = {
            attribute: _items(table.columns[name][row])
            for name, attribute in _LINK_DETAILS.items()
            if name in table.columns
        }
        for place, item in enumerate(_items(table.columns[column][row])):
            record = {name: items[place] for name, items in details.items() if place < len(items)}
            if isinstance(item, Mapping):
                record = dict(item)
                item = record.pop(next(iter(named(record, names.URL)), ""), None)
            target = resolve(keys[row], as_key(item))
            if is_asset_url(target) and not options.keep_non_pages:
                found.skip(f"links to {ASSETS}")
                continue
            sources.append(keys[row])
            targets.append(target)
            records.append(record)
    columns: Columns = {
        name: [{"True": True, "False": False, "": None}.get(str(v), v) for v in values]
        for name, values in columns_of(records).items()
    }
    found.links.append(LinkBatch(table.origin, sources, targets, columns))
