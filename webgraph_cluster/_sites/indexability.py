"""What a crawler's columns say of a page: its status, its canonical URL, and any noindex."""

import re
from functools import lru_cache
from typing import Any, NamedTuple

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
_YES_OR_NO = dict.fromkeys(("true", "yes", "y", "1", "ja", "oui", "sí", "sì", "si", "sim"), True)
_YES_OR_NO |= dict.fromkeys(("false", "no", "n", "0", "nein", "nee", "non", "não"), False)


class _Columns(NamedTuple):
    """The names of those of a page's attributes that hold each kind of fact."""

    canonicals: list[str]
    directives: list[str]  # such as "Indexability" or "Meta Robots"
    statuses: list[str]


def indexability(G: nx.Graph, node: Node) -> str:
    """Return "indexable", or else "canonicalised" or "not indexable", by a crawler's columns."""
    page, url, fold = G.nodes[node], node_url(node), folding_of(G)
    columns = _columns_among(*page)
    if any(fold(canonical) != fold(url) for canonical in _canonical_urls(G, node)):
        return "canonicalised"
    if any(re.match("[ck]anoni", as_key(page[name]), re.IGNORECASE) for name in columns.directives):
        return "canonicalised"
    is_dead = any(why_no_page(page[name], None) for name in columns.statuses)
    if is_dead or any(_forbids_indexing(name, page[name]) for name in columns.directives):
        return "not indexable"
    return "indexable"


def tells_indexability(G: nx.Graph) -> bool:
    """Tell whether a graph comes from a crawl, which would show a page that is not indexable."""
    return any(
        "text" in page or _columns_among(*page).canonicals or _columns_among(*page).directives
        for page in G.nodes.values()
    )


def foreign_canonical(G: nx.Graph, node: Node) -> str | None:
    """Return a page's canonical URL if that is on another domain."""
    own_host = host_and_rest(node_url(node))[0]
    for canonical in _canonical_urls(G, node):
        host = host_and_rest(canonical or "")[0]
        if host and registered_domain(host) != registered_domain(own_host):
            return canonical
    return None


def tells_canonicals(G: nx.Graph) -> bool:
    """Tell whether any page has a canonical URL."""
    return any(_columns_among(*page).canonicals for page in G.nodes.values())


def status_of(G: nx.Graph, node: Node) -> int | None:
    """Return the HTTP status that a crawler's column gives a page."""
    page = G.nodes[node]
    codes = (status_code(page[name]) for name in _columns_among(*page).statuses)
    return next(filter(None, codes), None)


def _canonical_urls(G: nx.Graph, node: Node) -> list[str]:
    """Return the URLs that a page names as canonical, in full. A mere id has none."""
    page, url = G.nodes[node], node_url(node)
    cells = (as_key(page[name]) for name in _columns_among(*page).canonicals)
    return [resolve(url, cell) for cell in cells if cell and url]


def _forbids_indexing(column: str, value: Any) -> bool:
    """Read a yes or a no under "Indexable" or "Noindex", or else a directive such as "noindex"."""
    answer = _YES_OR_NO.get(as_key(value).strip().lower())
    if answer is not None and (isinstance(value, bool) or "ind" in plain_name(column)):
        return answer if plain_name(column) == "noindex" else not answer
    return bool(_NOT_INDEXED.search(as_key(value)))


@lru_cache(maxsize=256)
def _columns_among(*attributes: str) -> _Columns:
    roles = names.CANONICAL, names.INDEXABILITY, names.STATUS
    return _Columns(*(names.named(attributes, role) for role in roles))
