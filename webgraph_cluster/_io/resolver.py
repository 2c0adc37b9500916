"""From an address, as a source spells it, to the page that it stands for."""

import re
from collections.abc import Collection

from .._support.credentials import without_credentials
from .._support.errors import quoted
from .._urls.folding import Folding
from .._urls.identity import MAX_URL_LENGTH, canonical_url
from .source_rows import Inventory, LinkBatch, PageBatch

_OTHER_SCHEME = re.compile(
    r"(?:mailto|tel|sms|javascript|data|about|blob):|[a-z][a-z0-9+.-]*://", re.IGNORECASE
)
_WEB = ("http://", "https://", "ftp://")
_MAX_REDIRECTS = 20


class Resolver:
    """Resolves URLs, ids and redirects to pages. `known` are the keys already in the graph."""

    def __init__(self, inventory: Inventory, fold: Folding, known: Collection[str] = ()) -> None:
        self.inventory, self.fold, self.known = inventory, fold, known
        self.by_id: dict[str, str | None] = {}
        self.listed: Collection[str] = ()
        self.live = {fold(url) for url in inventory.fetched} if fold.rules else inventory.fetched
        # One dead page says nothing of its whole host.
        folds_pages = fold.rules and not fold.rolls_up
        self.dead_as_folded = {fold(url): url for url in inventory.non_pages if folds_pages}

    def key(self, typed: str, batch: PageBatch | LinkBatch) -> str | None:
        """Return the key of a URL or an id, or count why there is none."""
        url, text = canonical_url(typed), typed.strip()
        if url and url.startswith(_WEB):
            return self.fold(url)
        if text in self.by_id:
            return self.by_id[text]
        if len(text) > MAX_URL_LENGTH:
            reason = f"URLs over {MAX_URL_LENGTH:,} characters"
        elif _OTHER_SCHEME.match(text):
            reason = "addresses of no web page"
        elif text and (batch.allow_ids or text in self.known or text in self.listed):
            return without_credentials(text)
        else:
            reason = "values that are no URL" if text else "empty addresses"
            reason = "paths with no base_url" if text.startswith("/") else reason
        self.inventory.skip(reason, 1, f"first in {batch.origin}: {quoted(text)}")
        return None

    def destination(self, key: str, typed: str, batch: PageBatch | LinkBatch) -> str | None:
        """Return the page at `key`, or that its redirects lead to, or None if there is none."""
        non_pages, redirects = self.inventory.non_pages, self.inventory.redirects
        for _ in range(_MAX_REDIRECTS):
            if not non_pages or key in self.known:
                return key
            url = canonical_url(typed) or key
            if url in self.inventory.fetched or (key in self.live and not self.fold.rolls_up):
                return key
            url = url if url in non_pages else self.dead_as_folded.get(key, "")
            if url not in redirects:
                return None if url else key
            typed, earlier = redirects[url], key
            if (following := self.key(typed, batch)) is None:
                return None
            key = following
            target = canonical_url(typed)
            if key == earlier and (target == url or target not in non_pages):
                return key  # to itself, as when a cookie is set, or to a spelling that is folded
        return None

    def link_end(self, typed: str, batch: LinkBatch) -> str | None:
        """Return the page that a link names."""
        key = self.key(typed, batch)
        return self.destination(key, typed, batch) if key else key
