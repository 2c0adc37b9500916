"""Tables with a row for each page: URL lists, crawler exports and analytics."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any

from ..._graph.values import as_key, is_number
from ..._support.credentials import scrubbed
from ..._support.errors import InputError, quoted
from ..._text.column_labels import plain_name
from ..._urls.identity import canonical_url, resolve
from ..crawls.html_text import without_markup
from ..metrics import counts_requests, is_additive
from ..non_pages import (
    ASSETS,
    ERRORS,
    MEDIA_TYPE,
    REDIRECTS,
    is_asset_url,
    is_code_url,
    is_permanent,
    is_site_file,
    status_code,
    why_no_page,
)
from ..options import ReadOptions
from ..source_rows import (
    Columns,
    Inventory,
    LinkBatch,
    PageBatch,
    mostly_urls,
    sparse_columns_of,
)
from . import column_names as names
from .attributes import (
    addresses,
    attributes,
    is_summary,
    mostly_paths,
    pick,
    pick_rows,
    with_anchors,
)
from .cells import from_json
from .column_names import named
from .content_columns import content_columns
from .exports import row_exports
from .roles import PageRoles
from .table import Table
from .url_lists import has_several_urls

# advertools joins the items of a list with this.
_LIST_SEPARATOR = "@@"
_BETWEEN_URLS = re.compile(r"[,;|\s]+(?=https?://)|,(?=/)")
_QUOTED = re.compile(r"'([^']*)'|\"([^\"]*)\"")
_COMMON_CODES = frozenset(
    {0, 200, 204, *range(301, 305), 307, 308, *range(400, 411), 429, *range(500, 505)}
)
_LINK_DETAILS = {"links_text": "anchor", "links_nofollow": "nofollow"}


def read_page_table(
    table: Table, roles: PageRoles, options: ReadOptions, inventory: Inventory
) -> Sequence[int]:
    """Add a table's pages to `inventory`, with any links that they list, and return their rows."""
    keys = addresses(table, roles.key, None if roles.host else options.base_url)
    if any(several := list(map(has_several_urls, map(str, table.columns[roles.key])))):
        row = several.index(True)
        raise InputError(
            f"{table.place(row)}: a cell of {roles.key!r} has several URLs. Give each its own row."
        )
    if roles.host:
        keys = _on_hosts(list(map(as_key, table.columns[roles.host])), keys, options.base_url)
    media = next((name for name in table.columns if _holds_media_types(table.sample(name))), None)
    others = [name for name in table.columns if name not in (roles.key, media)]
    outlinks = next((n for n in named(others, names.OUTLINKS) if _holds_lists(table, n)), None)
    used = [roles.key, outlinks, *(_LINK_DETAILS if outlinks else ())]
    renamed = content_columns(
        table, roles, [n for n in others if n not in used], options, inventory
    )
    columns = without_markup(attributes(table, used, renamed), inventory)
    inventory.skip("short lines, filled with empty cells", len(table.short_rows))
    rows = range(len(keys)) if options.keep_non_pages else _page_rows(table, keys, media, inventory)
    traffic = any(map(is_additive, columns))
    is_crawl = bool(media or status_column(table, by_content=False))
    exports = row_exports(table, keys, columns, is_crawl)
    if traffic and not (is_crawl or options.keep_non_pages):
        rows = _without_assets(keys, columns, rows, inventory)
    if traffic and len(rows) < len(keys):
        rest = sorted(set(range(len(keys))).difference(rows))
        rejected = PageBatch(table.origin, pick(keys, rest), pick_rows(columns, rest))
        inventory.pages.append(replace(rejected, is_rejected=True, exports=pick(exports, rest)))
    if traffic or mostly_paths(keys):
        rows = _without_summaries(table.origin, keys, rows, inventory)
    ids = list(map(as_key, pick(table.columns[roles.id], rows))) if roles.id else []
    allow_ids = not mostly_urls(pick(keys, rows))
    batch = PageBatch(table.origin, pick(keys, rows), pick_rows(columns, rows), ids, allow_ids)
    inventory.pages.append(replace(batch, exports=pick(exports, rows)))
    for column in named(others, names.REDIRECTED_FROM):
        _read_redirect_chains(table, column, keys, rows, inventory)
    if outlinks:
        _read_outlinks(table, outlinks, keys, rows, options, inventory)
    return rows


def _read_redirect_chains(
    table: Table, column: str, keys: list[str], rows: Sequence[int], inventory: Inventory
) -> None:
    """Record each step by which a crawler came to a page, since each has a status of its own."""
    statuses = [table.columns[name] for name in named(table.columns, names.REDIRECT_STATUSES)]
    for row in rows:
        steps = list(map(as_key, _items(table.columns[column][row])))
        for url, following in pairwise([*steps, keys[row]]):
            inventory.reject(url, REDIRECTS, following)
        if steps and statuses:
            for url, status in zip(steps, _items(statuses[0][row]), strict=False):
                inventory.note_permanence(url, is_permanent(status))


def _on_hosts(hosts: list[str], paths: list[str], base_url: str | None) -> list[str]:
    scheme = "http" if (base_url or "").lower().startswith("http:") else "https"

    def url_of(host: str, path: str) -> str:
        if not path.startswith("/"):
            return path
        if canonical_url(host):
            return f"{scheme}://{host.strip()}{path}"
        return resolve(base_url or "", path)

    return list(map(url_of, hosts, paths))


