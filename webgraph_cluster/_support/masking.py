"""Masking the secrets in URLs, text and columns, for all that is shown or shared.

Unlike a user name and password, such a value may be all that tells two pages apart. So the graph
keeps it, and features, messages, plots and shared files get `MASK` in its place.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from .credentials import without_likely_credentials
from .secret_names import ACTION, Secrecy, is_plain, secrecy_of

MASK = "***"

_BEFORE_TOKEN = f"{ACTION}|token|password|api-?key"
# Each pattern begins with a mark, which is quick to find in a page's whole text.
_PARAMETER = re.compile(r"[?&;#] ?([^\s?&;#=/]{1,60})=")
_NESTED_PARAMETER = re.compile(r"%(?:25)?(?:3F|26|3B|23)([\w.-]{1,60})%(?:25)?3D", re.I)
_VALUE = re.compile(r"[^\s&#]+")
_VALUE_IN_PATH = re.compile(r"[^\s&#/?;]+")
_NESTED_VALUE = re.compile(r"(?:(?!%(?:25)?26)[^\s&#])+")
_AFTER_ACTION = re.compile(
    r"/(?=[\w-]++/)"  # this only saves time, by passing over most slashes
    rf"(?i:(?:[a-z]+[-_]|password|e?mail|account|user)?(?:{_BEFORE_TOKEN})s?"
    r"(?:password|e?mail|account|(?:[-_][a-z]+){1,2})?)(?=((?:/[^\s/?&#]+){1,3}))"
)
_SEGMENT = re.compile(r"[^/]+")
# A web token, the session of ASP.NET, and a mask that `masked_nodes` has numbered.
_BY_SHAPE = {
    "eyJ": re.compile(r"eyJ(?:(?!eyJ)[\w-]){8,}+\.[\w-]{8,}+\.[\w-]*"),
    "(S(": re.compile(r"(?<=/\(S\()\w+"),
    MASK: re.compile(r"\*{3}\d+of\d+"),
}
_DOMAIN = re.compile(r"(?:@|%(?:25)?40)(?!\d(?:\.\d+)?[xX]\.)(?:[\w-]+\.)+([^\W\d_]{2,})")
_FILE_ENDING = re.compile(r"png|jpe?g|gif|svg|webp|avif|css|m?js|json|html?|php|pdf", re.I)
_MAILBOX = re.compile(r"(?:[\w.+-]|B2%|(?<=\w)'(?=\w)){1,64}")  # read backwards from the @
# Federated sites write a user or a community as @name@instance, or as /c/name@instance.
_HANDLE = re.compile(r"(?:(?<!\w)[@!][\w.-]+|/[acmu]/\w+)$")
_MAIL_HOST = re.compile(r"mail|outlook|yahoo|icloud|proton|gmx", re.I)

# A value this long that no person chose cannot be found by trying.
_TOKEN_LENGTH = 16
# Under a secret's name, a smaller number is a count, such as that of a page's tokens.
_LEAST_NUMERIC_TOKEN = 10**9


class Secret(NamedTuple):
    """Where a secret stands in a text."""

    start: int
    end: int
    is_personal: bool = False


def masked(text: str) -> str:
    """Return a text with no password, token, session id or e-mail address."""
    text = without_likely_credentials(text)
    if not (secrets := _secrets(text)):
        return text
    pieces, done = [], 0
    for start, end, _ in sorted(secrets):
        if start >= done:
            pieces += [text[done:start], MASK]
        done = max(done, end)
    return "".join(pieces) + text[done:]


def weak_secrets(text: str) -> list[str]:
    """Return the secrets in a text that somebody could find by trying likely values."""
    found = ((text[start:end], is_personal) for start, end, is_personal in _secrets(text))
    return [v for v, is_personal in found if is_personal or len(v) < _TOKEN_LENGTH or is_plain(v)]


def masked_value(value: Any, name: object = "") -> Any:
    """Mask an attribute of any kind. A value under a name such as Password is masked whole."""
    if is_secret_value(value, name):
        return MASK
    if isinstance(value, str):
        return masked(value)
    if isinstance(value, dict):
        names = (max(str(name), str(key), key=secrecy_of) for key in value)
        items = map(masked_value, value.values(), names)
        return dict(zip(masked_nodes(list(value)), items, strict=True))
    if type(value) in (list, tuple, set, frozenset) and set(map(type, value)) - {int, float}:
        return type(value)(masked_value(item, name) for item in value)
    return value


def is_secret_value(value: Any, name: object) -> bool:
    """Tell whether a cell is a secret because of its column's name."""
    secrecy = secrecy_of(str(name))
    if secrecy < Secrecy.UNLESS_WORDS:
        return False
    if type(value) in (int, float):
        return secrecy == Secrecy.PASSWORD or value >= _LEAST_NUMERIC_TOKEN
    return isinstance(value, str) and value != "" and _is_secret(value, secrecy)


