"""URL patterns such as ``/item/*/reviews``: ``*`` stays within a segment, ``**`` does not."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from .._urls.terms import host_and_rest

_SAMPLE = 200
_AGREEMENT = 0.8
_COVERAGE = 0.7
_MAX_DEPTH = 12
_PREFIX_END = re.compile(r"[-_?=]")


class PatternFinder:
    """Finds a pattern that most of a cluster's URLs match, and few others do."""

    def __init__(self, urls: Sequence[str], labels: np.ndarray) -> None:
        self.urls, self.labels = urls, labels
        self.others = self._sample(np.arange(len(urls)), 5 * _SAMPLE)
        self.has_one_host = len({host_and_rest(url)[0] for url in urls}) == 1

    def find(self, rows: np.ndarray) -> str:
        """Return the pattern of the cluster at `rows`, or an empty string if none fits."""
        inside = [parts for _, parts in self._sample(rows, _SAMPLE)]
        if len(inside) < 2:
            return ""
        pattern = _generalize(inside)
        if not "".join(pattern[self.has_one_host :]).strip("*") and len(rows) < len(self.urls):
            return ""
        covered = sum(_matches(pattern, parts) for parts in inside) / len(inside)
        strays = sum(
            label != self.labels[rows[0]] and _matches(pattern, parts)
            for label, parts in self.others
        )
        if covered < _COVERAGE or strays * len(self.urls) / len(self.others) > covered * len(rows):
            return ""
        shown = "/".join(["" if self.has_one_host else pattern[0], *pattern[1:]])
        return shown if shown.strip("*/") else ""

    def _sample(self, rows: np.ndarray, count: int) -> list[tuple[int, list[str]]]:
        chosen = [row for row in rows[:: len(rows) // count + 1].tolist() if self.urls[row]]
        split = ("/".join(host_and_rest(self.urls[row])).split("/", _MAX_DEPTH) for row in chosen)
        return list(zip(self.labels[chosen].tolist(), split, strict=True))


def _generalize(urls: list[list[str]]) -> list[str]:
    depth, count = Counter(map(len, urls)).most_common(1)[0]
    if count >= _AGREEMENT * len(urls):
        levels = zip(*(parts for parts in urls if len(parts) == depth), strict=True)
        return [_segment_pattern(level) for level in levels]
    pattern: list[str] = []
    for place in range(_MAX_DEPTH):
        level = [parts[place] for parts in urls if len(parts) > place + 1]
        if len(level) < _AGREEMENT * len(urls):
            break
        pattern.append(_segment_pattern(level))
    while len(pattern) > 1 and pattern[-1] == "*":
        pattern.pop()
    return [*pattern, "**"]


def _segment_pattern(segments: Sequence[str]) -> str:
    """Return the segment that most agree on, or the longest beginning that they share."""
    enough = _AGREEMENT * len(segments)
    common, count = Counter(segments).most_common(1)[0]
    if count >= enough and len(common) <= 80:
        return common
    prefixes = Counter(s[: end.end()] for s in segments for end in _PREFIX_END.finditer(s[:60]))
    return max((p for p, count in prefixes.items() if count >= enough), key=len, default="") + "*"


def _matches(pattern: list[str], parts: list[str]) -> bool:
    if pattern[-1] == "**":
        pattern, parts = pattern[:-1], parts[: len(pattern) - 1]
    return len(pattern) == len(parts) and all(
        part.startswith(wanted[:-1]) if wanted.endswith("*") else part == wanted
        for wanted, part in zip(pattern, parts, strict=True)
    )
