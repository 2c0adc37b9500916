"""Comparing the names of columns and other short labels."""

import re
import unicodedata
from functools import lru_cache

_BREAKS = re.compile(r"[\W_]+|(?<=[a-z])(?=[A-Z])")


@lru_cache(maxsize=4_096)
def plain_name(name: object) -> str:
    """Return a name in lower case, with no accents, and single spaces between its words."""
    letters = unicodedata.normalize("NFKD", str(name)[:200])
    bare = unicodedata.normalize("NFC", re.sub("[\u0300-\u036f]", "", letters))
    return " ".join(_BREAKS.sub(" ", bare).lower().split())
