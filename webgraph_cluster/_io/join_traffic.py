"""Telling copies from periods, and both from figures that must be kept apart.

The choice is made for whole exports: two months may well give one page the same clicks.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import product
from pathlib import PurePath
from typing import Any, NamedTuple

from .._graph.values import as_key, is_number
from .._support.errors import counted
from .._text.names import plain_name
from .batches import URL_AS_TYPED, Columns, Export, Findings
from .metrics import clicks_of, impressions_among, is_additive, kept_apart, weight_of
from .traffic_rows import Entry, drop_section_impressions, rate_number, summed, totals

_ROW_NUMBER = re.compile(r"column_\d+|Unnamed: \d+")
_NAMED_IN_A_NOTE = 6


class Row(NamedTuple):
    """What one row says of a page. `url` is as typed, and `is_moved` if it is not the page's."""

    export: Export
    url: str
    attributes: dict[str, Any]
    is_moved: bool


class Figures:
    """The columns of traffic in one batch: its counts, and its rates with what weighs each."""

    def __init__(self, columns: Columns) -> None:
        self.counts = [n for n, c in columns.items() if is_additive(n) and any(map(is_number, c))]
        self.impressions = impressions_among(self.counts)
        self.rates = {
            name: (weight, clicks_of(name, self.counts))
            for name in (columns if self.counts else ())
            if (weight := weight_of(name, self.counts))
        }

    def entries(self, rows: list[Row]) -> list[Entry]:
        """Return the figures in one export's rows for a page."""
        entries = []
        for _, url, given, is_moved in rows:
            counts = {name: given[name] for name in self.counts if name in given}
            entries.append(Entry(url, is_moved, counts, {}))
        if len(rows) > 1 and self.impressions:
            drop_section_impressions(entries, self.impressions)
        for place, entry in enumerate(entries):
            given = rows[place].attributes
            for name, (weight, clicks) in self.rates.items():
                if (number := rate_number(value := given.get(name))) is not None:
                    below = rate_number(entry.counts.get(weight)) or 0
                    above = rate_number(given.get(clicks)) if clicks else None
                    entry.rates[name] = value, number, below, above
        return entries


@dataclass(eq=False)
class _Series:
    """Exports whose figures belong in the same columns. `pages` holds those with several rows."""

    exports: list[Export]
    label: str
    names: set[str]
    size: float = 0
    pages: dict[Hashable, list[Entry]] = field(default_factory=dict)

    def rank(self) -> tuple[Any, ...]:
        """Put the most traffic first, in whatever order the files came."""
        first = self.exports[0]
        return -self.size, self.label, sorted(first.headings), first.segment, first.period or ()

    def repeats(self, other: "_Series") -> bool:
        """Tell whether the two have figures for the same pages, and all of those are equal."""
        names, has_evidence = self.names & other.names, False
        for page, theirs in other.pages.items():
            if ours := self.pages.get(page):
                pairs = [(totals(a, names), totals(b, names)) for a, b in _alike(ours, theirs)]
                if not all(_are_equal(*pair) for pair in pairs):
                    return False
                has_evidence = has_evidence or any(a[n] for a, b in pairs for n in a if n in b)
        return has_evidence

    def add(self, other: "_Series", *, is_copy: bool = False) -> None:
        """Take the other's figures or, from a copy, only those that are new."""
        for page, theirs in other.pages.items():
            ours = self.pages.setdefault(page, [])
            for known, again in _alike(ours, theirs) if is_copy and ours else ():
                for old, new in product(known, again):
                    new.counts = {
                        n: v for n, v in new.counts.items() if not is_number(old.counts.get(n))
                    }
                    new.rates = {n: v for n, v in new.rates.items() if n not in old.rates}
            ours += theirs
        self.exports += other.exports
        self.names |= other.names
        self.size += 0 if is_copy else other.size

    def overlaps(self, other: "_Series") -> list[bool]:
        """Tell, for each two exports with known dates, whether they have a day in common."""
        ours, theirs = ([e.period for e in s.exports if e.period] for s in (self, other))
        return [a[0] <= b[1] and b[0] <= a[1] for a, b in product(ours, theirs)]

    def shares_pages(self, other: "_Series") -> bool:
        """Tell whether some page has figures in both."""
        return not self.pages.keys().isdisjoint(other.pages)


