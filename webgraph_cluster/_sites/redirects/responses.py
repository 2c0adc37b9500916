"""What a crawl says of each URL: whether it is a page, and where it redirects."""

from collections.abc import Collection, Mapping

import networkx as nx

from ..._graph.arrays import KNOWN_REDIRECTS, folding_of, node_url, record_of
from ..._graph.values import as_key
from ..._io.non_pages import (
    ASSETS,
    ERRORS,
    MEDIA_TYPE,
    UNFETCHED,
    is_asset_url,
    is_permanent,
    is_site_file,
    status_code,
    why_no_page,
)
from ..._io.tables import column_names as names
from ..._urls.identity import canonical_url, resolve
from ..indexability import indexability


class Responses:
    """The URLs of one graph that are `assets`, are `gone` (errors and moves), or have moved.

    A URL that redirects only for now, as an empty basket's checkout does, is still a page.
    `copies` name another URL as their canonical one.
    """

    def __init__(self, G: nx.Graph) -> None:
        self.assets: set[str] = set()
        self.gone: set[str] = set()
        columns = sorted({name for _, page in G.nodes(data=True) for name in page}, key=str)
        columns = [name for name in columns if isinstance(name, str)]
        statuses, locations = (names.named(columns, n) for n in (names.STATUS, names.REDIRECT))
        others = [name for name in columns if name not in ("title", "text")]
        found = dict(record_of(G, KNOWN_REDIRECTS))
        for node, page in G.nodes(data=True):
            url = node_url(node)
            status, location = (
                next((as_key(page[n]) for n in known if n in page), "")
                for known in (statuses, locations)
            )
            cells = (page.get(name) for name in others)
            media = next((c for c in cells if isinstance(c, str) and MEDIA_TYPE.match(c)), None)
            reason = why_no_page(status, None)
            if reason in (ERRORS, UNFETCHED) or is_permanent(status):
                self.gone.add(url)
            # With status 200, the page sends its reader on by a refresh or a script.
            is_refresh = status_code(status) == 200 and "/" in location
            if location and (is_permanent(status) or is_refresh):
                found[url] = resolve(url, location)
            # A missing image is answered with HTML, and /learn/node.js with a title is a page.
            is_page = not reason and (media or page.get("title"))
            by_name = not is_page and (is_asset_url(url) or is_site_file(url))
            if by_name or (not reason and why_no_page(None, media) == ASSETS):
                self.assets.add(url)
        self.copies = {node_url(node) for node in G if indexability(G, node) == "canonicalised"}
        fold = folding_of(G)
        pairs = ((fold(url), canonical_url(target)) for url, target in sorted(found.items()))
        self.redirects = {url: target for url, target in pairs if target and fold(target) != url}
        self.gone.update(self.redirects, (fold(url) for url in found if not found[url]))


def last_stop(url: str, redirects: Mapping[str, str], live: Collection[str]) -> str | None:
    """Follow redirects to their end, or to a `live` page. Return None for none, or for a loop."""
    seen: set[str] = set()
    while url in redirects and url not in live:
        if url in seen:
            return None
        seen.add(url)
        url = redirects[url]
    return url if seen else None
