"""The default method from end to end: signals, trust, the count, and the partition."""

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import pandas as pd

from ... import _tuning as tuning
from ..._features.content import Content
from ..._features.stacked import Features
from ..._support.errors import counted, warn
from ..._support.kmeans import reproducible
from .batches import Batches
from .sizes import dissolve_small, least_pages, top_up_small

if TYPE_CHECKING:
    from .scales import Scales


class Options(NamedTuple):
    """See `cluster` for their meaning."""

    seed: int = 0
    resolution: float = 1.0
    min_size: int = 1
    threads: int | None = None


class Space(NamedTuple):
    """The rows that were clustered, as `Combined` gives them, and the neighbours in a sample."""

    features: Features
    with_whole_urls: Callable[[], Features]
    scales: "Scales"


class Topics(NamedTuple):
    """Each page's cluster, or -1 if it has nothing to go on, and what that was found from."""

    labels: np.ndarray
    weights: dict[str, float]
    rows: np.ndarray  # each page's row in `space`
    space: Space | None  # None if the links alone were followed


def find_topics(
    content: Content,
    batches: Batches,
    n_clusters: int | None,
    options: Options,
    examples: np.ndarray | None = None,
) -> Topics:
    """Cluster the pages.

    `examples` holds a cluster number or -1 for each page. Those clusters keep their numbers.
    """
    from .scales import Scales
    from .signals import combine

    given = np.full(len(content.pages), -1) if examples is None else examples
    is_large_graph = content.names == ["links"] and len(given) > tuning.MANY_PAGES
    if is_large_graph and given.max() < 0 and (found := _by_links(content, n_clusters, options)):
        return found
    row_of = _rows_of_pages(batches.originals, given, n_clusters or 1, options.min_size)
    with reproducible():
        features, shares, with_whole_urls = combine(
            content, batches._replace(originals=row_of), options.seed, options.threads
        )
        seeds = np.full(features.size, -1)
        np.maximum.at(seeds, row_of, given)
        rows = _placeable_rows(features, seeds, n_clusters, options.min_size)
        labels, scales = np.full(features.size, -1), None
        if len(rows):
            placeable = features.take(rows)
            scales = Scales(placeable, options.seed, options.threads)
            labels[rows] = _partition(placeable, scales, seeds[rows], n_clusters, options)
    if scales is None or len(rows) < features.size:
        scales = Scales(features, options.seed, options.threads)
    return Topics(labels[row_of], shares, row_of, Space(features, with_whole_urls, scales))


def _by_links(content: Content, n_clusters: int | None, options: Options) -> Topics | None:
    from .link_communities import link_communities

    seed, resolution, min_size, _ = options
    labels = link_communities(content.pages.either_way, n_clusters, resolution, min_size, seed)
    if labels is None:
        return None
    return Topics(labels, {"links": 1.0}, np.arange(len(labels)), None)


def _partition(
    features: Features,
    scales: "Scales",
    examples: np.ndarray,
    n_clusters: int | None,
    options: Options,
) -> np.ndarray:
    from .ensemble import partition
    from .examples import grow_examples, missed_topics

    seed, resolution, min_size, threads = options
    rng = np.random.default_rng(seed)
    k = n_clusters or min(round(scales.best_count(rng) * resolution), features.size // min_size)
    k, n_given = max(k, 1), examples.max() + 1
    labels = examples
    if k > n_given or not n_clusters:
        is_whole = len(scales.rows) == features.size and 1 < k < features.size
        communities = scales.partitions(k, tuning.MIN_RUNS, rng) if is_whole else []
        labels = partition(features, k, rng, threads, communities)
    if n_given:
        seeds = missed_topics(labels, examples, n_clusters)
        labels = grow_examples(features, seeds, examples, n_clusters or seeds.max() + 1, rng)
    # A count that was asked for is kept, and one that was found may shrink.
    if not n_clusters:
        labels = dissolve_small(features, labels, min_size, examples)
    return top_up_small(features, labels, min_size, examples)


def _rows_of_pages(
    originals: np.ndarray, examples: np.ndarray, n_clusters: int, min_size: int
) -> np.ndarray:
    """Give translations one row, unless examples part them or the clusters could not be filled."""
    alone, is_example = np.arange(len(originals)), examples >= 0
    pairs = np.unique(np.column_stack([originals, examples])[is_example], axis=0)
    parted = np.isin(originals, np.flatnonzero(np.bincount(pairs[:, 0]) > 1))
    rows = pd.factorize(np.where(parted, len(originals) + alone, originals))[0]
    needed = least_pages(examples, n_clusters, min_size)
    return rows if rows.max(initial=-1) + 1 >= needed else alone


def _placeable_rows(
    features: Features, given: np.ndarray, n_clusters: int | None, min_size: int
) -> np.ndarray:
    """Return the examples and pages with something to go on, or all if those are too few."""
    is_placeable = given >= 0
    is_placeable[features.filled_rows()] = True
    rows, size = np.flatnonzero(is_placeable), features.size
    if len(rows) >= least_pages(given, n_clusters or 1, min_size):
        return rows
    if n_clusters and 1 < n_clusters < size:
        warn(
            f"Only {len(rows):,} of {counted(size, 'page')} have anything in common with another, "
            "so these clusters are partly arbitrary. Add titles, text or links."
        )
    return np.arange(size if n_clusters or size < 3 or (given >= 0).any() else 0)
