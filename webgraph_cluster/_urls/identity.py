"""When two spellings name the same page. Only rewrites that never change the page are made."""

import re
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import quote

MAX_URL_LENGTH = 32_768

_DEFAULT_PORTS = {"http": "80", "https": "443", "ftp": "21"}
_CANONICAL = re.compile(r"https?://(?![^/]*xn--)[a-z0-9.-]+/[!$&-;=?-\[\]_a-z~]*")
_PARTS = re.compile(
    r"(?:(?P<scheme>[A-Za-z][A-Za-z0-9+.-]*)://|(?P<slashes>//))?"
    r"(?P<user>[^/?#]*@)?"
    r"(?P<host>\[[0-9A-Fa-f:.]+\]|[^\s/?#:@\[\]<>\"\\|^%,;\x00-\x1f\x7f]+)"
    r"(?::(?P<port>[0-9]{0,5}))?"
    r"(?P<rest>[/?][^#]*)?(?:#.*)?",
    re.DOTALL,
)
_BARE_HOST = re.compile(r"(?:\w[^.=()]*\.)+[^\W\d_][^.=()]+\.?|\d{1,3}(?:\.\d{1,3}){3}|localhost")
_FILE_NAME = re.compile(r"\.(?:s?html?|php|aspx?|jsp|pdf|txt|csv|xml|css|js|png|jpe?g|gif)$")
_CREDENTIALS = re.compile(r"(?<=//)[^/?#\s]*@")
_NEEDS_RESPELLING = re.compile(r"(?:%[0-9A-Fa-f]{2})+|[^!$&-;=?-\[\]_a-z~]")
_UNRESERVED = re.compile(r"[A-Za-z0-9._~-]")


class UrlParts(NamedTuple):
    """A canonical URL in pieces. `rest` is the path and the query, from the first slash."""

    scheme: str
    host: str
    port: str
    rest: str

    def __str__(self) -> str:
        return f"{self.scheme}://{self.host}{self.port and ':'}{self.port}{self.rest}"


def canonical_url(text: str) -> str | None:
    """Return the one spelling that stands for a page, or None if `text` is no page's URL."""
    if len(text) <= MAX_URL_LENGTH and _CANONICAL.fullmatch(text):
        return text
    parts = split_url(text)
    url = parts and str(parts)
    return url if url and len(url) <= MAX_URL_LENGTH else None


def split_url(text: str) -> UrlParts | None:
    """Split any spelling of a URL into canonical parts. A missing scheme is taken as http."""
    match = _PARTS.fullmatch(text.strip()) if len(text) <= MAX_URL_LENGTH else None
    if not match:
        return None
    scheme, slashes, user, host, port, rest = match.groups()
    host = _canonical_host(host)
    if not (scheme or slashes) and (user or not _is_bare_host(host)):
        return None
    scheme = (scheme or "http").lower()
    port = str(int(port)) if port else ""
    rest = _NEEDS_RESPELLING.sub(_respell, rest or "")
    return UrlParts(
        scheme,
        host,
        "" if port == _DEFAULT_PORTS.get(scheme) else port,
        rest if rest.startswith("/") else "/" + rest,
    )


def without_credentials(text: str) -> str:
    """Remove the user name and password from each URL in `text`."""
    return _CREDENTIALS.sub("", text) if "@" in text else text


def host_of(url: str) -> str:
    """Return the host of a canonical URL, with its port if it has one."""
    return url.partition("://")[2].partition("/")[0]


def _is_bare_host(host: str) -> bool:
    return len(host) < 256 and bool(_BARE_HOST.fullmatch(host)) and not _FILE_NAME.search(host)


@lru_cache(maxsize=4096)
def _canonical_host(host: str) -> str:
    return ".".join(map(_unicode_label, host.lower().split(".")))


def _unicode_label(label: str) -> str:
    if not label.startswith("xn--") or len(label) > 63:
        return label
    try:
        decoded = label[4:].encode("ascii").decode("punycode")
    except UnicodeError:
        return label
    is_name = decoded.isprintable() and decoded == decoded.lower() and not decoded.isascii()
    return decoded if is_name else label


def _respell(match: re.Match[str]) -> str:
    """Write readable characters as themselves and all others as upper-case escapes."""
    found = match[0]
    if len(found) > 1:
        found = bytes.fromhex(found.replace("%", "")).decode("utf-8", "surrogateescape")
    return "".join(map(_spell_character, found))


def _spell_character(character: str) -> str:
    if _UNRESERVED.match(character) or (not character.isascii() and character.isprintable()):
        return character
    is_raw_byte = "\udc80" <= character <= "\udcff"
    return quote(character, safe="", errors="surrogateescape" if is_raw_byte else "surrogatepass")
