"""What a source says about pages and links, before it is joined into a graph."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from .._text.names import plain_name
from .._urls.identity import canonical_url

# Attributes by name, each with a value or None for every row.
Columns = dict[str, Sequence[Any]]

URL_AS_TYPED = "url_as_typed"
OTHER_SPELLINGS = "other_spellings"

_ADDITIVE = re.compile(
    r"\b(?:clicks|impressions|sessions|views|pageviews|visits|hits|users|conversions|revenue"
    r"|traffic|entrances|transactions|klicks|impressionen|sitzungen|aufrufe|clics|impresiones"
    r"|sesiones|cliques|impressoes|clic|impressioni|klikken|vertoningen|klikniecia|wyswietlenia"
    r"|клики|показы|クリック数|表示回数|点击次数|展示次数)\b"
)
_RATIO = re.compile(r"\b(?:per|rate|avg|average|mean|share|percent)\b")


@dataclass
class PageBatch:
    """Pages as the source spells them. `ids` are what its links may call them instead."""

    origin: str
    keys: Sequence[str]
    columns: Columns = field(default_factory=dict)
    ids: Sequence[str] = ()
    allow_ids: bool = False


@dataclass
class LinkBatch:
    """Links as the source spells them."""

    origin: str
    sources: Sequence[str]
    targets: Sequence[str]
    columns: Columns = field(default_factory=dict)
    allow_ids: bool = False


@dataclass
class Findings:
    """All that the sources of one corpus hold."""

    pages: list[PageBatch] = field(default_factory=list)
    links: list[LinkBatch] = field(default_factory=list)
    # Addresses known to be no pages, each with the reason, and where redirects lead.
    non_pages: dict[str, str] = field(default_factory=dict)
    redirects: dict[str, str] = field(default_factory=dict)
    skipped: Counter[str] = field(default_factory=Counter)
    examples: dict[str, str] = field(default_factory=dict)

    def skip(self, reason: str, count: int = 1, example: str = "") -> None:
        """Count what is left out or merged, to be told to the user once."""
        if count:
            self.skipped[reason] += count
            if example:
                self.examples.setdefault(reason, example)

    def reject(self, url: str, reason: str, redirect: str = "") -> None:
        """Record that `url` is no page, so that no link makes it one."""
        self.skip(reason)
        if key := canonical_url(url):
            self.non_pages[key] = reason
            if redirect:
                self.redirects[key] = redirect


def is_additive(column: str) -> bool:
    """Tell whether a column's numbers make sense summed, as clicks do and positions do not."""
    name = plain_name(column)
    return bool(_ADDITIVE.search(name)) and not _RATIO.search(name) and "%" not in column


def mostly_urls(values: Sequence[str]) -> bool:
    """Tell whether at least half of an even sample of the non-empty values are URLs."""
    sample = [value for value in values[:: len(values) // 500 + 1] if value.strip()]
    return bool(sample) and 2 * sum(canonical_url(v) is not None for v in sample) >= len(sample)


def columns_of(records: Sequence[Any]) -> Columns:
    """Turn mappings into columns, in order of first appearance."""
    names = dict.fromkeys(name for record in records for name in record)
    return {name: [record.get(name) for record in records] for name in names}
