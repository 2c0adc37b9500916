"""Lossy rewrites of canonical URLs, made only when the user asks for them."""

import re
from collections.abc import Collection
from typing import NamedTuple

from .._support.errors import InputError
from .hosts import registered_domain
from .identity import UrlParts, split_url

FOLDS = ("scheme", "www", "slash", "tracking")
ROLL_UPS = ("host", "domain")

TRACKING_NAMES = (
    r"(?i:(?:utm|gad|hsa|mtm)_[^&=]*|gclid|gclsrc|dclid|gbraid|wbraid|srsltid|fbclid|msclkid|yclid"
    r"|twclid|ttclid|igshid|li_fat_id|mc_cid|mc_eid|_ga|_gl|_hsenc|_hsmi|mkt_tok)"
)
_TRACKING = re.compile(rf"{TRACKING_NAMES}(?:=|$)")


def without_tracking(query: str) -> str:
    """Return a query less the parameters that only say where a visitor came from."""
    return "&".join(pair for pair in query.split("&") if not _TRACKING.match(pair))


class Folding(NamedTuple):
    """The rewrites that were asked for: any of `FOLDS`, and perhaps one of `ROLL_UPS`."""

    rules: tuple[str, ...] = ()

    @classmethod
    def of(cls, fold: bool | str | Collection[str], roll_up: str | None) -> "Folding":
        """Check the options of `read`."""
        folds = set(FOLDS if fold is True else [fold] if isinstance(fold, str) else fold or ())
        if unknown := folds.difference(FOLDS):
            raise InputError(f"Cannot fold {unknown.pop()!r}. Choose among {', '.join(FOLDS)}.")
        if roll_up not in (None, *ROLL_UPS):
            raise InputError(f"roll_up must be 'host' or 'domain', not {roll_up!r}.")
        return cls(tuple(rule for rule in (*FOLDS, *ROLL_UPS) if rule in folds or rule == roll_up))

    @property
    def rolls_up(self) -> bool:
        """Whether whole hosts or domains become one page."""
        return any(rule in ROLL_UPS for rule in self.rules)

    def __call__(self, url: str) -> str:
        """Return the URL that stands for a canonical one."""
        parts = split_url(url) if self.rules else None
        if parts is None:
            return url
        scheme, host, port, rest = parts
        if "www" in self.rules and host.count(".") > 1:
            host = host.removeprefix("www.")
        if self.rolls_up:
            return f"https://{registered_domain(host) if 'domain' in self.rules else host}/"
        address, route_mark, route = rest.partition("#")
        path, mark, query = address.partition("?")
        if "slash" in self.rules:
            path = path.rstrip("/") or "/"
        if "tracking" in self.rules:
            query = without_tracking(query)
            mark = "?" if query else ""
        if "scheme" in self.rules and scheme == "http" and not port:
            scheme = "https"
        return str(UrlParts(scheme, host, port, path + mark + query + route_mark + route))
