"""A URL as the first paper reads it: levels between slashes, each a run of segments."""

import re
from urllib.parse import unquote

from .._text.words import letter_runs

_HOST_AND_REST = re.compile(r"[^:]*://(\[[^]]*]|[^/:]*)[^/]*(.*)", re.DOTALL)


def url_levels(url: str, *, lower: bool = False) -> list[list[str]]:
    """Return the segments of a canonical URL's host, then of each level of its path.

    The scheme and port are dropped, and the query stays in the level where it stands.
    """
    match = _HOST_AND_REST.match(url)
    if match is None:
        return []
    address = match[1] + match[2]
    if "%" not in address and address.isascii():
        return list(map(letter_runs, (address.lower() if lower else address).split("/")))
    levels = [letter_runs(unquote(level)) for level in address.split("/")]
    return [[segment.lower() for segment in level] for level in levels] if lower else levels
