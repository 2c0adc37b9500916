"""Browsers' bookmarks, as records of a URL, a title, a folder and a date."""

import re
from collections.abc import Iterator
from html import unescape
from typing import Any

BOOKMARKS_START = re.compile(
    rb"(?:\xef\xbb\xbf)?\s*<!DOCTYPE "
    rb"(?:NETSCAPE-Bookmark|(?s:.{,400})<title>(?:Pocket|Instapaper):? Export)",
    re.IGNORECASE,
)

# The format looks like HTML, but never closes half of its tags.
_ENTRY = re.compile(r"<(H3|A)\b((?:\"[^\"]*\"|[^\">])*)>([^<]*)|</DL>", re.IGNORECASE)
_ATTRIBUTE = re.compile(r'(\w+)="([^"]*)"')
_SECONDS_FROM_1601 = 11_644_473_600


def html_bookmarks(text: str) -> Iterator[dict[str, Any]]:
    """Yield the bookmarks of the file that every browser exports."""
    folders: list[str] = []
    for tag, attributes, title in _ENTRY.findall(text):
        given = {name.lower(): unescape(value) for name, value in _ATTRIBUTE.findall(attributes)}
        if not tag:
            del folders[-1:]
        elif tag.lower() == "h3":
            folders.append(unescape(title))
        else:
            yield _record(
                given.get("href"),
                unescape(title),
                folders,
                given.get("add_date", given.get("time_added")),
            )


def is_bookmark_tree(value: Any) -> bool:
    """Tell whether a JSON value is Chrome's file of bookmarks, or Firefox's backup."""
    return isinstance(value, dict) and (
        isinstance(value.get("roots"), dict) or "moz-place" in str(value.get("type"))
    )


def json_bookmarks(node: Any, folders: tuple[str, ...] = ()) -> Iterator[dict[str, Any]]:
    """Yield the bookmarks under one node of such a tree."""
    if not isinstance(node, dict):
        return
    title = node.get("name") or node.get("title") or ""
    if url := node.get("url") or node.get("uri"):
        microseconds = str(node.get("date_added") or node.get("dateAdded") or "")
        start = _SECONDS_FROM_1601 if "date_added" in node else 0  # Chrome counts from 1601
        seconds = int(microseconds) // 10**6 - start if microseconds.isdecimal() else 0
        yield _record(url, title, folders, max(seconds, 0))
    for child in node.get("children") or node.get("roots", {}).values():
        yield from json_bookmarks(child, (*folders, str(title)))


def _record(url: Any, title: Any, folders: Any, seconds: Any) -> dict[str, Any]:
    date = int(seconds) if str(seconds).isdecimal() else 0
    folder = "/".join(filter(None, folders))
    return {"url": url, "title": title, "folder": folder, "date": date or None}
