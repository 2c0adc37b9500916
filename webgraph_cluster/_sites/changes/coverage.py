"""What a side's exports of traffic cover: which days, and whether all pages."""

import json
import re
from collections.abc import Sequence
from datetime import date
from itertools import pairwise
from typing import Any, NamedTuple

import networkx as nx
import numpy as np
import pandas as pd

from ..._graph.arrays import Node
from ..._graph.dates import is_on_calendar, time_spans
from ..._graph.values import is_number, present
from ..._io.metrics import is_additive, traffic_column
from ..._support.errors import InputError
from ..indexability import tells_indexability

TRAFFIC = "traffic"
_DAY = re.compile(r"\d{1,4}[./-]\d\d?[./-]\d{1,4}")
_DAYS = re.compile(r"(\d+) days")


class Coverage(NamedTuple):
    """A side's period as text, its length, and what an export's limit of rows leaves unknown.

    `is_unlisted` marks the pages whose traffic is unknown. `lacks_pages` tells that nothing but
    exports lists the pages, so that one which is missing may still exist.
    """

    period: str | None
    days: int | None
    is_unlisted: np.ndarray
    lacks_pages: bool


def coverage(G: nx.Graph, nodes: Sequence[Node]) -> Coverage:
    """Return what the exports that a graph was read from cover."""
    exports = json.loads(G.graph.get(TRAFFIC) or "[]")
    if not any(export.get("is_cut") for export in exports):
        return Coverage(*_period(exports), np.zeros(len(nodes), bool), False)
    pages, traffic = [G.nodes[node] for node in nodes], traffic_column(G)
    is_unlisted = np.array([not is_number(present(page.get(traffic))) for page in pages], bool)
    is_crawled = tells_indexability(G) or not all(any(map(is_additive, page)) for page in pages)
    return Coverage(*_period(exports), is_unlisted, not is_crawled)


def ranges_of_dates(labels: list[str]) -> list[dict[str, Any]]:
    """Describe the ranges that an export's headings name, such as "Last 28 days", as exports."""
    written = [_DAY.findall(label) for label in labels]
    try:
        spans = time_spans({day for days in written for day in days}, "date", as_shown=True)
    except InputError:  # the day or the month may come first
        spans = {}
    exports: list[dict[str, Any]] = []
    for label, days in zip(labels, written, strict=True):
        if days and all(day in spans and is_on_calendar(spans[day]) for day in days):
            start, end = (pd.Timestamp(spans[days[n]][0], unit="s").date() for n in (0, -1))
            exports.append({"start": str(start), "end": str(end)})
        else:
            length = _DAYS.search(label)
            exports.append({"label": label, "days": int(length[1]) if length else None})
    return exports


def unequal_days(before: Coverage, after: Coverage) -> tuple[int, int] | None:
    """Return the lengths of the two periods, if they are known to differ."""
    if before.days and after.days and before.days != after.days:
        return before.days, after.days
    return None


def _period(exports: list[dict[str, Any]]) -> tuple[str | None, int | None]:
    """Return the dates, and how many days they hold if that is the same for every figure."""
    dated = [export for export in exports if export.get("start") and export.get("end")]
    spans = sorted({(date.fromisoformat(e["start"]), date.fromisoformat(e["end"])) for e in dated})
    if not spans:
        return next(((e["label"], e["days"]) for e in exports if "label" in e), (None, None))
    gaps = [(later[0] - earlier[1]).days - 1 for earlier, later in pairwise(spans)]
    runs = spans if any(gaps) else [(spans[0][0], spans[-1][1])]
    text = ", ".join(f"{first} to {last}" for first, last in runs)
    if len(dated) < len(exports) or min(gaps, default=0) < 0:
        return text, None
    return text, sum((last - first).days + 1 for first, last in spans)
