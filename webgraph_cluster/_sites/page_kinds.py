"""Which of a crawl's pages are the site's own, are in search engines' indexes, and are content."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

import networkx as nx

from .._graph.arrays import Node, folding_of, node_url
from .._graph.values import as_key
from .._io.non_pages import is_asset_url, why_no_page
from .._io.tables import column_names as names
from .._text.names import plain_name
from .._urls.identity import resolve
from .._urls.terms import host_and_rest

_NOT_INDEXED = re.compile(r"no[nt]?[ -]?index|nicht ind|non ind|niet[ -]ind|^none$|blocked", re.I)
_ANSWERS = dict.fromkeys(("true", "yes", "y", "1", "ja", "oui", "sí", "sì", "si", "sim"), True)
_ANSWERS |= dict.fromkeys(("false", "no", "n", "0", "nein", "nee", "non", "não"), False)
_LATER_PAGE = re.compile(
    r"[/-](?:page|pagina|seite|strona)[/-]?\d+(?:/|\.html?)?(?=\?|$)"
    r"|[?&](?:paged?|pg|pagina|seite|start|offset|[\w-]+[-_]page)=\d+",
    re.IGNORECASE,
)
_DOCUMENT = re.compile(r"\.(?:pdf|docx?|xlsx?|pptx?|txt|xml|rss|ics)(?:\?|$)", re.IGNORECASE)
# A content system's own lists and forms, in which nobody writes.
_GENERATED = re.compile(
    r"(?:^|/)(?:(?:[\w]+[-_])?(?:tags?|categor(?:y|ies|ias?|ie)|kategorien?|etiqueta|schlagwort)"
    r"|aut(?:h?or|eur|ore))/[^/?]"
    r"|(?:^|/)(?:wp-[\w.-]+|cdn-cgi|log-?(?:in|out)|sign-?(?:in|up)|cart|basket|checkout|warenkorb"
    r"|panier|carrito|my-account|feed|search|suche)(?:\.php|/?$|/?\?|(?<=admin)/|(?<=cgi)/)"
    r"|(?:^|/)(?:19|20)\d\d(?:/\d\d){0,2}/?$"
    r"|[?&](?:s|q|cat|tag|author|replytocom|add-to-cart|orderby|sort)=",
    re.IGNORECASE,
)


def own_pages(G: nx.Graph) -> list[Node]:
    """Return the pages less those of hosts that are only linked to."""
    linking = {source for source, _ in G.edges()}
    linked = {target for _, target in G.edges()}
    hosts = {
        _host(node)
        for node, page in G.nodes(data=True)
        if node in linking or node not in linked or page.keys() & {"title", "text"}
    }
    return [node for node in G if _host(node) in hosts]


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


def indexed_pages(G: nx.Graph) -> list[Node]:
    """Return the pages that should be found: indexable, and no picture or later page of a list."""
    return [
        node
        for node in G
        if not (_LATER_PAGE.search(url := node_url(node)) or is_asset_url(url))
        and indexability(G, node) == "indexable"
    ]


def content_pages(G: nx.Graph) -> list[Node]:
    """Return the site's own indexed pages that someone writes: no list, form or document."""
    urls = {node: node_url(node) for node in own_pages(G)}
    # A page that goes on in further pages is a list, whatever its folder is called.
    lists = {_LATER_PAGE.sub("", u).rstrip("/") for u in urls.values() if _LATER_PAGE.search(u)}
    is_one_site = 2 * len(set(map(_host, urls))) < len(urls)

    def is_written(url: str) -> bool:
        rest = host_and_rest(url)[1]
        if not rest:
            return not (url and is_one_site)
        is_list = url.partition("?")[0].rstrip("/") in lists and not rest.startswith("?")
        return not (is_list or _GENERATED.search(rest) or _DOCUMENT.search(rest))

    return [node for node in indexed_pages(G) if node in urls and is_written(urls[node])]


def _host(node: Node) -> str:
    return host_and_rest(node_url(node))[0]


def _forbids(name: str, page: Mapping[str, Any]) -> bool:
    answer = _ANSWERS.get(as_key(page[name]).strip().lower())
    if answer is not None and (isinstance(page[name], bool) or "ind" in plain_name(name)):
        return answer == (plain_name(name) == "noindex")
    return bool(_NOT_INDEXED.search(as_key(page[name])))


@lru_cache(maxsize=256)
def _telling_columns(*columns: str) -> tuple[list[str], ...]:
    roles = names.CANONICAL, names.INDEXABILITY, names.STATUS
    return tuple(names.named(columns, role) for role in roles)
