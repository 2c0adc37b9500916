"""A URL as the first paper reads it: levels between slashes, each a run of segments."""

from urllib.parse import unquote

from .._text.words import letter_runs
from .identity import split_url


def url_levels(url: str) -> list[list[str]]:
    """Return the segments of the host, then of each level of the path, in their own case.

    The scheme, user, port and fragment are dropped, and the query stays in the level where
    it stands. Text that is no URL has no levels.
    """
    parts = split_url(url)
    if parts is None:
        return []
    return [letter_runs(unquote(level)) for level in (parts.host + parts.rest).split("/")]
