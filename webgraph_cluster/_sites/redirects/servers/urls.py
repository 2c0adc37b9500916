"""URLs as a server receives them, and regular expressions that match them as text."""

import re
import string
from typing import NamedTuple
from urllib.parse import quote

from ...._support.credentials import without_credentials
from ...._urls.folding import without_tracking
from ...._urls.identity import split_url

# Stands in a path for the text that a pattern captures. No parsed URL holds this character.
STAR = "\1"

_HOST = re.compile(r"[a-z0-9._-]+|\[[0-9a-f:.]+\]")
_UNSAFE = re.compile(r"%(?![0-9A-Fa-f]{2})|[^A-Za-z0-9%!$&'()*+,./:;=?@_~\[\]-]+")
# Signs that mean the same, escaped or not. In a query, "&", "=" and "+" do not.
_PATH_SIGNS = "!$&'()*+,:;=@[]~{}|^`\\"
_QUERY_SIGNS = "!$'()*,/:;?@[]~{}|^`\\"
_PIECE = re.compile(r"(?:%[0-9A-F]{2})+|.")
_UNRESERVED = string.ascii_letters + string.digits + "._-"
_PERCENT = "%(?:25|(?![0-9A-F][0-9A-F]))"
_ESCAPE = re.compile(r"%[0-9A-F]{2}")


class WebUrl(NamedTuple):
    """A URL in ASCII, with no quote, space, brace, backslash, line break or password.

    `needless` are the characters that it was typed with as escapes, such as "-" for ``%2D``.
    `is_route` says that the fragment names a page, as ``#/pricing`` does.
    """

    scheme: str
    host: str
    port: str
    path: str
    query: str
    fragment: str
    needless: str
    is_route: bool

    @classmethod
    def parse(cls, text: str) -> "WebUrl | None":
        """Return any spelling of a web URL in parts, or None. A bare path has no host."""
        from ada_url import idna_to_ascii

        if text.startswith("/") and not text.startswith("//"):
            whole = cls.parse("https://site.invalid" + text)
            return whole._replace(host="") if whole else None
        parts = split_url(text)
        if not parts or parts.scheme not in ("http", "https"):
            return None
        host = parts.host if parts.host.isascii() else idna_to_ascii(parts.host).decode()
        if not _HOST.fullmatch(host):
            return None
        address, is_route, _ = parts.rest.partition("#")
        path, _, query = address.partition("?")
        fragment = without_credentials(text.strip().partition("#")[2])
        path, query, fragment = map(_escaped, (path, query, fragment))
        decoded = {chr(int(code[1:], 16)) for code in _ESCAPE.findall(text.upper())}
        needless = "".join(c for c in _UNRESERVED if c in decoded)
        origin = parts.scheme, host.rstrip("."), parts.port
        return cls(*origin, path, query, fragment, needless, bool(is_route))

    def __str__(self) -> str:
        port = f":{self.port}" if self.port else ""
        origin = f"{self.scheme}://{self.host}{port}" if self.host else ""
        query = f"?{self.query}" if self.query else ""
        fragment = f"#{self.fragment}" if self.fragment else ""
        return origin + self.path + query + fragment

    @property
    def shown(self) -> str:
        """The URL for a person to read, with a pattern's star."""
        return str(self).replace(STAR, "*")

    @property
    def is_pattern(self) -> bool:
        """Whether the path has a `STAR`."""
        return STAR in self.path

    @property
    def around_star(self) -> tuple[str, str]:
        """A pattern's path before its star, and after it."""
        before, _, after = self.plain_path.partition(STAR)
        return before, after

    def captured(self, url: "WebUrl") -> str | None:
        """Return what this pattern's star stands for in a URL, or None if it does not take it."""
        if self.host not in ("", url.host):
            return None
        (before, after), path = self.around_star, url.plain_path
        if not after and path + "/" == before:
            return ""
        rest = path.removeprefix(before)
        is_taken = path.startswith(before) and rest.endswith(after)
        return rest.removesuffix(after) if is_taken else None

    def on_site_of(self, source: "WebUrl") -> "WebUrl":
        """Return this URL as a redirect from `source` means it: a bare path stays on that site."""
        if self.host:
            return self
        return self._replace(scheme=source.scheme, host=source.host, port=source.port)

    @property
    def untracked(self) -> "WebUrl":
        """The URL less its tracking parameters."""
        return self._replace(query=without_tracking(self.query))

    @property
    def plain_path(self) -> str:
        """The one spelling of all the paths that `path_pattern` matches."""
        return _unescaped(self.path, _PATH_SIGNS)

    @property
    def plain_query(self) -> str:
        """The one spelling of all the queries that `query_pattern` matches."""
        return _unescaped(self.query, _QUERY_SIGNS).replace("%20", "+")

    def path_pattern(self) -> str:
        """Return a regular expression for the path in a request line."""
        return _pattern(self.plain_path, _PATH_SIGNS + self.needless)

    def query_pattern(self) -> str:
        """Return one for the query, in which a space is written in either way."""
        return r"(?:\+|%20)".join(
            _pattern(p, _QUERY_SIGNS + self.needless) for p in self.plain_query.split("+")
        )


def _escaped(text: str) -> str:
    return _UNSAFE.sub(lambda found: quote(found[0], safe="", errors="replace"), text)


def _unescaped(text: str, signs: str) -> str:
    return _ESCAPE.sub(lambda m: c if (c := chr(int(m[0][1:], 16))) in signs else m[0], text)


def _pattern(text: str, signs: str) -> str:
    """Write signs by their codes, so that no configuration file takes one for its own."""

    def piece(found: re.Match[str]) -> str:
        if len(found[0]) > 1:
            # Browsers send a stray percent sign as it is.
            return f"(?i:{found[0].replace('%25', _PERCENT)})"
        code = f"{ord(found[0]):02X}"
        if found[0] in signs:
            return rf"(?:\x{code}|(?i:%{code}))"
        is_literal = found[0] in _UNRESERVED + "/&="
        return found[0].replace(".", r"\.") if is_literal else rf"\x{code}"

    return _PIECE.sub(piece, text)
