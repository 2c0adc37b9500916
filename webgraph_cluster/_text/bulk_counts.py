"""Counting the tokens of many short documents as bytes, so that only different ones become text.

A document is a line of UTF-8, in which zeros stand between the tokens.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from .._support.compiled import kernel
from .counts import sorted_counts
from .words import words

# A table that maps ASCII letters to lower case, and ASCII spaces and punctuation to zero.
WORD_BYTES = np.arange(256, dtype=np.uint8)
WORD_BYTES[:128] = [ord(c.lower()) if c.isalnum() else 0 for c in map(chr, range(128))]


class Lines(NamedTuple):
    """The bytes of all lines, and where each starts, with the end of the last."""

    text: np.ndarray
    starts: np.ndarray

    @classmethod
    def of(cls, documents: Iterable[str]) -> "Lines":
        """Encode documents, and end each with a zero."""
        encoded = [document.encode() for document in documents]
        lengths = np.fromiter(map(len, encoded), np.int64, len(encoded)) + 1
        text = np.frombuffer(bytearray(b"\0").join([*encoded, b""]), np.uint8)
        return cls(text, np.concatenate([[0], lengths.cumsum()]))


def word_lines(texts: Sequence[str]) -> Lines:
    """Return the `words` of each text."""
    lines = Lines.of(text if text.isascii() else " ".join(words(text)) for text in texts)
    return lines._replace(text=WORD_BYTES[lines.text])


def count_lines(lines: Lines) -> tuple[list[str], sparse.csr_array]:
    """Return the tokens in sorted order, and how often each line holds each."""
    is_gap = lines.text == 0
    numbers, row_starts, different = _number_tokens(
        lines.text, lines.starts, np.count_nonzero(is_gap[1:] > is_gap[:-1])
    )
    return sorted_counts(different.tobytes().decode().split("\0")[:-1], numbers, row_starts)


@kernel
def _number_tokens(
    text: np.ndarray, line_starts: np.ndarray, count: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Number the `count` tokens of some `Lines` by first appearance, through a hash table.

    Returns each token's number, the place of each line's first token among them, and the
    different tokens as one line.
    """
    numbers, row_starts = np.empty(count, np.int32), np.zeros(len(line_starts), np.int64)
    different, offsets = np.empty_like(text), np.zeros(count + 1, np.int64)
    slots = np.full(2 * count + 1, -1, np.int32)
    n_tokens = n_different = 0
    for line in range(len(line_starts) - 1):
        start, code = line_starts[line], 0
        for end in range(line_starts[line], line_starts[line + 1]):
            if text[end]:
                code = (code ^ text[end]) * 1_099_511_628_211  # the FNV hash's prime
                continue
            if end > start:
                slot = (code >> 8) % len(slots)
                while slots[slot] >= 0:
                    known, same = offsets[slots[slot]], 0
                    while start + same <= end and different[known + same] == text[start + same]:
                        same += 1
                    if start + same > end:
                        break
                    slot = (slot + 1) % len(slots)
                else:
                    slots[slot], offset = n_different, offsets[n_different]
                    for place in range(start, end + 1):
                        different[offset + place - start] = text[place]
                    n_different += 1
                    offsets[n_different] = offset + end + 1 - start
                numbers[n_tokens] = slots[slot]
                n_tokens += 1
            start, code = end + 1, 0
        row_starts[line + 1] = n_tokens
    return numbers, row_starts, different[: offsets[n_different]]
