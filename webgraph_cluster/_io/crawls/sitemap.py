"""Sitemaps and their indexes, from disk alone."""

import io
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote

from ..._support.errors import InputError, quoted
from ..batches import Findings, PageBatch, columns_of
from ..contents import MAX_SITEMAP_BYTES, read_bytes, text_stream
from ..tables.cells import parse_column
from ..xml_text import plain_xml, root_name

MAX_NESTING = 8

_DETAILS = ("loc", "lastmod", "changefreq", "priority")


def read_sitemap(path: Path, encoding: str | None, findings: Findings) -> None:
    """Add a sitemap's pages to the findings, or those of the files that an index lists."""
    folder, seen, level = path.resolve().parent, {path.resolve()}, [path]
    for _ in range(MAX_NESTING + 1):
        listed = [url for file in level for url in _read_one(file, encoding, findings)]
        level = []
        for url in listed:
            child = _find_beside(url, folder)
            if child is None:
                findings.skip("listed sitemaps that are missing from the folder", 1, quoted(url))
            elif child not in seen:
                seen.add(child)
                level.append(child)
        if not level:
            return
    raise InputError(
        f"{path}: its sitemap indexes are nested more than {MAX_NESTING} deep. "
        "Give the innermost sitemaps instead."
    )


def _read_one(path: Path, encoding: str | None, findings: Findings) -> list[str]:
    """Add one file's pages, and return the sitemaps that it lists."""
    text = text_stream(read_bytes(path, MAX_SITEMAP_BYTES), str(path), encoding).read()
    root = root_name(text[:65_536]) if text.lstrip().startswith("<") else "text"
    if root == "text":
        entries = [{"loc": line} for line in text.splitlines() if line.strip()]
    elif root in ("urlset", "sitemapindex"):
        entries = list(_entries(plain_xml(text, str(path)), path))
    else:
        findings.skip("listed files that are no sitemaps", 1, path.name)
        return []
    urls = [entry.pop("loc", "") for entry in entries]
    if root == "sitemapindex":
        return urls
    details = {
        name: parse_column(name, [cell or "" for cell in cells], False)
        for name, cells in columns_of(entries).items()
    }
    findings.pages.append(PageBatch(str(path), urls, dict(details)))
    return []


def _entries(document: bytes, path: Path) -> Iterator[dict[str, str]]:
    from lxml import etree

    try:
        for _, element in etree.iterparse(
            io.BytesIO(document), resolve_entities=False, huge_tree=True
        ):
            if element.tag.rpartition("}")[2].lower() in ("url", "sitemap"):
                children = {
                    child.tag.rpartition("}")[2].lower(): "".join(child.itertext()).strip()
                    for child in reversed(element)
                    if isinstance(child.tag, str)
                }
                yield {name: children[name] for name in _DETAILS if name in children}
                element.clear()
    except etree.XMLSyntaxError as error:
        raise InputError(
            f"{path}, line {error.lineno}: is not well-formed XML ({error.msg}). "
            "Save the sitemap again, whole; an & in a URL must be written &amp;."
        ) from error


def _find_beside(url: str, folder: Path) -> Path | None:
    name = unquote(url.rpartition("/")[2])
    for stem in (name, name.partition("?")[0]):
        for candidate in (stem, stem + ".gz", stem.removesuffix(".gz")):
            try:
                child = (folder / candidate).resolve()
                if child.parent == folder and child.is_file():
                    return child
            except (OSError, ValueError):  # no possible file name
                continue
    return None
