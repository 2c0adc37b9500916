"""Lists whose lines hold more than a URL: its title, further URLs, or a capture's details."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from ..._support.errors import InputError
from ..._urls.identity import SECOND_URL

_URL = re.compile(r"(?<=\]\()https?://\S+(?=\))|(?<=<)https?://[^\s>]+|https?://\S+")
_BETWEEN_URLS = re.compile(r"[,;|\s]+(?=https?://|/)")
# What follows a space may be the rest of a file's name, or of a query.
_REST_OF_URL = re.compile(r"[^|\t]*(?:\S/\S*|\.[a-z]{3,4})| ?\S+")
_MARKDOWN_TITLE = re.compile(r"\[(.*)\]\(http")
_SECOND_PATH = re.compile(r"[^?]*(?:[,;] +|[|\n] *)/")
_MARKS = ' \t\u3000|-–—:;,*•#[]()<>"\r\n'
_CAPTURE = re.compile(r"\S*\)/\S* (\d{14}) (.*)")
_CAPTURE_FIELDS = ("url", "mimetype", "status")


def is_titled_list(lines: Sequence[str]) -> bool:
    """Tell whether most lines are one URL with words before or after it."""
    return 2 * sum(map(_has_title, lines)) >= len(lines) > 0


def titled_records(lines: Iterable[str]) -> Iterator[dict[str, Any]]:
    """Yield each line's URL and title. Those with no URL are left for the reader to count."""
    for line in filter(None, map(str.strip, lines)):
        urls = _URL.findall(line) or ([] if line.startswith("#") else [line])
        title = _URL.sub("", line).strip(_MARKS) if len(urls) == 1 else ""
        title = found[1] if title and (found := _MARKDOWN_TITLE.search(line)) else title
        yield from ({"url": url, "title": title or None} for url in urls)


def single_urls(cells: Iterable[str]) -> list[str]:
    """Split each cell that holds several URLs."""
    return [
        url
        for cell in cells
        for url in (_BETWEEN_URLS.split(cell) if has_several_urls(cell) else [cell])
    ]


def has_several_urls(cell: str) -> bool:
    """Tell a list of URLs from one that holds another in its path or its query."""
    if cell[:1] == "/":
        return bool(_SECOND_PATH.match(cell))
    return cell.count("://") > 1 and bool(SECOND_URL.match(cell))


def is_archive_index(lines: Sequence[str]) -> bool:
    """Tell whether these are the first lines of a CDX or CDXJ file."""
    return any(map(_CAPTURE.match, lines[:3]))


def capture_records(lines: Iterable[str], origin: str) -> Iterator[dict[str, Any]]:
    """Yield the URL, date, media type and status of each capture in a web archive's index."""
    for number, line in enumerate(lines, 1):
        if not line.strip() or line.lstrip().startswith(("CDX", "!")):
            continue
        try:
            date, rest = _CAPTURE.match(line).groups()  # type: ignore[union-attr]
            fields = zip(_CAPTURE_FIELDS, rest.split(), strict=False)
            yield {**(json.loads(rest) if rest[0] == "{" else dict(fields)), "timestamp": date}
        except (AttributeError, IndexError, ValueError) as error:
            raise InputError(f"{origin}, line {number}: is no capture. Remove it.") from error


def _has_title(line: str) -> bool:
    if len(urls := list(_URL.finditer(line))) != 1:
        return False
    before, after = line[: urls[0].start()], line[urls[0].end() :].rstrip()
    is_rest = "|" not in after and ("?" in urls[0][0] or _REST_OF_URL.fullmatch(after))
    return any(map(str.isalpha, before if is_rest else before + after))
