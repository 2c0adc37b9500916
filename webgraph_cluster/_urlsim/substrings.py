"""Longest common substrings of one segment with a whole vocabulary, from an index of grams.

Single characters and pairs are shared by so many segments that they are kept as bit sets.
Longer matches are rare, so each is found from a shared triple and followed to its end.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from .._support.compiled import kernel

# A gram gets a bit set if it occurs in more than one in this many segments.
_RARE = 256
# The eight bits of a byte, spread over the eight bytes of a word.
_SPREAD = np.unpackbits(np.arange(256, dtype=np.uint8), bitorder="little").view(np.uint64)


class GramIndex(NamedTuple):
    """Segments laid end to end, with the places of their grams of one to three characters."""

    characters: np.ndarray  # code points, with a 0 before and after each segment
    starts: np.ndarray  # of each segment, and one more
    gram_at: np.ndarray  # [length - 1, position]; -1 where the segment ends too soon
    gram_starts: np.ndarray  # of each gram's run in the next two arrays
    positions: np.ndarray
    owners: np.ndarray  # the segment at each of those positions
    bit_row: np.ndarray  # each gram's row of `bits`, or -1
    bits: np.ndarray


def index_grams(vocabulary: Sequence[str]) -> GramIndex:
    """Index distinct, non-empty segments of at most 255 characters."""
    characters = np.frombuffer(joined(vocabulary).encode("utf-32-le"), np.uint32).copy()
    owner_at = np.cumsum(characters == 0) - 1
    gram_at = np.full((3, len(characters)), -1, np.int32)
    places = np.flatnonzero(characters)
    keys = np.zeros(len(places), np.int64)
    sizes: list[np.ndarray] = []
    positions = []
    for length in range(3):
        last = characters[places + length]
        places, keys = places[last > 0], keys[last > 0] << 21 | last[last > 0]
        _, grams, size = np.unique(keys, return_inverse=True, return_counts=True)
        gram_at[length, places] = grams + sum(map(len, sizes))
        positions.append(places[np.argsort(grams, kind="stable")])
        sizes.append(size)
    all_sizes, all_positions = np.concatenate(sizes), np.concatenate(positions)
    common = all_sizes * _RARE > len(vocabulary)
    common[len(all_sizes) - len(sizes[2]) :] = False
    index = GramIndex(
        characters,
        np.flatnonzero(characters == 0)[: len(vocabulary) + 1] + 1,
        gram_at,
        np.concatenate([[0], all_sizes.cumsum()]),
        all_positions.astype(np.uint32),
        owner_at[all_positions].astype(np.uint32),
        np.where(common, common.cumsum() - 1, -1),
        np.zeros((common.sum(), len(vocabulary) // 64 + 1), np.uint64),
    )
    _fill_bits(index)
    return index


def joined(vocabulary: Sequence[str]) -> str:
    """Return the text that the positions of an index refer to."""
    return "\0" + "".join(segment + "\0" for segment in vocabulary)


@kernel
def _fill_bits(index: GramIndex) -> None:
    """Fill in the bit set of each common gram."""
    for gram in np.flatnonzero(index.bit_row >= 0):
        _set_bits(index, gram, index.bits[index.bit_row[gram]])


@kernel
def _set_bits(index: GramIndex, gram: int, bits: np.ndarray) -> None:
    """Set in `bits`, which has a bit for each segment, those of the segments that hold `gram`."""
    for owner in index.owners[index.gram_starts[gram] : index.gram_starts[gram + 1]]:
        if owner >> 6 >= len(bits):
            break
        bits[owner >> 6] |= np.uint64(1) << np.uint64(owner & 63)


@kernel
def mark_segments(index: GramIndex, gram: int, bits: np.ndarray) -> None:
    """Set the bit of each segment that holds `gram`, as far as `bits` reaches."""
    if index.bit_row[gram] < 0:
        _set_bits(index, gram, bits)
        return
    marked = index.bits[index.bit_row[gram]]
    for word in range(len(bits)):
        bits[word] |= marked[word]


@kernel
def match_length(characters: np.ndarray, here: int, there: int) -> int:
    """Return how far the text at two positions agrees, within their segments."""
    length = 0
    while characters[here + length] and characters[here + length] == characters[there + length]:
        length += 1
    return length


@kernel
def common_lengths(
    index: GramIndex, segment: int, min_match: int, bits: np.ndarray, lengths: np.ndarray
) -> None:
    """Fill `lengths` with the longest match of `segment` with each of the first segments.

    `bits` is scratch space of two rows, and `lengths` has 64 bytes to each of its columns.
    """
    first, end = index.starts[segment], index.starts[segment + 1] - 1
    bits[:] = 0
    if min_match <= 2:
        for row in range(2):
            size = max(row + 1, min_match)
            for position in range(first, end - size + 1):
                mark_segments(index, index.gram_at[size - 1, position], bits[row])
    singles, pairs, words = bits[0].view(np.uint8), bits[1].view(np.uint8), lengths.view(np.uint64)
    for word in range(len(words)):
        words[word] = _SPREAD[singles[word]] + _SPREAD[pairs[word]]
    characters, owners, positions = index.characters, index.owners, index.positions
    for here in range(first, end - 2):
        gram, before, after = index.gram_at[2, here], characters[here - 1], characters[here + 3]
        for entry in range(index.gram_starts[gram], index.gram_starts[gram + 1]):
            owner, there = owners[entry], positions[entry]
            if owner >= len(lengths):
                break
            length = 3
            if after and characters[there + 3] == after:
                if before and characters[there - 1] == before:
                    continue  # the tail of a longer match
                length = match_length(characters, here, np.int64(there))
            if length >= min_match:
                lengths[owner] = max(lengths[owner], length)


@kernel
def is_before(characters: np.ndarray, here: int, there: int, length: int) -> bool:
    """Tell whether one substring precedes another of that length in code-point order."""
    same = match_length(characters, here, there)
    return same < length and characters[here + same] < characters[there + same]


@kernel
def longest_match(index: GramIndex, a: int, b: int) -> tuple[int, int]:
    """Return the position and length of two segments' first longest common substring."""
    characters, best, longest = index.characters, index.starts[a], 0
    for here in range(index.starts[a], index.starts[a + 1] - 1):
        for there in range(index.starts[b], index.starts[b + 1] - 1):
            if characters[here] != characters[there]:
                continue
            if characters[here - 1] and characters[here - 1] == characters[there - 1]:
                continue
            length = match_length(characters, here, there)
            if length > longest or (
                length == longest and is_before(characters, here, best, length)
            ):
                best, longest = here, length
    return best, longest