def masked_nodes(nodes: Sequence[Any]) -> list[Any]:
    """Mask nodes or names, and number those that would become the same, as in ``token=***2of3``.

    The numbers tell nothing of the secrets, and yet the same pages get them again.
    """
    shown, places_of = list(map(masked_value, nodes)), defaultdict(list)
    for place, node in enumerate(shown):
        if isinstance(node, str) and MASK in node:
            places_of[node].append(place)
    for node, places in places_of.items():
        count = str(len(places))
        for rank, place in enumerate(sorted(places, key=nodes.__getitem__), 1):
            if count != "1":
                shown[place] = node.replace(MASK, f"{MASK}{rank:0{len(count)}}of{count}", 1)
    return shown


def _is_secret(value: str, secrecy: Secrecy) -> bool:
    return secrecy >= Secrecy.ALWAYS or not is_plain(value)


def _secrets(text: str) -> list[Secret]:
    """Find a text's secrets. Most have none, so each search waits for a mark that it needs."""
    found: list[Secret] = []
    if "=" in text:
        found += _in_parameters(text, _PARAMETER, _VALUE)
    if "%" in text:  # a URL may itself be a parameter's value
        found += _in_parameters(text, _NESTED_PARAMETER, _NESTED_VALUE)
    if "@" in text or "%40" in text or "%2540" in text:
        found += _mail_addresses(text)
    if "/" in text:
        for action in _AFTER_ACTION.finditer(text):
            segments = _SEGMENT.finditer(text, *action.span(1))
            found += (Secret(*segment.span()) for segment in segments if not is_plain(segment[0]))
    for mark in _BY_SHAPE:
        if mark in text:
            found += (Secret(*match.span()) for match in _BY_SHAPE[mark].finditer(text))
    return found


def _in_parameters(text: str, names: re.Pattern[str], values: re.Pattern[str]) -> Iterator[Secret]:
    done, query = 0, text.find("?")
    for name in names.finditer("&" + text):  # a column may hold a query with no URL before it
        start = name.end() - 1
        if start >= done and (secrecy := secrecy_of(name[1])):
            is_in_path = name[0].startswith(";") and not 0 <= query < start
            value = (_VALUE_IN_PATH if is_in_path else values).match(text, start)
            if value and _is_secret(value[0], secrecy):
                done = value.end()
                yield Secret(start, done, secrecy == Secrecy.PASSWORD)


def _mail_addresses(text: str) -> Iterator[Secret]:
    for domain in _DOMAIN.finditer(text):
        before = text[max(domain.start() - 100, 0) : domain.start()]
        mailbox = _MAILBOX.match(before[::-1])
        is_handle = _HANDLE.search(before) and not _MAIL_HOST.search(domain[0])
        if mailbox and not is_handle and not _FILE_ENDING.fullmatch(domain[1]):
            start = domain.start() - mailbox.end()
            if text[start - 1 : start] == "%":  # the match began inside an escape such as %3D
                start += 2
            yield Secret(start, domain.end(), is_personal=True)
