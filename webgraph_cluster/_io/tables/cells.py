"""Cells as values: numbers stay numbers, ids stay text, and formulas stay harmless."""

import json
import re
import unicodedata
from collections.abc import Iterable, Sequence
from typing import Any

from ..._graph.values import present
from ..._support.errors import InputError
from ..._text.column_labels import plain_name
from ..metrics import is_summed

# Marks a column whose values are lists or dicts, written as JSON.
JSON_SUFFIX = ":json"

_FORMULA = re.compile(r"'*\s*[=+\-@＝＋－＠]|'*[\t\r]")
_WHOLE = r"[-+]?(?:0|[1-9]\d{0,14})"
_PLAIN = re.compile(rf"(?:{_WHOLE}(?:\.\d+)?|[-+]?\.\d+)(?:[eE][-+]?\d{{1,2}})?", re.ASCII)
_POINT = re.compile(rf"(?:{_WHOLE}|[-+]?[1-9]\d{{0,2}}(?:[,'\s]\d{{3}}){{1,4}})(?:\.\d+)?")
_COMMA = re.compile(rf"(?:{_WHOLE}|[-+]?[1-9]\d{{0,2}}(?:[.'\s]\d{{3}}){{1,4}})(?:,\d+)?")
_BY_MARK = {".": _POINT, ",": _COMMA}
_NUMBERS = (_POINT, _COMMA, _PLAIN)
_CURRENCY = re.compile(r"\s*(?:[A-Z]{0,2}[$€£¥₹₩₽₺]|USD|EUR|GBP|CHF|zł|kr\.?|Kč|円)\s*")
# Accountants and spreadsheets put a negative amount in brackets.
_REFUND = re.compile(r"^\((\d[\d.,'\s]*)\)$")
_ID_NAME = re.compile(r"\b(?:id|ids|sku|isbn|ean|gtin|zip|postcode|phone|hash|version)\b")
_MISSING = frozenset({"", "-", "–", "n/a", "na", "#n/a", "nan", "null", "none"})
_ALWAYS_TEXT = frozenset({"title", "text", "label", "anchor", "cluster name", "url as typed"})
_TRUTHS = {"true": True, "false": False, "wahr": True, "falsch": False, "vrai": True, "faux": False}


def as_spreadsheet_text(value: Any) -> Any:
    """Put an apostrophe before text that a spreadsheet would run as a formula."""
    return "'" + value if isinstance(value, str) and _FORMULA.match(value) else value


def from_spreadsheet_text(cell: str) -> str:
    """Undo `as_spreadsheet_text`."""
    return cell[1:] if cell[:1] == "'" and _FORMULA.match(cell) else cell


def parse_column(
    name: str, cells: Sequence[str], decimal_mark: str | None, likely_mark: str = "."
) -> list[Any]:
    """Return a column of text as numbers or truth values, if all its cells are such.

    In a column of counts, a cell that is no number stays text beside the numbers.
    """
    values = {cell: present(from_spreadsheet_text(cell.strip())) for cell in set(cells)}
    given = {
        cell: text if text.isascii() else unicodedata.normalize("NFKC", text)  # wide digits
        for cell, text in values.items()
        if (text or "").lower() not in _MISSING
    }
    plain = plain_name(name)
    parsed: dict[str, Any] | None = None
    if given and plain not in _ALWAYS_TEXT and not _ID_NAME.search(plain):
        if all(text.lower() in _TRUTHS for text in given.values()):
            parsed = {cell: _TRUTHS[text.lower()] for cell, text in given.items()}
        elif is_summed(name):
            amounts = _without_currency(name, given)
            numeric = {c: t for c, t in amounts.items() if any(p.fullmatch(t) for p in _NUMBERS)}
            counts = _numbers(numeric, decimal_mark, likely_mark, are_counts=True)
            parsed = given | counts if counts else None
        else:
            parsed = _numbers(given, decimal_mark, likely_mark, are_counts=False)
            parsed = None if parsed and _are_versions(given, parsed) else parsed
    return list(map((parsed or values).get, cells))


def _without_currency(name: str, texts: dict[str, str]) -> dict[str, str]:
    amounts = (text for text in texts.values() if re.search(r"\d", text))
    signs = sorted({sign.strip() for text in amounts for sign in _CURRENCY.findall(text)})
    if len(signs) > 1:
        raise InputError(f"{name!r} has amounts in {' and '.join(signs)}. Convert them to one.")
    if not signs:
        return texts
    return {cell: _REFUND.sub(r"-\1", _CURRENCY.sub("", text)) for cell, text in texts.items()}


def is_missing(cell: Any) -> bool:
    """Tell whether a cell is empty, or says so."""
    return cell is None or str(cell).strip().lower() in _MISSING


def find_decimal_mark(samples: Iterable[Sequence[str]]) -> str | None:
    """Return the one mark that some of a table's columns can only be read with."""
    marks = set()
    for cells in samples:
        texts = [
            text for cell in cells if (text := cell.strip().rstrip("% ")).lower() not in _MISSING
        ]
        fitting = [mark for mark, pattern in _BY_MARK.items() if all(map(pattern.fullmatch, texts))]
        if len(fitting) == 1:
            marks.add(fitting[0])
    return marks.pop() if len(marks) == 1 else None


def _numbers(
    texts: dict[str, str], decimal_mark: str | None, likely_mark: str, *, are_counts: bool
) -> dict[str, Any] | None:
    readings = {
        mark: {cell: _number(text, mark) for cell, text in texts.items()}
        for mark, pattern in _BY_MARK.items()
        if all(pattern.fullmatch(text) for text in texts.values())
    }
    if not readings and all(_PLAIN.fullmatch(text) for text in texts.values()):
        return {cell: float(text) for cell, text in texts.items()}
    if len(readings) < 2:
        return next(iter(readings.values()), None)
    # Both readings fit 1.234 and 1,234. The table's decimal mark decides, if it is known. If not,
    # counts are taken to be whole, and other numbers get the mark that the separator suggests.
    whole = [
        mark for mark, found in readings.items() if all(type(v) is int for v in found.values())
    ]
    if are_counts and len(whole) == 1 and not decimal_mark:
        return readings[whole[0]]
    has_comma = any("," in text for text in texts.values())
    return readings[decimal_mark or (likely_mark if has_comma else ".")]


def _are_versions(texts: dict[str, str], numbers: dict[str, Any]) -> bool:
    """Tell whether cells such as 1.10 and 1.1 would become one number."""
    fractions = {
        texts[cell]: n for cell, n in numbers.items() if n % 1 and "e" not in texts[cell].lower()
    }
    return len(set(fractions.values())) < len(fractions)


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


def parse_vector(value: Any) -> Any:
    """Return an embedding that was written as JSON, as numpy prints it, or as bare numbers."""
    if not isinstance(value, str):
        return value
    try:
        return [float(number) for number in re.split(r"[\s,;]+", value.strip("[]() \n"))]
    except ValueError:
        return value
