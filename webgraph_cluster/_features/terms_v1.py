"""How saved clusterings of format version 1 turn a page into terms.

Those files must place pages the same way for good. So nothing here may change, and nothing
here uses the package's current rules for words.
"""

import re
from urllib.parse import unquote

import regex
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS
from Stemmer import Stemmer

_RUN = regex.compile(r"[\p{L}\p{N}][\p{L}\p{N}\p{M}]*")
_UNSPACED = regex.compile(r"([\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}ー]+)")
_CAMEL_CASE = re.compile(r"(?<=[a-z]{2})(?=[A-Z][a-z])")
_STOP_WORDS = ENGLISH_STOP_WORDS - {"bill", "fire", "interest", "mill", "system"}
_STOP_WORDS |= {"s", "t", "ll", "ve", "don", "doesn", "didn", "isn"}
_PLUMBING = {"www", "com", "org", "net", "edu", "html", "htm", "shtml", "xhtml", "php", "phtml"}
_PLUMBING |= {"asp", "aspx", "jsp", "cfm", "cgi", "http", "https", "index", "default", "utm"}


def tokens(signal: str, content: str) -> list[str]:
    """Split a URL, a title or a text."""
    if signal != "url" or not content:
        return _words(content[: 2_000 if signal == "title" else 100_000])
    host, rest = _host_and_rest(content)
    name, _, ending = host.rpartition(".")
    found = _address_words(name or ending) + _address_words(rest)
    if name and ending not in _PLUMBING:
        found.append("." + ending)
    folders = rest.partition("?")[0].split("/", 3)[:-1]
    return found + ["/".join(["", host, *folders[:depth]]) for depth in range(len(folders) + 1)]


def terms(signal: str, token: str) -> list[str]:
    """Return the terms that one token counts as."""
    if signal == "text":
        return [] if token in _STOP_WORDS else [Stemmer("english").stemWord(token)]
    if token[0] in "/.":
        return [token]
    found = []
    for run in re.findall(r"\d+|\D+", token):
        if run in _PLUMBING or run in _STOP_WORDS:
            continue
        found.append(" " + run)
        if len(run) > 1 and not run.isdigit():
            marked = f"<{run[:40]}>"
            found += [marked[i : i + n] for n in (4, 5) for i in range(len(marked) - n + 1)]
    return found


def passage(url: str, title: str, text: str) -> str:
    """Return what a sentence model reads of a page."""
    host, rest = _host_and_rest(url)
    found = _address_words(host.rpartition(".")[0]) + _address_words(rest)
    return ". ".join(filter(None, (title, " ".join(filter(_is_readable, found)), text[:1_000])))


def _words(text: str) -> list[str]:
    found: list[str] = []
    for position, piece in enumerate(_UNSPACED.split(text.lower())):
        pairs = (piece[start : start + 2] for start in range(max(len(piece) - 1, 1)))
        found += pairs if position % 2 else _RUN.findall(piece)
    return found


def _host_and_rest(url: str) -> tuple[str, str]:
    host, _, rest = url.partition("://")[2].partition("/")
    return host.removeprefix("www."), rest


def _address_words(address: str) -> list[str]:
    return _words(_CAMEL_CASE.sub(" ", unquote(address)))


def _is_readable(word: str) -> bool:
    if not 1 < len(word) <= 40 or word.rstrip("0123456789") in _PLUMBING:
        return False
    letters = word.strip("0123456789")
    return bool(letters) and not any(map(str.isdigit, letters))
