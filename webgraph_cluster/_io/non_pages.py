"""Telling pages from the other things that a crawler meets."""

import re
from typing import Any

ASSETS = "images, scripts, style sheets and other assets"
ERRORS = "error responses"
UNFETCHED = "URLs with status 0, such as those that robots.txt blocks"
REDIRECTS = "redirects"

MEDIA_TYPE = re.compile(r"\s*(?:text|image|application|font|audio|video)/[\w.+-]+", re.IGNORECASE)

_DOCUMENT_TYPE = re.compile(r"html|pdf|text/plain|markdown|word|opendocument|officedocument")
_ASSET_PATH = re.compile(
    r"[^/]*//[^/]*/[^?#]*\.(?:css|m?js|map|png|jpe?g|gif|svg|webp|avif|ico|bmp|tiff?|woff2?|ttf"
    r"|otf|eot|mp[34]|webm|ogg|wav|mov|avi|zip|gz|tar|exe|dmg)(?:[?#]|$)",
    re.IGNORECASE,
)
_CODE_PATH = re.compile(r"[^?#]*\.(?:css|m?js|map)(?:[?#]|$)", re.IGNORECASE)
_SITE_FILE = re.compile(
    r"[^/]*//[^/]*/(?:robots|ads|app-ads|humans|llms|\.well-known/security)\.txt"
)


def is_asset_url(url: str) -> bool:
    """Tell by its ending whether a URL is an image, a script or the like."""
    return bool(_ASSET_PATH.match(url))


def is_code_url(url: str) -> bool:
    """Tell whether a URL ends like a script or a style sheet, as a page about Node.js may."""
    return bool(_CODE_PATH.match(url))


def is_site_file(url: str) -> bool:
    """Tell whether a URL is a text file for robots, which crawlers fetch beside the pages."""
    return bool(_SITE_FILE.fullmatch(url))


def status_code(value: Any) -> int | None:
    """Return the HTTP status in a cell such as ``404`` or ``404 Not Found``."""
    match = re.match(r"\s*([1-5]\d\d|0)(?:\.0|\s.*)?$", str(value))
    return int(match[1]) if match else None


def is_permanent(status: Any) -> bool:
    """Tell whether a redirect's status says that the page has moved for good."""
    return status_code(status) in (301, 308)


def is_broken(status: int | None) -> bool:
    """Tell an error that any visitor would meet from one that may only turn a crawler away."""
    return status in (404, 410, 500, 502, 504)


def why_no_page(status: Any, media_type: Any) -> str | None:
    """Return the reason that a response is no page, or None if it is one."""
    code = status_code(status)
    if code is not None and not 200 <= code < 300 and code != 304:
        if code == 0:
            return UNFETCHED
        return REDIRECTS if 300 <= code < 400 else ERRORS
    is_typed = isinstance(media_type, str) and MEDIA_TYPE.match(media_type)
    return ASSETS if is_typed and not _DOCUMENT_TYPE.search(media_type.lower()) else None
