"""Which of a crawl's pages are the site's own, are in search engines' indexes, and are content."""

import re
from collections import Counter

import networkx as nx

from .._graph.arrays import LINKED_FROM_EXCLUDED, Node, lines_of, node_url
from .._graph.pages import only_linked
from .._graph.values import as_key
from .._io.non_pages import is_asset_url, is_code_url
from .._urls.folding import Folding
from .._urls.terms import host_and_rest, is_home_page
from .indexability import indexability

HOME, UTILITY = "(home page)", "(utility pages)"
UNTRACKED = Folding(("tracking",))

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
# Pages that every site has, whatever it is about. Each is a whole name near the top of the site,
# unlike /contact-lenses or /blog/privacy.
_UTILITY = re.compile(
    r"(?:(?:[a-z]{2}(?:-[a-z]{2})?|pages?|policies|legal|about(?:-us)?|company|info|help|customer)/){0,2}"
    r"(?:(?:(?:my-?|mein-|mon-|mi-)?(?:account|konto|compte|cuenta)|cart|basket|checkout|warenkorb|panier"
    r"|carrito|wish-?list|log-?(?:in|out)|sign-?(?:in|up))(?:/[^?]*)?"
    r"|contact(?:[-_]?us|o|anos|ez-nous)?|contatti|kontakt|impressum|imprint|legal(?:-notices?)?|disclaimer"
    r"|privacy|(?:privacy|cookies?|refund|returns?|shipping)[-_]?(?:policy|notice|statement)"
    r"|terms(?:[-_](?:and[-_])?conditions|[-_]of[-_](?:use|service|sale))?|accessibility-statement"
    r"|datenschutz\w*|agb|mentions-legales|cg[uv]|aviso-legal|politica-de-(?:privacidade?|cookies)"
    r"|register|thank-?you|sitemap|404|(?:page-)?not-found)(?:\.\w+|/)?(?:\?.*)?",
    re.IGNORECASE,
)
_NOT_FOUND = re.compile(r"\W*(?:(?:error )?404\W*)?(?:(?:page )?not found)?\s*(?:$|[|–—-])", re.I)


def own_pages(G: nx.Graph) -> list[Node]:
    """Return the pages of the site's own hosts, and not of those that it only links to."""
    linking = {source: targets for source, targets in G.adjacency() if targets}
    linked = set(lines_of(G.graph.get(LINKED_FROM_EXCLUDED))).union(*linking.values())
    hosts = {
        _host(node)
        for node, page in G.nodes(data=True)
        if node in linking or node not in linked or page.keys() & {"title", "text"}
    }
    return [node for node in G if _host(node) in hosts]


def indexed_pages(G: nx.Graph) -> list[Node]:
    """Return the pages that should be found: indexable, and no picture or later page of a list."""
    return [
        node
        for node in G
        if not _LATER_PAGE.search(url := node_url(node))
        # A page about Node.js ends like a script, but has a title or traffic.
        and not (is_asset_url(url) and not (is_code_url(url) and G.nodes[node]))
        and indexability(G, node) == "indexable"
    ]


def content_pages(G: nx.Graph) -> list[Node]:
    """Return the site's own indexed pages that are known to exist, and that someone writes.

    This leaves out lists, forms, documents, error pages, and variants of a page such as ?size=9.
    """
    urls = {node: node_url(node) for node in own_pages(G)}
    # A page that goes on in further pages is a list, whatever its folder is called.
    lists = {_LATER_PAGE.sub("", u).rstrip("/") for u in urls.values() if _LATER_PAGE.search(u)}
    titles = {node: as_key(G.nodes[node].get("title")) for node in urls}
    namesakes = Counter((url.partition("?")[0], titles[node]) for node, url in urls.items())
    addresses = set(urls.values())

    def is_written(url: str, title: str) -> bool:
        rest = host_and_rest(url)[1]
        address, _, query = url.partition("?")
        if _GENERATED.search(rest) or _DOCUMENT.search(rest):
            return False
        if address.rstrip("/") in lists and not rest.startswith("?"):
            return False
        if title[:1].isalnum() and _NOT_FOUND.match(title):
            return False
        if not query:
            return True
        if title:
            is_variant = namesakes[address, title] > 1
        else:
            # With no titles, /?p=1 and /view.php?id=1 are pages, and /boots?size=9 is not.
            is_script = rest.startswith("?") or "." in address.rpartition("/")[2]
            is_variant = address in addresses and not is_script
        return not is_variant and UNTRACKED(url) == url

    left_out = only_linked(G).union(*home_and_utility_pages(G.subgraph(urls)).values())
    return [
        node
        for node in indexed_pages(G)
        if node in urls and node not in left_out and is_written(urls[node], titles[node])
    ]


def home_and_utility_pages(G: nx.Graph) -> dict[str, list[Node]]:
    """Return the pages that are about no one topic, under the names `HOME` and `UTILITY`.

    Where most pages have a host of their own, the corpus is not a site, and has no such pages.
    """
    if 2 * len(set(map(_host, G))) >= len(G):
        return {}
    urls = {node: node_url(node) for node in G}
    found = {
        HOME: [node for node, url in urls.items() if is_home_page(url)],
        UTILITY: [node for node, url in urls.items() if _UTILITY.fullmatch(host_and_rest(url)[1])],
    }
    return {name: pages for name, pages in found.items() if pages}


def is_search(url: str) -> bool:
    """Tell whether a URL shows the results of a search, to which a form leads and no link."""
    return bool(re.search(r"/(?:search|suche)/?\?|[?&][sq]=", url))


def _host(node: Node) -> str:
    return host_and_rest(node_url(node))[0]
