"""Telling copies from periods, and both from figures that must be kept apart.

The choice is made for whole exports: two months may well give one page the same clicks.
"""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import combinations, product
from pathlib import PurePath
from typing import Any, NamedTuple

from .._graph.values import as_key, is_number
from .._support.errors import InputError, counted
from .._text.names import plain_name
from .batches import URL_AS_TYPED, Columns, Export, Findings
from .metrics import clicks_of, impressions_among, is_additive, kept_apart, weight_of
from .traffic_rows import Entry, drop_section_impressions, rate_number, summed, totals

_ROW_NUMBER = re.compile(r"column_\d+|Unnamed: \d+")
_NAMED_IN_A_NOTE = 6
_TOTAL = re.compile(
    r"\(?(?:(?:grand |sub)?total[es]?|all(?: devices| users)?"
    r"|alle nutzer|tous les utilisateurs|todos los usuarios|tutti gli utenti|すべてのユーザー"
    r"|gesamt|summe|totaal|итого|合計|总计)\)?",
    re.IGNORECASE,
)
# Visitors may well search for "total".
_SEARCHED = re.compile(r"quer|keyword|term|such|requ[eê]te|consulta|クエリ", re.IGNORECASE)
_MANY, _NEARLY_ALL = 10, 0.9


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

    def nearly_repeats(self, other: "_Series") -> bool:
        """Tell whether more pages have an equal row in both than two periods would give."""
        names = sorted(filter(is_additive, self.names & other.names))
        found = (
            [{key for key in _by_counts(s.pages[page], names) if any(key)} for s in (self, other)]
            for page in self.pages.keys() & other.pages.keys()
        )
        return _nearly_all([bool(a & b) for a, b in found if a or b])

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
            pages = {page: self._without_parts(r) for page, r in own[export].items()}
            pages = self._without_repeats(export, pages)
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

    def _without_parts(self, rows: list[Row]) -> list[Row]:
        """Let the rows that are marked as a URL's total stand for its other rows."""
        export = rows[0].export
        if len(rows) == 1 or export.is_crawl or not any(map(_totalled, rows)):
            return rows
        by_url: defaultdict[str, defaultdict[tuple[str, ...], list[Row]]]
        by_url, kept = defaultdict(lambda: defaultdict(list)), []
        for row in rows:
            by_url[row.url][_totalled(row)].append(row)
        figures = self.figures[export]
        for levels in by_url.values():
            columns = max(levels, key=lambda names: (len(names), names))
            whole, parts = (
                totals(figures.entries(levels[level]), figures.counts) for level in (columns, ())
            )
            if parts and all(whole.get(name, 0) < n for name, n in parts.items()):
                raise InputError(
                    f"{self.series[export].label} has a row that {columns[0]!r} marks as a total, "
                    "but the other rows of its page add up to more. Delete either the totals or "
                    "their parts."
                )
            kept += levels[columns]
        self.findings.skip("rows of traffic that a row of totals includes", len(rows) - len(kept))
        return kept

    def _without_repeats(
        self, export: Export, pages: dict[Hashable, list[Row]]
    ) -> dict[Hashable, list[Row]]:
        """Count equal rows once, unless other rows show that they are of several periods."""
        series, counts = self.series[export], self.figures[export].counts
        kept, names = dict(pages), list(series.names)
        lines: defaultdict[tuple[Hashable, tuple[str, ...]], list[Row]] = defaultdict(list)
        for page, rows in pages.items():
            if len({row.url for row in rows}) < len(rows):
                kept[page] = []
                for row in rows:
                    lines[page, _line(row, series.names)].append(row)
        # Lines with as many rows come from as many periods: the most that any of them shows.
        by_size, shown = defaultdict(list), defaultdict(list)
        for (page, _), rows in lines.items():
            distinct = {tuple(as_key(r.attributes.get(n)) for n in names): r for r in rows}
            by_size[len(rows)].append((page, list(distinct.values())))
            if len(rows) > 1 and any(r.attributes.get(n) for r in rows for n in counts):
                shown[len(rows)].append(len(distinct))
        is_pasted = all(max(found) < n for n, found in shown.items())
        for n, found in shown.items():
            most = max(found) if is_pasted else n
            is_unclear = is_pasted and any(d < most and (d > 1 or n < max(shown)) for d in found)
            if is_unclear or _nearly_all([d < most for d in found]):
                raise InputError(
                    f"{series.label} has both equal and different rows of traffic for the same "
                    "URLs, so copies cannot be told from periods. Give each export a file or a "
                    "header of its own."
                )
        if any(max(found) > 1 for found in shown.values()):
            self._note_periods(f"rows for the same URLs in {series.label}", counts)
        if not is_pasted:
            return pages
        for n, own in by_size.items():
            most = max(shown.get(n, [1]))
            for page, rows in own:
                kept[page] += rows * most if len(rows) == 1 else rows
        n_equal = sum(len(pages[page]) - len(rows) for page, rows in kept.items())
        self.findings.skip("equal rows of traffic, counted once", n_equal)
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
        """Add up the exports of one kind, unless they share days or nearly all their figures."""
        kept: list[_Series] = []
        added = defaultdict(list)
        twins = defaultdict(set)
        for earlier, series in combinations(kind, 2):
            if all(earlier.overlaps(series)) and earlier.nearly_repeats(series):
                twins[series].update(earlier.exports)
        for series in kind:
            free = (s for s in kept if twins[series].isdisjoint(s.exports))
            fitting = (s for s in free if not (any(s.overlaps(series)) and s.shares_pages(series)))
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
            "export has the same heading, and other columns, another segment, the same days or "
            "nearly the same figures."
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
    return [pair for both in by_url.values() if all(both) for pair in _contained(*both) or [both]]


def _contained(ours: list[Entry], theirs: list[Entry]) -> list[tuple[list[Entry], list[Entry]]]:
    """Pair equal rows if one side has all of the other's, as a table of several periods does."""
    first, second = ({name for entry in side for name in entry.counts} for side in (ours, theirs))
    known, again = (_by_counts(side, sorted(first & second)) for side in (ours, theirs))
    pairs = [([a], [b]) for key in known for a, b in zip(known[key], again[key], strict=False)]
    return pairs if len(pairs) in (sum(map(len, side.values())) for side in (known, again)) else []


def _by_counts(entries: list[Entry], names: list[str]) -> dict[tuple[Any, ...], list[Entry]]:
    found = defaultdict(list)
    for entry in entries:
        if not entry.counts.keys().isdisjoint(names):
            found[tuple(as_key(v) if (v := entry.counts.get(n)) else "" for n in names)].append(
                entry
            )
    return found


def _nearly_all(votes: list[bool]) -> bool:
    return len(votes) >= _MANY and sum(votes) >= _NEARLY_ALL * len(votes)


def _totalled(row: Row) -> tuple[str, ...]:
    """Return the columns in which a row says that it is the total of others."""
    marked = (str(n) for n, v in row.attributes.items() if type(v) is str and _TOTAL.fullmatch(v))
    return tuple(name for name in marked if not _SEARCHED.search(name))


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
    return f"{series.label} ({' to '.join(dict.fromkeys(period))})" if period else series.label


def _listed(items: Iterable[str]) -> str:
    names = list(items)
    if len(names) > _NAMED_IN_A_NOTE:
        names[_NAMED_IN_A_NOTE - 1 :] = [counted(len(names) - _NAMED_IN_A_NOTE + 1, "other")]
    return " and ".join(filter(None, (", ".join(names[:-1]), names[-1])))
