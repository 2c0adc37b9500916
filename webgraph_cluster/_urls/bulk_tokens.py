"""The tokens of many URLs at once. `terms.url_tokens` is the plain statement of these rules."""

from collections.abc import Sequence

import numpy as np

from .._support.compiled import kernel
from .._text.bulk_counts import WORD_BYTES, Lines
from .terms import FOLDER_DEPTH, TECHNICAL_WORDS, url_tokens

_SLASH, _DOT, _QUERY, _W = b"/.?w"
_LOWER_A, _LOWER_Z, _UPPER_A, _UPPER_Z = b"azAZ"
# Endings are looked up as integers, which hold this many letters.
_LONGEST_ENDING = 7
_PLUMBING = np.array([int.from_bytes(word.encode()) for word in sorted(TECHNICAL_WORDS)])


def url_lines(urls: Sequence[str]) -> Lines:
    """Return the `url_tokens` of each canonical URL."""
    is_plain = [url.isascii() and "%" not in url and "cgi-bin" not in url for url in urls]
    lines = Lines.of(
        url if plain else "\0".join(url_tokens(url))
        for url, plain in zip(urls, is_plain, strict=True)
    )
    return Lines(*_tokenize(*lines, np.array(is_plain, bool), WORD_BYTES, _PLUMBING))


@kernel
def _tokenize(
    text: np.ndarray,
    starts: np.ndarray,
    is_url: np.ndarray,
    word_bytes: np.ndarray,
    technical: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    """Rewrite as tokens those of the `Lines` that `is_url` marks, and copy the others.

    `word_bytes` is `WORD_BYTES`, and `technical` holds the endings that are no tokens.
    """
    out, out_starts = np.empty((FOLDER_DEPTH + 4) * len(text), np.uint8), np.zeros_like(starts)
    size = 0
    for line in range(len(is_url)):
        host, end = starts[line], starts[line + 1] - 1
        if not is_url[line] or host == end:
            out_starts[line + 1] = size = _copy(text, host, end, out, size)
            continue
        while text[host] != _SLASH:
            host += 1
        host += 2
        if end - host > 3 and text[host] == text[host + 1] == text[host + 2] == _W:
            host += 4 if text[host + 3] == _DOT else 0  # skip "www."
        path, dot = host, host
        while path < end and text[path] != _SLASH:
            dot = path if text[path] == _DOT else dot
            path += 1
        size = _write_words(text, host, dot if dot > host else path, word_bytes, out, size)
        size = _write_words(text, path, end, word_bytes, out, size)
        ending = 0
        for place in range(dot + 1, min(path, dot + 1 + _LONGEST_ENDING)):
            ending = ending << 8 | text[place]
        if dot > host and ending not in technical:
            size = _copy(text, dot, path, out, size)
        depth = 0
        for place in range(path, end):
            if text[place] == _QUERY or depth > FOLDER_DEPTH:
                break
            if text[place] == _SLASH:
                out[size] = _SLASH
                size, depth = _copy(text, host, place, out, size + 1), depth + 1
        out_starts[line + 1] = size
    return out[:size], out_starts


@kernel
def _copy(text: np.ndarray, start: int, end: int, out: np.ndarray, size: int) -> int:
    """Append part of `text` and a zero to the first `size` bytes of `out`. Return the new size."""
    for place in range(start, end):
        out[size + place - start] = text[place]
    out[size + end - start] = 0
    return size + end - start + 1


@kernel
def _write_words(
    text: np.ndarray, start: int, end: int, word_bytes: np.ndarray, out: np.ndarray, size: int
) -> int:
    """Do as `_copy`, in lower case, and with zeros between words and within ``camelCase``."""
    lower_run = 0
    for place in range(start, end):
        byte = text[place]
        is_capital = _UPPER_A <= byte <= _UPPER_Z
        if is_capital and lower_run > 1 and _LOWER_A <= text[place + 1] <= _LOWER_Z:
            out[size] = 0
            size += 1
        out[size] = word_bytes[byte]
        size += 1
        lower_run = lower_run + 1 if _LOWER_A <= byte <= _LOWER_Z else 0
    out[size] = 0
    return size + 1
