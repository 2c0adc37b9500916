"""XML that is safe to hand to a parser."""

import re

from .._support.errors import InputError

NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")

_DECLARATION = re.compile(r"\A\s*<\?xml\s[^>]*\?>")
_ROOT = re.compile(r"<!--.*?-->|<(?:[\w.-]+:)?([\w.-]+)", re.DOTALL)


def declared_encoding(data: bytes) -> str | None:
    """Return the encoding that a document declares, unless it is one that is found anyway."""
    match = re.match(rb"\s*<\?xml\s[^>]*encoding=[\"'](?!utf|us-ascii)([\w.-]+)", data[:200], re.I)
    return match[1].decode() if match else None


def root_name(text: str) -> str:
    """Return the name of the first element, in lower case and with no prefix."""
    return next((match[1].lower() for match in _ROOT.finditer(text) if match[1]), "")


def plain_xml(text: str, origin: str) -> bytes:
    """Return a document as UTF-8, unless it declares entities that a parser would expand."""
    if "<!ENTITY" in text:
        raise InputError(
            f"{origin}: declares XML entities, which are never expanded. "
            "Remove its DOCTYPE, and write their values out."
        )
    return _DECLARATION.sub(lambda match: "\n" * match[0].count("\n"), text).encode()
