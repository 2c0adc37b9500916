"""Pages' words without boilerplate: a site's name, stock anchors and the routes in URLs."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence, Set
from functools import lru_cache
from itertools import chain, pairwise
from typing import NamedTuple

from ... import _tuning as tuning
from ..._features.tokenizer import MAX_TEXT_LENGTH
from ..._graph.pages import Pages
from ..._text.column_labels import plain_name
from ..._text.languages import stop_words, vague_words
from ..._text.run_together import word_splitter
from ..._text.words import words
from ..._urls.hosts import main_host, registered_domain, site_name
from ..._urls.terms import PLATFORM_WORDS, TECHNICAL_WORDS, address_text, host_and_rest, is_readable

_TITLE_BREAK = re.compile(r"\s+[|–—·•»›/~-]\s+|\s*(?:::|[|｜])\s*|\s+(?=\([^()]*\)$)")

_NUMBERING = re.compile(r"^(?:\w+\s(?:\d+|[A-Z]|[IVX]+)|[A-Z\d]\d*(?:\.\d+)*)\.\s")
_ENDING = re.compile(r"\.[a-z\d]{2,5}$")
_MONTH = re.compile(r"(?<=\d{4})/[a-z]{3}\b", re.I)
_URL_WORD = re.compile(r"[^\W_][^\s_+,.:;=#!()-]*")
_CAMEL_CASE = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z]{2})(?=[A-Z][a-z])")
_ADDRESS = re.compile(r"(?:https?://|www\.)\S+")
_STOCK_WORDS = {"click", "details", "home", "link", "prev", "read", "reading", "view"}


class Wording(NamedTuple):
    """What one page says of itself. Lines hold what no phrase may run across."""

    title: str
    folders: str = ""
    slug: str = ""
    anchors: str = ""
    text: str = ""


def wordings(
    pages: Pages, *, whole_text: bool = False, split: Callable[[str], str] | None = None
) -> list[Wording]:
    """Return each page's own words, having learned from them all which are boilerplate.

    `split` parts the words that a host runs together.
    """
    hosts = [host_and_rest(url)[0] for url in pages.urls]
    titles = list(map(SiteNames(pages).own_title, pages.headings, pages.urls))
    folders, slugs = ([_lines(part(url)) for url in pages.urls] for part in (_folders, _slug))
    anchors = _own_anchors(pages.anchors, map(" ".join, zip(titles, folders, slugs, strict=True)))
    in_urls = set(map(str.lower, _URL_WORD.findall("\n".join([*folders, *slugs]))))
    spaced = _spaced_forms([*titles, *anchors], in_urls)
    folders, slugs = (
        [_URL_WORD.sub(lambda word: spaced.get(word[0].lower(), word[0]), line) for line in part]
        for part in (folders, slugs)
    )
    length = MAX_TEXT_LENGTH if whole_text else tuning.OPENING
    texts = [_ADDRESS.sub("\n", text[:length]) for text in pages.texts]
    site = main_host(pages.urls)
    # A title that is one word may run several together, as IOException does.
    titles = [
        t if " " in t else "\n".join(sorted({t, _CAMEL_CASE.sub(" ", t)}, key=len)) for t in titles
    ]
    names = _host_names([host if host != site else "" for host in hosts], split)
    # A site's folders are its sections. Among many sites, they say no more than slugs do.
    for row, host in enumerate(hosts):
        if host != site:
            folders[row], slugs[row] = "", f"{names[row]}\n{folders[row]}\n{slugs[row]}".strip()
    if letters := re.sub(r"\W", "", site_name(site)):
        spelled = re.compile(rf"\b{'[ -]?'.join(letters)}\b", re.IGNORECASE)
        for part in (titles, slugs, anchors, texts):
            part[:] = (spelled.sub("\n", text) for text in part)
    return list(map(Wording, titles, folders, slugs, anchors, texts))


class SiteNames:
    """Learns from some pages' titles which parts of them are their site's name."""

    def __init__(self, pages: Pages) -> None:
        # For each host, how many titles begin or end with each part. The empty part counts all.
        self._ends: defaultdict[str, Counter[str]] = defaultdict(Counter)
        for title, url in zip(pages.headings, pages.urls, strict=True):
            if title:
                parts = _parts(title)
                ends = {parts[0], parts[-1], ""} if len(parts) > 1 else {""}
                self._ends[host_and_rest(url)[0]].update(ends)

    def own_title(self, title: str, url: str) -> str:
        """Return a title less its numbering and its site's name."""
        parts, host = _parts(title), host_and_rest(url)[0]
        if len(parts) > 1:
            parts = [part for part in parts if not self._is_name(part, host, part == parts[-1])]
        return _NUMBERING.sub("", " — ".join(parts).replace(" — (", " ("))

    def _is_name(self, part: str, host: str, is_last: bool) -> bool:
        ends, name = self._ends[host], site_name(host)
        if ends[part] >= max(tuning.SITE_NAME_SHARE * ends[""], tuning.LEAST_REPEATS):
            return True
        own = plain_name(part).split()
        # A site spells its name in several ways, which mostly hold a part of its host's.
        is_echo = is_last and ends[part] > 1 and any(len(w) > 4 and w in name for w in own)
        return is_echo or (bool(host) and "".join(own) in (host.replace(".", ""), name))


