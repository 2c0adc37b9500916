"""The papers' algorithms as they are printed: slow and obvious."""

import unicodedata
from collections import Counter
from itertools import combinations, groupby
from urllib.parse import unquote, urlsplit

from webgraph_cluster import URLSim

DEFAULT = URLSim()


def weighted_segments(url, settings=DEFAULT):
    parts = urlsplit(url)
    address = parts.hostname + parts.path + ("?" + parts.query if parts.query else "")
    found = []
    for depth, level in enumerate(address.split("/")):
        runs = groupby(unquote(level), lambda c: unicodedata.category(c)[0] in "LNM")
        segments = ["".join(run) for is_word, run in runs if is_word]
        segments = [s for s in segments if s.lower() not in settings.stop_words]
        if not settings.case_sensitive:
            segments = [s.lower() for s in segments]
        if depth == 0 and settings.reverse_host:
            segments.reverse()
        total = settings.level_weights[depth] if depth < len(settings.level_weights) else 0
        n = len(segments)
        found += [(s, (n - rank) * total / sum(range(n + 1))) for rank, s in enumerate(segments)]
    return found


def longest_common_substring(a, b):
    shared = [a[i:j] for i in range(len(a)) for j in range(i + 1, len(a) + 1) if a[i:j] in b]
    return min(shared, key=lambda s: (-len(s), s), default="")


def increments(a, b, settings):
    for first, first_weight in weighted_segments(a, settings):
        for second, second_weight in weighted_segments(b, settings):
            common = longest_common_substring(first, second)
            if len(common) >= settings.min_match:
                yield (
                    common,
                    len(common) * (first_weight / len(first) + second_weight / len(second)) / 2,
                )


def scale(url, settings):
    own = sum(amount for _, amount in increments(url, url, settings))
    return own**-0.5 if settings.normalize and own else 1


def url_sim(a, b, settings=DEFAULT):
    raw = sum(amount for _, amount in increments(a, b, settings))
    return raw * scale(a, settings) * scale(b, settings)


def keywords(urls, settings=DEFAULT):
    scores = Counter()
    for a, b in combinations(urls, 2):
        for common, amount in increments(a, b, settings):
            scores[common] += amount * scale(a, settings) * scale(b, settings)
    return +scores


def assert_is_average_link(tree, matrix):
    """Check that each merge joins a closest pair of clusters, whichever way ties fell."""
    clusters = {n: [n] for n in range(len(matrix))}

    def mean(a, b):
        return matrix[clusters[a]][:, clusters[b]].mean(dtype=float)

    for step, (left, right, _, size) in enumerate(tree.linkage.astype(int)):
        best = max(mean(a, b) for a, b in combinations(clusters, 2))
        assert abs(mean(left, right) - best) <= 1e-5 * best + 1e-9
        assert abs(tree.similarities[step] - best) <= 1e-5 * best + 1e-9
        clusters[len(matrix) + step] = clusters.pop(left) + clusters.pop(right)
        assert len(clusters[len(matrix) + step]) == size
