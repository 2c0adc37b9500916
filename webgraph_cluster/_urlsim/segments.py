"""Many URLs as matrices of weighted segments."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from .definition import URLSim, compared_levels


class Segments(NamedTuple):
    """URLs by segments, which are numbered in order of first appearance.

    The two matrices have the same entries, so that URL-Sim is
    ``(shares @ L @ counts.T + counts @ L @ shares.T) / 2`` for common substring lengths L.
    """

    vocabulary: list[str]
    shares: sparse.csr_array  # weight / length
    counts: sparse.csr_array


def weigh_segments(urls: Sequence[str], settings: URLSim) -> Segments:
    """Split URLs into segments, and share out each level's weight by the paper's Equation 1."""
    found: list[str] = []
    sizes: list[int] = []
    depths: list[int] = []
    for levels in compared_levels(urls, settings):
        depths.append(len(levels))
        for level in levels:
            found += level
            sizes.append(len(level))
    numbers: dict[str, int] = {}
    columns = np.array([numbers.setdefault(s, len(numbers)) for s in found], np.int64)
    totals = np.array([*settings.level_weights, 0.0])
    total = totals[np.minimum(_ranks(depths), len(totals) - 1)].repeat(sizes)
    size = np.repeat(sizes, sizes)
    weights = total * (size - _ranks(sizes)) / (size * (size + 1) / 2)
    shares = weights / np.array([len(segment) for segment in numbers])[columns]
    place = (np.arange(len(urls)).repeat(depths).repeat(sizes), columns)
    shape = (len(urls), len(numbers))
    return Segments(
        list(numbers),
        sparse.csr_array((shares, place), shape=shape),
        sparse.csr_array((np.ones(len(columns)), place), shape=shape),
    )


def _ranks(group_sizes: list[int]) -> np.ndarray:
    """Return each item's position in its group, for groups laid end to end."""
    sizes = np.array(group_sizes, np.int64)
    return np.arange(sizes.sum()) - (sizes.cumsum() - sizes).repeat(sizes)
