"""URL-Sim's settings, and URLs as weighted segments."""

from collections.abc import Collection, Sequence
from dataclasses import KW_ONLY, dataclass
from math import isfinite
from typing import NamedTuple

import numpy as np
from scipy import sparse

from .._support.errors import InputError, check_count, counted, warn
from .._urls.levels import url_levels

MAX_SEGMENT_LENGTH = 255


@dataclass(frozen=True)
class URLSim:
    """The URL-Sim measure of Deepak and Khemani [1]_, with its settings.

    Every segment of one URL is matched with every segment of the other. A pair adds the mean
    of their weights, each scaled by the share of the segment that their longest common
    substring covers. Pass an instance wherever ``measure=`` is taken, or call it on two URLs.

    Parameters
    ----------
    level_weights : sequence of float
        The weight shared out in the host, then in each level of the path. Deeper levels get 0.
    stop_words : collection of str
        Segments that are dropped wherever they stand, in any letter case.
    reverse_host : bool
        Give the end of the host the most weight.
    case_sensitive : bool
        Keep the letter case of paths.
    normalize : bool
        Divide by the geometric mean of the two URLs' scores with themselves. The result is 1
        for equal URLs, and can slightly exceed 1 for others.
    min_match : int
        The length of the shortest common substring that counts.

    References
    ----------
    .. [1] Deepak P and D. Khemani, "Unsupervised Learning from URL Corpora", section 5.1.

    Examples
    --------
    >>> import webgraph_cluster as wc
    >>> round(wc.URLSim()("www.kerala.gov.in", "www.newkerala.com"), 4)
    5.9722
    >>> round(wc.URLSim(min_match=3)("www.kerala.gov.in", "www.newkerala.com"), 4)
    4.1667
    """

    _: KW_ONLY
    level_weights: Sequence[float] = (10, 8, 6, 4, 2)
    stop_words: Collection[str] = ("com", "net", "www")
    reverse_host: bool = True
    case_sensitive: bool = False
    normalize: bool = False
    min_match: int = 1

    def __post_init__(self) -> None:
        check_count("min_match", self.min_match)
        weights = tuple(self.level_weights)
        if not any(weights) or not all(isfinite(weight) and weight >= 0 for weight in weights):
            raise InputError(f"level_weights must be 0 or more, and not all 0; got {weights}.")
        given = [self.stop_words] if isinstance(self.stop_words, str) else self.stop_words
        object.__setattr__(self, "level_weights", weights)
        object.__setattr__(self, "stop_words", tuple(sorted({word.lower() for word in given})))

    def __call__(self, a: str, b: str) -> float:
        """Return the similarity of two URLs."""
        from .pairs import url_sim

        return url_sim(a, b, measure=self)


class Segments(NamedTuple):
    """URLs by segments, which are numbered in order of first appearance.

    The two matrices have the same entries, so that URL-Sim is
    ``(shares @ L @ counts.T + counts @ L @ shares.T) / 2`` for common substring lengths L.
    """

    vocabulary: list[str]
    shares: sparse.csr_array  # weight / length
    counts: sparse.csr_array


def segment_levels(url: str, settings: URLSim) -> list[list[str]]:
    """Return the segments that count in each level, the most telling first."""
    dropped = settings.stop_words
    if settings.case_sensitive:
        levels = [[s for s in level if s.lower() not in dropped] for level in url_levels(url)]
    else:
        levels = [[s for s in level if s not in dropped] for level in url_levels(url, lower=True)]
    if levels and settings.reverse_host:
        levels[0].reverse()
    return levels


def weigh_segments(urls: Sequence[str], settings: URLSim) -> Segments:
    """Split URLs into segments, and share out each level's weight by the paper's Equation 1."""
    found: list[str] = []
    sizes: list[int] = []
    depths: list[int] = []
    for url in urls:
        levels = segment_levels(url, settings)
        depths.append(len(levels))
        for level in levels:
            found += level
            sizes.append(len(level))
    if too_long := sum(len(segment) > MAX_SEGMENT_LENGTH for segment in found):
        warn(
            f"URL-Sim reads only the first {MAX_SEGMENT_LENGTH} characters of a segment, "
            f"which shortens {counted(too_long, 'segment')} here."
        )
        found = [segment[:MAX_SEGMENT_LENGTH] for segment in found]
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
