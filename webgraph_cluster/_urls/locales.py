"""The language versions of a site, as its URLs mark them."""

import re
from collections import Counter
from collections.abc import Sequence

from .hosts import registered_domain
from .identity import host_of

# Codes that are as often something else, such as "ga" or "my", count only before a region.
_LANGUAGES = (
    "ar|bg|bn|ca|cs|da|de|el|en|es|et|fa|fi|fr|he|hi|hr|hu|id|it|ja|ko|lt|lv|ms|nb|nl|no|pl|pt|ro"
    "|ru|sk|sl|sr|sv|th|tr|uk|vi|zh"
)
_REGION = "[-_](?:[a-z]{2}|hans|hant|latn|419)"
_CODE = rf"(?P<code>(?:{_LANGUAGES})(?:{_REGION})?|[a-z]{{2}}(?-i:[-_][A-Z]{{2}}))"
# A code may be a folder, a subdomain, a parameter or part of a file's name. Removing the whole
# match leaves the URL that all of a page's translations share.
_MARKS = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"(?<=[^/])/{_CODE}(?=/|$)",
        rf"(?<=://){_CODE}\.(?=[^./]+\.)",
        rf"[?&](?:lang|language|locale|hl)={_CODE}(?=&|$)",
        rf"\.{_CODE}(?=\.html?$)",
    )
]
_SAMPLE = 7_000
# A mark counts if this share of the pages bear a code other than the commonest.
_LEAST_SHARE = 0.1
_MOST_HOSTS = 20


def locales(urls: Sequence[str]) -> tuple[list[str], list[str]] | None:
    """Return each URL's code, if it has one, and the URL without it; or None for one language.

    The site's own language may go unmarked.
    """
    sample = list(urls[:: len(urls) // _SAMPLE + 1])
    for mark in _MARKS:
        codes, rests = _split(sample, mark)
        counts = Counter(codes)
        hosts = {registered_domain(host_of(r)) for c, r in zip(codes, rests, strict=True) if c}
        is_mixed = len(sample) - max(counts.values(), default=0) >= _LEAST_SHARE * len(sample) > 0
        # One code beside unmarked pages may be a folder such as /it/, unless pages pair up.
        has_translations = len(set(rests)) < (1 - _LEAST_SHARE / 2) * len(rests)
        are_languages = len(set(codes) - {""}) > 1 or has_translations
        if is_mixed and are_languages and len(hosts) <= _MOST_HOSTS:
            return _split(urls, mark)
    return None


def is_locale(segment: str) -> bool:
    """Tell whether a folder or a subdomain may be a language's code."""
    return re.fullmatch(_CODE, segment, re.IGNORECASE) is not None


def _split(urls: Sequence[str], mark: re.Pattern[str]) -> tuple[list[str], list[str]]:
    matches = list(map(mark.search, urls))
    return (
        [match["code"].lower().replace("_", "-") if match else "" for match in matches],
        [
            (url[: match.start()] + url[match.end() :] if match else url)
            .replace("://www.", "://", 1)
            .rstrip("/")
            for url, match in zip(urls, matches, strict=True)
        ],
    )
