"""The rows of traffic that one page has, and their sum."""

import math
import re
from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import lru_cache
from operator import mul
from typing import Any

from .._graph.values import is_number
from .._urls.identity import canonical_url

_RATE = re.compile(r"(-?\d+(?:[.,]\d+)?)(\s*%)?")
_CLOCK = re.compile(r"\d+(?::\d\d){1,2}")


# A rate as it was given, its number, what it weighs, and the clicks if it is their rate.
Rate = tuple[Any, float, float, float | None]


@dataclass(slots=True)
class Entry:
    """One row's figures. `url` is as typed, and `is_moved` if it redirects to the page."""

    url: str
    is_moved: bool
    counts: dict[str, Any]
    rates: dict[str, Rate]


def totals(entries: Iterable[Entry], names: Collection[str]) -> dict[str, float]:
    """Return the sum of each of the counts that some entry has a number for."""
    found: dict[str, float] = {}
    for entry in entries:
        for name, value in entry.counts.items():
            if name in names and is_number(value):
                found[name] = _plus(found.get(name, 0), value)
    return found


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
    merged: dict[str, Any] = {}
    rates: dict[str, list[Rate]] = {}
    for entry in entries:
        for name, value in entry.counts.items():
            merged[name] = _plus(merged[name], value) if name in merged else value
        for name, rate in entry.rates.items():
            rates.setdefault(name, []).append(rate)
    for name, found in rates.items():
        merged[name] = _mean(found) if len(found) > 1 else found[0][0]
    return merged


def rate_number(value: Any) -> float | None:
    """Return the number in a rate: a percentage as a fraction, and a duration in seconds."""
    if isinstance(value, str):
        return _number_in(value)
    return value if type(value) in (int, float) and math.isfinite(value) else None


@lru_cache(maxsize=16_384)
def _number_in(text: str) -> float | None:
    if match := _RATE.fullmatch(text):
        return float(match[1].replace(",", ".")) / (100 if match[2] else 1)
    if _CLOCK.fullmatch(text):
        return sum(int(part) * 60**place for place, part in enumerate(text.split(":")[::-1]))
    return None


def _plus(first: Any, second: Any) -> Any:
    """Add two counts. Text such as "<10" stays only where there is no number."""
    if type(first) is type(second) is int:
        return first + second
    numbers = list(filter(is_number, (first, second)))
    return round(sum(numbers), 9) if numbers else min(first, second, key=str)


def _mean(rates: list[Rate]) -> Any:
    """Return the weighted mean, written as the rates were."""
    values, numbers, weights, clicks = zip(*rates, strict=True)
    spelled = "".join([value for value in values if type(value) is str])
    if not (weight := sum(weights)):
        mean = math.fsum(numbers) / len(rates)
    elif None in clicks:
        mean = math.fsum(map(mul, numbers, weights)) / weight
    else:
        # Counts are exact where a rate is rounded. A bare rate may still be in hundredths.
        is_scaled = "%" not in spelled and sum(map(mul, numbers, weights)) > 10 * sum(clicks)
        mean = sum(clicks) / weight * (100 if is_scaled else 1)
    if "%" in spelled:
        return f"{round(100 * mean, 2):g}%".replace(".", "," if "," in spelled else ".")
    if ":" in spelled:
        return f"{round(mean) // 3600:02}:{round(mean) // 60 % 60:02}:{round(mean) % 60:02}"
    return round(mean, 6)