class TrafficJoiner:
    """Joins the figures of all exports. `renamed` has the columns of each that are kept apart."""

    def __init__(self, findings: Findings) -> None:
        self.findings = findings
        self.figures: dict[Export, Figures] = {}
        self.series: dict[Export, _Series] = {}
        self.renamed: dict[Export, dict[str, str]] = {}
        self.joined = _Series([], "", set())

    def note(self, exports: Sequence[Export], columns: Columns, source: str) -> None:
        """Learn which columns of a batch are traffic. `exports` has the export of each row."""
        figures = Figures(columns)
        if not figures.counts:
            return
        for export in dict.fromkeys(exports):
            # Notes and headings are sent to others, so they hold no folder.
            label = " ".join(filter(None, (PurePath(source).name, export.segment)))
            series = self.series.setdefault(export, _Series([export], label, set()))
            if len(figures.counts) + len(figures.rates) >= len(series.names):
                self.figures[export] = figures
            series.names.update(figures.counts, figures.rates)
        if len(self.findings.pages) > 1 or len(self.series) > 1:
            for name in figures.counts:
                for export, cell in zip(exports, columns[name], strict=True):
                    if type(cell) in (int, float):
                        self.series[export].size += cell

    def join(self, rows_by_page: Mapping[Hashable, list[Row]]) -> None:
        """Settle how the exports stand to one another, from the pages that have several rows."""
        own: defaultdict[Export, defaultdict[Hashable, list[Row]]]
        own = defaultdict(lambda: defaultdict(list))
        for page, rows in rows_by_page.items():
            found = [row for row in rows if row.export in self.figures]
            # Most pages have traffic in one row at most, which then stands as it is.
            for row in found if len(found) > 1 or (found and found[0].is_moved) else ():
                own[row.export][page].append(row)
        kinds = defaultdict(list)
        for export, series in sorted(self.series.items(), key=lambda item: item[1].rank()):
            pages = self._without_repeats(export, own[export])
            series.pages = {page: self.figures[export].entries(r) for page, r in pages.items()}
            kinds[export.headings, export.segment].append(series)
        added = [series for kind in kinds.values() for series in self._periods(self._once(kind))]
        for series in sorted(added, key=_Series.rank):
            is_copy = self.joined.repeats(series)
            if is_copy:
                self._count_copy(series)
            elif shared := series.names & self.joined.names:
                self._keep_apart(series, shared)
            self.joined.add(series, is_copy=is_copy)

    def of(self, page: Hashable) -> dict[str, Any] | None:
        """Return the figures of a page, if several rows or a redirect gave them."""
        return summed(self.joined.pages[page]) if page in self.joined.pages else None

    def as_given(self, row: Row) -> dict[str, Any]:
        """Return a row's attributes, under new names where they are kept apart."""
        renamed = self.renamed.get(row.export)
        given = row.attributes
        return {renamed.get(name, name): v for name, v in given.items()} if renamed else given

    def moved(self, page: Hashable) -> dict[str, Any]:
        """Return the counts that a page has from URLs other than its own."""
        entries = self.joined.pages.get(page, ())
        return totals((entry for entry in entries if entry.is_moved), self.joined.names)

    def is_report(self, row: Row) -> bool:
        """Tell whether a row is from a table of traffic that is no crawl."""
        return row.export in self.figures and not row.export.is_crawl

    def rank(self, row: Row) -> tuple[float, str, str]:
        """Put first the row of a report that has the most traffic."""
        cells = map(row.attributes.get, self.figures[row.export].counts)
        return (
            -sum(cell for cell in cells if cell and is_number(cell)),
            row.url,
            str(row.attributes),
        )

    def holds(self, export: Export, name: str, value: Any) -> bool:
        """Tell whether a cell is joined here."""
        figures = self.figures.get(export)
        return figures is not None and (
            name in figures.counts or (name in figures.rates and rate_number(value) is not None)
        )

    def _without_repeats(
        self, export: Export, pages: Mapping[Hashable, list[Row]]
    ) -> Mapping[Hashable, list[Row]]:
        """Count equal rows once, unless other rows show that the table holds several periods."""
        series, counts = self.series[export], self.figures[export].counts
        kept, lines, names = dict(pages), [], list(series.names)
        for page, rows in pages.items():
            if len(rows) > 1 and len({row.url for row in rows}) < len(rows):
                keys = [
                    (_line(row, series.names), *(as_key(row.attributes.get(n)) for n in names))
                    for row in rows
                ]
                distinct = dict(zip(keys, rows, strict=True))
                before, after = (Counter(key[0] for key in own) for own in (keys, distinct))
                lines += [(n, after[line]) for line, n in before.items() if n > 1]
                kept[page] = list(distinct.values())
        if any(n_distinct > 1 for _, n_distinct in lines):
            self._note_periods(f"rows for the same URLs in {series.label}", counts)
        if any(n == n_distinct for n, n_distinct in lines):
            return pages
        self.findings.skip("equal rows of traffic, counted once", sum(n - d for n, d in lines))
        return kept

    def _once(self, kind: list[_Series]) -> list[_Series]:
        """Merge the exports of one kind that are copies of one another, whole or in part."""
        kept: list[_Series] = []
        for series in kind:
            first = next((s for s in kept if all(s.overlaps(series)) and s.repeats(series)), None)
            if first:
                self._count_copy(series)
                first.add(series, is_copy=True)
            else:
                kept.append(series)
        return kept

    def _periods(self, kind: list[_Series]) -> list[_Series]:
        """Add up the exports of one kind, unless they count the same pages on the same days."""
        kept: list[_Series] = []
        added = defaultdict(list)
        for series in kind:
            fitting = (s for s in kept if not (any(s.overlaps(series)) and s.shares_pages(series)))
            if first := next(fitting, None):
                if first.shares_pages(series) or not all(first.overlaps(series)):
                    added[kept.index(first)].append(_dated(series))
                first.add(series)
            else:
                kept.append(series)
        for place, labels in added.items():
            counts = self.figures[kept[place].exports[0]].counts
            self._note_periods(_listed(sorted([_dated(kept[place]), *labels])), counts)
        return kept

    def _keep_apart(self, series: _Series, shared: set[str]) -> None:
        label, n = series.label, 1
        while any(kept_apart(name, label) in self.joined.names | series.names for name in shared):
            label = f"{series.label} {(n := n + 1)}"
        renamed = {name: kept_apart(name, label) for name in sorted(shared)}
        self.renamed |= dict.fromkeys(series.exports, renamed)
        series.names = {renamed.get(name, name) for name in series.names}
        for entries in series.pages.values():
            for entry in entries:
                entry.counts = {renamed.get(n, n): v for n, v in entry.counts.items()}
                entry.rates = {renamed.get(n, n): v for n, v in entry.rates.items()}
        self.findings.traffic_notes.append(
            f"Kept apart, and added to nothing: {_listed(map(repr, renamed.values()))}. Another "
            "export has the same heading, and other columns, another segment or the same days."
        )

    def _count_copy(self, series: _Series) -> None:
        self.findings.skip("exports that repeat another's figures, counted once", 1, series.label)

    def _note_periods(self, where: str, counts: list[str]) -> None:
        self.findings.traffic_notes.append(
            f"{_listed(map(repr, sorted(counts)))} of {where} were added up as different periods."
        )