def _without_assets(
    keys: list[str], columns: Columns, rows: Sequence[int], inventory: Inventory
) -> Sequence[int]:
    """Drop the images that a report of traffic lists. A row with a title is a page."""
    titles = columns.get("title")
    counts = [] if counts_requests(columns) else [columns[n] for n in columns if is_additive(n)]

    def is_page(row: int) -> bool:
        # Searchers find images too, but nobody finds or views a script.
        is_visited = any(is_number(cells[row]) and cells[row] > 0 for cells in counts)
        return bool(titles and titles[row]) or (is_visited and is_code_url(keys[row]))

    assets = {row for row in rows if is_asset_url(keys[row]) and not is_page(row)}
    for row in sorted(assets):
        inventory.reject(keys[row], ASSETS)
    return [row for row in rows if row not in assets] if assets else rows


def _without_summaries(
    origin: str, keys: list[str], rows: Sequence[int], inventory: Inventory
) -> Sequence[int]:
    """Drop a report's totals and, in a column of paths, any other cell that is no address."""
    are_paths = mostly_paths(keys)

    def is_page(key: str) -> bool:
        is_address = key.lstrip().startswith("/") or bool(canonical_url(key))
        return not is_summary(key) and (is_address or not are_paths)

    others = [keys[row] for row in rows if not is_page(keys[row])]
    if not others:
        return rows
    inventory.skip(
        "rows of a report that are no page", len(others), f"first in {origin}: {quoted(others[0])}"
    )
    return [row for row in rows if is_page(keys[row])]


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
    return 200 in codes and sum(code in _COMMON_CODES for code in codes) >= 0.95 * len(codes)


def _holds_media_types(cells: list[Any]) -> bool:
    filled = [cell for cell in cells if isinstance(cell, str) and cell.strip()]
    return 2 * sum(bool(MEDIA_TYPE.match(cell)) for cell in filled) > len(filled)


def _page_rows(
    table: Table, keys: list[str], media: str | None, inventory: Inventory
) -> Sequence[int]:
    """Return the rows that are pages, and record the others."""
    status = status_column(table, by_content=media is not None)
    error = next(iter(named(table.columns, names.ERROR)), None)
    if not (status or media or error):
        return range(len(keys))
    redirect = next(iter(named(table.columns, names.REDIRECT)), None)
    cells = [
        table.columns[n] if n else [None] * len(keys) for n in (status, media, error, redirect)
    ]
    rows, is_refresh = [], bool(status and redirect and plain_name(redirect) != "location")
    for row, (key, code, media_type, fault, moved) in enumerate(zip(keys, *cells, strict=True)):
        # An archive's "warc/revisit" repeats an earlier response, whatever that was.
        media_type = media_type if MEDIA_TYPE.match(as_key(media_type)) else None
        reason = why_no_page(code, media_type)
        # A page that answers, and then sends its reader on by a refresh or a script.
        if not reason and is_refresh and as_key(moved):
            leads_to = canonical_url(resolve(key, as_key(moved)))
            reason = REDIRECTS if leads_to not in (None, canonical_url(key)) else None
        if not reason and (
            is_site_file(key) or (status and not as_key(media_type) and is_asset_url(key))
        ):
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
        if reason == REDIRECTS:
            inventory.note_permanence(key, is_permanent(code) or status_code(code) == 200)
        if reason:
            destination = resolve(key, as_key(moved)) if as_key(moved) else ""
            inventory.reject(key, reason, destination, status_code(code))
        else:
            rows.append(row)
            if status_code(code) or media_type:
                inventory.confirm([key])
    return rows


def _holds_lists(table: Table, column: str) -> bool:
    return any(
        isinstance(cell, list | tuple) or (isinstance(cell, str) and "/" in cell)
        for cell in table.columns[column]
    )


def _items(cell: Any) -> Sequence[Any]:
    """Return a cell's list, which a CSV file may hold as JSON, as Python or joined."""
    if isinstance(cell, str) and cell.startswith("["):
        cell = from_json(cell)
    if isinstance(cell, str) and cell.startswith("['"):
        return [single or double for single, double in _QUOTED.findall(cell)]
    if isinstance(cell, list | tuple):
        return cell
    text = as_key(cell)
    if not text:
        return []
    return text.split(_LIST_SEPARATOR) if _LIST_SEPARATOR in text else _BETWEEN_URLS.split(text)


def _read_outlinks(
    table: Table,
    column: str,
    keys: list[str],
    rows: Sequence[int],
    options: ReadOptions,
    inventory: Inventory,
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
            sources.append(keys[row])
            targets.append(resolve(keys[row], as_key(item)))
            records.append(record)
    columns: Columns = {
        name: [{"True": True, "False": False, "": None}.get(str(v), scrubbed(v)) for v in values]
        for name, values in sparse_columns_of(records).items()
    }
    with_anchors(columns)
    is_crawl = not options.keep_non_pages
    inventory.links.append(LinkBatch(table.origin, sources, targets, columns, is_crawl=is_crawl))
