"""Splitting text of any script into words."""

import re
import unicodedata
from functools import lru_cache

import regex

_ASCII_RUN = re.compile(r"[A-Za-z0-9]+")
# Combining marks stay with their letters, which the standard library's \w does not allow.
_RUN = regex.compile(r"[\p{L}\p{N}][\p{L}\p{N}\p{M}]*")
_UNSPACED = regex.compile(
    r"([\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}ー]+)"
)

_COMPATIBLE = re.compile(
    "[\\uff10-\\uff19\\uff21-\\uff3a\\uff41-\\uff5a\\uff66-\\uff9f\\ufb00-\\ufb06]+"
)


def letter_runs(text: str) -> list[str]:
    """Return the runs of letters and digits in `text`."""
    return _ASCII_RUN.findall(text) if text.isascii() else _RUN.findall(text)


def words(text: str) -> list[str]:
    """Return lower-case words. Scripts written without spaces are split by ICU's dictionaries."""
    if text.isascii():
        return _ASCII_RUN.findall(text.lower())
    return [match.lower() for match in written_words(normalized(text))]


def written_words(text: str) -> list[str]:
    """Return the words of a normalised text, in their own letter case."""
    if not _UNSPACED.search(text):
        return letter_runs(text)
    found: list[str] = []
    for position, piece in enumerate(_UNSPACED.split(text)):
        found += _segmented(piece) if position % 2 else letter_runs(piece)
    return found


def normalized(text: str) -> str:
    """Give one form to letters that are composed or decomposed, and narrow or wide."""
    if text.isascii():
        return text
    # Only letters and digits, since ™ and ½ would become words.
    return _COMPATIBLE.sub(
        lambda match: unicodedata.normalize("NFKC", match[0]), unicodedata.normalize("NFC", text)
    )


def is_unspaced(word: str) -> bool:
    """Tell whether a word is in a script that is written without spaces."""
    return not word.isascii() and bool(_UNSPACED.match(word))


@lru_cache(maxsize=16_384)
def _segmented(run: str) -> tuple[str, ...]:
    from icu4py.breakers import WordBreaker

    return tuple(word for word in WordBreaker(run, "en") if _RUN.match(word))
