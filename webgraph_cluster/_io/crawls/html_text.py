"""Columns of titles and text that hold markup, as a content system exports them."""

import re
from html import unescape
from typing import Any

from ..batches import Columns, Findings
from .html_page import parse_html

_TAG = re.compile(
    r"</(?:p|div|span|a|li|td|h\d|strong|em|b|i|body)>|<(?:br|p|img)\b[^<>]*>|<!--", re.I
)
_ENTITY = re.compile(r"&(?:#\d+|#x[\da-f]+|[a-z]{2,8});", re.IGNORECASE)
# Plain text may speak of a tag here and there.
_LEAST_MARKED_UP = 0.1


def without_markup(columns: Columns, findings: Findings) -> Columns:
    """Return the columns with their ``title`` and ``text`` as a browser would show them."""
    for name in {"title", "text"} & columns.keys():
        cells = columns[name]
        sample = [cell for cell in cells[:: len(cells) // 500 + 1] if isinstance(cell, str)]
        if sum(cell.startswith("&lt;") for cell in sample) > _LEAST_MARKED_UP * len(sample):
            cells, sample = list(map(_unescaped, cells)), list(map(_unescaped, sample))
        tags, entities = (sum(bool(p.search(cell)) for cell in sample) for p in (_TAG, _ENTITY))
        least = _LEAST_MARKED_UP * len(sample) if name == "text" else 0
        if tags > least and name == "text":
            columns[name] = [_shown(cell) if isinstance(cell, str) else cell for cell in cells]
            findings.notes.append("The text holds markup, and is read as HTML.")
        elif entities > least:
            columns[name] = list(map(_unescaped, cells))
    return columns


def _shown(cell: str) -> str | None:
    return (parse_html(cell).text if _TAG.search(cell) else _unescaped(cell)) or None


def _unescaped(cell: Any) -> Any:
    # Left to itself, the library takes "&copy=1" in a URL for a sign too.
    return _ENTITY.sub(lambda found: unescape(found[0]), cell) if isinstance(cell, str) else cell
