"""Coarser and finer partitions, nested around a given one."""

from functools import partial
from itertools import pairwise

import numpy as np
from scipy import sparse

from ... import _tuning as tuning
from ..._features.stacked import Features
from ..._graph.pages import Pages
from ..._links.louvain import louvain
from ..._links.modularity import modularity
from ..._similarity.cells import approximate_nearest
from ..._support.matrices import indicator, rows_by_label, sample_rows
from ..._support.parallel import map_threads
from .link_communities import link_subtopics
from .neighbors import communities, mutual, neighborhoods
from .refine import Refiner
from .steps import Options, Topics

MAX_LEVELS = 5
_MAX_COARSER = 2


def nested_levels(
    topics: Topics, pages: Pages, labels: np.ndarray, options: Options
) -> tuple[list[np.ndarray], list[np.ndarray]]:
    """Return the coarser partitions and the finer ones, each from the nearest outwards."""
    if labels.max(initial=-1) < 0:
        return [], []
    seed, _, min_size, threads = options
    rng, is_large = np.random.default_rng(seed), len(labels) > tuning.MANY_PAGES
    if (space := topics.space) is None:
        coarser = _coarser(pages.either_way, np.arange(len(labels)), labels, rng)
        least = max(
            min_size, tuning.LEAST_SUBTOPIC, round(tuning.LEAST_COMMUNITY_SHARE * len(labels))
        )
        split = partial(link_subtopics, pages.either_way, seed=seed, least=least, threads=threads)
    else:
        coarser = _coarser(space.scales.graph, space.scales.rows, labels, rng)
        # Within one topic, a site or a folder is a subtopic, and in a large corpus has many pages.
        features = space.with_whole_urls() if is_large else space.features
        split = partial(
            subtopics, features, seed=seed, min_size=min_size, threads=threads, all_rows=is_large
        )
    if is_large:
        # There each level takes long to fit, and so must differ enough from the one below.
        coarser = [
            level
            for below, level in pairwise([labels, *coarser])
            if level.max() + 1 <= tuning.COARSER_COUNT_SHARE * (below.max() + 1)
        ]
    finer = [labels]
    while len(coarser) + len(finer) < MAX_LEVELS:
        if is_large and finer[-1].max() >= tuning.MOST_CLUSTERS_TO_SPLIT:
            break
        if (parts := split(finer[-1])).max() == finer[-1].max():
            break
        finer.append(parts)
    return coarser, finer[1:]


def _coarser(
    graph: sparse.csr_array, rows: np.ndarray, labels: np.ndarray, rng: np.random.Generator
) -> list[np.ndarray]:
    """Group the clusters by the communities of a graph among `rows`, and then those groups."""
    found = [labels]
    while len(found) <= _MAX_COARSER:
        members = indicator(found[-1][rows], found[-1].max() + 1)
        between = sparse.triu(members @ graph @ members.T, 1)
        groups = louvain(sparse.csr_array(between + between.T), tuning.GROUP_RESOLUTION, rng)
        groups = np.unique(groups, return_inverse=True)[1]
        grouped = np.append(groups, -1)[found[-1]]
        sizes = np.bincount(grouped[grouped >= 0])
        if len(sizes) == len(groups) or sizes.max() > tuning.LARGEST_GROUP * sizes.sum():
            break
        found.append(grouped)
    return found[1:]


def subtopics(
    features: Features,
    labels: np.ndarray,
    seed: int,
    min_size: int,
    threads: int | None,
    *,
    all_rows: bool = False,
) -> np.ndarray:
    """Split each cluster that has parts of its own.

    They are found on a sample or, with `all_rows`, among the nearest neighbours of every row.
    """
    members = rows_by_label(labels, labels.max() + 1)
    # Samples shrink as clusters multiply, so that a level's time stays linear in the pages.
    limit = max(tuning.GRAPH_SAMPLE // round(len(members) ** 0.5), 100)
    least = max(min_size, tuning.LEAST_SUBTOPIC)

    def split(rows: np.ndarray) -> np.ndarray:
        if len(rows) < 2 * least:
            return np.zeros(len(rows), np.int64)
        own, rng = features.take(rows), np.random.default_rng(seed)
        parts = _parts_of_all(own, rng) if all_rows else _parts_of_sample(own, limit, rng)
        return _without_strays(own, parts, least)

    finer, count = labels.copy(), 0
    for rows, parts in zip(members, map_threads(split, members, "Subtopics", threads), strict=True):
        finer[rows] = count + parts
        count += parts.max() + 1
    return finer


def _parts_of_sample(features: Features, limit: int, rng: np.random.Generator) -> np.ndarray:
    """Return the communities of a sample, spread to all rows, or -1 if none are clear."""
    rows, labels = sample_rows(features.size, limit, rng), np.full(features.size, -1)
    graph = neighborhoods(features.take(rows)).wide
    found = communities(graph, tuning.SPLIT_RESOLUTION, rng)
    if not _are_clear(graph, found):
        return labels
    labels[rows] = found
    return Refiner(features, labels, found.max() + 1).sweep(rng.permutation(features.size), 3)


def _parts_of_all(features: Features, rng: np.random.Generator) -> np.ndarray:
    """Return the communities among all rows' near neighbours, or -1 if none are clear."""
    scores, others = approximate_nearest(features, tuning.NEAR_NEIGHBORS, 1)
    place = np.nonzero(others >= 0)[0], others[others >= 0]
    graph = mutual(sparse.csr_array((scores[others >= 0], place), shape=(features.size,) * 2))
    growth = max(features.size / tuning.ORDINARY_TOPIC, 1) ** tuning.RESOLUTION_GROWTH
    found = communities(graph, tuning.NEAR_SPLIT_RESOLUTION * growth, rng)
    return found if _are_clear(graph, found) else np.full(features.size, -1)


def _are_clear(graph: sparse.csr_array, parts: np.ndarray) -> bool:
    return bool(parts.max() > 0 and modularity(graph, parts) >= tuning.LEAST_SPLIT)


def _without_strays(features: Features, labels: np.ndarray, least: int) -> np.ndarray:
    """Keep the parts of `least` rows, and place all others there. With under two, give zeros."""
    sizes = np.bincount(labels[labels >= 0])
    kept = np.flatnonzero(sizes >= least)
    if len(kept) < 2:
        return np.zeros(features.size, np.int64)
    strays = np.flatnonzero(~np.isin(labels, kept))
    labels = np.searchsorted(kept, labels)
    labels[strays] = -1
    if len(strays):
        labels = Refiner(features, labels, len(kept)).sweep(strays, 1)
    return np.where(labels < 0, sizes[kept].argmax(), labels)
