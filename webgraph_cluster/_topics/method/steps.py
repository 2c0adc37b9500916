"""The default method from end to end: signals, trust, the count, and the partition."""

from typing import NamedTuple

import numpy as np

from ..._features.content import Content
from ..._features.stacked import Features
from ..._support.errors import counted, warn
from .kmeans import reproducible
from .sizes import dissolve_small, least_pages, top_up_small


class Options(NamedTuple):
    """See `cluster` for their meaning."""

    seed: int = 0
    resolution: float = 1.0
    min_size: int = 1
    threads: int | None = None


def find_topics(
    content: Content, n_clusters: int | None, options: Options, examples: np.ndarray | None = None
) -> tuple[np.ndarray, dict[str, float]]:
    """Return each page's cluster, or -1 if it has nothing to go on, and the signals' weights.

    `examples` holds a cluster number or -1 for each page. Those clusters keep their numbers.
    """
    from .ensemble import partition
    from .examples import grow_examples
    from .signals import Signals

    seed, resolution, min_size, threads = options
    with reproducible():
        signals, rng = Signals(content, seed, threads), np.random.default_rng(seed)
        k = n_clusters or _found_count(
            signals.combine().features, resolution, min_size, rng, threads
        )
        given = np.full(len(content.pages), -1) if examples is None else examples
        features, shares = signals.combine(max(k, given.max(initial=-1) + 1))
        rows = _placeable_rows(features, given, n_clusters, min_size)
        labels = np.full(features.size, -1)
        if not len(rows):
            return labels, shares
        features, given = features.take(rows), given[rows]
        if examples is None:
            found = partition(features, k, rng, threads)
        else:
            found = grow_examples(features, given, k, bool(n_clusters), rng, threads)
        # A count that was asked for is kept, and one that was found may shrink.
        if not n_clusters:
            found = dissolve_small(features, found, min_size, given)
        labels[rows] = top_up_small(features, found, min_size, given)
    return labels, shares


def _found_count(
    features: Features,
    resolution: float,
    min_size: int,
    rng: np.random.Generator,
    threads: int | None,
) -> int:
    from .count import choose_count

    features = features.take(features.filled_rows())
    k = round(choose_count(features, rng, threads) * resolution)
    return max(min(k, features.size // min_size), 1)


def _placeable_rows(
    features: Features, given: np.ndarray, n_clusters: int | None, min_size: int
) -> np.ndarray:
    """Return the examples and pages with something to go on, or all if those are too few."""
    rows, size = np.union1d(features.filled_rows(), np.flatnonzero(given >= 0)), features.size
    if len(rows) >= least_pages(given, n_clusters or 1, min_size):
        return rows
    if n_clusters and 1 < n_clusters < size:
        warn(
            f"Only {len(rows):,} of {counted(size, 'page')} have anything in common with another, "
            "so these clusters are partly arbitrary. Add titles, text or links."
        )
    return np.arange(size if n_clusters or size < 3 or (given >= 0).any() else 0)
