"""Coarser and finer partitions, nested around a given one."""

import numpy as np
from scipy import sparse

from ... import _tuning as tuning
from ..._features.stacked import Features
from ..._links.louvain import louvain
from ..._links.modularity import modularity
from ..._support.matrices import indicator, rows_by_label, sample_rows
from ..._support.parallel import map_threads
from .neighbors import communities, neighborhoods
from .refine import Refiner

MAX_LEVELS = 5
_MAX_COARSER = 2


def nested_levels(
    features: Features, labels: np.ndarray, seed: int, min_size: int, threads: int | None
) -> tuple[list[np.ndarray], list[np.ndarray]]:
    """Return the coarser partitions and the finer ones, each from the nearest outwards."""
    if labels.max(initial=-1) < 0:
        return [], []
    coarser = _coarser(features, labels, np.random.default_rng(seed))
    finer = [labels]
    while len(coarser) + len(finer) < MAX_LEVELS:
        split = subtopics(features, finer[-1], seed, min_size, threads)
        if split.max() == finer[-1].max():
            break
        finer.append(split)
    return coarser, finer[1:]


def _coarser(features: Features, labels: np.ndarray, rng: np.random.Generator) -> list[np.ndarray]:
    """Group the clusters by the communities of the graph between them, and then those groups."""
    rows = sample_rows(features.size, tuning.GRAPH_SAMPLE, rng)
    graph, found = neighborhoods(features.take(rows)).wide, [labels]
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
    features: Features, labels: np.ndarray, seed: int, min_size: int, threads: int | None
) -> np.ndarray:
    """Split each cluster that has parts of its own."""
    members = rows_by_label(labels, labels.max() + 1)
    # Samples shrink as clusters multiply, so that a level's time stays linear in the pages.
    limit = max(tuning.GRAPH_SAMPLE // round(len(members) ** 0.5), 100)
    least = max(min_size, tuning.LEAST_SUBTOPIC)

    def split(rows: np.ndarray) -> np.ndarray:
        return _parts(features.take(rows), limit, least, np.random.default_rng(seed))

    finer, count = labels.copy(), 0
    for rows, parts in zip(members, map_threads(split, members, "Subtopics", threads), strict=True):
        finer[rows] = count + parts
        count += parts.max() + 1
    return finer


def _parts(features: Features, limit: int, least: int, rng: np.random.Generator) -> np.ndarray:
    """Return the communities among one cluster's rows, or all zeros if it has no clear ones."""
    whole = np.zeros(features.size, np.int64)
    if features.size < 2 * least:
        return whole
    rows = sample_rows(features.size, limit, rng)
    graph = neighborhoods(features.take(rows)).wide
    found = communities(graph, tuning.SPLIT_RESOLUTION, rng)
    if found.max() < 1 or modularity(graph, found) < tuning.LEAST_SPLIT:
        return whole
    labels = whole - 1
    labels[rows] = found
    labels = Refiner(features, labels, found.max() + 1).sweep(rng.permutation(features.size), 3)
    sizes = np.bincount(labels[labels >= 0])
    kept = np.flatnonzero(sizes >= least)
    if len(kept) < 2:
        return whole
    strays = np.flatnonzero(~np.isin(labels, kept))
    labels = np.searchsorted(kept, labels)
    labels[strays] = -1
    labels = Refiner(features, labels, len(kept)).sweep(strays, 1)
    return np.where(labels < 0, sizes[kept].argmax(), labels)
