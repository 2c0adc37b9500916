"""Folders of saved pages: wget mirrors and built sites."""

import os
import posixpath
import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from urllib.parse import quote, unquote

from ..._support.errors import InputError, option
from ..._support.files import opened
from ..._support.parallel import progress
from ..._urls.hosts import is_likely_host
from ..._urls.identity import canonical_url, resolve
from ..batches import Findings
from ..contents import MAX_PAGE_BYTES, page_text
from ..options import ReadOptions
from .crawl import Crawl
from .html_page import parse_html

HTML_START = re.compile(
    rb"(?:\xef\xbb\xbf)?\s*(?:<[?!]-?[^>]*>\s*)*<(?:!doctype html|html|head)", re.I
)

_HTML_NAME = re.compile(r"\.[sx]?html?(?:[?@]|$)", re.IGNORECASE)
# On Windows, wget writes @ for the ? of a query.
_WINDOWS_QUERY = re.compile(r"(?<=[^/])@(?=[^/@=]+=[^/]*$)")
_OWN_REPORT = b'<meta name="generator" content="webgraph-cluster">'
_INDEX = re.compile(r"(?:(?<=/)|^)index\.html?(?=\?|$)")


def read_html_folder(path: Path, options: ReadOptions, findings: Findings) -> None:
    """Add the HTML files in a folder, or one such file, to the findings."""
    folder = path if path.is_dir() else path.parent
    files = list(_html_files(folder, findings)) if path.is_dir() else [path]
    if not files:
        raise InputError(f"{path}: holds no HTML pages. To read other files, name each of them.")
    names = [file.relative_to(folder).as_posix() for file in files]
    host = _folder_host(folder, names)
    url_of = {name: _url(name, folder, host, options.base_url) for name in names}
    by_spelling = {s: url for url in url_of.values() for s in _other_spellings(url)}
    by_spelling |= {_schemeless(url): url for url in url_of.values()}

    def locate(name: str, base: str, href: str) -> str:
        # Converted links name files, which may lie under another host's folder.
        file = posixpath.join(posixpath.dirname(name), unquote(href.partition("#")[0]))
        saved = None if base or href.startswith("#") else url_of.get(posixpath.normpath(file))
        target = saved or resolve(resolve(url_of[name], base) if base else url_of[name], href)
        return target if "#" in target else by_spelling.get(_schemeless(target), target)

    crawl = Crawl(str(path), options.keep_non_pages, findings)
    for name in progress(names, "Pages"):
        with opened(folder / name) as stream:
            data = stream.read(MAX_PAGE_BYTES + 1)
        if len(data) > MAX_PAGE_BYTES:
            findings.skip(f"pages over {MAX_PAGE_BYTES >> 20} MiB", 1, name)
            continue
        page = parse_html(page_text(data, options.encoding))
        crawl.add(url_of[name], page, partial(locate, name, page.base))
    crawl.finish()


def _html_files(folder: Path, findings: Findings) -> Iterator[Path]:
    for parent, children, names in os.walk(folder):
        children[:] = sorted(child for child in children if not child.startswith("."))
        for file in (Path(parent, name) for name in sorted(names)):
            if not file.is_file() or not file.resolve().is_relative_to(folder.resolve()):
                findings.skip("files that lead out of the folder", 1, file.name)
            elif not file.name.endswith(".orig") and _is_html(file):
                yield file
            else:
                findings.skip("files that are no HTML", 1, file.name)


def _is_html(file: Path) -> bool:
    with file.open("rb") as stream:
        head = stream.read(1_024)
    return bool(_HTML_NAME.search(file.name) or HTML_START.match(head)) and _OWN_REPORT not in head


def _url(name: str, folder: Path, host: str | None, base_url: str | None) -> str:
    spelled = _INDEX.sub("", _WINDOWS_QUERY.sub("?", name, count=1))
    address = quote(os.fsencode(spelled), safe="/?=&;:@+,$!*'()%[]")
    if base_url:
        return resolve(_INDEX.sub("", base_url).rstrip("/") + "/", "./" + address)
    if host:
        return f"https://{host}/{address}"
    if _is_under_host(name):
        return "https://" + address
    raise InputError(
        f"{folder / name}: lies in no folder named after a host, so its URL is unknown. "
        f"Give the site's address, such as https://example.com/docs/, with {option('base_url')}."
    )


def _folder_host(folder: Path, names: list[str]) -> str | None:
    """Return the folder's own name if that is a host, and it is not just a folder of hosts."""
    name = folder.resolve().name
    is_host = "." in name and is_likely_host(name) and not all(map(_is_under_host, names))
    return name if is_host else None


def _is_under_host(name: str) -> bool:
    first, slash, _ = name.partition("/")
    return bool(slash) and is_likely_host(first)


def _schemeless(url: str) -> str:
    return (canonical_url(url) or url).partition("://")[2]


def _other_spellings(url: str) -> list[str]:
    """Return what links may call a saved file; wget adds ``.html`` to names that lack it."""
    address = _schemeless(url)
    path, mark, query = address.partition("?")
    if path.endswith("/"):
        return [
            name + mark + query for name in (path[:-1], path + "index.html", path + "index.htm")
        ]
    return [address.removesuffix(".html")]
