"""Splitting text of any script into words."""

import re
import unicodedata
from functools import lru_cache

import regex

_ASCII_RUN = re.compile(r"[A-Za-z0-9]+")
_ASCII_BYTES = bytes(range(128))
_LOWER_OR_SPACE = b"".join(
    c.lower() if c.isalnum() else b" " for c in map(int.to_bytes, range(256))
)
# Combining marks stay with their letters, which the standard library's \w does not allow.
_RUN = regex.compile(r"[\p{L}\p{N}][\p{L}\p{N}\p{M}]*")
_UNSPACED = regex.compile(
    r"([\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}ー]+)"
)

_KATAKANA = regex.compile(r"([\p{Katakana}ー]+)")
# Marks where a word ends in a script that has no spaces.
JOINER = "\u200b"

_TURKISH = re.compile("[İıĞğŞş]")
# Soft hyphens, joiners, Arabic's stretching stroke and, in spaced scripts, hints for line breaks.
# The character is matched before its context, which is ten times as fast.
_INVISIBLE = regex.compile(
    r"[\u00ad\u2060\ufeff\u0640\u200b-\u200f]"
    r"(?<!(?:^|[^\p{Latin}\p{Cyrillic}\p{Greek}])[\u200b-\u200d])"
)
_COMPATIBLE = re.compile(
    "[\\uff10-\\uff19\\uff21-\\uff3a\\uff41-\\uff5a\\uff66-\\uff9f\\ufb00-\\ufb06]+"
)


def letter_runs(text: str) -> list[str]:
    """Return the runs of letters and digits in `text`."""
    return _ASCII_RUN.findall(text) if text.isascii() else _RUN.findall(text)


def words(text: str) -> list[str]:
    """Return lower-case words. Scripts written without spaces are split by ICU's dictionaries."""
    # Curly quotes and dashes, which most English pages have, separate words as punctuation does.
    if text.isascii() or all(map(_is_mark, _beyond_ascii(text))):
        return text.encode("ascii", "replace").translate(_LOWER_OR_SPACE).decode().split()
    text = normalized(text)
    found = _written_words(text)
    return list(map(_lower_turkish if _TURKISH.search(text) else str.lower, found))


def _beyond_ascii(text: str) -> str:
    """Return the characters that are not ASCII. A regular expression takes ten times as long."""
    encoded = text.encode(errors="surrogatepass")
    return encoded.translate(None, _ASCII_BYTES).decode(errors="surrogatepass")


def _is_mark(character: str) -> bool:
    return unicodedata.category(character)[0] in "PSZ"


def _lower_turkish(word: str) -> str:
    """Turkish pairs İ with i and I with ı. A word with none of its own letters may be foreign."""
    return (word.replace("I", "ı").replace("İ", "i") if _TURKISH.search(word) else word).lower()


def lower_case(word: str) -> str:
    """Return one word in lower case."""
    return word.lower() if word.isascii() else _lower_turkish(word)


def with_joiners(text: str) -> str:
    """Put a `JOINER` between the words of a normalised text that no space separates.

    A run of katakana stays whole, since ICU cuts the many loanwords that it does not know.
    """

    def parted(run: regex.Match[str]) -> str:
        pieces = enumerate(_KATAKANA.split(run[0]))
        found = [word for n, piece in pieces for word in ([piece] if n % 2 else _segmented(piece))]
        before, after = text[run.start() - 1 : run.start()], text[run.end() : run.end() + 1]
        start, end = (JOINER if neighbor.isalnum() else "" for neighbor in (before, after))
        return start + JOINER.join(found) + end

    return _UNSPACED.sub(parted, text) if _UNSPACED.search(_beyond_ascii(text)) else text


def _written_words(text: str) -> list[str]:
    """Return the words of a normalised text, in their own letter case."""
    if not _UNSPACED.search(_beyond_ascii(text)):
        return letter_runs(text)
    found: list[str] = []
    for position, piece in enumerate(_UNSPACED.split(text)):
        found += _segmented(piece) if position % 2 else letter_runs(piece)
    return found


def normalized(text: str) -> str:
    """Give one form to letters that are composed or decomposed, and narrow or wide.

    Marks that only guide the typesetting of a word are removed.
    """
    if text.isascii():
        return text
    text = _INVISIBLE.sub("", text)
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
