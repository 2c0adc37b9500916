"""URLs in the parts that templates are made of."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from ..._urls.hosts import registered_domain
from ..._urls.locales import is_locale
from ..._urls.terms import host_and_rest
from ..page_kinds import UNTRACKED
from .tokens import Token, escaped_host

_PARAMETER = re.compile(r"(?:^|&)([^&=]+)(?:=([^&]*))?")
# A domain with this many subdomains has one for each user or place, and they share their templates.
_MANY_SUBDOMAINS = 8
# Deeper paths are left as one-offs, which bounds the depth of the search.
_MAX_DEPTH = 30


class Address(NamedTuple):
    """A page's row, its language folder if it has one, the rest of its path, and its query."""

    row: int
    language: str
    segments: tuple[str, ...]
    query: dict[str, str]


def addresses_by_site(urls: Sequence[str]) -> dict[Token, list[Address]]:
    """Return the addresses of each host, or of each family of subdomains."""
    by_host = defaultdict(list)
    for row, url in enumerate(urls):
        host, rest = host_and_rest(UNTRACKED(url) if "?" in url else url)
        path, _, query = rest.partition("?")
        segments = tuple(path.removesuffix("/").split("/")) if path else ()
        if all(segments) and len(segments) <= _MAX_DEPTH:
            by_host[host].append(Address(row, "", segments, dict(_PARAMETER.findall(query))))
    sites: dict[Token, list[Address]] = defaultdict(list)
    for host, site in _sites(sorted(by_host)).items():
        sites[site] += by_host[host]
    return {site: _without_language_folders(found) for site, found in sites.items()}


def _sites(hosts: list[str]) -> dict[str, Token]:
    domains = {host: registered_domain(host) for host in hosts}
    counts = Counter(domains.values())
    sites = {}
    for host, domain in domains.items():
        is_version = is_locale(host.partition(".")[0]) and counts[domain] > 1
        if host != domain and (counts[domain] >= _MANY_SUBDOMAINS or is_version):
            sites[host] = Token(f"*.{domain}", rf"[^/]+\.{escaped_host(domain)}")
        else:
            sites[host] = Token(host, rf"(?:www\.)?{escaped_host(host)}", True)
    return sites


def _without_language_folders(addresses: list[Address]) -> list[Address]:
    firsts = {address.segments[0] for address in addresses if address.segments}
    codes = set(filter(is_locale, firsts))
    # Among many first folders, one or two such as /it/ or /hr/ are departments.
    seconds = {a.segments[1] for a in addresses if len(a.segments) > 1 and a.segments[0] in codes}
    are_languages = seconds & firsts or len(codes) > 2 or 4 * len(codes) >= len(firsts)
    # Beside as many other folders of two letters, they are states or countries.
    if not are_languages or sum(len(first) == 2 for first in firsts - codes) >= len(codes):
        return addresses
    return [
        address._replace(language=address.segments[0], segments=address.segments[1:])
        if address.segments and address.segments[0] in codes
        else address
        for address in addresses
    ]
