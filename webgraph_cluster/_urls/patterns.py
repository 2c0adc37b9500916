"""URL patterns such as ``/item/*/reviews``: ``*`` stays within a segment, ``**`` does not."""

import re
from bisect import bisect_right
from collections.abc import Iterator

from .._support.errors import InputError, quoted
from .identity import canonical_url
from .terms import host_and_rest

_WILDCARD = re.compile(r"(\*+)")
_SCHEME = re.compile(r"\A(?:[a-z*]+:)?//", re.IGNORECASE)
_OF_TEMPLATES = re.compile(r"[{}|]")
_ANY_SITE = "http://example.com/"


def address_of(url: str) -> str:
    """Return what patterns are matched with: a canonical URL less its scheme and ``www.``."""
    return "/".join(host_and_rest(url))


class UrlPattern:
    """A pattern of whole addresses. A query has no segments, so ``*`` takes any part of one."""

    def __init__(self, pattern: str) -> None:
        self._start, *rest = _WILDCARD.split(pattern)
        self._end = rest[-1] if rest else self._start
        # Each step is whether a wildcard may pass a slash, and the text that follows it.
        self._steps: list[tuple[bool, str]] = []
        in_query = "?" in self._start
        for stars, text in zip(rest[::2], rest[1::2], strict=True):
            self._steps.append((in_query or len(stars) > 1, text))
            in_query = in_query or "?" in text

    @classmethod
    def typed(cls, typed: object) -> "UrlPattern":
        """Read a user's pattern. A path is on any host, and one with no slash is in any folder."""
        if not isinstance(typed, str) or not typed.strip():
            raise InputError(f"A URL pattern is text such as '/tag/**', not {quoted(typed)}.")
        if mark := _OF_TEMPLATES.search(typed):
            raise InputError(
                f"The pattern {quoted(typed)} holds {mark[0]!r}, but the only wildcards are * "
                "and **. Write * for a part in braces, and give a pattern for each alternative."
            )
        text, has_scheme = _SCHEME.subn("", typed.strip())
        path, query_mark, query = text.partition("?")
        host, slash, path = path.partition("/")
        if not (has_scheme or slash):
            host, path = "**", host or "*"
        url = canonical_url(_ANY_SITE + path + query_mark + query)
        if url is None or ("#" in text and "#" not in url):
            raise InputError(
                f"No page's URL is like {quoted(typed)}. Give one pattern at a time, with no "
                "fragment, such as '/tag/**'."
            )
        host = host_and_rest(canonical_url(f"https://{host}") or f"https://{host.lower()}")[0]
        return cls(f"{host or '*'}/{url.removeprefix(_ANY_SITE)}")

    def matches(self, address: str) -> bool:
        """Tell whether a whole address fits.

        All the places that a step can reach are kept at once, so nothing is tried twice.
        """
        if not (address.startswith(self._start) and address.endswith(self._end)):
            return False
        ends = [len(self._start)]
        for passes_slashes, text in self._steps:
            # Of the places reached, the nearest has the fewest slashes in its way.
            ends = [
                place + len(text)
                for place in _places(text, address, ends[0])
                if passes_slashes or "/" not in address[ends[bisect_right(ends, place) - 1] : place]
            ]
            if not ends:
                return False
        return ends[-1] == len(address)


def _places(text: str, address: str, start: int) -> Iterator[int]:
    """Yield where `text` occurs from `start` on. Only a pattern's end is followed by no text."""
    place = address.find(text, start) if text else len(address)
    while place >= 0:
        yield place
        place = address.find(text, place + 1)
