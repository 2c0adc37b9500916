"""Splitting text of any script into words."""

import re
from collections.abc import Sequence
from functools import cache

import regex

_ASCII_RUN = re.compile(r"[A-Za-z0-9]+")
# Combining marks stay with their letters, which the standard library's \w does not allow.
_RUN = regex.compile(r"[\p{L}\p{N}][\p{L}\p{N}\p{M}]*")
_UNSPACED = regex.compile(r"([\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}ー]+)")
# scikit-learn's list holds these, yet sites are about them.
_TOPICAL = {"bill", "fire", "interest", "mill", "system"}
_CONTRACTIONS = {"s", "t", "ll", "ve", "don", "doesn", "didn", "isn"}


def letter_runs(text: str) -> list[str]:
    """Return the runs of letters and digits in `text`."""
    return _ASCII_RUN.findall(text) if text.isascii() else _RUN.findall(text)


def words(text: str) -> list[str]:
    """Return lower-case words. Scripts written without spaces give overlapping pairs."""
    lowered = text.lower()
    if lowered.isascii() or not _UNSPACED.search(lowered):
        return letter_runs(lowered)
    found: list[str] = []
    for position, piece in enumerate(_UNSPACED.split(lowered)):
        if position % 2:
            found += [piece[start : start + 2] for start in range(max(len(piece) - 1, 1))]
        else:
            found += letter_runs(piece)
    return found


@cache
def stop_words() -> frozenset[str]:
    """Return the English words that carry no topic."""
    from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

    return frozenset(ENGLISH_STOP_WORDS - _TOPICAL) | _CONTRACTIONS


def stem_words(found: Sequence[str]) -> list[str]:
    """Return the stem of each word."""
    import Stemmer

    # A stemmer must not be shared between threads, and a new one costs little.
    return Stemmer.Stemmer("english").stemWords(found)


def stems(text: str) -> list[str]:
    """Return the stemmed words of `text`, less stop words."""
    dropped = stop_words()
    return stem_words([word for word in words(text) if word not in dropped])