def _alike(ours: list[Entry], theirs: list[Entry]) -> list[tuple[list[Entry], list[Entry]]]:
    """Pair the entries that would be equal in a copy.

    A table that was written from a corpus has a page's total, and a crawl only some of its URLs.
    """
    names = {name for entry in ours for name in entry.counts}
    if _are_equal(totals(ours, names), totals(theirs, names)):
        return [(ours, theirs)]
    by_url: defaultdict[str, tuple[list[Entry], list[Entry]]] = defaultdict(lambda: ([], []))
    for side, entries in enumerate((ours, theirs)):
        for entry in entries:
            by_url[entry.url][side].append(entry)
    return [pair for pair in by_url.values() if all(pair)]


def _are_equal(first: dict[str, float], second: dict[str, float]) -> bool:
    return all(second.get(name, value) == value for name, value in first.items())


def _line(row: Row, figures: set[str]) -> tuple[str, ...]:
    """Return what a row counts: its URL, and a report's other dimensions, such as the query."""
    others = () if row.export.is_crawl else row.attributes.items()
    return row.url, *(
        f"{plain_name(name)}={value}"
        for name, value in others
        if name not in figures and name != URL_AS_TYPED and not _ROW_NUMBER.fullmatch(str(name))
    )


def _dated(series: _Series) -> str:
    period = series.exports[0].period
    return f"{series.label} ({' to '.join(period)})" if period else series.label


def _listed(items: Iterable[str]) -> str:
    names = list(items)
    if len(names) > _NAMED_IN_A_NOTE:
        names[_NAMED_IN_A_NOTE - 1 :] = [counted(len(names) - _NAMED_IN_A_NOTE + 1, "other")]
    return " and ".join(filter(None, (", ".join(names[:-1]), names[-1])))
