"""The default method from end to end: signals, trust, the count, and the partition."""

from typing import NamedTuple

import numpy as np

from ..._features.content import Content
from ..._features.stacked import Features
from ..._support.errors import counted, warn
from .kmeans import reproducible


class Options(NamedTuple):
    """See `cluster` for their meaning."""

    seed: int = 0
    resolution: float = 1.0
    min_size: int = 1
    threads: int | None = None


def find_topics(
    content: Content, n_clusters: int | None, options: Options
) -> tuple[np.ndarray, dict[str, float]]:
    """Return each page's cluster, or -1 if it has nothing to go on, and the signals' weights."""
    from .ensemble import partition
    from .signals import Signals
    from .sizes import dissolve_small, top_up_small

    seed, resolution, min_size, threads = options
    with reproducible():
        signals, rng = Signals(content, seed, threads), np.random.default_rng(seed)
        k = n_clusters or _found_count(
            signals.combine().features, resolution, min_size, rng, threads
        )
        features, shares = signals.combine(k)
        rows = _placeable_rows(features, n_clusters, min_size)
        labels = np.full(features.size, -1)
        if len(rows):
            features = features.take(rows)
            found = partition(features, k, rng, threads)
            # A count that was asked for is kept, and one that was found may shrink.
            resize = top_up_small if n_clusters else dissolve_small
            labels[rows] = resize(features, found, min_size)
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


def _placeable_rows(features: Features, n_clusters: int | None, min_size: int) -> np.ndarray:
    """Return the pages with something to go on, or all if those cannot fill the clusters."""
    rows, size = features.filled_rows(), features.size
    if len(rows) >= (n_clusters or 1) * min_size:
        return rows
    if n_clusters and 1 < n_clusters < size:
        warn(
            f"Only {len(rows):,} of {counted(size, 'page')} have anything in common with another, "
            "so these clusters are partly arbitrary. Add titles, text or links."
        )
    return np.arange(size if n_clusters or size < 3 else 0)
