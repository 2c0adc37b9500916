"""Joining the rows that sources have for each page."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

from .._graph.values import as_key, is_number
from .._support.credentials import without_credentials
from .._support.errors import quoted
from .._text.names import plain_name
from .batches import OTHER_SPELLINGS, URL_AS_TYPED, PageBatch, is_additive, row_attributes
from .resolver import Resolver

_MAX_SPELLINGS = 20
# What stands between the words of pages that are rolled up into one.
_JOINTS = {"title": " | ", "text": "\n"}


class _Row(NamedTuple):
    batch: PageBatch
    attributes: dict[str, Any]
    is_redirected: bool


class PageJoiner:
    """Gathers rows by page. `keys_by_source` are the pages that each source names."""

    def __init__(self, resolver: Resolver, keys_by_source: defaultdict[int, set[str]]) -> None:
        self.resolver, self.findings, self.keys_by_source = (
            resolver,
            resolver.findings,
            keys_by_source,
        )
        self.rows: dict[str, _Row] = {}
        self.repeats: defaultdict[str, list[_Row]] = defaultdict(list)
        self.summed: defaultdict[str, dict[tuple[int, str], None]] = defaultdict(dict)
        resolver.listed = self.rows
        # Files may write "Clicks" and "clicks" for one count.
        counts = {
            name for batch in self.findings.pages for name in batch.columns if is_additive(name)
        }
        usual = {plain_name(name): name for name in sorted(counts, key=str, reverse=True)}
        self.counts = {name: usual[plain_name(name)] for name in counts}

    def add(self, batch: PageBatch) -> None:
        """Take the rows of one batch."""
        resolver, names = self.resolver, list(batch.columns)
        if len(set(respelled := [self.counts.get(name, name) for name in names])) == len(names):
            names = respelled
        keys = [resolver.key(typed, batch) for typed in batch.keys]
        for name, key in zip(batch.ids, keys, strict=False):
            if resolver.by_id.setdefault(name.strip(), key) != key:
                self.findings.skip("ids used twice, whose first page is kept", 1, quoted(name))
        self._count_stray_cells(batch)
        named = self.keys_by_source[batch.source] if len(self.findings.source_names) > 1 else None
        for key, typed, *values in zip(keys, batch.keys, *batch.columns.values(), strict=True):
            if key is None:
                continue
            given = row_attributes(names, values) if names else {}
            page = resolver.destination(key, typed, batch) if self.findings.non_pages else key
            if page != key:
                given = self._traffic_of_non_page(given, typed, batch, is_moved=page is not None)
            elif typed != key and key != resolver.by_id.get(typed) and "://" in key:
                given.setdefault(URL_AS_TYPED, without_credentials(typed.strip()))
            if named is not None:
                named.add(page or key)
            if page is not None and (page == key or given or not batch.is_rejected):
                row = _Row(batch, given, page != key)
                if self.rows.setdefault(page, row) is not row:
                    self.repeats[page].append(row)

    def pages(self) -> Iterator[tuple[str, dict[str, Any]]]:
        """Yield each page's key and attributes."""
        for key, row in self.rows.items():
            yield (
                key,
                self._merged(key, [row, *self.repeats[key]])
                if key in self.repeats
                else row.attributes,
            )
        by_files = defaultdict(list)
        for name, origins in self.summed.items():
            by_files[" and ".join(origin for _, origin in origins)].append(repr(name))
        for files, names in by_files.items():
            self.findings.notes.append(
                f"{', '.join(names)} of the same pages in {files} were added up, which is right "
                "only if those cover different periods."
            )

    def _count_stray_cells(self, batch: PageBatch) -> None:
        for name in filter(self.counts.__contains__, batch.columns):
            strays = [cell for cell in batch.columns[name] if isinstance(cell, str)]
            if strays and any(map(is_number, batch.columns[name])):
                reason = f"cells of {name!r} that are no number, and count in no total"
                self.findings.skip(reason, len(strays), f"in {batch.origin}: {quoted(strays[0])}")

    def _traffic_of_non_page(
        self, given: dict[str, Any], typed: str, batch: PageBatch, *, is_moved: bool
    ) -> dict[str, Any]:
        """Count a row that is no page, and return the counts that follow its redirect."""
        if not batch.is_rejected:
            reason = "listed URLs that " + (
                "redirect" if is_moved else "a crawl found to be no pages"
            )
            self.findings.skip(reason, 1, f"first in {batch.origin}: {quoted(typed)}")
        traffic = {n: v for n, v in given.items() if n in self.counts and is_number(v) and v}
        fate = (
            "moved from redirects to their destinations"
            if is_moved
            else "of URLs that are no pages"
        )
        for name, value in traffic.items():
            self.findings.skip(f"{name} {fate}", value)
        return traffic

    def _merged(self, key: str, rows: list[_Row]) -> dict[str, Any]:
        listed = [row for row in rows if not row.is_redirected]
        self.findings.skip("repeated pages", len(listed) - len({id(row.batch) for row in listed}))
        rolls_up = self.resolver.fold.rolls_up
        if rolls_up:  # the home page first, in whatever order the rows came
            listed.sort(key=lambda row: (len(url := row.attributes.get(URL_AS_TYPED, key)), url))
        cells = defaultdict(list)
        for row in (*listed, *(row for row in rows if row.is_redirected)):
            for name, value in row.attributes.items():
                cells[name].append((row.batch, value))
        merged = {}
        for name, found in cells.items():
            merged[name], values = found[0][1], [value for _, value in found]
            if name in self.counts and any(map(is_number, values)):
                merged[name] = sum(filter(is_number, values))
                origins = {(b.source, b.origin): None for b, value in found if is_number(value)}
                if len(origins) > 1:
                    self.summed[name] |= origins
            elif rolls_up and name in _JOINTS:
                merged[name] = _JOINTS[name].join(dict.fromkeys(map(as_key, values)))
            elif name not in (URL_AS_TYPED, OTHER_SPELLINGS) and len(set(map(as_key, values))) > 1:
                example = f"{quoted(name)} of {quoted(key)}"
                self.findings.skip("values that differ, of which the first is kept", 1, example)
        return _with_spellings(key, merged, [row.attributes for row in listed])


def _with_spellings(key: str, merged: dict[str, Any], rows: list[dict[str, Any]]) -> dict[str, Any]:
    """Keep the first row's spelling of the URL, and list the others."""
    spellings = {row.get(URL_AS_TYPED, key) for row in rows}
    spellings.update(*(str(row.get(OTHER_SPELLINGS, "")).splitlines() for row in rows))
    if rows and URL_AS_TYPED not in rows[0]:
        merged.pop(URL_AS_TYPED, None)
    if others := spellings - {merged.get(URL_AS_TYPED, key)}:
        merged[OTHER_SPELLINGS] = "\n".join(sorted(map(str, others))[:_MAX_SPELLINGS])
    return merged
