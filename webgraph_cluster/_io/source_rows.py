"""What a source says about pages and links, before it is joined into a graph."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from .._graph.values import present
from .._support.errors import counted
from .._support.memory import require_memory
from .._urls.identity import canonical_url

# Attributes by name, each with a value or None for every row.
Columns = dict[str, Sequence[Any]]

URL_AS_TYPED = "url_as_typed"
OTHER_SPELLINGS = "other_spellings"
# The column that holds, as a dict for each row, the attributes too rare for a column of their own.
RARE = "\0rare"

_COMMON_COLUMNS = 200
_KEPT_CASES = 10
_URL_START_LENGTH = 300
_BYTES_PER_CELL = 24


@dataclass(eq=False)
class Export:
    """One report of traffic: a table, or a part of it. `columns` are those of the whole table."""

    columns: Columns
    segment: str = ""
    period: tuple[str, str] | None = None  # its first and last day, where it gives them
    is_crawl: bool = False


@dataclass
class PageBatch:
    """Rows of pages. `keys` are their URLs as typed, and links may name them by their `ids`."""

    origin: str
    keys: Sequence[str]
    columns: Columns = field(default_factory=dict)
    ids: Sequence[str] = ()
    allow_ids: bool = False  # whether a key that is no URL is kept as an id
    is_rejected: bool = False  # the rows are not pages, and are kept only for their traffic
    source: int = 0  # the index of its file in `Inventory.source_names`
    exports: Sequence[Export] = ()  # the export that each row of a table belongs to


@dataclass
class LinkBatch:
    """Rows of links, with the URLs or ids of their ends as typed."""

    origin: str
    sources: Sequence[str]
    targets: Sequence[str]
    columns: Columns = field(default_factory=dict)
    allow_ids: bool = False
    is_crawl: bool = False  # a crawl's links may lead to assets, and to pages never fetched
    source: int = 0


@dataclass
class Inventory:
    """Everything that the readers found in the sources of one corpus, for `join` to merge."""

    pages: list[PageBatch] = field(default_factory=list)
    links: list[LinkBatch] = field(default_factory=list)
    # The reason why each of these URLs is not a page, and the destination of each redirect.
    non_pages: dict[str, str] = field(default_factory=dict)
    redirects: dict[str, str] = field(default_factory=dict)
    # Whether a redirect is permanent, where some source says so.
    permanent: dict[str, bool] = field(default_factory=dict)
    statuses: dict[str, int] = field(default_factory=dict)  # of errors and redirects
    # Canonical URLs known to be pages, whatever another source says of them.
    fetched: set[str] = field(default_factory=set)
    source_names: list[str] = field(default_factory=list)
    readings: list[str] = field(default_factory=list)  # which columns were taken for what
    notes: list[str] = field(default_factory=list)
    traffic_notes: list[str] = field(default_factory=list)  # these are stored on the graph too
    skipped: Counter[str] = field(default_factory=Counter)
    # By reason: one example for the warning, and the first few for the report.
    examples: dict[str, str] = field(default_factory=dict)
    cases: dict[str, list[str]] = field(default_factory=dict)

    def skip(self, reason: str, count: Any = 1, example: str = "") -> None:
        """Count what is left out or merged, to be told to the user once."""
        if count:
            self.skipped[reason] += count
            if example:
                self.examples.setdefault(reason, example)
                self._keep_case(reason, example)

    def _keep_case(self, reason: str, case: str) -> None:
        cases = self.cases.setdefault(reason, [])
        if len(cases) < _KEPT_CASES and case not in cases:
            cases.append(case)

    def confirm(self, urls: Iterable[str]) -> None:
        """Record that a crawler fetched these URLs, and found them to be pages."""
        self.fetched.update(filter(None, map(canonical_url, urls)))

    def reject(self, url: str, reason: str, redirect: str = "", status: int | None = None) -> None:
        """Record that `url` is no page, so that no link makes it one."""
        self.skip(reason)
        if key := canonical_url(url):
            self.non_pages[key] = reason
            self._keep_case(reason, key)
            if status and status >= 300:
                self.statuses[key] = status
        self.note_redirect(url, redirect)

    def note_redirect(self, url: str, destination: str) -> None:
        """Record where `url` leads, whether or not it is kept as a node."""
        if destination and (key := canonical_url(url)):
            self.redirects[key] = destination

    def note_permanence(self, url: str, is_permanent: bool) -> None:
        """Record whether `url` redirects permanently. That holds only if all sources agree."""
        if key := canonical_url(url):
            self.permanent[key] = is_permanent and self.permanent.get(key, True)


def begins_as_url(cell: str) -> bool:
    """Tell whether a cell is a URL, by its start: a column of whole texts must not take long."""
    return canonical_url(cell.strip()[:_URL_START_LENGTH]) is not None


def even_sample(cells: Sequence[Any]) -> Sequence[Any]:
    """Return up to 500 evenly spaced cells, which are enough to tell what a column holds."""
    return cells[:: len(cells) // 500 + 1]


def mostly_urls(values: Sequence[str], share: float = 0.5) -> bool:
    """Tell whether at least this share of an even sample of the non-empty values are URLs."""
    sample = [value for value in even_sample(values) if value.strip()]
    return bool(sample) and sum(map(begins_as_url, sample)) >= share * len(sample)


def columns_of(records: Sequence[Any]) -> Columns:
    """Turn mappings into columns, in order of first appearance."""
    names = dict.fromkeys(name for record in records for name in record)
    require_memory(
        _BYTES_PER_CELL * len(names) * len(records),
        f"A table of {counted(len(records), 'row')} and {counted(len(names), 'column')}",
        "Remove the attributes that few of them have.",
    )
    return {name: [record.get(name) for record in records] for name in names}


def sparse_columns_of(records: Sequence[Any]) -> Columns:
    """Turn mappings into columns, with all but the commonest names together in `RARE`.

    Where each record brings new names, a column for each would take quadratic memory.
    """
    counts = Counter(name for record in records for name in record)
    if len(counts) <= _COMMON_COLUMNS:
        return columns_of(records)
    common = {name for name, _ in counts.most_common(_COMMON_COLUMNS)}
    columns: Columns = {name: [r.get(name) for r in records] for name in counts if name in common}
    columns[RARE] = [{n: v for n, v in record.items() if n not in common} for record in records]
    return columns


def row_attributes(names: Iterable[str], values: Iterable[Any]) -> dict[str, Any]:
    """Return one row of some columns, less its empty cells."""
    given = {name: value for name, value in zip(names, values, strict=True) if value is not None}
    if RARE in given:
        rare = given.pop(RARE).items()
        given |= {name: cell for name, value in rare if (cell := present(value)) is not None}
    return given
