"""The rows of traffic that one page has, and their sum."""

import math
import re
from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from .._graph.values import is_number
from .._urls.identity import canonical_url

_RATE = re.compile(r"(-?\d+(?:[.,]\d+)?)(\s*%)?")
_CLOCK = re.compile(r"\d+(?::\d\d){1,2}")


class Rate(NamedTuple):
    """A rate as it was given, what it weighs, and the counts that it is the quotient of, if any."""

    value: Any
    weight: float
    quotient: tuple[float, float] | None


@dataclass(slots=True)
class Entry:
    """One row's figures. `url` is as typed, and `is_moved` if it redirects to the page."""

    url: str
    is_moved: bool
    counts: dict[str, Any]
    rates: dict[str, Rate] = field(default_factory=dict)


def totals(entries: Iterable[Entry], names: Collection[str]) -> dict[str, float]:
    """Return the sum of each of the counts that some entry has a number for."""
    found: dict[str, list[float]] = {}
    for entry in entries:
        for name, value in entry.counts.items():
            if name in names and is_number(value):
                found.setdefault(name, []).append(value)
    return {name: _sum(values) for name, values in found.items()}


def drop_section_impressions(entries: list[Entry], impressions: Collection[str]) -> None:
    """Count once a result that was shown with links to its sections. Clicks on those are real."""
    if not any("#" in entry.url for entry in entries):
        return
    by_url: defaultdict[str, defaultdict[str, list[Entry]]] = defaultdict(lambda: defaultdict(list))
    for entry in entries:
        is_route = "#" in (canonical_url(entry.url) or "")
        by_url[entry.url if is_route else entry.url.partition("#")[0]][entry.url].append(entry)
    for url, sections in by_url.items():
        for name in impressions:
            # Without the page's own row, its most shown section is the best that is known.
            ranks = [
                (at == url, totals(own, [name]).get(name, 0), at) for at, own in sections.items()
            ]
            for *_, at in sorted(ranks)[:-1]:
                for entry in sections[at]:
                    if name in entry.counts:
                        entry.counts[name] = 0


def summed(entries: list[Entry]) -> dict[str, Any]:
    """Return the counts added up, and the rates weighted again."""
    # Text such as "<10" stays only where there is no number.
    texts = sorted((n, v) for e in entries for n, v in e.counts.items() if isinstance(v, str))
    merged = dict(texts) | totals(entries, {name for entry in entries for name in entry.counts})
    rates = defaultdict(list)
    for entry in entries:
        for name, rate in entry.rates.items():
            rates[name].append(rate)
    return merged | {name: _mean(found) for name, found in rates.items()}


def rate_number(value: Any) -> float | None:
    """Return the number in a rate: a percentage as a fraction, and a duration in seconds."""
    if not isinstance(value, str):
        return value if is_number(value) and math.isfinite(value) else None
    if match := _RATE.fullmatch(value):
        return float(match[1].replace(",", ".")) / (100 if match[2] else 1)
    if _CLOCK.fullmatch(value):
        return sum(int(part) * 60**place for place, part in enumerate(value.split(":")[::-1]))
    return None


def _sum(values: list[float]) -> float:
    """Add up, to the same last digit in any order."""
    total = sum(values)
    return total if isinstance(total, int) else round(sum(sorted(values)), 9)


def _mean(rates: list[Rate]) -> Any:
    """Return the weighted mean, written as the rates were."""
    if len(rates) == 1:
        return rates[0].value
    weights = [rate.weight for rate in rates]
    weights = weights if sum(weights) > 0 else [1] * len(rates)
    numbers = [rate_number(rate.value) or 0 for rate in rates]
    mean = math.fsum(n * w for n, w in zip(numbers, weights, strict=True)) / math.fsum(weights)
    texts = [rate.value for rate in rates if isinstance(rate.value, str)]
    model = max(texts, key=lambda text: ("," in text, text), default="")
    quotients = [rate.quotient for rate in rates if rate.quotient]
    if len(quotients) == len(rates) and (shown := sum(below for _, below in quotients)):
        # Counts are exact where a rate is rounded. A bare rate may still be in hundredths.
        clicks, own = max(zip(quotients, numbers, strict=True))
        is_scaled = "%" not in model and clicks[1] and own * clicks[1] > 10 * clicks[0] > 0
        mean = sum(above for above, _ in quotients) / shown * (100 if is_scaled else 1)
    if "%" in model:
        return f"{round(100 * mean, 2):g}%".replace(".", "," if "," in model else ".")
    if ":" in model:
        return f"{round(mean) // 3600:02}:{round(mean) // 60 % 60:02}:{round(mean) % 60:02}"
    return round(mean, 6)
