"""Sitemaps, their indexes and feeds, from disk alone."""

import io
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from ..._support.errors import InputError, quoted
from ..._support.files import Source
from ..._urls.identity import resolve
from ..contents import MAX_SITEMAP_BYTES, read_bytes, text_stream
from ..source_rows import Inventory, PageBatch, columns_of
from ..tables.cells import parse_column
from ..xml_text import declared_encoding, plain_xml, root_name
from .html_page import parse_html

MAX_NESTING = 8

ROOTS = ("urlset", "sitemapindex", "rss", "feed", "rdf")

_ENTRIES = ("url", "sitemap", "item", "entry")
# The children of an entry that are kept, and the attributes that they become.
_DETAILS = {name: name for name in ("loc", "lastmod", "changefreq", "priority", "title", "updated")}
_DETAILS |= {"link": "loc", "pubdate": "published", "published": "published"}
_DETAILS |= dict.fromkeys(("description", "summary", "content", "encoded"), "text")
_WORDPRESS = "//wordpress.org/export/"
_WORDPRESS_PARTS = re.compile(
    r"nav_menu_item|attachment|revision|custom_css|customize_changeset|oembed_cache|wp_\w+"
    r"|acf-.+|wpcf7_contact_form|elementor_library|product_variation|shop_\w+"
)


def read_sitemap(path: Source, encoding: str | None, inventory: Inventory) -> list[Path]:
    """Add a sitemap's pages to the inventory, or those of the files that an index lists.

    Return the files on disk that were read.
    """
    if not isinstance(path, Path):  # the other members of its archive are read in their turn
        _read_one(path, encoding, inventory)
        return []
    folder, seen, level = path.resolve().parent, {path.resolve()}, [path]
    claimed: dict[Path, str] = {}
    for _ in range(MAX_NESTING + 1):
        listed = [url for file in level for url in _read_one(file, encoding, inventory)]
        level = []
        for url in listed:
            child = _find_beside(url, folder)
            # Two listed files of one name, from different folders, are not both here.
            if child is None or claimed.setdefault(child, url) != url:
                inventory.skip("listed sitemaps that are missing from the folder", 1, quoted(url))
            elif child not in seen:
                seen.add(child)
                level.append(child)
        if not level:
            return list(seen)
    raise InputError(
        f"{path}: its sitemap indexes are nested more than {MAX_NESTING} deep. "
        "Give the innermost sitemaps instead."
    )


def _read_one(path: Source, encoding: str | None, inventory: Inventory) -> list[str]:
    """Add one file's pages, and return the sitemaps that it lists."""
    data = read_bytes(path, MAX_SITEMAP_BYTES)
    text = text_stream(data, str(path), encoding or declared_encoding(data)).read()
    root = root_name(text[:65_536]) if text.lstrip().startswith("<") else "text"
    if root == "text":
        entries = [{"loc": line} for line in text.splitlines() if line.strip()]
    elif root in ROOTS:
        entries = list(_entries(plain_xml(text, str(path)), path, inventory))
    else:
        inventory.skip("listed files that are no sitemaps", 1, str(path))
        return []
    urls = [entry.pop("loc", "") for entry in entries]
    if root == "sitemapindex":
        return urls
    details = {
        name: parse_column(name, [cell or "" for cell in cells], ".")
        for name, cells in columns_of(entries).items()
    }
    inventory.pages.append(PageBatch(str(path), urls, dict(details)))
    return []


def _entries(document: bytes, path: Source, inventory: Inventory) -> Iterator[dict[str, str]]:
    from lxml import etree

    try:
        for _, element in etree.iterparse(
            io.BytesIO(document), resolve_entities=False, huge_tree=True
        ):
            # A feed's logo has a <url> too, which holds no element.
            if _name(element) in _ENTRIES and len(element):
                if _is_published(element):
                    yield _entry(element)
                else:
                    inventory.skip("WordPress entries that are no published pages")
                element.clear()
    except etree.XMLSyntaxError as error:
        raise InputError(
            f"{path}, line {error.lineno}: is not well-formed XML ({error.msg}). "
            "Save it again, whole; an & in a URL must be written &amp;."
        ) from error


def _is_published(element: Any) -> bool:
    """A WordPress export has the form of a feed, but lists drafts and the site's own parts too."""
    own = {
        _name(child): (child.text or "").strip()
        for child in element
        if _WORDPRESS in str(child.tag)
    }
    is_part = _WORDPRESS_PARTS.fullmatch(own.get("post_type", ""))
    return own.get("status", "publish") == "publish" and not is_part


def _entry(element: Any) -> dict[str, str]:
    entry: dict[str, str] = {}
    for child in element:
        name, text = _name(child), "".join(child.itertext()).strip() if _name(child) else ""
        if name == "link" and child.get("href"):
            is_page = child.get("rel", "alternate") == "alternate"
            text = resolve(child.base or "", child.get("href")) if is_page else ""
        if name == "guid" and child.get("isPermaLink") != "false":
            entry.setdefault("guid", text)
        elif _DETAILS.get(name) == "text":
            entry["text"] = max(entry.get("text", ""), parse_html(text).text, key=len)
        elif name in _DETAILS and text:
            entry.setdefault(_DETAILS[name], text)
    entry.setdefault("loc", entry.pop("guid", ""))
    return entry


def _name(element: Any) -> str:
    return element.tag.rpartition("}")[2].lower() if isinstance(element.tag, str) else ""


def _find_beside(url: str, folder: Path) -> Path | None:
    """Find a listed sitemap under the index's folder, by as much of its path as is there."""
    segments = [unquote(segment) for segment in url.split("/")[-MAX_NESTING:]]
    for start in range(len(segments)):
        name = "/".join(segments[start:])
        for stem in (name, name.partition("?")[0]):
            for candidate in (stem, stem + ".gz", stem.removesuffix(".gz")):
                with suppress(OSError, ValueError):  # no possible file name
                    child = (folder / candidate).resolve()
                    if child.is_relative_to(folder) and child.is_file():
                        return child
    return None
