"""Web archives, through warcio."""

from pathlib import Path
from typing import Any

from ..._support.errors import InputError, import_extra, quoted
from ..._support.files import opened
from ..._support.parallel import progress
from ..._urls.identity import resolve
from ..batches import Findings
from ..contents import MAX_PAGE_BYTES, page_text
from ..non_pages import why_no_page
from ..options import ReadOptions
from .html_folder import HTML_START
from .html_page import Crawl, HtmlPage, parse_html


def read_warc(path: Path, options: ReadOptions, findings: Findings) -> None:
    """Add an archive's responses, or the extracted texts of a WET file, to the findings."""
    warcio = import_extra("warcio", "warc", "Reading WARC")
    crawl = Crawl(str(path), options.keep_non_pages, findings)
    with opened(path) as stream:
        try:
            for record in progress(warcio.ArchiveIterator(stream), "Records"):
                _read_record(record, crawl, options)
        except warcio.exceptions.ArchiveLoadFailed as error:
            raise InputError(f"{path}: is a damaged WARC file. Copy or fetch it again.") from error
    crawl.finish()


def _read_record(record: Any, crawl: Crawl, options: ReadOptions) -> None:
    url = (record.rec_headers.get_header("WARC-Target-URI") or "").strip("<>")
    if record.rec_type == "revisit":
        crawl.findings.skip("revisit records")
    if record.rec_type not in ("response", "resource", "conversion") or not url.startswith("http"):
        return
    headers = record.http_headers
    media_type = (headers.get_header("Content-Type") if headers else record.content_type) or ""
    reason = why_no_page(headers.get_statuscode() if headers else None, media_type)
    if reason and not options.keep_non_pages:
        moved = headers.get_header("Location") if headers else None
        crawl.findings.reject(url, reason, resolve(url, moved) if moved else "")
        return
    data = record.content_stream().read(MAX_PAGE_BYTES + 1)
    if (
        len(data) <= MAX_PAGE_BYTES
        and not record.raw_stream.read(1)
        and record.raw_stream.tell() < record.length
    ):
        crawl.findings.skip("last records that were cut off", 1, quoted(url))
    elif len(data) > MAX_PAGE_BYTES:
        crawl.findings.skip(f"pages over {MAX_PAGE_BYTES >> 20} MiB", 1, quoted(url))
    elif "html" in media_type.lower() or HTML_START.match(data[:1_024]):
        crawl.add(url, parse_html(page_text(data, options.encoding)))
    else:
        text = page_text(data, options.encoding) if "text/plain" in media_type else ""
        crawl.add(url, HtmlPage("", text, [], "", ""))
