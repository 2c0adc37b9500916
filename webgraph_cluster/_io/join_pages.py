"""Joining the rows that sources have for each page."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import PurePath
from typing import Any, NamedTuple

import pandas as pd

from .._graph.dates import is_date_name, is_full_date
from .._graph.pages import ONLY_LINKED
from .._graph.values import ALL_VALUES, as_key, is_number
from .._support.credentials import without_credentials
from .._support.errors import counted, quoted
from .._text.column_labels import plain_name
from .metrics import SUM_POSITION, is_metric, is_summed, rate_number
from .non_pages import ASSETS
from .resolver import Resolver
from .source_rows import OTHER_SPELLINGS, URL_AS_TYPED, Columns, Export, PageBatch, row_attributes
from .traffic.observations import Headings, observations
from .traffic.table import ASSET, DEAD, MOVED, Traffic

_MAX_SPELLINGS = 20
# These separate the titles and the texts of pages that are rolled up into one.
_SEPARATORS = {"title": " | ", "text": "\n"}
_SPELLINGS = (URL_AS_TYPED, OTHER_SPELLINGS)
_NO_FIGURES = re.compile(r"title|text|label|id|cluster.*|column \d+")


class Row(NamedTuple):
    """One row's attributes, without its traffic. `rank` sorts a report's rows, busiest first."""

    export: Export
    attributes: dict[str, Any]
    rank: tuple[bool, float, float, str] | None
    has_query: bool


class PageJoiner:
    """Gathers rows by page. `keys_by_source` are the pages that each source names."""

    def __init__(self, resolver: Resolver, keys_by_source: defaultdict[int, set[str]]) -> None:
        self.resolver, self.inventory = resolver, resolver.inventory
        self.keys_by_source = keys_by_source
        self.rows: dict[str, list[Row]] = {}
        # The pages whose every row, from a graph or its file, says that only links name them.
        self.only_linked: set[str] = set()
        self.observed: list[tuple[pd.DataFrame, pd.DataFrame]] = []
        self.traffic: Traffic | None = None
        self.places: dict[str, int] = {}  # each column's index, in order of first appearance
        self.unmerged: Counter[str] = Counter()
        resolver.listed = self.rows
        # Files may write "Clicks" and "clicks" for one count.
        metrics = {
            name for batch in self.inventory.pages for name in batch.columns if is_metric(name)
        }
        usual = {_spelling(name): name for name in sorted(metrics, key=str, reverse=True)}
        self.usual = {name: usual[_spelling(name)] for name in metrics}

    def add(self, batch: PageBatch) -> None:
        """Take the rows of one batch."""
        resolver, columns = self.resolver, self._columns(batch.columns)
        keys = [resolver.key(typed, batch) for typed in batch.keys]
        for name, key in zip(batch.ids, keys, strict=False):
            if name.strip() and resolver.by_id.setdefault(name.strip(), key) != key:
                self.inventory.skip("ids used twice, whose first page is kept", 1, quoted(name))
        self._count_stray_cells(batch)
        exports = batch.exports or [Export(batch.columns)] * len(keys)
        if not keys:
            return
        headings = Headings(self._columns(exports[0].columns), exports[0].is_crawl)
        for name in columns:
            self.places.setdefault(name, len(self.places))
        is_report = bool(headings.figures) and not exports[0].is_crawl
        named = self.keys_by_source[batch.source] if len(self.inventory.source_names) > 1 else set()
        observed, totalled = {}, [*headings.counts, *headings.rates]
        for place, (key, typed, *values) in enumerate(
            zip(keys, batch.keys, *columns.values(), strict=True)
        ):
            if key is None:
                continue
            given = row_attributes(columns, values) if columns else {}
            page = resolver.destination(key, typed, batch) if self.inventory.non_pages else key
            named.add(page or key)
            # The page's own row ranks above those of its #fragments, however busy they are.
            rank = ("#" in typed, *headings.rank(given), typed) if is_report else None
            figures = [given.pop(name) for name in totalled if name in given]
            if headings.figures:
                fate = self._fate(key, page)
                observed[place] = page or key, typed.strip(), exports[place], fate
            if page != key:
                self._count_non_page(typed, batch, is_moved=page is not None)
            if page is None or (page != key and batch.is_rejected and not any(figures)):
                continue
            self._note_only_linked(page, given)
            rows = self.rows.setdefault(page, [])
            if page == key:
                given = {} if batch.is_rejected else given
                if typed != key and key != resolver.by_id.get(typed) and "://" in key:
                    given.setdefault(URL_AS_TYPED, without_credentials(typed.strip()))
                rows.append(Row(exports[place], given, rank, bool(headings.query)))
        if observed:
            self._observe(batch, columns, headings, observed)

    def _columns(self, given: Columns) -> Columns:
        """Spell each count in one way, and work out the positions of a bulk export."""
        columns = {self.usual.get(name, name): cells for name, cells in given.items()}
        columns = columns if len(columns) == len(given) else dict(given)
        plain = {plain_name(name): cells for name, cells in columns.items()}
        if {SUM_POSITION, "impressions"} <= plain.keys() and "position" not in plain:
            columns["position"] = [
                total / n + 1 if is_number(total) and is_number(n) and n else None
                for total, n in zip(plain[SUM_POSITION], plain["impressions"], strict=True)
            ]
        return columns

    def _observe(
        self, batch: PageBatch, columns: Columns, headings: Headings, observed: dict[int, Any]
    ) -> None:
        sources = self.inventory.source_names
        rows = pd.DataFrame(observed.values(), columns=["url", "typed", "export", "fate"]).assign(
            file=batch.source,
            # Notes and headings are sent to others, so they hold no folder.
            source=PurePath(sources[batch.source] if sources else batch.origin).name,
            is_built=not batch.exports,
            lists_pages=not batch.exports or batch.exports[0].is_crawl,
        )
        cells = pd.DataFrame(
            {n: [columns[n][row] for row in observed] for n in headings.cells}, dtype=object
        )
        self.observed.append((observations(rows, cells, headings, batch.origin), cells))

    def pages(self) -> Iterator[tuple[str, dict[str, Any]]]:
        """Yield each page's key and attributes."""
        self.traffic = Traffic(self.observed, self.inventory) if self.observed else None
        totals = self.traffic.pages() if self.traffic else {}
        for key, rows in self.rows.items():
            page = rows[0].attributes if len(rows) == 1 else self._merged(key, rows)
            if key in totals:
                page = page | totals[key]
                page = {
                    n: page[n]
                    for n in sorted(page, key=lambda n: self.places.get(n, len(self.places)))
                }
            yield key, page
        self.inventory.traffic_notes += [
            f"{name!r} is no known count or rate, and has several values for {counted(n, 'page')}. "
            f"The column has the largest, and {name + ALL_VALUES!r} has them all."
            for name, n in sorted(self.unmerged.items())
        ]

    def _fate(self, key: str, page: str | None) -> str:
        """Return what became of a row's URL, or an empty string if it is the page itself."""
        if page:
            return "" if page == key else MOVED
        return ASSET if self.inventory.non_pages.get(key) == ASSETS else DEAD

    def _note_only_linked(self, page: str, given: dict[str, Any]) -> None:
        """Take the `ONLY_LINKED` flag out of a row. It holds only if all the page's rows set it."""
        is_marked = isinstance(given.get(ONLY_LINKED), bool) and given.pop(ONLY_LINKED)
        if not is_marked:
            self.only_linked.discard(page)
        elif page not in self.rows:
            self.only_linked.add(page)

    def _count_stray_cells(self, batch: PageBatch) -> None:
        for name in filter(is_summed, batch.columns):
            strays = [cell for cell in batch.columns[name] if isinstance(cell, str)]
            if strays and any(map(is_number, batch.columns[name])):
                reason = f"cells of {name!r} that are no number, and count in no total"
                self.inventory.skip(reason, len(strays), f"in {batch.origin}: {quoted(strays[0])}")

    def _count_non_page(self, typed: str, batch: PageBatch, *, is_moved: bool) -> None:
        if not batch.is_rejected:
            fate = "redirect" if is_moved else "a crawl found to be no pages"
            example = f"first in {batch.origin}: {quoted(typed)}"
            self.inventory.skip(f"listed URLs that {fate}", 1, example)

    def _merged(self, key: str, listed: list[Row]) -> dict[str, Any]:
        """Merge the rows of one page. Where values differ, the first row's usually wins."""
        self.inventory.skip("repeated pages", len(listed) - len({row.export for row in listed}))
        rolls_up = self.resolver.fold.rolls_up
        if rolls_up:  # the home page first, in whatever order the rows came
            listed.sort(key=lambda row: (len(url := row.attributes.get(URL_AS_TYPED, key)), url))
        else:
            places = [place for place, row in enumerate(listed) if row.rank]
            reports = sorted(
                (listed[place] for place in places), key=lambda row: (row.rank, str(row.attributes))
            )
            for place, row in zip(places, reports, strict=True):
                listed[place] = row
        cells = defaultdict(list)
        for row in listed:
            for name, value in row.attributes.items():
                cells[name].append(value)
        merged = {name: values[0] for name, values in cells.items()}
        # The rows of a page's queries are expected to differ, so that is not reported.
        described = {*_SEPARATORS}.union(*(row.attributes for row in listed if not row.has_query))
        for name, values in cells.items():
            if rolls_up and name in _SEPARATORS:
                merged[name] = _SEPARATORS[name].join(dict.fromkeys(map(as_key, values)))
            elif len(values) == 1 or name in _SPELLINGS or len(set(map(as_key, values))) == 1:
                continue
            elif _are_dates(name, values):
                dates = sorted({*map(as_key, values)})
                merged |= {name: min(values, key=as_key), f"{name}{ALL_VALUES}": "; ".join(dates)}
            elif _are_figures(name, values, listed):
                # Perhaps a count in a language that is not known here, so none may be lost.
                values.sort(key=lambda value: (rate_number(value), as_key(value)), reverse=True)
                merged |= {name: values[0], name + ALL_VALUES: "; ".join(map(as_key, values))}
                self.unmerged[name] += 1
            elif name in described:
                example = f"{quoted(name)} of {quoted(key)}"
                self.inventory.skip("values that differ, of which the first is kept", 1, example)
        return _with_spellings(key, merged, [row.attributes for row in listed])


