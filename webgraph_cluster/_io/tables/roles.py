"""Which columns of a table hold its pages, or the two ends of its links."""

import re
from functools import cached_property
from typing import NamedTuple

from ..._graph.dates import is_full_date
from ..._graph.values import as_key
from ..._support.errors import InputError, option
from ..._urls.hosts import is_reversed_hosts
from ..._urls.identity import canonical_url, host_of
from ..metrics import is_metric
from ..non_pages import is_asset_url
from ..options import ReadOptions
from ..source_rows import mostly_urls
from . import column_names as names
from .attributes import mostly_paths
from .column_names import named
from .table import Table

_QUANTITY = re.compile(r"[-+<>(]?[\d.,]+[%)]?")
_PAGE_OPTION = option("url_column")
_LINK_OPTIONS = f"{option('source_column')} and {option('target_column')}"


class NoPagesError(InputError):
    """A table with no column of pages, which a workbook or an archive may hold beside others."""


class PageRoles(NamedTuple):
    """A page table's column of URLs or ids, and the ids that links may use for it."""

    key: str
    id: str | None
    host: str | None = None  # the column that completes a key of bare paths

    def __str__(self) -> str:
        return f"pages in {self.key!r}" + (f" on the hosts in {self.host!r}" if self.host else "")


class LinkRoles(NamedTuple):
    """An edge list's two columns."""

    source: str
    target: str

    def __str__(self) -> str:
        return f"links from {self.source!r} to {self.target!r}"


def find_roles(table: Table, options: ReadOptions) -> PageRoles | LinkRoles:
    """Find the columns by the user's options, else by their headings, else by their content."""
    finder = _RoleFinder(table, options)
    if not table.has_header and len(table) and _is_matrix(finder.samples):
        raise InputError(f"{table.origin}: is an adjacency matrix. Export it as an edge list.")
    return (
        finder.pages_by_option()
        or finder.links_by_option_or_heading()
        or finder.paths_on_hosts()
        or finder.pages_by_heading()
        or finder.by_content()
    )


class _RoleFinder:
    """The steps of `find_roles`. Each but the last returns None if the table does not fit it."""

    def __init__(self, table: Table, options: ReadOptions) -> None:
        self.table, self.options = table, options
        self.samples = {name: list(map(as_key, table.sample(name))) for name in table.columns}
        self.addresses = _address_columns(self.samples, options.base_url is not None)
        source = names.chosen(table.columns, options.source_column)
        target = names.chosen(table.columns, options.target_column)
        self.has_chosen_ends = bool(source and target)
        self.expects_links = options.expect == "links" or bool(source or target)
        among = self.addresses or list(table.columns)
        self.source = source or _first(named(among, names.SOURCE), but=target)
        self.target = target or _first(named(among, names.TARGET), but=self.source)

    def pages_by_option(self) -> PageRoles | None:
        """Take the column that the user named with ``url_column``."""
        url = names.chosen(self.table.columns, self.options.url_column)
        if not url or self.options.expect == "links" or self.has_chosen_ends:
            return None
        return _page_roles(self.table, url, self.samples)

    def links_by_option_or_heading(self) -> LinkRoles | None:
        """Take the two columns that the user named, or that have headings such as From and To."""
        if self.options.expect == "pages":
            return None
        if self.source and self.target:
            return LinkRoles(self.source, self.target)
        # The ends may be ids, while some other column holds URLs.
        source = _first(named(self.table.columns, names.SOURCE))
        target = _first(named(self.table.columns, names.TARGET))
        if source and target and not named(self.addresses, names.URL):
            return LinkRoles(source, target)
        return _page_and_link(self.addresses, self.samples)

    def paths_on_hosts(self) -> PageRoles | None:
        """Take a column of paths and a column of hosts, which together make the pages' URLs."""
        if self.expects_links:
            return None
        samples, first = self.samples, next(iter(self.samples), "")
        paths = [name for name in self._likely_pages if mostly_paths(samples[name])]
        begins_with_hosts = not self.table.has_header and "/" not in "".join(samples[first])
        hosts = [first] if begins_with_hosts else named(samples, names.HOST)
        hosts = [name for name in hosts if mostly_urls(samples[name])]
        if not paths or not hosts:
            return None
        return PageRoles((named(paths, names.PATH + names.URL) or paths)[0], None, hosts[0])

    def pages_by_heading(self) -> PageRoles | None:
        """Take a column of addresses that has a heading such as URL or Page."""
        url = _first(named(self._candidates(), names.URL + names.PATH))
        if not url or self.options.expect == "links":
            return None
        return _page_roles(self.table, url, self.samples)

    def by_content(self) -> PageRoles | LinkRoles:
        """Take one column of addresses for pages and two for links, or else look for ids."""
        options, samples, addresses = self.options, self.samples, self._candidates()
        if options.has_siblings and not options.expect:
            addresses = [name for name in addresses if any("/" in cell for cell in samples[name])]
        addresses = _without_repeats(addresses, samples)
        if len(addresses) > 1:
            return self._links_among(addresses)
        if addresses and options.expect != "links":
            return self._pages_in(addresses[0])
        return _roles_by_place(self.table, options, samples, addresses)

    @cached_property
    def _likely_pages(self) -> list[str]:
        return _page_columns(self.samples, self.addresses)

    def _candidates(self) -> list[str]:
        """Return the columns of addresses, less those that a table of pages has beside its own."""
        if self.expects_links:
            return self.addresses
        return [name for name in self._likely_pages if name in self.addresses]

    def _pages_in(self, column: str) -> PageRoles:
        are_assets = _are_assets(self.samples[column])
        if are_assets and len(self.samples) > 1 and names.is_beside_page(column):
            raise NoPagesError(
                f"{self.table.origin}: the only URLs are the pictures in {column!r}. Add a column "
                f"of the pages' URLs, or name one with {_PAGE_OPTION}."
            )
        return _page_roles(self.table, column, self.samples)

    def _links_among(self, addresses: list[str]) -> LinkRoles:
        table, samples, (first, second) = self.table, self.samples, addresses[:2]
        if self.options.expect != "pages" and (len(addresses) == 2 or not table.has_header):
            is_edge_list = not table.has_header and _ends(samples) == [first, second]
            if self.expects_links or is_edge_list or _are_links(samples[first], samples[second]):
                is_reversed = self.source == second or self.target == first
                return LinkRoles(second, first) if is_reversed else LinkRoles(first, second)
        raise InputError(
            f"{table.origin}: several columns hold URLs: {_listed(addresses)}. Choose with "
            f"{_PAGE_OPTION} for a table of pages, or {_LINK_OPTIONS} for links."
        )


