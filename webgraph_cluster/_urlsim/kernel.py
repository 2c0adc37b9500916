"""URL-Sim between many URLs, in its factorised form.

Let A hold each URL's segment weights divided by the segments' lengths, B its counts of segments,
and L the length of the longest common substring of each two segments. Then all scores are
(A·L·Bᵀ + B·L·Aᵀ) / 2. Rows of L come from an index as they are needed, and L is never stored.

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
# A batch's sums for this many segments stay in the fastest cache.
_STRIP = 256
_SEGMENTS_AT_ONCE = 400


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
        width = _STRIP * (int(used.max(initial=0)) // _STRIP + 1)
        sizes = self.starts[rows + 1] - self.starts[rows]
        capacity = max(min(_SEGMENTS_AT_ONCE, sizes.sum()), sizes.max(initial=1))
        # Made here because numpy, unlike numba, asks for huge pages. The padding keeps rows
        # from falling on the same cache sets.
        lengths = np.empty((capacity, width + 64), np.uint8)
        by_segment = np.empty((width, 2 * _LANES), np.float32)
        _fill(*self.arrays, self.min_match, rows, lengths, by_segment, out)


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
    lengths: np.ndarray,
    by_segment: np.ndarray,
    out: np.ndarray,
) -> None:
    """Write the scores of `rows` into `out`, a batch of URLs at a time.

    Two arrays are scratch space. `lengths` gets the rows of L, the lengths of common substrings,
    for a batch's segments. `by_segment` gets the batch's ``shares @ L`` and ``counts @ L``,
    transposed and side by side.
    """
    width, first = len(by_segment), 0
    bits = np.empty((2, width // 64), np.uint64)
    held, slots = np.empty(len(lengths), np.int64), np.empty(len(lengths), np.int64)
    while first < len(rows):
        stop, n_entries, n_held = first, 0, 0
        for url in rows[first : first + _LANES]:
            if n_entries + starts[url + 1] - starts[url] > len(lengths):
                break
            for segment in segments[starts[url] : starts[url + 1]]:
                slot, held[n_held] = 0, segment
                while held[slot] != segment:
                    slot += 1
                if slot == n_held:
                    common_lengths(index, segment, min_match, bits, lengths[slot, :width])
                    n_held += 1
                slots[n_entries] = slot
                n_entries += 1
            stop += 1
        _weigh_lengths(starts, shares, counts, rows[first:stop], slots, lengths, by_segment)
        _sum_segments(starts, segments, shares, counts, by_segment, out[first:stop])
        first = stop


@kernel
def _weigh_lengths(
    starts: np.ndarray,
    shares: np.ndarray,
    counts: np.ndarray,
    batch: np.ndarray,
    slots: np.ndarray,
    lengths: np.ndarray,
    by_segment: np.ndarray,
) -> None:
    """Fill `by_segment` for a batch of URLs. `slots` has the row of `lengths` for each entry."""
    by_url = np.zeros((2 * _LANES, _STRIP + 8), np.float32)
    for first in range(0, len(by_segment), _STRIP):
        place = 0
        for lane, url in enumerate(batch):
            by_share, by_count = by_url[lane], by_url[_LANES + lane]
            for column in range(_STRIP):
                by_share[column] = by_count[column] = 0
            for entry in range(starts[url], starts[url + 1]):
                share, count = np.float32(shares[entry] / 2), np.float32(counts[entry] / 2)
                strip = lengths[slots[place], first:]
                for column in range(len(by_share) - 8):
                    length = np.float32(strip[column])
                    by_share[column] += share * length
                    by_count[column] += count * length
                place += 1
        target = by_segment[first:]
        for column in range(_STRIP):
            for lane in range(2 * _LANES):
                target[column, lane] = by_url[lane, column]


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