def _spelling(name: str) -> str:
    return plain_name(str(name).replace("%", " percent "))


def _are_dates(name: str, values: list[Any]) -> bool:
    return is_date_name(name) or all(is_full_date(as_key(value)) for value in values)


def _are_figures(name: str, values: list[Any], rows: list[Row]) -> bool:
    """Tell whether values might be traffic, unlike labels, a crawler's sizes or query volumes."""
    if any((row.export.is_crawl or row.has_query) and name in row.attributes for row in rows):
        return False
    is_named_otherwise = not isinstance(name, str) or _NO_FIGURES.fullmatch(plain_name(name))
    return not is_named_otherwise and None not in map(rate_number, values)


def _with_spellings(key: str, merged: dict[str, Any], rows: list[dict[str, Any]]) -> dict[str, Any]:
    """Keep the first row's spelling of the URL, and list the others."""
    spellings = {row.get(URL_AS_TYPED, key) for row in rows}
    spellings.update(*(str(row.get(OTHER_SPELLINGS, "")).splitlines() for row in rows))
    if rows and URL_AS_TYPED not in rows[0]:
        merged.pop(URL_AS_TYPED, None)
    if others := spellings - {merged.get(URL_AS_TYPED, key)}:
        merged[OTHER_SPELLINGS] = "\n".join(sorted(map(str, others))[:_MAX_SPELLINGS])
    return merged
