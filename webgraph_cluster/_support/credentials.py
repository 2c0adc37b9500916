"""Removing user names and passwords from URLs, wherever they stand."""

import re
from typing import Any

import numpy as np

# No part of a URL's authority holds a space, and a comma or a quote after a host ends the URL.
_CREDENTIALS = re.compile(r"://[\w.%+~@!$&'*=-]*(?::(?!\d+[,;\"])[^/?#\s]*)?@")
# These may as well be prose: a password that breaks its URL, and one before a bare host.
_BROKEN = r"[^/?#\s:\[]*:(?!\d*[\s/?#,;\"])"
_BARE = r"(?!(?i:mailto|sips?|xmpp):)[^/?#\s:'\"]{1,200}:[^/?#\s]{1,200}@(?=[\w.-]+[:/])"
_IN_PROSE = re.compile(rf"(?<=//){_BROKEN}\S{{0,200}}?@|(?<![^\s'\"]){_BARE}")
_IN_LONE_URL = re.compile(
    rf"(\s*(?:\w+:)?//){_BROKEN}(?:\S{{0,200}}?|(?:[^/?#\s]+ ){{1,3}}[^/?#\s]+)@(?=\S*\s*$)"
    rf"|\s*{_BARE}(?=\S*\s*$)"
)
_PASSWORD = re.compile(r":\S{1,200}@")


def without_credentials(text: str) -> str:
    """Remove the user name and password from each URL in `text`, and no word around them."""
    if "@" not in text:
        return text
    text = _CREDENTIALS.sub("://", text)
    lone = _IN_LONE_URL.match(text)
    return (lone[1] or "") + text[lone.end() :] if lone else text


def without_likely_credentials(text: str) -> str:
    """Also remove what only looks like them. This is for a copy that is shown."""
    if "@" not in text:
        return text
    text = without_credentials(text)
    return _IN_PROSE.sub("", text) if _PASSWORD.search(text) else text


def scrubbed(value: Any) -> Any:
    """Remove credentials from a value of any kind, through its lists and dicts."""
    if isinstance(value, str):
        return without_credentials(value)
    if isinstance(value, dict):
        return {scrubbed(key): scrubbed(item) for key, item in value.items()}
    if isinstance(value, np.ndarray) and value.dtype.kind in "OU":
        return scrubbed(value.tolist())
    if type(value) in (list, tuple, set, frozenset) and set(map(type, value)) - {int, float}:
        return type(value)(map(scrubbed, value))
    return value
