"""Web archives, through warcio."""

import io
from collections import deque
from collections.abc import Iterator
from typing import Any

from ..._support.errors import InputError, import_extra, quoted
from ..._support.files import Source, opened
from ..._support.parallel import progress
from ..._urls.identity import resolve
from ..contents import MAX_PAGE_BYTES
from ..non_pages import ASSETS, REDIRECTS, is_permanent, is_site_file, status_code, why_no_page
from ..options import ReadOptions
from ..source_rows import Inventory
from .crawl import Crawl
from .html_folder import HTML_START
from .parsing import Markup, parsed

_PAGE_RECORDS = ("response", "resource", "conversion", "revisit")


def read_warc(path: Source, options: ReadOptions, inventory: Inventory) -> None:
    """Add an archive's responses, or the extracted texts of a WET file, to the inventory."""
    crawl = Crawl(str(path), options.keep_non_pages, inventory)
    dates: deque[str | None] = deque()  # of the pages that are being parsed, in their order
    for url, page in parsed(_markups(path, options, inventory, dates), options):
        crawl.add(url, page, dates.popleft())
    crawl.finish()


def _markups(
    path: Source, options: ReadOptions, inventory: Inventory, dates: deque[str | None]
) -> Iterator[Markup]:
    warcio = import_extra("warcio", "warc", "Reading WARC")
    with opened(path) as stream:
        try:
            for record in progress(warcio.ArchiveIterator(stream), "Records"):
                if markup := _read_record(record, options, inventory):
                    dates.append(record.rec_headers.get_header("WARC-Date"))
                    yield markup
        except (InputError, MemoryError):
            raise
        except Exception as error:  # warcio raises whatever a damaged header leads to
            raise InputError(f"{path}: is a damaged WARC file. Copy or fetch it again.") from error


def _read_record(record: Any, options: ReadOptions, inventory: Inventory) -> Markup | None:
    """Return the page that a record holds, or count why it holds none."""
    url = (record.rec_headers.get_header("WARC-Target-URI") or "").strip("<>")
    if record.rec_type == "metadata" and "json" in (record.content_type or ""):
        inventory.skip("WAT records, which are not read", 1, "give the WARC or WET file instead")
    if record.rec_type not in _PAGE_RECORDS or not url.startswith("http"):
        return None
    http = record.http_headers
    headers = {name.lower(): value for name, value in http.headers} if http else {}
    media_type = headers.get("content-type", "") if http else record.content_type or ""
    reason = why_no_page(http.get_statuscode() if http else None, media_type)
    reason = reason or (ASSETS if is_site_file(url) else None)
    if reason == REDIRECTS and (moved := headers.get("location")):
        inventory.note_redirect(url, resolve(url, moved))
        inventory.note_permanence(url, is_permanent(http.get_statuscode()))
    if reason and not options.keep_non_pages:
        inventory.reject(url, reason, status=status_code(http.get_statuscode()) if http else None)
    elif record.rec_type == "revisit":
        inventory.skip("revisit records, whose text is in another record")
        if http:
            return Markup(url, b"")
    elif (data := _body(record, headers, url, inventory)) is not None:
        if "html" in media_type.lower() or HTML_START.match(data[:1_024]):
            return Markup(url, data, media_type, headers.get("x-robots-tag", ""))
        return Markup(url, data if "text/plain" in media_type else b"", media_type, is_html=False)
    return None


def _body(record: Any, headers: dict[str, str], url: str, inventory: Inventory) -> bytes | None:
    """Return a response's body as it was before it was sent, or count why there is none."""
    from warcio.bufferedreaders import ChunkedDataReader

    urllib3 = import_extra("urllib3", "warc", "Reading WARC")
    is_chunked = "chunked" in headers.get("transfer-encoding", "").lower()
    raw = record.raw_stream
    data = (ChunkedDataReader(raw) if is_chunked else raw).read(MAX_PAGE_BYTES + 1)
    if len(data) <= MAX_PAGE_BYTES and not raw.read(1) and raw.tell() < record.length:
        inventory.skip("last records that were cut off", 1, quoted(url))
        return None
    coding = headers.get("content-encoding", "").strip().lower()
    # Some crawlers store the decoded body under the header that it came with.
    if coding not in ("", "identity", "none", "utf-8") and not HTML_START.match(data[:1_024]):
        response = urllib3.HTTPResponse(
            io.BytesIO(data), {"content-encoding": coding}, preload_content=False
        )
        try:
            decoded = response.read(MAX_PAGE_BYTES + 1)
        except urllib3.exceptions.HTTPError:
            decoded = data
        if data and decoded == data:
            inventory.skip("bodies that cannot be decoded", 1, f"{quoted(coding)} at {quoted(url)}")
            return None
        data = decoded
    if len(data) > MAX_PAGE_BYTES:
        inventory.skip(f"pages over {MAX_PAGE_BYTES >> 20} MiB", 1, quoted(url))
        return None
    return data
