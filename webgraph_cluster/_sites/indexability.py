"""What a crawler's columns say of a page: its status, its canonical URL, and any noindex."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

import networkx as nx

from .._graph.arrays import Node, folding_of, node_url
from .._graph.values import as_key
from .._io.non_pages import status_code, why_no_page
from .._io.tables import column_names as names
from .._text.column_labels import plain_name
from .._urls.hosts import registered_domain
from .._urls.identity import resolve
from .._urls.terms import host_and_rest

_NOT_INDEXED = re.compile(r"no[nt]?[ -]?index|nicht ind|non ind|niet[ -]ind|^none$|blocked", re.I)
_ANSWERS = dict.fromkeys(("true", "yes", "y", "1", "ja", "oui", "sí", "sì", "si", "sim"), True)
_ANSWERS |= dict.fromkeys(("false", "no", "n", "0", "nein", "nee", "non", "não"), False)


def indexability(G: nx.Graph, node: Node) -> str:
    """Return "indexable", or else "canonicalised" or "not indexable", by a crawler's columns."""
    page, url, fold = G.nodes[node], node_url(node), folding_of(G)
    canonicals, marks, statuses = _telling_columns(*page)
    for canonical in filter(None, (as_key(page[name]) for name in canonicals)):
        if url and fold(resolve(url, canonical)) != fold(url):
            return "canonicalised"
    if any(re.match("[ck]anoni", as_key(page[name]), re.IGNORECASE) for name in marks):
        return "canonicalised"
    is_dead = any(why_no_page(page[name], None) for name in statuses)
    return "not indexable" if is_dead or any(_forbids(n, page) for n in marks) else "indexable"


def tells_indexability(G: nx.Graph) -> bool:
    """Tell whether a graph comes from a crawl, which would show a page that is not indexable."""
    return any("text" in page or any(_telling_columns(*page)[:2]) for page in G.nodes.values())


def foreign_canonical(G: nx.Graph, node: Node) -> str | None:
    """Return a page's canonical URL if that is on another domain."""
    page, url = G.nodes[node], node_url(node)
    for canonical in filter(None, (as_key(page[name]) for name in _telling_columns(*page)[0])):
        target = resolve(url, canonical) if url else ""
        host = host_and_rest(target or "")[0]
        if host and registered_domain(host) != registered_domain(host_and_rest(url)[0]):
            return target
    return None


def tells_canonicals(G: nx.Graph) -> bool:
    """Tell whether any page has a canonical URL."""
    return any(_telling_columns(*page)[0] for page in G.nodes.values())


def status_of(G: nx.Graph, node: Node) -> int | None:
    """Return the HTTP status that a crawler's column gives a page."""
    page = G.nodes[node]
    return next(filter(None, (status_code(page[n]) for n in _telling_columns(*page)[2])), None)


def _forbids(name: str, page: Mapping[str, Any]) -> bool:
    answer = _ANSWERS.get(as_key(page[name]).strip().lower())
    if answer is not None and (isinstance(page[name], bool) or "ind" in plain_name(name)):
        return answer == (plain_name(name) == "noindex")
    return bool(_NOT_INDEXED.search(as_key(page[name])))


@lru_cache(maxsize=256)
def _telling_columns(*columns: str) -> tuple[list[str], ...]:
    roles = names.CANONICAL, names.INDEXABILITY, names.STATUS
    return tuple(names.named(columns, role) for role in roles)
