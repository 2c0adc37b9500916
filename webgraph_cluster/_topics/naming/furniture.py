"""Pages less what says nothing of their subject: a site's name, stock anchors, a URL's routes."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence, Set
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from ..._features.tokenizer import MAX_TEXT_LENGTH
from ..._graph.pages import Pages
from ..._text.languages import stop_words
from ..._text.words import words
from ..._urls.hosts import registered_domain
from ..._urls.terms import FURNITURE, address_text, address_words, host_and_rest, is_readable

_TITLE_BREAK = re.compile(r"\s+[|–—·•»›/~-]\s+|\s*(?:::|[|｜])\s*")

_NUMBERING = re.compile(r"^(?:\w+\s(?:\d+|[A-Z]|[IVX]+)|[A-Z\d]\d*(?:\.\d+)*)\.\s")
_ENDING = re.compile(r"\.[a-z\d]{2,5}$")
_MONTH = re.compile(r"(?<=\d{4})/[a-z]{3}\b", re.I)
_URL_WORD = re.compile(r"[^\W_][^\s_+,.:;=#!()-]*")
_STOCK_WORDS = frozenset(
    "back click continue details find home learn link next prev previous read reading view".split()  # noqa: SIM905
)
_OPENING_LENGTH = 1_000
# A part of a title that this share of a site's pages have is the site's name.
_SITE_NAME_SHARE = 0.6
_LEAST_REPEATS = 4


class Wording(NamedTuple):
    """What one page says of itself. Lines hold what no phrase may run across."""

    title: str
    folders: str
    slug: str
    anchors: str
    text: str


def wordings(pages: Pages, *, whole_text: bool = False) -> list[Wording]:
    """Return each page's own words, having learned from them all which are furniture."""
    hosts = [host_and_rest(url)[0] for url in pages.urls]
    titles = own_titles(pages.headings, hosts)
    folders, slugs = ([_lines(part(url)) for url in pages.urls] for part in (_folders, _slug))
    anchors = _own_anchors(pages.anchors, map(" ".join, zip(titles, folders, slugs, strict=True)))
    spaced = _spaced_forms([*titles, *anchors])
    folders, slugs = (
        [_URL_WORD.sub(lambda word: spaced.get(word[0].lower(), word[0]), line) for line in part]
        for part in (folders, slugs)
    )
    texts = (text[: MAX_TEXT_LENGTH if whole_text else _OPENING_LENGTH] for text in pages.texts)
    return list(map(Wording, titles, folders, slugs, anchors, texts))


def own_titles(titles: Sequence[str], hosts: Sequence[str]) -> list[str]:
    """Return titles less their numbering and their site's name."""
    parts = [_TITLE_BREAK.split(" ".join(title.split())) if title else [] for title in titles]
    ends: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for host, own in zip(hosts, parts, strict=True):
        ends[host].update({own[0], own[-1], ""} if len(own) > 1 else [""] * bool(own))

    @cache
    def is_site_name(part: str, host: str, is_last: bool) -> bool:
        plain = "".join(
            c for c in unicodedata.normalize("NFKD", part) if not unicodedata.combining(c)
        )
        own, name = words(plain), registered_domain(host).partition(".")[0]
        # A site spells its name in several ways, which mostly hold a part of its host's.
        is_echo = is_last and ends[host][part] > 1 and any(len(w) > 4 and w in name for w in own)
        is_host = bool(host) and "".join(own) in (host.replace(".", ""), name)
        usual = max(_SITE_NAME_SHARE * ends[host][""], _LEAST_REPEATS)
        return is_echo or is_host or ends[host][part] >= usual

    kept = (
        [part for part in own if len(own) == 1 or not is_site_name(part, host, part == own[-1])]
        for host, own in zip(hosts, parts, strict=True)
    )
    return [_NUMBERING.sub("", " — ".join(own)) for own in kept]


