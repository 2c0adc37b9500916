"""Folders of saved pages: wget mirrors and built sites."""

import os
import posixpath
import re
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import compress
from pathlib import Path
from urllib.parse import quote, unquote

from ..._support.errors import InputError, option
from ..._support.parallel import progress
from ..._urls.hosts import is_likely_host
from ..._urls.identity import canonical_url, resolve
from ..contents import MAX_PAGE_BYTES, page_bytes
from ..options import ReadOptions
from ..source_rows import Inventory
from .crawl import Crawl
from .link_targets import LinkTargets
from .parsing import Markup, parsed

HTML_START = re.compile(
    rb"(?:\xef\xbb\xbf)?\s*(?:<[?!]-?[^>]*>\s*)*<(?:!doctype html|html|head)", re.I
)

_HTML_NAME = re.compile(r"\.[sx]?html?(?:[?@]|$)", re.IGNORECASE)
# On Windows, wget writes @ for the ? of a query.
_WINDOWS_QUERY = re.compile(r"(?<=[^/])@(?=[^/@=]+=[^/]*$)")
_OWN_REPORT = b'<meta name="generator" content="webgraph-cluster">'
# HTTrack and browsers rename what they save, and note its URL in a comment.
_SAVED_FROM = re.compile(
    rb"<!-- (?:Mirrored from (\S+) by HTTrack|saved from url=\(\d+\)(http\S+))"
    rb"|Page saved with SingleFile\s+url: (http\S+)"
)
_HTTRACK_INDEX = b"Local index - HTTrack"
_HEAD_BYTES = 4_096
_INDEX = re.compile(r"(?:(?<=/)|^)index\.html?(?=\?|$)")


def read_html_folder(path: Path, options: ReadOptions, inventory: Inventory) -> None:
    """Add the HTML files in a folder, or one such file, to the inventory."""
    folder = path if path.is_dir() else path.parent
    files = dict(
        _html_files(folder, inventory) if path.is_dir() else [(path, _noted_url(_head(path)))]
    )
    if not files:
        raise InputError(f"{path}: holds no HTML pages. To read other files, name each of them.")
    names = [file.relative_to(folder).as_posix() for file in files]
    host = _folder_host(folder, names)
    scheme = "http://" if (options.base_url or "").startswith("http:") else "https://"
    url_of = {
        name: ("" if re.match("https?://", noted) else scheme) + noted
        if noted
        else _url(name, folder, host, options.base_url)
        for name, noted in zip(names, files.values(), strict=True)
    }
    saved = _SavedPages(url_of, set(compress(names, files.values())))
    crawl = Crawl(str(path), options.keep_non_pages, inventory)
    for name, page in parsed(_markups(folder, names, inventory), options):
        crawl.add_located(url_of[name], page, partial(saved.targets, name, page.base))
    crawl.finish()


def _markups(folder: Path, names: list[str], inventory: Inventory) -> Iterator[Markup]:
    for name in progress(names, "Pages"):
        data = page_bytes(folder / name)
        if len(data) > MAX_PAGE_BYTES:
            inventory.skip(f"pages over {MAX_PAGE_BYTES >> 20} MiB", 1, name)
        else:
            yield Markup(name, data)


class _SavedPages:
    """Finds where the links of saved pages lead. `url_of` has each file's URL, by its name.

    The `renamed` files were named by the tool that saved them, so links to them ignore the query.
    """

    def __init__(self, url_of: dict[str, str], renamed: set[str]) -> None:
        self.url_of, self.renamed, self.link_targets = url_of, renamed, LinkTargets()
        self.by_spelling = {s: url for url in url_of.values() for s in _other_spellings(url)}
        self.by_spelling |= {_schemeless(url): url for url in url_of.values()}
        # In a folder named "https:", even an absolute link could name a file.
        self.has_scheme_folder = any("http:/" in name or "https:/" in name for name in url_of)

    def targets(self, name: str, declared_base: str, hrefs: Sequence[str]) -> list[str]:
        """Return the addresses that the links of one file lead to."""
        url = self.url_of[name]
        base = resolve(url, declared_base) if declared_base else url
        directory = "" if declared_base else posixpath.dirname(name) or "."
        locate = partial(self._target, base, directory)
        if self.has_scheme_folder:
            return list(map(locate, hrefs))
        return self.link_targets.of(hrefs, base, locate, directory)

    def _target(self, base: str, directory: str, href: str) -> str:
        target = None
        if directory and not href.startswith("#"):
            # Converted links name files, which may lie under another host's folder.
            file = posixpath.normpath(posixpath.join(directory, unquote(href.partition("#")[0])))
            bare = file.partition("?")[0]
            target = self.url_of.get(bare if bare in self.renamed else file)
        target = target or resolve(base, href)
        return target if "#" in target else self.by_spelling.get(_schemeless(target), target)


def _html_files(folder: Path, inventory: Inventory) -> Iterator[tuple[Path, str]]:
    """Yield each page's file, and the URL that it notes, if any."""
    inside = folder.resolve()
    for parent, children, names in os.walk(folder):
        children[:] = sorted(child for child in children if not child.startswith("."))
        # Resolving a path is slow, and only a link can lead out of a folder that is inside.
        is_inside = Path(parent).resolve().is_relative_to(inside)
        for file in (Path(parent, name) for name in sorted(names)):
            if not file.is_file() or not (
                file.resolve().is_relative_to(inside) if file.is_symlink() else is_inside
            ):
                inventory.skip("files that lead out of the folder", 1, file.name)
            elif not file.name.endswith(".orig") and _is_html(file, head := _head(file)):
                yield file, _noted_url(head)
            else:
                inventory.skip("files that are no HTML", 1, file.name)


def _head(file: Path) -> bytes:
    with file.open("rb", buffering=0) as stream:
        return stream.read(_HEAD_BYTES)


def _is_html(file: Path, head: bytes) -> bool:
    is_page = _OWN_REPORT not in head and _HTTRACK_INDEX not in head
    return is_page and bool(_HTML_NAME.search(file.name) or HTML_START.match(head[:1_024]))


def _noted_url(head: bytes) -> str:
    found = _SAVED_FROM.search(head)
    return found[found.lastindex or 0].decode(errors="replace") if found else ""


def _url(name: str, folder: Path, host: str | None, base_url: str | None) -> str:
    spelled = _INDEX.sub("", _WINDOWS_QUERY.sub("?", name, count=1))
    spelled = re.sub(r"(\?.*)\.html$", r"\1", spelled)  # as wget -E adds it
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
