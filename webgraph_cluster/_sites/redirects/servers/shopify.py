"""The table of redirects that a Shopify store imports.

A store knows a request by its path and query alone, in any letter case and with or without a
trailing slash.
"""

import re
from urllib.parse import unquote

from ...._support.errors import InputError, warn
from .chains import direct_rules
from .redirect_rule import Key, LeftOut, Moves, Rule
from .urls import WebUrl

_MOST_ROWS = 100_000
# Shopify's manual lists these. The last are a collection's tags, which always answer.
_RESERVED = re.compile(
    r"/(?:apps|application|carts?|orders|services|shop)(?:/.*)?|/(?:a|community|tools)/.+"
    r"|/products|/collections(?:/all|/vendors|/types|/[^/]+/[^/]+)?"
)


def shopify_lines(moves: Moves, left_out: LeftOut) -> list[str]:
    """Return the lines of the file. Destinations on the old URLs' own host are paths."""
    store = {_host(rule.source) for rule in moves.rules} - {""}
    if len(store) > 1:
        raise InputError(
            f"The old URLs are on several hosts ({', '.join(sorted(store)[:5])}), which a Shopify "
            "store cannot tell apart. Keep only the rows of the host that the store will have."
        )

    def in_store(url: WebUrl) -> WebUrl:
        return url._replace(host="") if _host(url) in store else url

    asked = [Rule(in_store(r.source), in_store(r.target), r.status) for r in moves.rules]
    unchanged = list(map(in_store, moves.unchanged))
    rows = []
    for rule in direct_rules(Moves(asked, unchanged, [], {""}), _key, left_out):
        if rule.source.host:  # a second rule for a pattern, which is counted once
            continue
        if reason := _why_no_row(rule):
            left_out[reason].append(rule.source)
        else:
            cells = str(rule.source._replace(fragment="")), str(rule.target)
            rows.append(",".join(f'"{cell}"' if "," in cell else cell for cell in cells))
    if len(rows) > _MOST_ROWS:
        warn(
            f"These are {len(rows):,} redirects, and a Shopify store holds {_MOST_ROWS:,} unless "
            "it is on the Plus plan. For any other, keep the rows with the most traffic."
        )
    return ["Redirect from,Redirect to", *rows]


def _why_no_row(rule: Rule) -> str | None:
    source = _key(rule.source)
    if rule.status != 301:
        return "have a status code other than 301, which is Shopify's only one"
    if rule.source.is_pattern:
        return "are patterns, which Shopify lacks"
    if _RESERVED.fullmatch(source.path):
        return "have a path that Shopify reserves, and never redirects"
    if source._replace(path=source.path.removesuffix(".html")) == _key(rule.target):
        return "only drop .html, which Shopify takes for the same URL"
    return None


def _key(url: WebUrl) -> Key:
    path = unquote(url.path, errors="surrogateescape").lower().rstrip("/")
    return Key(url.host, path, url.plain_query.lower())


def _host(url: WebUrl) -> str:
    return url.host.removeprefix("www.")
