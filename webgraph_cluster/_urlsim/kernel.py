"""URL-Sim between many URLs, in its factorised form.

The kernels take the URLs as one CSR matrix with two sets of values. URL u's entries run from
``starts[u]`` to ``starts[u + 1]``. For each entry, `segments` holds the segment's number in
`index`, `shares` its summed weight over its length, and `counts` how often it occurs.
"""

from collections.abc import Sequence

import numpy as np

from .._support.compiled import kernel
from .definition import URLSim
from .segments import Segments, weigh_segments
from .substrings import GramIndex, common_lengths, index_grams, longest_match

# This many URLs are scored side by side, in the lanes of the processor's vector registers.
_LANES = 32
_TILE = 64


class UrlSimScorer:
    """Exact URL-Sim among the rows of a table of segments."""

    def __init__(self, table: Segments, settings: URLSim) -> None:
        self.vocabulary, self.min_match = table.vocabulary, settings.min_match
        self.index = index_grams(self.vocabulary)
        self.starts = table.counts.indptr.astype(np.int64)
        self.segments = table.counts.indices.astype(np.uint32)
        self.shares, self.counts = table.shares.data, table.counts.data

    @classmethod
    def of(cls, urls: Sequence[str], settings: URLSim) -> "UrlSimScorer":
        """Return the scorer of canonical URLs."""
        scorer = cls(weigh_segments(urls, settings), settings)
        if settings.normalize:
            own = _own_scores(*scorer.arrays, settings.min_match)
            scale = (1 / np.sqrt(np.where(own > 0, own, 1))).repeat(np.diff(scorer.starts))
            scorer.shares, scorer.counts = scorer.shares * scale, scorer.counts * scale
        return scorer

    @property
    def arrays(self) -> tuple[GramIndex, np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
        """The leading arguments of every kernel."""
        return self.index, self.starts, self.segments, self.shares, self.counts

    def fill(self, rows: np.ndarray, out: np.ndarray) -> None:
        """Write the scores of `rows` with as many of the first URLs as `out` has columns."""
        # The first URLs use only the first segments, which halves the work on a lower triangle.
        used = self.segments[: self.starts[out.shape[1]]]
        width = 64 * (int(used.max(initial=0)) // 64 + 1)
        # Made here because numpy, unlike numba, asks for huge pages. The padding keeps rows
        # from falling on the same cache sets.
        by_url = np.empty((2 * _LANES, width + 16), np.float32)
        by_segment = np.empty((width, 2 * _LANES), np.float32)
        _fill(*self.arrays, self.min_match, rows, by_url, by_segment, out)


@kernel
def _own_scores(
    index: GramIndex,
    starts: np.ndarray,
    segments: np.ndarray,
    shares: np.ndarray,
    counts: np.ndarray,
    min_match: int,
) -> np.ndarray:
    """Return each URL's score with itself."""
    scores = np.zeros(len(starts) - 1)
    for url in range(len(scores)):
        for i in range(starts[url], starts[url + 1]):
            for j in range(starts[url], starts[url + 1]):
                length = longest_match(index, segments[i], segments[j])[1]
                if length >= min_match:
                    scores[url] += length * (shares[i] * counts[j] + counts[i] * shares[j]) / 2
    return scores


@kernel
def _fill(
    index: GramIndex,
    starts: np.ndarray,
    segments: np.ndarray,
    shares: np.ndarray,
    counts: np.ndarray,
    min_match: int,
    rows: np.ndarray,
    by_url: np.ndarray,
    by_segment: np.ndarray,
    out: np.ndarray,
) -> None:
    """Write the scores of `rows` into `out`, a batch of URLs at a time.

    `by_url` is scratch space for the batch's rows of ``shares @ L`` and then of ``counts @ L``,
    where L holds the lengths of common substrings. `by_segment` is for its transpose.
    """
    bits = np.empty((2, len(by_segment) // 64), np.uint64)
    lengths = np.empty(len(by_segment), np.uint8)
    for first in range(0, len(rows), _LANES):
        batch = rows[first : first + _LANES]
        by_url[:] = 0
        for lane, url in enumerate(batch):
            for entry in range(starts[url], starts[url + 1]):
                common_lengths(index, segments[entry], min_match, bits, lengths)
                share, count = np.float32(shares[entry] / 2), np.float32(counts[entry] / 2)
                _add_lengths(lengths, share, count, by_url[lane], by_url[_LANES + lane])
        _transpose(by_url, by_segment)
        _sum_segments(starts, segments, shares, counts, by_segment, out[first : first + _LANES])


@kernel
def _add_lengths(
    lengths: np.ndarray, share: float, count: float, by_share: np.ndarray, by_count: np.ndarray
) -> None:
    """Add one segment's match `lengths` with all segments to a URL's two rows of `by_url`."""
    for segment in range(len(lengths)):
        length = np.float32(lengths[segment])
        by_share[segment] += share * length
        by_count[segment] += count * length


@kernel
def _transpose(by_url: np.ndarray, by_segment: np.ndarray) -> None:
    """Copy `by_url` so that a batch's values for one segment lie side by side."""
    for segment in range(len(by_segment)):
        for lane in range(2 * _LANES):
            by_segment[segment, lane] = by_url[lane, segment]


@kernel
def _sum_segments(
    starts: np.ndarray,
    segments: np.ndarray,
    shares: np.ndarray,
    counts: np.ndarray,
    by_segment: np.ndarray,
    out: np.ndarray,
) -> None:
    """Write into ``out[lane, url]`` the sum over that URL's segments of `by_segment`."""
    tile = np.empty((_TILE, _LANES), np.float32)
    for first in range(0, out.shape[1], _TILE):
        width = min(_TILE, out.shape[1] - first)
        tile[:] = 0
        for column in range(width):
            for entry in range(starts[first + column], starts[first + column + 1]):
                segment = segments[entry]
                share, count = np.float32(shares[entry]), np.float32(counts[entry])
                for lane in range(_LANES):
                    tile[column, lane] += (
                        count * by_segment[segment, lane]
                        + share * by_segment[segment, _LANES + lane]
                    )
        for lane in range(len(out)):
            target = out[lane, first:]
            for column in range(width):
                target[column] = tile[column, lane]
