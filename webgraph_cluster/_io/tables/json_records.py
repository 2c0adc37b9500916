"""JSON and JSON Lines: records, URLs, or a graph of nodes and links."""

import json
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import pandas as pd

from ..._graph.dates import is_full_date, time_span
from ..._support.errors import InputError, quoted
from ..contents import MAX_PAGE_BYTES
from ..source_rows import Inventory, mostly_urls, sparse_columns_of
from . import column_names as names
from .bookmarks import is_bookmark_tree, json_bookmarks
from .column_names import header_evidence, named
from .records import frame_table, typed_table
from .table import Table, is_address

_WRAPPERS = ("pages", "urls", "results", "items", "data", "rows", "records", "entries")
_MAX_DEPTH = 4
_MAX_LENGTH_RATIO = 20


def json_values(text: str, origin: str, inventory: Inventory) -> Iterator[Any]:
    """Yield the values in `text`, however they are spread over lines."""
    decoder, position = json.JSONDecoder(strict=False), 0
    while (position := json.decoder.WHITESPACE.match(text, position).end()) < len(text):  # type: ignore[attr-defined]
        try:
            value, end = decoder.raw_decode(text, position)
        except (ValueError, RecursionError) as error:
            line = text.count("\n", 0, position) + 1
            if position and "\n" not in text[position:].strip():
                inventory.skip("last records that were cut off", 1, f"{origin}, line {line}")
                return
            raise InputError(
                f"{origin}, line {line}: is not valid JSON ({getattr(error, 'msg', 'too deep')}). "
                "Mend or remove the record that starts there."
            ) from error
        if end - position > MAX_PAGE_BYTES and isinstance(value, dict):
            inventory.skip(f"pages over {MAX_PAGE_BYTES >> 20} MiB")
        else:
            yield value
        position = end


def json_table(values: list[Any], origin: str) -> Table:
    """Return records or URLs as a table, from within whatever one object wraps them."""
    if len(values) == 1 and is_bookmark_tree(values[0]):
        values = list(json_bookmarks(values[0]))
    elif len(values) == 1 and isinstance(values[0], dict):
        if (frame := _by_column(values[0])) is not None:
            return frame_table(frame, origin)
        values = [_unwrapped(values[0], origin)]
    items = [item for value in values for item in (value if _is_array(value) else [value])]
    if items and all(isinstance(item, list) for item in items):
        if max(map(len, items)) > _MAX_LENGTH_RATIO * min(map(len, items)):
            raise InputError(
                f"{origin}: holds lists of very different lengths. Give records instead."
            )
        header = items.pop(0) if header_evidence(map(str, items[0])) > 1 else ()
        frame = pd.DataFrame(items, dtype=object)
        return frame_table(frame.rename(columns=dict(enumerate(header))), origin)
    records = [_flat(item) if isinstance(item, dict) else {"url": item} for item in items]
    return typed_table(origin, sparse_columns_of(records))


def _flat(record: dict[str, Any]) -> dict[str, Any]:
    """Lift the fields that scrapers keep under "metadata", and WordPress under "rendered"."""
    if isinstance(record.get("metadata"), dict) and not named(record, names.URL):
        record = record["metadata"] | {k: v for k, v in record.items() if k != "metadata"}
    return {name: _bare(value) for name, value in record.items()}


def _bare(value: Any) -> Any:
    # Bing's dates would pass for paths.
    if isinstance(value, str) and value.startswith("/Date(") and is_full_date(value):
        return str(pd.Timestamp(time_span(value)[0], unit="s").round("D").date())
    return value.get("rendered", value) if isinstance(value, dict) else value


def _by_column(document: dict[str, Any]) -> pd.DataFrame | None:
    """Return a table that is written column by column, or split from its header, as by pandas."""
    with suppress(TypeError, ValueError):
        if isinstance(document.get("columns"), list) and "data" in document:
            return pd.DataFrame(document["data"], columns=document["columns"], dtype=object)
        cells = [list(v.values()) if isinstance(v, dict) else v for v in document.values()]
        is_table = all(isinstance(c, list) and len(c) == len(cells[0]) for c in cells)
        if (
            is_table
            and any(c and all(isinstance(v, str) for v in c) for c in cells)
            and named(document, names.URL + names.SOURCE)
        ):
            return pd.DataFrame(dict(zip(document, cells, strict=True)), dtype=object)
    return None


def _unwrapped(document: dict[str, Any], origin: str) -> Any:
    """Return the list of pages in an object, or the object itself if it is one page."""
    if mostly_urls(list(document)) and any("/" in key for key in document):
        return [_record_of(url, value) for url, value in document.items()]
    lists = dict(_lists_of_pages(document, ()))
    if named(document, names.URL[:2]):
        lists = {path: found for path, found in lists.items() if path[0].lower() in _WRAPPERS}
    if len(lists) > 1:
        paths = ", ".join(quoted(".".join(path)) for path in list(lists)[:10])
        raise InputError(f"{origin}: holds several lists of pages: {paths}. Save one as a file.")
    return next(iter(lists.values()), document)


def _record_of(url: str, value: Any) -> dict[str, Any]:
    if isinstance(value, dict):
        return value | {"url": url}
    return {"url": url, "links" if isinstance(value, list) else "value": value}


def _lists_of_pages(
    document: dict[str, Any], path: tuple[str, ...]
) -> Iterator[tuple[tuple[str, ...], list[Any]]]:
    for key, value in document.items():
        if isinstance(value, dict) and len(path) < _MAX_DEPTH:
            yield from _lists_of_pages(value, (*path, key))
        elif isinstance(value, list) and any(map(_names_a_page, value[:20])):
            yield (*path, key), value


def _names_a_page(item: Any) -> bool:
    if not isinstance(item, dict):
        return isinstance(item, str) and is_address(item)
    values = _flat(item).values()
    cells = (
        cell for value in values for cell in (value[:5] if isinstance(value, list) else [value])
    )
    return any(isinstance(cell, str) and is_address(cell) for cell in cells)


def _is_array(value: Any) -> bool:
    is_pair = isinstance(value, list) and len(value) == 2 and all(type(v) is int for v in value)
    return isinstance(value, list) and not is_pair