def _address_columns(samples: dict[str, list[str]], with_paths: bool) -> list[str]:
    """Return the columns of full URLs or, if there are none, those of bare hosts and paths."""
    filled = {name: [cell for cell in cells if cell.strip()] for name, cells in samples.items()}
    found = [
        name
        for name, cells in filled.items()
        if mostly_urls(cells) or is_reversed_hosts(cells) or (with_paths and mostly_paths(cells))
    ]
    full = [name for name in found if any("://" in c or c[0] == "/" for c in filled[name])]
    keyed = named(found, names.URL[:4] + names.SOURCE + names.TARGET)
    # Search terms and names may look like hosts, so an unnamed column of them must be nearly pure.
    pure = [n for n in found if mostly_urls(filled[n], 0.9) or is_reversed_hosts(filled[n])]
    hosts = found if len(samples) == 1 else pure + named(found, names.URL)
    hosts = [] if full else [name for name in hosts if not named([name], names.QUERY)]
    return [name for name in found if name in full + keyed + hosts]


def _page_columns(samples: dict[str, list[str]], addresses: list[str]) -> list[str]:
    """Return the columns that may hold the pages, among those of URLs and of paths.

    Pictures and referrers are never among them while there is another. A site's own paths beat
    URLs with no known heading, unless those name a different page of one site on each row.
    """
    paths = [name for name, cells in samples.items() if mostly_paths(cells)]
    found = [name for name in samples if name in addresses + paths]
    found = [name for name in found if not _is_beside_page(name, samples[name])] or found
    paths = [name for name in found if name in paths]
    urls = [name for name in found if name not in paths]
    if not paths:
        return urls
    urls = [name for name in urls if not named([name], names.HOST)]
    own = [name for name in urls if _are_one_sites_pages(samples[name])]
    if named(urls, names.URL):
        return urls
    if named(paths, names.PATH + names.URL) or not own:
        return paths
    # Paths that repeat beside pages that do not are their categories.
    return own + [name for name in paths if len(set(samples[name])) == len(samples[name])]


def _is_beside_page(name: str, cells: list[str]) -> bool:
    return _are_assets(cells) or names.is_beside_page(name)


def _are_assets(cells: list[str]) -> bool:
    # Most rows of a crawl may be assets too, but not all.
    return all(map(is_asset_url, filter(None, cells)))


def _are_one_sites_pages(cells: list[str]) -> bool:
    urls = {canonical_url(cell) or "" for cell in cells}
    return len(urls) == len(cells) and len(set(map(host_of, urls))) == 1 and "/" in cells[0]


