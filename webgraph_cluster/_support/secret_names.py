"""The names under which secrets stand, and the plain words that are none."""

import re
from enum import IntEnum
from functools import lru_cache
from urllib.parse import unquote_plus


class Secrecy(IntEnum):
    """What a name says of the values under it."""

    NONE = 0
    IN_URLS = 1  # as the next, but a column of this name, such as State or Hash, is ordinary
    UNLESS_WORDS = 2
    ALWAYS = 3
    PASSWORD = 4  # a person chose it, so it may be guessed however long it is


# What a link in an e-mail does. Its token follows as a parameter's value or in the path.
ACTION = (
    r"reset|verify|verification|confirm(?:ation)?|activat(?:e|ion)|unsub(?:scribe)?|opt-?out"
    r"|invit(?:e|ation)|magic-?link"
)
# A name is read in lower case and without its separators, so its spelling does not matter.
_NAMES = {
    Secrecy.PASSWORD: r".*(?:pass(?:word|wd|phrase|code|wort)s?|pwd|secret)|pin|[th]?otp|ssn"
    r"|(?:user|admin|login|db|ftp|smtp|new|old)?(?:pass|pw)",
    Secrecy.ALWAYS: r".*(?:token|credential|authorization|nonce|sess(?:ion)?id|jwt|hmac|[cx]srf"
    r"|(?:api|access|private|secret|auth|subscription|licen[cs]e)key(?:id)?)s?"
    r"|(?:xamz|xgoog|oauth)signature|saml(?:response|request|art)|aspsessionid.*|cfid|hsenc"
    r"|e?mail(?:address)?|(?:http|req|request|resp|response)?headers|.*(?:set|headers?)cookie",
    Secrecy.UNLESS_WORDS: r".*(?:cookies?|signature|auth|email(?:address)?)|sig|sid|sess(?:ion)?",
    Secrecy.IN_URLS: r".*(?:(?<!mon|tur|hoc|don)(?<!sort|item|page)key|ticket|hash|session|bearer"
    r"|verifier|assertion|(?:token|login)hint)|(?:relay|view|session|o?auth)?state|mkttok"
    rf"|(?:{ACTION}|o?auth|authorization|access|login|security|device|oob|otp|sms)?code|{ACTION}",
}
_PATTERNS = {
    secrecy: re.compile(rf"(?:{names})(?:\d+|confirm\w*)?") for secrecy, names in _NAMES.items()
}

_ENDING = re.compile(r"\.[a-z]{2,5}$")
_SEPARATOR = re.compile(r"[-_\s,/]+")
_WORD = re.compile(r"\d+[a-z]{1,2}|(?:[A-Z]?[a-z\x80-\U0010ffff]*|[A-Z]+)\d*")
# A token may be all letters too, so a long word needs a capital, an accent or a usual ending.
_LONG_WORD = re.compile(
    r"[A-Z][a-z]{,15}|.*[^\x00-\x7f].*"
    r"|[a-z]{,12}(?:tion|ment|ing|ity|ator|ness|[ae]nce|tive|[cn]al|able|ture|graphy|logy|ies)s?"
)
# No language spells so: a run of consonants, a q with no u, or hexadecimal digits.
_NO_WORD = re.compile(r"(?:[bcdfgj-np-tvwxz]h?){4}(?<![hs])(?<!str)|q[^uai\W\d]|[\da-f]{8}")
_MOST_LETTERS = 11
_MOST_DIGITS = 5  # a one-time code has six


@lru_cache(maxsize=4_096)
def secrecy_of(name: str) -> Secrecy:
    """Tell what a parameter or a column of this name holds."""
    letters = re.sub(r"%(?:25)?5[bd]|[\W_]", "", name[-200:].lower())
    return next((s for s, pattern in _PATTERNS.items() if pattern.fullmatch(letters)), Secrecy.NONE)


def is_plain(value: str) -> bool:
    """Tell words, such as ``new-york``, ``SUMMER24`` or ``index.html``, from all else."""
    text = _ENDING.sub("", unquote_plus(value).rstrip("'\").,:;!?…"))
    words = _SEPARATOR.split(text)
    return (
        all(map(_WORD.fullmatch, words))
        and all(len(word) <= _MOST_LETTERS or _LONG_WORD.fullmatch(word) for word in words)
        and not _NO_WORD.search(text.lower())
        and sum(map(str.isdigit, text)) <= _MOST_DIGITS
        and sum(map(str.isupper, words)) <= 2  # more make a licence key
    )