def _parts(title: str) -> list[str]:
    return _TITLE_BREAK.split(" ".join(title.split()))


def _folders(url: str) -> list[str]:
    """Return the subdomains and folders of a URL."""
    host, rest = host_and_rest(url)
    domain = registered_domain(host.partition(":")[0]) if host else ""
    # On a platform, a subdomain is an author.
    subdomains = host.removesuffix(domain) if PLATFORM_WORDS.isdisjoint(domain.split(".")) else ""
    return [*subdomains.split("."), *_MONTH.sub("/", rest.partition("?")[0]).split("/")[:-1]]


def _slug(url: str) -> list[str]:
    """Return the last part of a URL's path, and its query's values."""
    path, _, query = host_and_rest(url)[1].partition("?")
    values = [pair.partition("=")[2] for pair in query.split("&") if not pair.startswith("utm_")]
    return [_ENDING.sub("", _MONTH.sub("/", path)).rpartition("/")[2], *values]


def _lines(segments: Iterable[str]) -> str:
    """Return the words of each part of a URL on a line."""
    return "\n".join(filter(None, map(_line, segments)))


@lru_cache(maxsize=16_384)
def _line(segment: str) -> str:
    written = _URL_WORD.findall(address_text(segment))
    # Alone, "blog" is a route. Among other words it is one of them.
    if not any(
        word not in PLATFORM_WORDS and is_readable(word) for word in map(str.lower, written)
    ):
        return ""
    return " ".join("\n" if word.lower() in TECHNICAL_WORDS else word for word in written)


def _spaced_forms(written: Iterable[str], in_urls: set[str]) -> dict[str, str]:
    """Return the pairs of words that people wrote, by the word that a URL makes of them."""
    lines = [words(line) for text in written for line in text.split("\n")]
    wanted = in_urls.difference(*lines)
    pairs = {(a, b) for line in lines for a, b in pairwise(line) if a + b in wanted}
    return {a + b: f"{a} {b}" for a, b in sorted(pairs) if len(a) > 2 and len(b) > 2}


def _host_names(hosts: Sequence[str], split: Callable[[str], str] | None) -> list[str]:
    """Return the words of each host's registered name.

    With no `split`, a word is an ending that follows many different letters, as ``poker`` does.
    """
    runs = {host: list(filter(str.isalpha, words(site_name(host)))) for host in set(hosts) - {""}}
    if split is None:
        before = defaultdict(set)
        for run in chain(*runs.values()):
            for start in range(max(len(run) - 12, 0), len(run) - 4):
                before[run[start:]].add(run[start - 1 : start])
        known = [ending for ending, letters in before.items() if len(letters) >= 3]
        split = word_splitter(sorted(known, key=lambda ending: (-len(before[ending]), ending)))
    lines = {
        h: " ".join(split(r) for r in own if r not in PLATFORM_WORDS) for h, own in runs.items()
    }
    return [lines.get(host, "") for host in hosts]


def _own_anchors(anchors: Sequence[str], descriptions: Iterable[str]) -> list[str]:
    """Drop each anchor that leads to many pages which describe themselves in other words.

    The same goes for the words that many anchors put before a page's own, such as "Next post:".
    """
    foreign: Counter[str] = Counter()
    wrapping: Counter[str] = Counter()
    idle = _STOCK_WORDS | vague_words() | stop_words()
    for lines, description in zip(anchors, descriptions, strict=True):
        if lines and (own := set(words(description))):
            openings = set()
            for line in lines.split("\n"):
                foreign[line] += 1 if own.isdisjoint(words(line)) else -1
                openings.add(_opening(line, own - idle))
            wrapping.update(openings)
    stock = sorted(
        (o for o, n in wrapping.items() if o and n >= tuning.LEAST_REPEATS), reverse=True
    )
    wrapper = re.compile(f"^(?:{'|'.join(map(re.escape, stock))})")
    return [
        "\n".join(
            wrapper.sub("", line)
            for line in lines.split("\n")
            if foreign[line] < tuning.LEAST_REPEATS
            and not idle.issuperset(words(line))
            and "://" not in line
        )[: tuning.OPENING]
        for lines in anchors
    ]


def _opening(anchor: str, own: Set[str]) -> str:
    """Return what an anchor says before the first of a page's `own` words, if it has any."""
    first = next((m for m in re.finditer(r"\S+", anchor) if own & set(words(m[0]))), None)
    return anchor[: first.start()] if first else ""