def _folders(url: str) -> list[str]:
    """Return the subdomains and folders of a URL."""
    host, rest = host_and_rest(url)
    domain = registered_domain(host.partition(":")[0]) if host else ""
    # On a platform, a subdomain is an author.
    subdomains = host.removesuffix(domain) if FURNITURE.isdisjoint(domain.split(".")) else ""
    return [*subdomains.split("."), *_MONTH.sub("/", rest.partition("?")[0]).split("/")[:-1]]


def _slug(url: str) -> list[str]:
    """Return the last part of a URL's path, and its query's values."""
    path, _, query = host_and_rest(url)[1].partition("?")
    values = [pair.partition("=")[2] for pair in query.split("&") if not pair.startswith("utm_")]
    return [_ENDING.sub("", _MONTH.sub("/", path)).rpartition("/")[2], *values]


def _lines(segments: Iterable[str]) -> str:
    """Return the words of each part of a URL on a line."""
    found = (_URL_WORD.findall(address_text(segment)) for segment in segments if segment)
    # Alone, "blog" is a route. Among other words it is one of them.
    return "\n".join(
        " ".join(own)
        for own in found
        if any(word not in FURNITURE and is_readable(word) for word in map(str.lower, own))
    )


def _spaced_forms(written: Iterable[str]) -> dict[str, str]:
    """Return the pairs of words that people wrote, by the word that a URL makes of them."""
    lines = [words(line) for text in written for line in text.split("\n")]
    single = {word for line in lines for word in line}
    pairs = sorted({pair for line in lines for pair in pairwise(line) if min(map(len, pair)) > 2})
    return {a + b: f"{a} {b}" for a, b in pairs if a + b not in single}


def main_host(urls: Sequence[str]) -> str:
    """Return the host of more than half of some URLs, if there is one."""
    hosts = Counter(host_and_rest(url)[0] for url in urls)
    return next((host for host, count in hosts.items() if 2 * count > len(urls)), "")


def host_words(urls: Sequence[str]) -> dict[str, list[int]]:
    """Return the words that several hosts run into their names, with the places of their URLs.

    With no dictionary, a word is an ending that follows many different letters, as ``poker`` does.
    """
    endings, before = defaultdict(list), defaultdict(set)
    for place, url in enumerate(urls):
        name = registered_domain(host_and_rest(url)[0]).partition(".")[0] if url else ""
        for run in filter(str.isalpha, address_words(name)):
            for start in range(max(len(run) - 12, 0), len(run) - 4):
                endings[run[start:]].append(place)
                before[run[start:]].add(run[start - 1 : start])
    return {
        w: places for w, places in endings.items() if len(before[w]) >= 3 and w not in FURNITURE
    }


def _own_anchors(anchors: Sequence[str], descriptions: Iterable[str]) -> list[str]:
    """Drop each anchor that leads to many pages which describe themselves in other words.

    The same goes for the words that many anchors put before a page's own, such as "Next post:".
    """
    foreign: Counter[str] = Counter()
    wrapping: Counter[str] = Counter()
    idle = _STOCK_WORDS | stop_words()
    for lines, description in zip(anchors, descriptions, strict=True):
        if lines and (own := set(words(description))):
            openings = set()
            for line in lines.split("\n"):
                foreign[line] += 1 if own.isdisjoint(words(line)) else -1
                openings.add(_opening(line, own - idle))
            wrapping.update(openings)
    stock = sorted((o for o, n in wrapping.items() if o and n >= _LEAST_REPEATS), reverse=True)
    wrapper = re.compile(f"^(?:{'|'.join(map(re.escape, stock))})")
    return [
        "\n".join(
            wrapper.sub("", line)
            for line in lines.split("\n")
            if foreign[line] < _LEAST_REPEATS
            and not idle.issuperset(words(line))
            and "://" not in line
        )[:_OPENING_LENGTH]
        for lines in anchors
    ]


def _opening(anchor: str, own: Set[str]) -> str:
    """Return what an anchor says before the first of a page's `own` words, if it has any."""
    first = next((m for m in re.finditer(r"\S+", anchor) if own & set(words(m[0]))), None)
    return anchor[: first.start()] if first else ""