def _is_matrix(samples: dict[str, list[str]]) -> bool:
    corner, *tops = (cells[0] for cells in samples.values())
    return not corner.strip() and len(tops) > 1 and set(tops) <= set(next(iter(samples.values())))


def _page_and_link(addresses: list[str], samples: dict[str, list[str]]) -> LinkRoles | None:
    """Find the columns of a table such as ``url,link``, whose rows are each one link."""
    target = _first(named(addresses, names.LINKED))
    source = _first(named(addresses, names.URL), but=target)
    if not source or not target or _repeats(samples[target], samples[source]):
        return None
    is_list = any("@@" in cell for cell in samples[target])  # as advertools joins a page's links
    if is_list or not _are_links(samples[source], samples[target]):
        return None
    return LinkRoles(source, target)


def _without_repeats(addresses: list[str], samples: dict[str, list[str]]) -> list[str]:
    """Drop the columns that repeat the first, unless the table has only two columns."""
    if len(addresses) < 2 or len(samples) == 2:
        return addresses
    first, *others = addresses
    return [first, *(name for name in others if not _repeats(samples[name], samples[first]))]


def _repeats(cells: list[str], pages: list[str]) -> bool:
    """Tell whether most cells are empty or name their row's own page, as canonical URLs do."""
    pairs = zip(map(canonical_url, cells), map(canonical_url, pages), strict=True)
    return 2 * sum(url not in (None, page) for url, page in pairs) < len(pages)


def _are_links(sources: list[str], targets: list[str]) -> bool:
    """In a graph a page has several links, or is at both ends. A table of pages has neither."""
    return len(set(sources)) < len(sources) or not set(sources).isdisjoint(targets)


def _ends(samples: dict[str, list[str]]) -> list[str]:
    """Return where an edge list has its ends: first, or after a date."""
    columns = list(samples)
    dates = samples[columns[0]]
    # Before ids, a date in digits alone may be an id itself.
    is_dated = (
        len(columns) > 2
        and all(map(is_full_date, dates))
        and (mostly_urls(samples[columns[2]]) or not any(map(str.isdigit, dates)))
    )
    return columns[1:3] if is_dated else columns[:2]


def _roles_by_place(
    table: Table, options: ReadOptions, samples: dict[str, list[str]], addresses: list[str]
) -> PageRoles | LinkRoles:
    """Find pages or links that are given as ids, in a table whose URLs do not settle it."""
    columns, ends = list(table.columns), _ends(samples)
    key = _first(named(columns, names.URL[:1] + names.ID + names.URL))
    if options.expect == "pages" or (key and options.expect != "links"):
        return PageRoles(key or columns[0], None)
    if len(ends) == 2 and not (table.has_header and any(map(is_metric, ends))):
        expects_ids = options.expect == "links" and not addresses
        are_ids = not options.has_siblings and _are_ids(table, *(samples[name] for name in ends))
        if expects_ids or are_ids:
            return LinkRoles(*ends)
    if options.expect == "links":
        raise NoPagesError(
            f"{table.origin}: an edge list needs two columns of URLs or ids, and this has "
            f"{_listed(columns)}. Name them with {_LINK_OPTIONS}, "
            "or use read() for a table of pages."
        )
    raise NoPagesError(
        f"{table.origin}: no URLs were found in {_listed(columns)}. For paths, give "
        f"{option('base_url')}; for ids, name the columns with {_PAGE_OPTION}, or {_LINK_OPTIONS}."
    )


def _are_ids(table: Table, sources: list[str], targets: list[str]) -> bool:
    """Tell whether two unnamed columns hold ids of one kind, unlike things and their counts."""
    first, second = ([cell.strip() for cell in cells] for cells in (sources, targets))
    if all(cell.isdigit() for cell in first + second):
        return not table.has_header or len(table.columns) <= 3
    if table.has_header or any(" " in cell for cell in first + second):
        return False
    # The first row is left out, since it may be a header that was not recognised.
    numeric = [all(map(_QUANTITY.fullmatch, cells[1:] or cells)) for cells in (first, second)]
    return not any(numeric) or bool(set(first) & set(second))


def _page_roles(table: Table, key: str, samples: dict[str, list[str]]) -> PageRoles:
    first = next(iter(table.columns))
    is_numbered = not table.has_header and all(cell.strip().isdigit() for cell in samples[first])
    return PageRoles(key, _first([first] if is_numbered else named(table.columns, names.ID), key))


def _first(columns: list[str], but: str | None = None) -> str | None:
    return next((column for column in columns if column != but), None)


def _listed(columns: list[str]) -> str:
    return ", ".join(map(repr, columns[:20])) + (" and more" if len(columns) > 20 else "")
