"""What exports call their columns, the likeliest name first."""

import re
from collections.abc import Iterable

from ..._text.column_labels import plain_name


def _names(listed: str) -> tuple[str, ...]:
    return tuple(plain_name(name) for name in listed.split(","))


URL = _names(
    "url, address, page url, url address, top pages, landing page, page, pages, urls, loc, uri,"
    "full url, current url, final url, page address, page location, permalink, link, links, href,"
    "website, homepage, home page, original,"
    "site, host, hostname, domain, adresse, dirección, indirizzo, endereço,"
    "adres, адрес, страница, アドレス, 网址, seite, página, pagina, die häufigsten seiten,"
    "pages les plus populaires, páginas principales, pagine principali, 上位のページ"
)
SOURCE = _names(
    "source, source url, referring page url, referring url, referring page, from, from url,"
    "url from, from page, source page, src, src url, FromNodeId, source id, from id, linking page,"
    "origin, parent, quelle, von, fuente, origen, desde, de, origine, fonte, origem, da, bron, van,"
    "źródło, источник, ソース, リンク元, 来源"
)
TARGET = _names(
    "destination, target url, destination url, target, to, to url, url to, to page, target page,"
    "link url, dst, dest, dst url, ToNodeId, target id, to id, linked page, child, ziel, nach, zu,"
    "destino, hasta, cible, vers, destinazione, doel, bestemming, naar, cel, назначение, цель,"
    "宛先, リンク先, 目标"
)
PATH = _names(
    "page path, page path and screen class, landing page + query string, path, request uri"
)
HOST = _names(
    "host, hostname, host name, domain, nombre de host, nom d'hôte, nome host, nome do host,"
    "hostnaam, nazwa hosta, имя хоста, ホスト名, 主机名, 호스트 이름, ClientRequestHost"
)
# URLs that go with a page, and are neither the page nor a link of it.
_BESIDE = re.compile(
    r"refer+er|referent|verweis|image|thumb|avatar|canonical"
    r"|\b(?:img|bild|icon|logo|photo|picture|author|license)\b"
)
# These may look like hosts, and are none.
QUERY = _names(
    "query, queries, top queries, keyword, search term, häufigste suchanfragen,"
    "requêtes les plus fréquentes, consultas principales"
)
SEGMENT = _names("segment, segment name, comparison, segmento, vergleich, comparaison, セグメント")
DAY = _names("date, day, datum, fecha, data, jour, дата, 日付, 日期, 날짜")
ID = _names("id, node, node id, page id, vertex, vertex id")
TITLE = _names(
    "title, title 1, page title, meta title, title tag, titel, titel 1, seitentitel, seitentitel 1,"
    "titre, titre 1, título, título 1, titolo, titolo 1, tytuł,"
    "заголовок, タイトル, タイトル 1, 标题,"
    "paper title, article title, document title, post title, product title, video title, headline"
)
SOURCE_TITLE = _names("referring page title, source title")
TARGET_TITLE = _names("target title, target page title")
TEXT = _names(
    "text, body text, page text, content, body, main text, inhalt, texte, texto, testo,"
    "post content, page content, body html, content html, maintext, markdown, full text, fulltext,"
    "article text, article body, abstract, abstract note, abstract text, paper abstract, summary,"
    "synopsis, excerpt, zusammenfassung, résumé, resumen, resumo, аннотация, 摘要"
)
LABEL = _names("label")
EMBEDDING = _names("embedding")
STATUS = _names(
    "status code, http status code, http status, http code, statuscode, response code, status,"
    "code http, code de statut, código de respuesta, código de estado, codice di stato,"
    "код ответа, ステータスコード"
)
REDIRECT = _names(
    "redirect url, redirect uri, redirect to, redirects to, location, weiterleitungs-url,"
    "umleitungs-url, url de redirection, url de redirección, url di reindirizzamento"
)
REDIRECTED_FROM = _names("redirect urls")
REDIRECT_STATUSES = _names("redirect reasons")
ERROR = _names("errors, error")
OUTLINKS = _names("links url, links, outlinks, out links, outgoing links, hrefs")
ANCHOR = _names(
    "anchor, anchor text, link text, text, ankertext, anker, ancre, ancla, texto ancla, âncora,"
    "анкор, アンカー, alt text"
)
# In a table with a row for each link, these name the target beside a plain "url".
LINKED = _names("link, href, outlink, link url, target url, destination url, destination, target")
OLD = _names("old, redirect from, old url")
NEW = _names("new, redirect to, new url")
CANONICAL = _names(
    "canonical, canonical link element 1, canonical url, canonical link, http canonical,"
    "canonical linkelement 1, élément de lien canonique 1, elemento de enlace canónico 1"
)
INDEXABILITY = _names(
    "indexability, indexability status, indexable, is indexable page, indexierbarkeit,"
    "indexabilité, indexabilidad, indicizzabilità, noindex, meta robots, meta robots 1, robots,"
    "x-robots-tag 1"
)
WEIGHT = _names("weight, gewicht, poids, peso, waga, вес, 重み, 权重")
NOFOLLOW = _names("nofollow, no follow, rel")
FOLLOW = _names("follow, folgen, suivre, seguir")
LINK_TYPE = _names("type, link type, typ, tipo, тип, タイプ")

_KEYS = frozenset(URL + PATH + SOURCE + TARGET + ID)
_KNOWN = _KEYS.union(TITLE, TEXT, LABEL, STATUS)


def named(columns: Iterable[str], names: tuple[str, ...]) -> list[str]:
    """Return the columns that bear one of `names`, the likeliest first."""
    found = [column for column in columns if plain_name(column) in names]
    return sorted(found, key=lambda column: names.index(plain_name(column)))


def chosen(columns: Iterable[str], choice: str | int | None) -> str | None:
    """Return the column that the user named, if it is among these."""
    columns = list(columns)
    if isinstance(choice, int):
        return columns[choice] if 0 <= choice < len(columns) else None
    if choice is None or choice in columns:
        return choice
    return next(iter(named(columns, (plain_name(choice),))), None)


def is_beside_page(column: str) -> bool:
    """Tell whether a heading names such URLs as a page's picture, its author or its referrer."""
    return bool(_BESIDE.search(plain_name(column)))


def header_evidence(cells: Iterable[str]) -> int:
    """Count a row's known names, if one of them names a column of pages."""
    names = {plain_name(cell) for cell in cells if "/" not in cell}
    return len(names & _KNOWN) if names & _KEYS else 0
