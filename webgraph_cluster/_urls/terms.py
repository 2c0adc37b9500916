"""The words that a person would read in a URL."""

import re
from urllib.parse import unquote

from .._text.words import words

# Parts of an address that say how a page is served, never what it is about.
TECHNICAL_WORDS = frozenset(
    "www com org net edu html htm shtml xhtml php phtml asp aspx jsp cfm cgi "  # noqa: SIM905
    "http https index default utm".split()
)
# These tell a kind of file, a route or a platform. They may group pages, but mean no topic.
PLATFORM_WORDS = frozenset(
    "amp archive archives article articles atom blob blog blogs blogspot comments content detail "  # noqa: SIM905
    "details docs en feature feed feedburner feedproxy feeds gif gifv github gitlab id image "
    "images img imgur item jpeg jpg json livejournal main master medium mp4 node page pages pdf "
    "pgtype png post posts readme ref rss site sites status stories story substack tree tumblr "
    "txt typepad uploads url view watch webp weebly wiki wixsite wordpress wp xml youtu "
    "youtube".split()
)

_CAMEL_CASE = re.compile(r"(?<=[a-z]{2})(?=[A-Z][a-z])")
_INDEX_FILE = re.compile(r"(?:(?:index|default)\.\w+)?")
_MAX_WORD_LENGTH = 40
FOLDER_DEPTH = 3


def host_and_rest(url: str) -> tuple[str, str]:
    """Split a canonical URL into its host, less ``www.``, and all that follows the slash."""
    host, _, rest = url.partition("://")[2].partition("/")
    return host.removeprefix("www."), rest


def without_index_file(url: str) -> str:
    """Return a URL less its last slash, if nothing or a name such as index.html follows that."""
    folder, _, name = url.rpartition("/")
    return folder if _INDEX_FILE.fullmatch(name) else url


def is_home_page(url: str) -> bool:
    """Tell whether a canonical URL is a site's root, or an index file there."""
    return bool(url and _INDEX_FILE.fullmatch(host_and_rest(url)[1]))


def address_words(address: str) -> list[str]:
    """Return the lower-case words of a host or a path."""
    return words(address_text(address))


def address_text(address: str) -> str:
    """Return a host or a path with its escapes decoded and ``camelCase`` split."""
    if "%" in address:
        address = unquote(address)
    if not address.islower():
        address = _CAMEL_CASE.sub(" ", address)
    return address.replace("cgi-bin", "cgi")


def is_readable(word: str) -> bool:
    """Tell a word from a number, an id, a hash, or a technical part such as "html"."""
    if (
        not 1 < len(word) <= _MAX_WORD_LENGTH
        or word.rstrip("0123456789") in TECHNICAL_WORDS
        or word[0] in "/."
    ):
        return False
    if word.isalpha():
        return True
    # "utf8" and "mp3" are words, and "c12" and "item4711" are ids.
    letters = word.strip("0123456789")
    return len(letters) > 1 and len(word) - len(letters) <= 2 and not any(map(str.isdigit, letters))


def readable_words(url: str) -> list[str]:
    """Return the readable words of a canonical URL, less its top-level domain."""
    host, rest = host_and_rest(url)
    found = address_words(host.rpartition(".")[0]) + address_words(rest)
    return [word for word in found if is_readable(word)]


def url_tokens(url: str) -> list[str]:
    """Return the words of a canonical URL, its top-level domain, and the folders that hold it.

    The domain begins with a dot and the folders with a slash, so neither passes for a word.
    """
    if not url:
        return []
    host, rest = host_and_rest(url)
    name, _, ending = host.rpartition(".")
    tokens = address_words(name or ending) + address_words(rest)
    if name and ending not in TECHNICAL_WORDS:
        tokens.append("." + ending)
    folder = "/" + host
    tokens.append(folder)
    for segment in rest.partition("?")[0].split("/", FOLDER_DEPTH)[:-1]:
        folder += "/" + segment
        tokens.append(folder)
    return tokens
