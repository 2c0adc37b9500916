"""Lossy rewrites of canonical URLs, made only when the user asks for them."""

import re
from collections.abc import Callable, Collection
from functools import cache, lru_cache
from typing import Any

from .._support.errors import InputError
from .identity import UrlParts, split_url

FOLDS = ("scheme", "www", "slash", "tracking")

_TRACKING = re.compile(
    r"(?:utm_[^=]*|gclid|gclsrc|dclid|gbraid|wbraid|gad_source|srsltid|fbclid|msclkid|yclid|twclid"
    r"|ttclid|igshid|mc_cid|mc_eid|_ga|_gl|_hsenc|_hsmi|mkt_tok)(?:=|$)",
    re.IGNORECASE,
)


def folder(fold: bool | str | Collection[str], roll_up: str | None) -> Callable[[str], str] | None:
    """Return the rewrite that the options ask for, or None if they ask for none."""
    folds = set(FOLDS if fold is True else [fold] if isinstance(fold, str) else fold or ())
    if unknown := folds.difference(FOLDS):
        raise InputError(f"Cannot fold {unknown.pop()!r}. Choose among {', '.join(FOLDS)}.")
    if roll_up not in (None, "host", "domain"):
        raise InputError(f"roll_up must be 'host' or 'domain', not {roll_up!r}.")

    def rewrite(url: str) -> str:
        parts = split_url(url)
        if parts is None:
            return url
        scheme, host, port, rest = parts
        if "www" in folds and host.count(".") > 1:
            host = host.removeprefix("www.")
        if roll_up:
            return f"https://{registered_domain(host) if roll_up == 'domain' else host}/"
        path, mark, query = rest.partition("?")
        if "slash" in folds:
            path = path.rstrip("/") or "/"
        if "tracking" in folds:
            query = "&".join(pair for pair in query.split("&") if not _TRACKING.match(pair))
            mark = "?" if query else ""
        if "scheme" in folds and scheme == "http" and not port:
            scheme = "https"
        return str(UrlParts(scheme, host, port, path + mark + query))

    return rewrite if folds or roll_up else None


@lru_cache(maxsize=65_536)
def registered_domain(host: str) -> str:
    """Return the part of a host that its owner registered, such as ``bbc.co.uk``."""
    is_address = host.startswith("[") or host.replace(".", "").isdigit()
    return host if is_address else _suffixes().privatesuffix(host) or host


def is_top_level_domain(label: str) -> bool:
    """Tell whether hosts may end in `label`."""
    return bool(_suffixes().publicsuffix(f"a.{label}", accept_unknown=False))


@cache
def _suffixes() -> Any:
    from publicsuffixlist import PublicSuffixList

    return PublicSuffixList()
