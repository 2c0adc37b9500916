"""The table of redirects that a Shopify store imports.

A store knows a request by its path and query alone, in any letter case and with or without a
trailing slash.
"""

from collections import Counter
from urllib.parse import unquote

from .rules import Key, LeftOut, Moves, direct_rules
from .urls import WebUrl

_ELSEWHERE = "are on a second old host, which one store cannot tell from the first"


def shopify_lines(moves: Moves, left_out: LeftOut) -> list[str]:
    """Return the lines of the file. Destinations on the store's own host are paths."""
    store = _commonest_host([target for _, target in moves.pairs])
    site = _commonest_host([source for source, _ in moves.pairs])
    if "" in moves.old_hosts:  # a store's own export has hosts only for other sites
        store = ""

    def key(url: WebUrl) -> Key:
        path = unquote(url.path, errors="surrogateescape").lower().rstrip("/")
        return Key("" if _host(url) in (store, site) else url.host, path, url.plain_query.lower())

    lines = ["Redirect from,Redirect to"]
    for source, target, *_ in direct_rules(moves._replace(old_hosts=[site or "."]), key, left_out):
        if _host(source) not in (store, site):
            left_out[_ELSEWHERE].append(source)
            continue
        ends = source._replace(host="", fragment=""), target
        cells = (str(url._replace(host="") if _host(url) == store else url) for url in ends)
        lines.append(",".join(f'"{cell}"' if "," in cell else cell for cell in cells))
    return lines


def _host(url: WebUrl) -> str:
    return url.host.removeprefix("www.")


def _commonest_host(urls: list[WebUrl]) -> str:
    counts = Counter(map(_host, urls))
    return max(sorted(counts), key=counts.__getitem__, default="")
