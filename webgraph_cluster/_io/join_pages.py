"""Joining the rows that sources have for each page."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator
from typing import Any

from .._graph.dates import is_date_name, is_full_date
from .._graph.pages import ONLY_LINKED
from .._graph.values import ALL_VALUES, as_key, is_number
from .._support.credentials import without_credentials
from .._support.errors import counted, quoted
from .._text.names import plain_name
from .batches import OTHER_SPELLINGS, URL_AS_TYPED, Export, PageBatch, row_attributes
from .join_traffic import Row, TrafficJoiner
from .metrics import is_additive, is_metric
from .resolver import Resolver
from .traffic_rows import rate_number

_MAX_SPELLINGS = 20
# What stands between the words of pages that are rolled up into one.
_JOINTS = {"title": " | ", "text": "\n"}
_SPELLINGS = (URL_AS_TYPED, OTHER_SPELLINGS)
_OF_DEAD_URLS = "of URLs that are no pages"
_NO_FIGURES = re.compile(r"title|text|label|id|cluster.*|column \d+")


class PageJoiner:
    """Gathers rows by page. `keys_by_source` are the pages that each source names."""

    def __init__(self, resolver: Resolver, keys_by_source: defaultdict[int, set[str]]) -> None:
        self.resolver, self.findings = resolver, resolver.findings
        self.keys_by_source = keys_by_source
        self.rows: dict[str, Row] = {}
        # The pages whose every row, from a graph or its file, says that only links name them.
        self.only_linked: set[str] = set()
        # All the rows of each page that has several or has a redirect's, and of each dead URL.
        self.several: dict[Hashable, list[Row]] = {}
        self.with_moves: dict[Hashable, None] = {}
        self.traffic = TrafficJoiner(self.findings)
        self.unmerged: Counter[str] = Counter()
        resolver.listed = self.rows
        # Files may write "Clicks" and "clicks" for one count.
        metrics = {
            name for batch in self.findings.pages for name in batch.columns if is_metric(name)
        }
        usual = {_spelling(name): name for name in sorted(metrics, key=str, reverse=True)}
        self.usual = {name: usual[_spelling(name)] for name in metrics}

    def add(self, batch: PageBatch) -> None:
        """Take the rows of one batch."""
        resolver, names = self.resolver, list(batch.columns)
        if len(set(respelled := [self.usual.get(name, name) for name in names])) == len(names):
            names = respelled
        keys = [resolver.key(typed, batch) for typed in batch.keys]
        for name, key in zip(batch.ids, keys, strict=False):
            if name.strip() and resolver.by_id.setdefault(name.strip(), key) != key:
                self.findings.skip("ids used twice, whose first page is kept", 1, quoted(name))
        self._count_stray_cells(batch)
        sources, cells = self.findings.source_names, batch.columns.values()
        exports = batch.exports or [Export(frozenset(map(plain_name, names)))] * len(keys)
        source = sources[batch.source] if sources else batch.origin
        self.traffic.note(exports, dict(zip(names, cells, strict=True)), source)
        named = self.keys_by_source[batch.source] if len(sources) > 1 else None
        for key, typed, export, *values in zip(keys, batch.keys, exports, *cells, strict=True):
            if key is None:
                continue
            given = row_attributes(names, values) if names else {}
            page = resolver.destination(key, typed, batch) if self.findings.non_pages else key
            if page:
                self._take_mark(page, given)
            if page != key or batch.is_rejected:
                given = {n: v for n, v in given.items() if self.traffic.holds(export, n, v)}
            if page != key:
                self.with_moves[page or (key,)] = None
                self._count_non_page(typed, batch, is_moved=page is not None)
            elif typed != key and key != resolver.by_id.get(typed) and "://" in key:
                given.setdefault(URL_AS_TYPED, without_credentials(typed.strip()))
            if named is not None:
                named.add(page or key)
            row = Row(export, typed, given, page != key)
            if page is None:
                self.several.setdefault((key,), []).append(row)
            elif page == key or any(given.values()) or not batch.is_rejected:
                if (first := self.rows.setdefault(page, row)) is not row:
                    self.several.setdefault(page, [first]).append(row)
                elif row.is_moved:
                    self.several[page] = [row]

    def pages(self) -> Iterator[tuple[str, dict[str, Any]]]:
        """Yield each page's key and attributes."""
        self.traffic.join(self.several)
        for page in self.with_moves:
            fate = (
                "moved from redirects to their destinations" if page in self.rows else _OF_DEAD_URLS
            )
            for name, value in self.traffic.moved(page).items():
                self.findings.skip(f"{name} {fate}", value)
        for key, row in self.rows.items():
            rows = self.several.get(key, [])
            yield key, self._merged(key, rows) if rows else self.traffic.as_given(row)
        self.findings.traffic_notes += [
            f"{name!r} is no known count or rate, and has several values for {counted(n, 'page')}. "
            f"The column has the largest, and {name + ALL_VALUES!r} has them all."
            for name, n in sorted(self.unmerged.items())
        ]

    def _take_mark(self, page: str, given: dict[str, Any]) -> None:
        """Note whether a row vouches for its page. The mark is no attribute of the page."""
        is_marked = isinstance(given.get(ONLY_LINKED), bool) and given.pop(ONLY_LINKED)
        if not is_marked:
            self.only_linked.discard(page)
        elif page not in self.rows:
            self.only_linked.add(page)

    def _count_stray_cells(self, batch: PageBatch) -> None:
        for name in filter(is_additive, batch.columns):
            strays = [cell for cell in batch.columns[name] if isinstance(cell, str)]
            if strays and any(map(is_number, batch.columns[name])):
                reason = f"cells of {name!r} that are no number, and count in no total"
                self.findings.skip(reason, len(strays), f"in {batch.origin}: {quoted(strays[0])}")

    def _count_non_page(self, typed: str, batch: PageBatch, *, is_moved: bool) -> None:
        if not batch.is_rejected:
            fate = "redirect" if is_moved else "a crawl found to be no pages"
            example = f"first in {batch.origin}: {quoted(typed)}"
            self.findings.skip(f"listed URLs that {fate}", 1, example)

    def _merged(self, key: str, rows: list[Row]) -> dict[str, Any]:
        listed = [row for row in rows if not row.is_moved]
        self.findings.skip("repeated pages", len(listed) - len({row.export for row in listed}))
        rolls_up = self.resolver.fold.rolls_up
        if rolls_up:  # the home page first, in whatever order the rows came
            listed.sort(key=lambda row: (len(url := row.attributes.get(URL_AS_TYPED, key)), url))
        figures = self.traffic.of(key) or {}
        cells = self._other_cells(listed, figures)
        if cells and figures and not rolls_up and all(map(self.traffic.is_report, listed)):
            listed.sort(key=self.traffic.rank)
            cells = self._other_cells(listed, figures)
        merged = {name: values[0] for name, values in cells.items()} | figures
        for name, values in cells.items():
            if name in figures:
                values.append(figures[name])
            if rolls_up and name in _JOINTS:
                merged[name] = _JOINTS[name].join(dict.fromkeys(map(as_key, values)))
            elif len(values) == 1 or name in _SPELLINGS or len(set(map(as_key, values))) == 1:
                continue
            elif name not in figures and _are_dates(name, values):
                dates = sorted({*map(as_key, values)})
                merged |= {name: min(values, key=as_key), f"{name}{ALL_VALUES}": "; ".join(dates)}
            elif name not in figures and _are_figures(name, values, listed):
                # Perhaps a count in a language that is not known here, so none may be lost.
                values.sort(key=lambda value: (rate_number(value), as_key(value)), reverse=True)
                merged |= {name: values[0], name + ALL_VALUES: "; ".join(map(as_key, values))}
                self.unmerged[name] += 1
            else:
                example = f"{quoted(name)} of {quoted(key)}"
                self.findings.skip("values that differ, of which the first is kept", 1, example)
        return _with_spellings(key, merged, [row.attributes for row in listed])

    def _other_cells(self, rows: list[Row], figures: dict[str, Any]) -> dict[str, list[Any]]:
        """Return the values of each attribute, less those that went into the figures."""
        cells, holds = defaultdict(list), self.traffic.holds
        for row in rows:
            for name, value in (row.attributes if figures else self.traffic.as_given(row)).items():
                if not (figures and holds(row.export, name, value)):
                    cells[name].append(value)
        return cells


def _spelling(name: str) -> str:
    return plain_name(str(name).replace("%", " percent "))


def _are_dates(name: str, values: list[Any]) -> bool:
    return is_date_name(name) or all(is_full_date(as_key(value)) for value in values)


def _are_figures(name: str, values: list[Any], rows: list[Row]) -> bool:
    """Tell whether values might be traffic, unlike labels, or a crawler's sizes and times."""
    if any(row.export.is_crawl and name in row.attributes for row in rows):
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
