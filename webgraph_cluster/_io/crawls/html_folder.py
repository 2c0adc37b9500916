"""Folders of saved pages: wget mirrors and built sites."""

import os
import posixpath
import re
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import quote, unquote

from ..._support.errors import InputError
from ..._support.files import opened
from ..._support.parallel import progress
from ..._urls.identity import canonical_url, resolve
from ..batches import Findings
from ..contents import MAX_PAGE_BYTES, page_text
from ..options import ReadOptions
from .html_page import Crawl, parse_html

HTML_START = re.compile(
    rb"(?:\xef\xbb\xbf)?\s*(?:<[?!]-?[^>]*>\s*)*<(?:!doctype html|html|head)", re.I
)

_HTML_NAME = re.compile(r"\.[sx]?html?(?:[?@]|$)", re.IGNORECASE)
_INDEX = re.compile(r"(?:(?<=/)|^)index\.html?(?=\?|$)")


def read_html_folder(path: Path, options: ReadOptions, findings: Findings) -> None:
    """Add the HTML files in a folder, or one such file, to the findings."""
    folder = path if path.is_dir() else path.parent
    files = list(_html_files(folder, findings)) if path.is_dir() else [path]
    if not files:
        raise InputError(f"{path}: holds no HTML pages. To read other files, name each of them.")
    names = [file.relative_to(folder).as_posix() for file in files]
    url_of = {name: _url(name, folder, options.base_url) for name in names}
    by_spelling = {s: url for url in url_of.values() for s in _other_spellings(url)}
    by_spelling |= {_schemeless(url): url for url in url_of.values()}
    crawl = Crawl(str(path), options.keep_non_pages, findings)
    for name in progress(names, "Pages"):
        with opened(folder / name) as stream:
            data = stream.read(MAX_PAGE_BYTES + 1)
        if len(data) > MAX_PAGE_BYTES:
            findings.skip(f"pages over {MAX_PAGE_BYTES >> 20} MiB", 1, name)
            continue
        page = parse_html(page_text(data, options.encoding))
        base, targets = resolve(url_of[name], page.base), []
        for link in page.links:
            # Converted links name files, which may lie under another host's folder.
            file = posixpath.join(posixpath.dirname(name), unquote(link.href.partition("#")[0]))
            saved = (
                None if page.base or "#" in link.href[:1] else url_of.get(posixpath.normpath(file))
            )
            target = saved or resolve(base, link.href)
            targets.append(by_spelling.get(_schemeless(target), target))
        crawl.add(url_of[name], page, targets)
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
        return bool(_HTML_NAME.search(file.name) or HTML_START.match(stream.read(1_024)))


def _url(name: str, folder: Path, base_url: str | None) -> str:
    address = quote(os.fsencode(_INDEX.sub("", name)), safe="/?=&;:@+,$!*'()%[]")
    if base_url:
        return resolve(_INDEX.sub("", base_url).rstrip("/") + "/", "./" + address)
    host, slash, _ = name.partition("/")
    if slash and canonical_url(host) and not _is_host_folder(folder):
        return "https://" + address
    if _is_host_folder(folder):
        return f"https://{folder.resolve().name}/{address}"
    raise InputError(
        f"{folder / name}: lies in no folder named after a host, so its URL is unknown. "
        "Give the site's address with base_url=, such as base_url='https://example.com/docs/'."
    )


def _is_host_folder(folder: Path) -> bool:
    return "." in folder.resolve().name and canonical_url(folder.resolve().name) is not None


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
