"""Removing user names and passwords from URLs, wherever they stand."""

import re
from typing import Any

import numpy as np

# After "//"; or with a password, after "//" whatever it holds, or before a bare host.
_CREDENTIALS = re.compile(
    r"(?<=://)[^/?#\s]*@|(?<=//)[^/?#\s:\[]*:(?!\d*[\s/?#])[^\n]{0,200}?@"
    r"|(?<![^\s'\"])(?!(?i:mailto|sips?|xmpp):)[^/?#\s:'\"]{1,200}:[^/?#\s]{1,200}@(?=[\w.-]+[:/])"
)
_PASSWORD = re.compile(r":[^/?#\s]{1,200}@")


def without_credentials(text: str) -> str:
    """Remove the user name and password from each URL in `text`."""
    is_suspect = "@" in text and ("//" in text or _PASSWORD.search(text))
    return _CREDENTIALS.sub("", text) if is_suspect else text


def scrubbed(value: Any) -> Any:
    """Do the same to a value of any kind, through its lists and dicts."""
    if isinstance(value, str):
        return without_credentials(value)
    if isinstance(value, dict):
        return {scrubbed(key): scrubbed(item) for key, item in value.items()}
    if isinstance(value, np.ndarray) and value.dtype.kind in "OU":
        return scrubbed(value.tolist())
    if type(value) in (list, tuple, set, frozenset) and set(map(type, value)) - {int, float}:
        return type(value)(map(scrubbed, value))
    return value
