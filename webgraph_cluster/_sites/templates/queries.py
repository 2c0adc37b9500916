"""Splitting the pages of one path template by their queries."""

from collections import Counter
from collections.abc import Iterator
from urllib.parse import unquote

import networkx as nx

from .addresses import Address
from .paths import grouped
from .route_words import PAGE_NUMBER_WORDS
from .tokens import Token, either_of, escaped

ANY_QUERY = Token("", r"(?:\?.*)?")

# A parameter that picks the kind of page, as route=product does, has at most this many values.
_MOST_ROUTES = 12
_ROUTE_KEYS = ("route", "action", "view", "option", "main_page", "controller", "post_type", "mode")
_MOST_KEYS, _SHOWN_KEYS = 20, 2


def query_templates(
    addresses: list[Address], is_one_path: bool, least: int
) -> Iterator[tuple[Token, list[Address]]]:
    """Yield the kinds of query, each with its addresses, and last those that have none of them."""
    if not any(address.query for address in addresses):
        yield ANY_QUERY, addresses
        return
    rest = addresses
    for key in _ROUTE_KEYS if is_one_path else ():
        by_value = grouped(rest, lambda address: address.query.get(key))  # noqa: B023
        values = [v for v in by_value if v and len(by_value[v]) >= least]
        for value in sorted(values) if len(values) <= _MOST_ROUTES else ():
            regex = rf"\?(?:.*&)?{key}={escaped(value)}(?:&.*)?"
            yield Token(f"?{key}={unquote(value)}", regex, True), by_value.pop(value)
        rest = [address for found in by_value.values() for address in found]
    for keys in _key_sets(rest, is_one_path):
        by_use = grouped(rest, lambda address: not address.query.keys().isdisjoint(keys))  # noqa: B023
        if len(by_use.get(True, ())) >= least:
            yield _with_any_of(keys), by_use[True]
            rest = by_use.get(False, [])
    yield ANY_QUERY, rest


def _key_sets(addresses: list[Address], is_one_path: bool) -> list[list[str]]:
    """Return sets of parameters, each of which marks a kind of page: filters, then page numbers."""
    counts = Counter(key for address in addresses for key in address.query)
    keys = sorted(counts, key=lambda key: (-counts[key], key))[:_MOST_KEYS]
    paging = [key for key in keys if key.lower() in PAGE_NUMBER_WORDS]
    keys = [key for key in keys if key not in paging]
    if not is_one_path:
        return [found for found in (keys, paging) if found]
    # One script serves several kinds of page, whose parameters are never used together.
    together = nx.empty_graph(keys)
    for address in addresses:
        nx.add_path(together, [key for key in address.query if key in together])
    parts = [[key for key in keys if key in part] for part in nx.connected_components(together)]
    return [found for found in (*parts, paging) if found]


def _with_any_of(keys: list[str]) -> Token:
    shown = "|".join(map(unquote, keys[:_SHOWN_KEYS]))
    if len(keys) > _SHOWN_KEYS:
        shown += "|…"
    return Token(
        f"?{shown}=*", rf"\?(?:.*&)?{either_of(list(map(escaped, keys)))}(?:[=&].*)?", True
    )
