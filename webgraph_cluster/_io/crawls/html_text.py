"""Columns of titles and text that hold markup, as a content system exports them."""

import re
from collections import defaultdict
from html import unescape
from itertools import chain, pairwise
from typing import Any

from ..source_rows import Columns, Inventory, even_sample
from .html_page import parse_html

_TAG = re.compile(
    r"</(?:p|div|span|a|li|td|h\d|strong|em|b|i|body)>|<(?:br|p|img)\b[^<>]*>|<!--", re.I
)
# A cell that opens with markup, or has an end tag that touches its content or other markup.
_IN_USE = re.compile(
    r"\A\s*<\w+(?:\s[^<>]*>|>(?:\s*<|[\w\r\n]))|[^\s`]</\w+>|</\w+>\s*(?:<|\Z)|<a\s+href",
    re.I,
)
# A tag that stands in a sentence as a word does. Line breaks and pictures stand so in HTML too.
_AS_WORD = re.compile(r"[^\s>]\s+[(`'\"“‘]?</?(?!br\b|hr\b|img\b)\w+>(?!\w|\s*<)", re.I)
# Left open, each of these hides all that follows it, or has it taken for raw text.
_HIDING = re.compile(
    r"<(/?)(script|style|noscript|template|svg|title|textarea|iframe|xmp|plaintext"
    r"|nav|header|footer|aside)(?=[\s>])|<!--|-->",
    re.I,
)
_BETWEEN_TAGS = re.compile(r"(?<!<code)>\s*(?=<)")
_ENTITY = re.compile(r"&(?:#\d+|#x[\da-f]+|[a-z]{2,8});", re.IGNORECASE)
# Plain text may speak of a tag here and there.
_LEAST_MARKED_UP = 0.1


def without_markup(columns: Columns, inventory: Inventory) -> Columns:
    """Return the columns with their ``title`` and ``text`` as a browser would show them."""
    for name in {"title", "text"} & columns.keys():
        cells = columns[name]
        sample = [cell for cell in even_sample(cells) if isinstance(cell, str)]
        if sum(cell.startswith("&lt;") for cell in sample) > _LEAST_MARKED_UP * len(sample):
            cells, sample = list(map(_unescaped, cells)), list(map(_unescaped, sample))
        entities = sum(bool(_ENTITY.search(cell)) for cell in sample)
        least = _LEAST_MARKED_UP * len(sample) if name == "text" else 0
        if name == "text" and sum(map(_is_html, sample)) > least:
            columns[name] = [_shown(cell) if isinstance(cell, str) else cell for cell in cells]
            inventory.notes.append("The text holds markup, and is read as HTML.")
        elif entities > least:
            columns[name] = list(map(_unescaped, cells))
    return columns


def _shown(cell: str) -> str | None:
    if not _is_html(cell):
        return _unescaped(cell) or None
    cuts = [-1, *_left_open(cell), len(cell)]
    return parse_html("&lt;".join(cell[a + 1 : b] for a, b in pairwise(cuts))).text or None


def _is_html(cell: str) -> bool:
    """Tell whether a cell uses tags, and does not just speak of them."""
    if not _TAG.search(cell):
        return False
    return bool(_IN_USE.search(cell)) or not (_AS_WORD.search(cell) or _left_open(cell))


def _left_open(cell: str) -> list[int]:
    """Return where the text mentions an element that would hide the rest, as it never ends."""
    starts: dict[str, list[int]] = defaultdict(list)
    for tag in _HIDING.finditer(cell):
        unended = starts[(tag[2] or "comment").lower()]
        if tag[1] or tag[0] == "-->":
            del unended[-1:]
        else:
            unended.append(tag.start())
    # One that directly follows other markup is a real element, in a cell that was cut short.
    after_markup = {found.end() for found in _BETWEEN_TAGS.finditer(cell)} if starts else set()
    return sorted(set(chain(*starts.values())) - after_markup)


def _unescaped(cell: Any) -> Any:
    # Left to itself, the library takes "&copy=1" in a URL for a sign too.
    return _ENTITY.sub(lambda found: unescape(found[0]), cell) if isinstance(cell, str) else cell
