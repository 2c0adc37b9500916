"""The URL pattern of a cluster, such as ``/item/*/reviews``."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from itertools import islice

import numpy as np

from ..._support.matrices import evenly_spaced
from ..._urls.patterns import UrlPattern, address_of
from ..._urls.terms import host_and_rest

_SAMPLE = 200
_AGREEMENT = 0.8
_COVERAGE = 0.7
_PRECISION = 0.9
_CHECKED = 10_000
_MAX_DEPTH = 12
_PREFIX_END = re.compile(r"[-_?=]")


class PatternFinder:
    """Finds a pattern that most of a cluster's URLs match, and hardly any others do."""

    def __init__(self, urls: Sequence[str], labels: np.ndarray) -> None:
        self.urls, self.labels = urls, labels
        rows = evenly_spaced(np.arange(len(urls)), _CHECKED).tolist()
        self.checked = sorted((address_of(urls[row]), int(labels[row])) for row in rows)
        hosts = (host_and_rest(url)[0] for url in filter(None, urls))
        first = next(hosts, None)
        self.has_one_host = all(host == first for host in hosts)

    def find(self, rows: np.ndarray) -> str:
        """Return the pattern of the cluster at `rows`, or an empty string if none fits."""
        inside = [
            address_of(url) for row in evenly_spaced(rows, _SAMPLE) if (url := self.urls[row])
        ]
        if len(inside) < 2:
            return ""
        pattern = _generalize([address.split("/", _MAX_DEPTH) for address in inside])
        shown = "/".join(["" if self.has_one_host else pattern[0], *pattern[1:]])
        if not shown.strip("*/"):
            return ""
        matches = UrlPattern("/".join(pattern)).matches
        covered = sum(map(matches, inside)) / len(inside)
        if covered < _COVERAGE:
            return ""
        # All matches begin as the pattern does, and so lie together in sorted order.
        start, label = "/".join(pattern).partition("*")[0], int(self.labels[rows[0]])
        first, stop = (bisect_left(self.checked, (text,)) for text in (start, start + "\U0010ffff"))
        strays = (a for a, n in self.checked[first:stop] if n != label and matches(a))
        allowed = covered * len(rows) * (1 / _PRECISION - 1) * len(self.checked) / len(self.urls)
        return "" if next(islice(strays, int(allowed + 1e-9), None), None) else shown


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
