"""Many URLs as matrices of weighted segments."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from .definition import MAX_SEGMENT_LENGTH, URLSim, compared_levels

# The usual URL: ASCII, with no port and no escape.
_PLAIN = re.compile(r"https?://([a-z0-9.-]+/[!-$&-~]*)")
_SEPARATORS = bytes(
    byte if byte > 127 or chr(byte).isalnum() or chr(byte) == "/" else ord(" ")
    for byte in range(256)
)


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
    vocabulary, columns, sizes, depths = _numbered_segments(urls, settings)
    totals = np.array([*settings.level_weights, 0.0])
    total = totals[np.minimum(_ranks(depths), len(totals) - 1)].repeat(sizes)
    size = np.repeat(sizes, sizes)
    weights = total * (size - _ranks(sizes)) / (size * (size + 1) / 2)
    shares = weights / np.fromiter(map(len, vocabulary), np.int64)[columns]
    place = (np.arange(len(urls)).repeat(depths).repeat(sizes), columns)
    shape = (len(urls), len(vocabulary))
    return Segments(
        vocabulary,
        sparse.csr_array((shares, place), shape=shape),
        sparse.csr_array((np.ones(len(columns)), place), shape=shape),
    )


def _numbered_segments(
    urls: Sequence[str], settings: URLSim
) -> tuple[list[str], np.ndarray, np.ndarray, np.ndarray]:
    """Do as `compared_levels`, for all URLs at once.

    Returns the different segments, the number of each occurrence, how many segments each level
    has, and how many levels each URL has.
    """
    addresses = _addresses(urls, settings)
    depths = np.array([address.count("/") for address in addresses], np.int64)
    text = "".join(addresses).encode().translate(_SEPARATORS).decode().replace("/", " / ")
    codes, tokens = pd.factorize(np.array(text.split(), object))
    dropped = {"/", *settings.stop_words}
    is_kept = np.array([token.lower() not in dropped for token in tokens], bool)[codes]
    levels = np.cumsum((tokens == "/")[codes])[is_kept]
    sizes = np.bincount(levels, minlength=depths.sum())
    order = np.arange(len(levels))
    if settings.reverse_host:
        is_host = (_ranks(depths) == 0)[levels]
        order += is_host * (sizes[levels] - 1 - 2 * _ranks(sizes))
    columns, used = pd.factorize(codes[is_kept][order])
    return tokens[used].tolist(), columns, sizes, depths


def _addresses(urls: Sequence[str], settings: URLSim) -> list[str]:
    """Return each URL's levels as text, with a slash after each. Other signs split segments."""
    matches = [_PLAIN.fullmatch(url) if len(url) <= MAX_SEGMENT_LENGTH else None for url in urls]
    others = [url for url, match in zip(urls, matches, strict=True) if not match]
    spelled, addresses = iter(list(compared_levels(others, settings))), []
    for match in matches:
        if match:
            addresses.append(match[1] + "/" if settings.case_sensitive else match[1].lower() + "/")
        else:
            levels = next(spelled)
            if levels and settings.reverse_host:
                levels[0].reverse()
            addresses.append("".join(" ".join(level) + "/" for level in levels))
    return addresses


def _ranks(sizes: np.ndarray) -> np.ndarray:
    """Return each item's position in its group, for groups of these sizes laid end to end."""
    return np.arange(sizes.sum()) - (sizes.cumsum() - sizes).repeat(sizes)
