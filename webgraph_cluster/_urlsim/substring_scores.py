"""URL-Sim's keyword scores, summed over pairs of distinct segments, never pairs of URLs."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from .._support.compiled import kernel
from .._support.parallel import blocks, map_threads
from .definition import URLSim
from .kernel import UrlSimScorer
from .substrings import GramIndex, is_before, joined, longest_match, mark_segments, match_length

_BLOCK = 1_024

# Substrings as ``position * 256 + length``, with the score that each is credited.
Credits = tuple[np.ndarray, np.ndarray]


def substring_scores(
    urls: Sequence[str], settings: URLSim, min_length: int, threads: int | None
) -> dict[str, float]:
    """Return each substring's share of the URL-Sim of all pairs of different URLs."""
    scorer = UrlSimScorer.of(urls, settings)
    text, size = joined(scorer.vocabulary), len(scorer.vocabulary)
    shortest = max(min_length, settings.min_match)
    shares = np.bincount(scorer.segments, scorer.shares, size)
    counts = np.bincount(scorer.segments, scorer.counts, size)

    def among_all(block: slice) -> Credits:
        return _credit_pairs(scorer.index, shares, counts, shortest, block.start, block.stop)

    def within_urls(block: slice) -> Credits:
        return _credit_own_pairs(*scorer.arrays, shortest, block.start, block.stop)

    gross: defaultdict[str, float] = defaultdict(float)
    own: defaultdict[str, float] = defaultdict(float)
    for totals, work, count in ((gross, among_all, size), (own, within_urls, len(urls))):
        for places, scores in map_threads(work, blocks(count, _BLOCK), "Keywords", threads):
            starts, ends = (places >> 8).tolist(), ((places >> 8) + (places & 255)).tolist()
            for start, end, score in zip(starts, ends, scores.tolist(), strict=True):
                totals[text[start:end]] += score
    return {
        word: score - own[word] for word, score in gross.items() if own[word] < score * (1 - 1e-11)
    }


@kernel
def _credit_pairs(
    index: GramIndex, shares: np.ndarray, counts: np.ndarray, shortest: int, first: int, stop: int
) -> Credits:
    """Credit the pairs of the segments from `first` to `stop` with themselves and all before.

    `shares` and `counts` hold each segment's totals over all URLs.
    """
    credits = {0: 0.0}
    longest, start = np.zeros(stop, np.uint8), np.zeros(stop, np.int64)
    matched = np.empty(stop, np.int64)
    for segment in range(first, stop):
        begin, end = index.starts[segment], index.starts[segment + 1] - 1
        share, count = shares[segment] / 2, counts[segment] / 2
        by_substring = np.zeros((end - begin, end - begin + 1))
        by_substring[0, -1] = share * counts[segment]
        # Longer matches claim their segments first. Later segments are claimed from the start.
        claimed = np.zeros(segment // 64 + 1, np.uint64)
        claimed[-1] = ~np.uint64(0) << np.uint64(segment & 63)
        for other in matched[: _long_matches(index, segment, longest, start, matched)]:
            claimed[other >> 6] |= np.uint64(1) << np.uint64(other & 63)
            by_substring[start[other] - begin, longest[other]] += (
                share * counts[other] + count * shares[other]
            )
            longest[other] = 0
        for length in range(2, shortest - 1, -1):
            grams = index.gram_at[length - 1, begin : end - length + 1]
            for offset in np.argsort(grams):
                other_shares, other_counts = _claim(index, grams[offset], claimed, shares, counts)
                by_substring[offset, length] += share * other_counts + count * other_shares
        for offset in range(end - begin):
            for length in range(shortest, end - begin - offset + 1):
                if by_substring[offset, length]:
                    place = _place(index, begin + offset, length)
                    credits[place] = credits.get(place, 0.0) + length * by_substring[offset, length]
    return np.array(list(credits.keys())), np.array(list(credits.values()))


@kernel
def _place(index: GramIndex, position: int, length: int) -> int:
    """Name a short substring by its first place in the index, so that its credits add up."""
    if length <= 3:
        position = index.positions[index.gram_starts[index.gram_at[length - 1, position]]]
    return int(position) * 256 + length


@kernel
def _long_matches(
    index: GramIndex, segment: int, longest: np.ndarray, start: np.ndarray, matched: np.ndarray
) -> int:
    """List the earlier segments that share three characters or more, and return how many."""
    characters, found = index.characters, 0
    for here in range(index.starts[segment], index.starts[segment + 1] - 3):
        gram = index.gram_at[2, here]
        for entry in range(index.gram_starts[gram], index.gram_starts[gram + 1]):
            other, there = index.owners[entry], np.int64(index.positions[entry])
            if other >= segment:
                break
            if characters[here - 1] and characters[here - 1] == characters[there - 1]:
                continue
            length = match_length(characters, here, there)
            if not longest[other]:
                matched[found] = other
                found += 1
            if length > longest[other] or (
                length == longest[other] and is_before(characters, here, start[other], length)
            ):
                longest[other], start[other] = length, here
    return found


@kernel
def _claim(
    index: GramIndex, gram: int, claimed: np.ndarray, shares: np.ndarray, counts: np.ndarray
) -> tuple[float, float]:
    """Claim the unclaimed segments that hold `gram`, and sum their shares and counts."""
    before = claimed.copy()
    mark_segments(index, gram, claimed)
    share = count = 0.0
    for word in range(len(claimed)):
        new = claimed[word] ^ before[word]
        while new:
            other = np.uint64(64 * word) + trailing_zeros(new)  # type: ignore[call-arg]
            share += shares[other]
            count += counts[other]
            new &= new - np.uint64(1)
    return share, count


@kernel
def _credit_own_pairs(
    index: GramIndex,
    starts: np.ndarray,
    segments: np.ndarray,
    shares: np.ndarray,
    counts: np.ndarray,
    shortest: int,
    first: int,
    stop: int,
) -> Credits:
    """Credit the pairs of segments within each URL, which the sum over all pairs includes."""
    credits = {0: 0.0}
    for url in range(first, stop):
        for i in range(starts[url], starts[url + 1]):
            for j in range(starts[url], i + 1):
                position, length = longest_match(index, segments[i], segments[j])
                if length >= shortest:
                    place = _place(index, position, length)
                    both = shares[i] * counts[j] + (counts[i] * shares[j] if i != j else 0.0)
                    credits[place] = credits.get(place, 0.0) + length * both / 2
    return np.array(list(credits.keys())), np.array(list(credits.values()))
