"""Reading saved pages, beside a plain lxml script. This is a case of `benchmarks.speed`."""

import io
import re
import tempfile
from collections.abc import Iterable, Iterator
from html import escape
from pathlib import Path
from urllib.parse import urljoin

import networkx as nx
import numpy as np
from lxml import etree

import webgraph_cluster as wc

from .measuring import Figure, multiple, seconds

SITE = "https://example.com/"

_PAGE = """<!doctype html>
<html lang="en"><head><meta charset="utf-8"><title>{title}</title>
<meta name="viewport" content="width=device-width"><link rel="stylesheet" href="/site.css">
<script>window.page = {number};</script></head>
<body><header class="site-header"><a href="/"><img src="/logo.png" alt="Home"></a>
<nav><ul class="menu">{menu}</ul></nav></header>
<div class="layout"><div class="sidebar"><h2>In this section</h2><ul>{sidebar}</ul></div>
<div class="content"><h1>{title}</h1>{body}</div></div>
<footer><ul>{footer}</ul><p>Copyright Example. All rights reserved.</p></footer></body></html>
"""
_SECTIONS = 50

Page = tuple[str, bytes]  # its path under the site, and its HTML


def pages() -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as scratch:
        folder, archive = Path(scratch, "example.com"), Path(scratch, "crawl.warc.gz")
        write_folder(folder, site_pages(5_000))
        write_warc(archive, site_pages(5_000))
        for what, path, pages_in in (
            ("a folder", folder, folder_pages),
            ("a WARC", archive, warc_pages),
        ):
            ours = seconds(lambda: wc.read(path))  # noqa: B023
            peer = seconds(lambda: lxml_graph(pages_in(path)))  # noqa: B023
            yield multiple(f"read, 5,000 pages in {what}, against lxml", ours, peer, 0.6)


def lxml_graph(saved: Iterable[tuple[str, bytes]]) -> nx.DiGraph:
    """The peer, which keeps only links: no text, no anchors, and no canonical URLs."""
    G, parser = nx.DiGraph(), etree.HTMLParser()
    hrefs = etree.XPath("//a/@href", smart_strings=False)
    for url, markup in saved:
        G.add_edges_from((url, urljoin(url, href)) for href in hrefs(etree.HTML(markup, parser)))
    return G


def folder_pages(folder: Path) -> Iterator[tuple[str, bytes]]:
    for file in sorted(folder.rglob("*.html")):
        yield SITE + file.relative_to(folder).as_posix(), file.read_bytes()


def warc_pages(archive: Path) -> Iterator[tuple[str, bytes]]:
    from warcio import ArchiveIterator

    with archive.open("rb") as stream:
        for record in ArchiveIterator(stream):
            yield record.rec_headers["WARC-Target-URI"], record.content_stream().read()


def site_pages(count: int) -> Iterator[Page]:
    """Yield pages of 600 words from the bundled manual, each with some 160 links.

    The menu is root-relative, the sidebar relative and the footer absolute. The menu marks the
    page's own section, and the sidebar the page itself, so they are not the same on all pages.
    """
    rng = np.random.default_rng(0)
    manual = wc.load_dataset("postgres").nodes.values()
    words = escape(" ".join(page["text"] for page in manual)).split()
    titles = [escape(page["title"]) for page in manual]
    titles = [titles[number % len(titles)] for number in range(count)]
    names = [f"{'-'.join(re.findall('[a-z]+', t.lower()))}-{n}.html" for n, t in enumerate(titles)]
    paths = [f"section-{number % _SECTIONS}/{name}" for number, name in enumerate(names)]

    def items(numbers: Iterable[int], prefix: str, hrefs: list[str], current: int = -1) -> str:
        return "\n".join(
            f'<li class="item{" current" * (n == current)}">'
            f'<a href="{prefix}{hrefs[n]}">{titles[n]}</a></li>'
            for n in numbers
        )

    def paragraph() -> str:
        start, target = rng.integers(len(words) - 75), rng.integers(count)
        text = words[start : start + 75]
        href = rng.choice(["../", "/", SITE]) + paths[target] + rng.choice(["", "#notes"])
        text[10], text[50] = f"<em>{text[10]}</em>", f"<code>{text[50]}</code>"
        text[30] = f'<a href="{href}">{text[30]} {titles[target]}</a>'
        return f"<p>{' '.join(text)}</p>"

    for number, path in enumerate(paths):
        section = number % _SECTIONS
        markup = _PAGE.format(
            number=number,
            title=titles[number],
            menu=items(range(count)[:80], "/", paths, section),
            sidebar=items(range(section, count, _SECTIONS)[-30:], "", names, number),
            body="\n".join(paragraph() for _ in range(8)),
            footer=items(range(count)[80:120], SITE, paths),
        )
        yield path, markup.encode()


def write_folder(folder: Path, site: Iterable[Page]) -> None:
    for path, markup in site:
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(markup)


def write_warc(archive: Path, site: Iterable[Page]) -> None:
    from warcio import StatusAndHeaders, WARCWriter

    with archive.open("wb") as stream:
        writer = WARCWriter(stream, gzip=True)
        for path, markup in site:
            http = StatusAndHeaders("200 OK", [("Content-Type", "text/html")], "HTTP/1.1")
            writer.write_record(
                writer.create_warc_record(
                    SITE + path, "response", io.BytesIO(markup), len(markup), http_headers=http
                )
            )
