"""When two spellings name the same page. Only rewrites that never change the page are made."""

import re
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import quote, unquote

MAX_URL_LENGTH = 32_768

_DEFAULT_PORTS = {"http": "80", "https": "443", "ftp": "21"}
# The usual URL, which needs no rewriting: no escape, dot segment, second URL or user name.
_CANONICAL = re.compile(
    r"https?://(?![^/]*xn--)[a-z0-9.-]+(?:/(?!/|\.\.?(?:[/?]|$))[!$&-.0-;=?A-\[\]_a-z~]*+)++"
)
_PARTS = re.compile(
    r"(?:(?P<scheme>[A-Za-z][A-Za-z0-9+.-]*)://|(?P<slashes>//))?"
    r"(?P<user>[^/?#]*@)?"
    r"(?P<host>\[[0-9A-Fa-f:.]+\]|[^\s/?#:@\[\]<>\"\\|^,;\x00-\x1f\x7f]+)"
    r"(?::(?P<port>[0-9]{0,5}))?"
    r"(?P<rest>[/?][^#]*)?(?:#(?P<route>[/!][^#]+)?.*)?",  # a single-page app's view is a page
    re.DOTALL,
)
_BARE_HOST = re.compile(r"(?:\w[^.=()]*\.)+[^\W\d_][^.=()]+\.?|\d{1,3}(?:\.\d{1,3}){3}|localhost")
_FILE_NAME = re.compile(r"\.(?:s?html?|php|aspx?|jsp|pdf|txt|csv|xml|css|js|png|jpe?g|gif)$")
_NEEDS_RESPELLING = re.compile(r"(?:%[0-9A-Fa-f]{2})+|[^!$&-;=?-\[\]_a-z~]")
_WEB_START = re.compile(r"(?:https?|ftp):[/\\]{2}|www\.", re.IGNORECASE)
_BEFORE_QUERY = re.compile(r"[^?#]*")
SECOND_URL = re.compile(r"[^?#]*?://[^?#]*[\s|;,]https?://|[^?#]* https?://")
# A space may be part of a file's name, but these set words off from a URL.
_WORDS_AFTER = re.compile(r"[^?#]*(?:\t| \| | [-–—] (?!.*(?:/|\.\w{2,4}$)))")
_INNER_CREDENTIALS = re.compile(r"(?<=://)[^/?#:]*:[^/?#]*@")
_HOST = re.compile(r"[^\s/?#:@\[\]<>\"\\|^%,;\x00-\x1f\x7f]+")
_UNRESERVED = re.compile(r"[A-Za-z0-9._~-]")


class UrlParts(NamedTuple):
    """A canonical URL in pieces. `rest` is the path, the query and any route."""

    scheme: str
    host: str
    port: str
    rest: str

    def __str__(self) -> str:
        port = f":{self.port}" if self.port else ""
        return f"{self.scheme}://{self.host}{port}{self.rest}"


def canonical_url(text: str) -> str | None:
    """Return the one spelling that stands for a page, or None if `text` is no page's URL."""
    if len(text) <= MAX_URL_LENGTH and _CANONICAL.fullmatch(text):
        return text
    parts = split_url(text)
    url = str(parts) if parts else None
    return url if url and len(url) <= MAX_URL_LENGTH else None


def split_url(text: str) -> UrlParts | None:
    """Split any spelling of a URL into canonical parts. A missing scheme is taken as http."""
    if len(text) > MAX_URL_LENGTH:
        return None
    text = text.strip()
    if "\\" in text and _WEB_START.match(text):
        text = _BEFORE_QUERY.sub(lambda match: match[0].replace("\\", "/"), text, count=1)
    match = _PARTS.fullmatch(text)
    if not match or SECOND_URL.match(text) or _WORDS_AFTER.match(text):
        return None
    scheme, slashes, user, host, port, rest, route = match.groups()
    host = _canonical_host(host)
    if not host or (not scheme and ((user and not slashes) or not _is_bare_host(host))):
        return None
    scheme = (scheme or "http").lower()
    port = str(int(port)) if port else ""
    rest = _INNER_CREDENTIALS.sub("", rest) if rest and "@" in rest else (rest or "").rstrip()
    path, mark, query = _NEEDS_RESPELLING.sub(_respell, rest).partition("?")
    # Browsers escape an apostrophe in a query, so both spellings reach the server as one.
    rest = _without_dot_segments(path or "/") + mark + query.replace("%27", "'")
    if route:
        rest += "#" + _NEEDS_RESPELLING.sub(_respell, _INNER_CREDENTIALS.sub("", route))
    return UrlParts(scheme, host, "" if port == _DEFAULT_PORTS.get(scheme) else port, rest)


def resolve(base: str, href: str) -> str:
    """Return where a browser would go for a link, or the link itself if it is malformed."""
    from ada_url import join_url

    try:
        url = join_url(base if "://" in base else canonical_url(base) or "", href)
    except ValueError:
        return href
    return canonical_url(url) or url


def host_of(url: str) -> str:
    """Return the host of a canonical URL, with its port if it has one."""
    return url.partition("://")[2].partition("/")[0]


def _is_bare_host(host: str) -> bool:
    return len(host) < 256 and bool(_BARE_HOST.fullmatch(host)) and not _FILE_NAME.search(host)


@lru_cache(maxsize=4096)
def _canonical_host(host: str) -> str:
    """Return a host in Unicode, mapped as browsers map it, or nothing if it cannot be one."""
    if not host.isascii() or "%" in host:
        from ada_url import idna_to_ascii

        host = unquote(host)
        mapped = idna_to_ascii(host.encode(errors="replace")).decode() if len(host) < 1_000 else ""
        host = mapped if _HOST.fullmatch(mapped) else ""
    return ".".join(map(_unicode_label, host.lower().split(".")))


def _without_dot_segments(path: str) -> str:
    if "/." not in path:
        return path
    segments, kept = path.split("/")[1:], []  # type: ignore[var-annotated]
    for segment in segments:
        if segment == "..":
            del kept[-1:]
        elif segment != ".":
            kept.append(segment)
    if segments[-1] in (".", ".."):  # such a path names a folder, and so ends in a slash
        kept.append("")
    return "/" + "/".join(kept)


def _unicode_label(label: str) -> str:
    if not label.startswith("xn--") or len(label) > 63:
        return label
    from ada_url import idna_to_ascii, idna_to_unicode

    decoded = idna_to_unicode(label)
    is_name = decoded.isprintable() and idna_to_ascii(decoded).decode() == label
    return decoded if is_name and _HOST.fullmatch(decoded) else label


def _respell(match: re.Match[str]) -> str:
    """Write readable characters as themselves and all others as upper-case escapes."""
    found = match[0]
    if len(found) > 1:
        found = bytes.fromhex(found.replace("%", "")).decode("utf-8", "surrogateescape")
    return "".join(map(_spell_character, found))


@lru_cache(maxsize=4096)
def _spell_character(character: str) -> str:
    if _UNRESERVED.match(character) or (not character.isascii() and character.isprintable()):
        return character
    is_raw_byte = "\udc80" <= character <= "\udcff"
    return quote(character, safe="", errors="surrogateescape" if is_raw_byte else "surrogatepass")
