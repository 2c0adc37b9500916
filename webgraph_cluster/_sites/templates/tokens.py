"""The parts of a template, each as a person reads it and as a regular expression."""

import re
from typing import NamedTuple
from urllib.parse import quote, unquote

from ..._support.masking import MASK

# Python's re.escape also escapes "-" and "&", which clutters what users paste elsewhere.
_SPECIAL = re.compile(r"[\\.^$*+?()[\]{}|]")
_ENCODABLE = re.compile(rf"[^\x00-\x7f]+|%[0-9A-F]{{2}}|{_SPECIAL.pattern}")
_MARK = re.compile(r"(?:^|[-_.,])([a-z]{1,3}|(?:[a-z]|id|pid|sku)[-_])([0-9]+)(?:\.[a-z]{3,4})?$")
_ENDING = re.compile(r"\.(?:s?html?|php|aspx?|jsp|cfm|cgi|pdf|docx?|xlsx?|pptx?|txt|xml|json)$")
_SECRET = "[^/?&]+"
_ANY_ENDING = r"(?:\.[a-z]{3,4})?"


class Token(NamedTuple):
    """One or more segments of a path. Only a fixed word is its own `pattern`."""

    pattern: str
    regex: str
    is_fixed: bool = False

    def matches(self, segment: str) -> bool:
        """Tell whether a whole segment has this shape."""
        return re.fullmatch(self.regex, segment) is not None


ANY = Token("*", "[^/?]+")
ANY_FOLDERS = Token("**", "(?:/[^?]*)?")
YEAR = Token("{year}", "(?:19|20)[0-9]{2}")
NUMBER = Token("{n}", "[0-9]+")
DATE = Token("{date}", "(?:19|20)[0-9]{2}-[0-9]{2}-[0-9]{2}")
MONTH = Token("{month}", "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}")
HASH = Token("{id}", "[0-9a-f]{8}[0-9a-f-]{4,}")
LONG_NUMBER_LAST = Token("*-{n}", "[^/?]*[-_.][0-9]{5,}" + _ANY_ENDING)


def escaped(text: str) -> str:
    """Return a regex for some text of a path. Tools show its characters encoded or not."""
    return _SECRET.join(_ENCODABLE.sub(_any_spelling, part) for part in text.split(MASK))


def escaped_host(host: str) -> str:
    """Return a regex for a host, in Unicode or in punycode."""
    from ada_url import idna_to_ascii

    spellings = dict.fromkeys([host, host if host.isascii() else idna_to_ascii(host).decode()])
    return either_of([_SPECIAL.sub(r"\\\g<0>", spelling) for spelling in spellings])


def _any_spelling(match: re.Match[str]) -> str:
    if _SPECIAL.fullmatch(match[0]):
        return "\\" + match[0]
    encoded, plain = quote(match[0], safe="%"), unquote(match[0])
    any_case = encoded if encoded.lower() == encoded else f"(?i:{encoded})"
    # An escaped mark such as %2F means something else than the mark.
    is_same = plain in (" ", match[0])
    return f"(?:{plain}|{any_case})" if is_same else any_case


def either_of(options: list[str]) -> str:
    """Return a regex for any of several."""
    return options[0] if len(options) == 1 else f"(?:{'|'.join(options)})"


def fixed(word: str) -> Token:
    """Return the token of a segment that never varies."""
    return Token(unquote(word).replace(MASK, "*"), escaped(word), True)


def with_ending(segment: str) -> Token | None:
    """Return the shape of a file's name, such as ``*.pdf``."""
    match = _ENDING.search(segment)
    return Token("*" + match[0], "[^/?]*" + escaped(match[0])) if match else None


def id_mark(segment: str) -> tuple[str, str] | None:
    """Return the letters and the number that end a segment such as ``red-boots-p123``."""
    match = _MARK.search(segment)
    return (match[1], match[2]) if match else None


def marked(letters: str) -> Token:
    """Return the shape of the segments that end in these letters and a number."""
    return Token(f"*-{letters}{{n}}", f"(?:[^/?]*[-_.,])?{letters}[0-9]+{_ANY_ENDING}")
