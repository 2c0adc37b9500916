"""Hosts and their registered domains, by the public suffix list."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import Any

from .identity import split_url
from .terms import host_and_rest

_RESERVED = ("example", "internal", "invalid", "local", "localhost", "test")
_PRIVATE = ("internal", "local", "localdomain", "lan", "corp", "home", "intranet")
_OLD_ENDINGS = ("com", "org", "net", "edu", "gov", "mil", "int", "info", "biz")
_HOST = re.compile(r"[\w-]+(?:\.[\w-]+)+")


@lru_cache(maxsize=65_536)
def registered_domain(host: str) -> str:
    """Return the part of a host that its owner registered, such as ``bbc.co.uk``."""
    is_address = host.startswith("[") or host.replace(".", "").isdigit()
    return host if is_address else _suffixes().privatesuffix(host) or host


def is_top_level_domain(label: str) -> bool:
    """Tell whether hosts may end in `label`."""
    return bool(_suffixes().publicsuffix(f"a.{label}", accept_unknown=False))


def is_likely_host(name: str) -> bool:
    """Tell a host from other names with dots, such as ``source.title`` or ``site.backup``."""
    parts = None if "/" in name else split_url(name)
    if parts is None:
        return False
    ending = parts.host.rpartition(".")[2]
    return ending.isdigit() or ending in _RESERVED + _PRIVATE or is_top_level_domain(ending)


def is_reversed_hosts(values: list[str]) -> bool:
    """Tell whether hosts are written backwards, as ``com.example.blog``."""
    hosts = [value.lower().split(".") for value in values if _HOST.fullmatch(value)]
    if not hosts or len(hosts) < 0.9 * len(values):
        return False
    first = sum(is_top_level_domain(host[0]) for host in hosts)
    last = sum(is_top_level_domain(host[-1]) or host[-1] in _PRIVATE for host in hosts)
    # "shop" and "blog" are endings too, but far more often they begin a host.
    usual = sum(host[0] in _OLD_ENDINGS or len(host[0]) == 2 for host in hosts)
    return first > last and first >= 0.9 * len(hosts) and 2 * usual > len(hosts)


@cache
def _suffixes() -> Any:
    from publicsuffixlist import PublicSuffixList

    return PublicSuffixList()


def site_name(host: str) -> str:
    """Return the name that a host's owner chose, such as ``bbc`` for ``news.bbc.co.uk``."""
    return registered_domain(host).partition(".")[0]


def main_host(urls: Sequence[str]) -> str:
    """Return the host of more than half of some canonical URLs, if there is one."""
    hosts = Counter(host_and_rest(url)[0] for url in urls)
    return next((host for host, count in hosts.items() if 2 * count > len(urls)), "")
