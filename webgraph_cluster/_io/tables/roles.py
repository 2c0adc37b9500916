"""Which columns of a table hold its pages, or the two ends of its links."""

from typing import NamedTuple

from ..._graph.values import as_key
from ..._support.errors import InputError
from ..._text.names import plain_name
from ..._urls.hosts import is_reversed_hosts
from ..._urls.identity import canonical_url
from ..batches import mostly_urls
from ..options import ReadOptions
from . import column_names as names
from .column_names import named
from .table import Table


class PageRoles(NamedTuple):
    """A page table's column of URLs or ids, and the ids that links may use for it."""

    key: str
    id: str | None


class LinkRoles(NamedTuple):
    """An edge list's two columns."""

    source: str
    target: str


def find_roles(table: Table, options: ReadOptions) -> PageRoles | LinkRoles:
    """Find the columns by the user's word, else by their names, else by their content."""
    samples = {name: list(map(as_key, table.sample(name))) for name in table.columns}
    addresses = _address_columns(samples, options.base_url is not None)
    source, target, url = (
        _chosen(table, choice)
        for choice in (options.source_column, options.target_column, options.url_column)
    )
    if url and options.expect != "links" and not (source and target):
        return _page_roles(table, url, samples)
    if options.expect != "pages":
        among = addresses or list(table.columns)
        source = source or _first(named(among, names.SOURCE), but=target)
        target = target or _first(named(among, names.TARGET), but=source)
        if source and target:
            return LinkRoles(source, target)
        by_name = [_first(named(table.columns, role)) for role in (names.SOURCE, names.TARGET)]
        if by_name[0] and by_name[1] and not named(addresses, names.URL):
            return LinkRoles(by_name[0], by_name[1])
    asked = options.source_column is not None or options.target_column is not None
    if options.expect != "links" and (url := _first(named(addresses, names.URL))):
        return _page_roles(table, url, samples)
    addresses = _without_echoes(addresses, samples)
    if len(addresses) == 1 and options.expect != "links":
        return _page_roles(table, addresses[0], samples)
    if len(addresses) == 2 and options.expect != "pages":
        first, second = addresses
        is_sure = options.expect or source or target or not table.has_header
        if is_sure or (_share_pages(samples[first], samples[second]) and not asked):
            is_reversed = source == second or target == first
            return LinkRoles(second, first) if is_reversed else LinkRoles(first, second)
    if len(addresses) > 1 and (table.has_header or options.expect == "pages"):
        raise InputError(
            f"{table.origin}: several columns hold URLs: {_listed(addresses)}. Choose with "
            "url_column= for a table of pages, or source_column= and target_column= for links."
        )
    return _roles_by_place(table, options, samples, addresses)


def _address_columns(samples: dict[str, list[str]], with_paths: bool) -> list[str]:
    """Return the columns of full URLs or, if there are none, those of bare hosts and paths."""
    filled = {name: [cell for cell in cells if cell.strip()] for name, cells in samples.items()}
    found = [
        name
        for name, cells in filled.items()
        if mostly_urls(cells)
        or is_reversed_hosts(cells)
        or (with_paths and 2 * sum(cell.startswith("/") for cell in cells) > len(cells))
    ]
    full = [name for name in found if any("://" in c or c[0] == "/" for c in filled[name])]
    keyed = named(found, names.URL[:4] + names.SOURCE + names.TARGET)
    return [name for name in found if name in full or name in keyed or not full]


def _without_echoes(addresses: list[str], samples: dict[str, list[str]]) -> list[str]:
    """Drop columns that mostly repeat the first or are empty, such as canonical and redirect."""
    if len(addresses) < 2:
        return addresses
    urls = {name: list(map(canonical_url, samples[name])) for name in addresses}
    first = urls[addresses[0]]
    return addresses[:1] + [
        name
        for name in addresses[1:]
        if 2 * sum(b not in (None, a) for a, b in zip(first, urls[name], strict=True)) >= len(first)
        or len(samples) == 2
    ]


def _share_pages(sources: list[str], targets: list[str]) -> bool:
    return len({*sources, *targets}) < len(sources) + len(targets)


def _roles_by_place(
    table: Table, options: ReadOptions, samples: dict[str, list[str]], addresses: list[str]
) -> PageRoles | LinkRoles:
    columns = list(table.columns)
    key = _first(named(columns, names.URL[:1] + names.ID + names.URL))
    if options.expect == "pages" or (key and options.expect != "links"):
        return PageRoles(key or columns[0], None)
    are_numbers = all(cell.strip().isdigit() for name in columns[:2] for cell in samples[name])
    are_names = not any(" " in cell.strip() for name in columns[:2] for cell in samples[name])
    is_plain = not table.has_header and are_names
    if len(columns) > 1 and len(addresses) > 1:
        return LinkRoles(*addresses[:2])
    if len(columns) > 1 and (is_plain or (len(columns) <= 3 and are_numbers)):
        return LinkRoles(*columns[:2])
    if len(columns) > 1 and options.expect == "links" and not addresses:
        return LinkRoles(*columns[:2])
    if options.expect == "links":
        raise InputError(
            f"{table.origin}: an edge list needs two columns of URLs or ids, and this has "
            f"{_listed(columns)}. Name them with source_column= and target_column=, "
            "or use read() for a table of pages."
        )
    raise InputError(
        f"{table.origin}: no URLs were found in {_listed(columns)}. For paths, give base_url=; "
        "for ids, name the columns with url_column=, or source_column= and target_column=."
    )


def _page_roles(table: Table, key: str, samples: dict[str, list[str]]) -> PageRoles:
    first = next(iter(table.columns))
    is_numbered = not table.has_header and all(cell.strip().isdigit() for cell in samples[first])
    return PageRoles(key, _first([first] if is_numbered else named(table.columns, names.ID), key))


def _chosen(table: Table, choice: str | int | None) -> str | None:
    """Return the column that the user named, if this table has it."""
    columns = list(table.columns)
    if isinstance(choice, int):
        return columns[choice] if 0 <= choice < len(columns) else None
    if choice is None or choice in columns:
        return choice
    return _first(named(columns, (plain_name(choice),)))


def _first(columns: list[str], but: str | None = None) -> str | None:
    return next((column for column in columns if column != but), None)


def _listed(columns: list[str]) -> str:
    return ", ".join(map(repr, columns[:20])) + (" and more" if len(columns) > 20 else "")
