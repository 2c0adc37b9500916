"""Cells as values: numbers stay numbers, ids stay text, and formulas stay harmless."""

import json
import re
from collections.abc import Sequence
from typing import Any

from ..._graph.values import present
from ..._text.names import plain_name
from ..batches import is_additive

# Marks a column whose values are lists or dicts, written as JSON.
JSON_SUFFIX = ":json"

_FORMULA = re.compile(r"'*\s*[=+\-@＝＋－＠]|'*[\t\r]")
_WHOLE = r"[-+]?(?:0|[1-9]\d{0,14})"
_PLAIN = re.compile(rf"(?:{_WHOLE}(?:\.\d+)?|[-+]?\.\d+)(?:[eE][-+]?\d{{1,2}})?", re.ASCII)
_POINT = re.compile(rf"(?:{_WHOLE}|[-+]?[1-9]\d{{0,2}}(?:[,'\s]\d{{3}}){{1,4}})(?:\.\d+)?")
_COMMA = re.compile(rf"(?:{_WHOLE}|[-+]?[1-9]\d{{0,2}}(?:[.'\s]\d{{3}}){{1,4}})(?:,\d+)?")
_ID_NAME = re.compile(r"\b(?:id|ids|sku|isbn|ean|gtin|zip|postcode|phone|hash)\b")
_MISSING = frozenset({"", "-", "–", "n/a", "na", "#n/a", "nan", "null", "none"})
_ALWAYS_TEXT = frozenset({"title", "text", "label", "anchor", "cluster name", "url as typed"})
_TRUTHS = {"true": True, "false": False, "wahr": True, "falsch": False, "vrai": True, "faux": False}


def as_spreadsheet_text(value: Any) -> Any:
    """Put an apostrophe before text that a spreadsheet would run as a formula."""
    return "'" + value if isinstance(value, str) and _FORMULA.match(value) else value


def from_spreadsheet_text(cell: str) -> str:
    """Undo `as_spreadsheet_text`."""
    return cell[1:] if cell[:1] == "'" and _FORMULA.match(cell) else cell


def parse_column(name: str, cells: Sequence[str], decimal_comma: bool) -> list[Any]:
    """Return a column of text as numbers or truth values, if all its cells are such."""
    values = {cell: present(from_spreadsheet_text(cell.strip())) for cell in set(cells)}
    given = {cell: text for cell, text in values.items() if (text or "").lower() not in _MISSING}
    plain = plain_name(name)
    parsed: dict[str, Any] | None = None
    if given and plain not in _ALWAYS_TEXT and not _ID_NAME.search(plain):
        if all(text.lower() in _TRUTHS for text in given.values()):
            parsed = {cell: _TRUTHS[text.lower()] for cell, text in given.items()}
        else:
            parsed = _numbers(given, is_additive(name), decimal_comma)
    return list(map((parsed or values).get, cells))


def _numbers(texts: dict[str, str], are_counts: bool, decimal_comma: bool) -> dict[str, Any] | None:
    readings = []
    for pattern, mark in ((_POINT, "."), (_COMMA, ",")):
        if all(pattern.fullmatch(text) for text in texts.values()):
            readings.append({cell: _number(text, mark) for cell, text in texts.items()})
    if not readings and all(_PLAIN.fullmatch(text) for text in texts.values()):
        return {cell: float(text) for cell, text in texts.items()}
    # Both readings fit 1.234 and 1,234. Counts are whole; otherwise the separator tells.
    whole = [r for r in readings if are_counts and all(isinstance(v, int) for v in r.values())]
    has_comma = any("," in text for text in texts.values())
    return (whole or readings)[-1 if decimal_comma and has_comma else 0] if readings else None


def _number(text: str, mark: str) -> int | float:
    whole, _, fraction = text.partition(mark)
    whole = re.sub(r"[.,'\s]", "", whole)
    return float(f"{whole}.{fraction}") if fraction else int(whole)


def to_json(value: Any) -> str:
    """Return any attribute as JSON text."""

    def plain(item: Any) -> Any:
        if isinstance(item, set | frozenset):
            return sorted(item, key=str)
        return item.tolist() if hasattr(item, "tolist") else str(item)

    return json.dumps(value, default=plain, ensure_ascii=False, skipkeys=True)


def from_json(value: Any) -> Any:
    """Undo `to_json`, leaving alone what is no JSON."""
    try:
        return json.loads(value) if isinstance(value, str) else value
    except (ValueError, RecursionError):
        return value
