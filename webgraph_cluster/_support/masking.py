"""Masking the secrets in URLs and columns, for all that is shown or shared.

Unlike a user name and password, such a value may be all that tells two pages apart. So the graph
keeps it, and features, messages, plots and shared files get `MASK` in its place.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from .credentials import without_credentials

MASK = "***"

_LONG_TEXT = 500

# These are matched against a name's words in lower case, with single spaces between them.
_SECRET_NAME = re.compile(
    r".*(?:pass ?(?:word|wd|phrase|code|wort)|secret|token|signature|credential|authorization"
    r"|cookie|nonce|(?:api|access|private|auth|subscription|licen[sc]e) ?key(?: ?id)?"
    r"|sess(?:ion)? ?id|\be ?mail(?: ?address)?|\b(?:pwd?|pass|jwt|otp|hmac|csrf|cfid|ssn|hsenc)"
    r")s?(?: \d+| confirm\w*)?"
    r"|aspsessionid.*|.* headers|headers"
)
# These may as well hold a keyword or a product's number, so their value decides.
_DOUBTFUL_NAME = re.compile(r"(?:.* )?(?:key|code|auth|sig|sid|sess|session|state|ticket|hash)")
_RANDOM = re.compile(r"(?=[A-Za-z]*\d)(?=\d*[A-Za-z])[A-Za-z\d]{12}|[\da-f]{8}-[\da-f]{4}-")
_WORD_BREAKS = re.compile(r"%5[BD]|[\W_]+|(?<=[a-z])(?=[A-Z])")

_ONE_TIME_LINK = "reset|verif|confirm|activat|unsubscri|invit|token"
_SUSPECT = re.compile(rf"=|@|\*|%40|%2540|%3D|%3d|eyJ|\(S\(|{_ONE_TIME_LINK}")
_JSON_WEB_TOKEN = re.compile(r"eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*")
_ADDRESS = re.compile(r"(?<!\S)(?=\S*?(?:[/?]|mailto:))\S+")
_PARAMETER = re.compile(r"(?<=[?&;#])([^\s?&;#=/]{1,60})=(?=([^&#]+))")
# The same inside a URL that is itself a parameter's value.
_NESTED_PARAMETER = re.compile(r"(?<=%3F|%26|%3B)([\w.-]{1,60})%3D((?:(?!%26)[^&#])+)", re.I)
_IN_PATH = re.compile(rf"(?:{_ONE_TIME_LINK})[\w-]{{0,20}}/(?:[\w-]{{1,8}}/)?([\w=.-]{{16,}})")
_ANYWHERE = re.compile(
    r"(?<![\w.+-])(?:[\w.+-]|%2B){1,64}(?:@|%(?:25)?40)(?:[\w-]+\.)+"
    r"(?!(?:png|jpe?g|gif|svg|webp|avif|css|js|html?|php)\b)[A-Za-z]{2,}"  # not logo@2x.png
    r"|(?<=/\(S\()\w+"  # the session of ASP.NET
    r"|\*{3}\d+of\d+"  # numbered by `masked_nodes`
)


def masked(text: str) -> str:
    """Return a text with no password, token, session id or e-mail address in any of its URLs."""
    is_long = len(text) > _LONG_TEXT
    if not (is_long or _SUSPECT.search(text)):
        return text
    text = _JSON_WEB_TOKEN.sub(MASK, without_credentials(text))
    if is_long and all(_masked_url(word) == word for word in _addresses(text).split()):
        return text
    return _ADDRESS.sub(lambda address: _masked_url(address[0]), text)


def _addresses(text: str) -> str:
    """Return the words that `_ADDRESS` would find. In a page's text, this is many times quicker."""
    found = []
    for mark in ("/", "?", "mailto:"):
        end = 0
        while (place := text.find(mark, end)) >= 0:
            end = text.find(" ", place) + 1 or len(text)
            found.append(text[text.rfind(" ", 0, place) + 1 : end])
    return " ".join(filter(_SUSPECT.search, found))


def masked_value(value: Any, name: object = "") -> Any:
    """Do the same to an attribute of any kind. Text under a name such as Cookie is masked whole."""
    if isinstance(value, str):
        return MASK if value and is_secret_name(name) else masked(value)
    if isinstance(value, dict):
        return {masked_value(key): masked_value(item, key) for key, item in value.items()}
    if type(value) in (list, tuple, set, frozenset) and set(map(type, value)) - {int, float}:
        return type(value)(masked_value(item, name) for item in value)
    return value


@lru_cache(maxsize=4_096)
def is_secret_name(name: object) -> bool:
    """Tell whether a parameter or a column of this name holds secrets, whatever its values."""
    return bool(_SECRET_NAME.fullmatch(_words(str(name))))


def masked_nodes(nodes: Sequence[Any]) -> list[Any]:
    """Mask nodes, and number those that would become the same, as in ``token=***2of3``.

    A digest would let a guess at the secret be checked. The numbers tell nothing, and yet the
    same pages get them again.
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


def _masked_url(url: str) -> str:
    is_marked = any(mark in url for mark in ("@", "%40", "%2540", "(S(", MASK))
    spans = [match.span() for match in _ANYWHERE.finditer(url)] if is_marked else []
    spans += [match.span(1) for match in _IN_PATH.finditer(url) if _RANDOM.search(match[1])]
    for match in (*_PARAMETER.finditer(url), *_NESTED_PARAMETER.finditer(url)):
        name, (start, end) = _words(match[1]), match.span(2)
        if url[match.start() - 1] == ";" and "?" not in url[:start]:  # it ends with its segment
            end = start + len(re.split("[/?;]", match[2])[0])
        is_doubtful = _DOUBTFUL_NAME.fullmatch(name) and _RANDOM.search(url, start, end)
        if is_doubtful or is_secret_name(name):
            spans.append((start, end))
    pieces, done = [], 0
    for start, end in sorted(spans):
        if start >= done:
            pieces += [url[done:start], MASK]
        done = max(done, end)
    return "".join(pieces) + url[done:]


@lru_cache(maxsize=4_096)
def _words(name: str) -> str:
    return " ".join(_WORD_BREAKS.sub(" ", name[:200]).lower().split())
