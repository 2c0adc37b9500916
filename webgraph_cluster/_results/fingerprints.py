"""Knowing a page again from a saved clustering, which holds its URL only with secrets masked.

A fingerprint is a salted digest of the whole URL. Whatever tells a page from a new one also lets
a guess at its secret be checked, so a secret that might be guessed goes through scrypt first.
"""

import hashlib
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

from .._graph.arrays import Node, node_url
from .._support.errors import warn
from .._support.masking import MASK, masked, masked_nodes, weak_secrets
from .._urls.folding import Folding

# Each weak secret takes about 10 ms. A later crawl may hold more of them than the saved one.
_MOST_SAVED, _MOST_LOOKED_UP = 2_000, 20_000


@dataclass(frozen=True)
class Fingerprints:
    """The masked node that each fingerprint stands for."""

    salt: str = ""
    pages: Mapping[str, Node] = field(default_factory=dict)

    @cached_property
    def _marked(self) -> set[Node]:
        return set(self.pages.values())

    @cached_property
    def _forms(self) -> set[str]:
        """The masked URLs with no numbers. Only a page of such a form is worth a fingerprint."""
        return {masked(node_url(page) or str(page)) for page in self._marked}

    def updated(self, shown: Mapping[Node, Node]) -> "Fingerprints":
        """Return those of the nodes that `shown` masks, with any that they had when loaded."""
        kept = {digest: shown[page] for digest, page in self.pages.items() if page in shown}
        hidden = {node: page for node, page in shown.items() if page != node and MASK in str(page)}
        spelled = {node_url(node) or str(node): page for node, page in hidden.items()}
        spelled |= {str(node): page for node, page in hidden.items()}
        # A salt that comes from the masked pages lets the same clustering give the same file.
        salt = self.salt if kept else _digest(*map(str, shown.values()))
        digests = _fingerprints(spelled, salt, _MOST_SAVED)
        return Fingerprints(salt, kept | {digests[url]: spelled[url] for url in digests})

    def find(self, nodes: Sequence[Node], folding: Folding) -> list[Node | None]:
        """Return the masked node that each of `nodes` would be in the file, or None."""
        keys = [folding(node_url(node)) or str(node) for node in nodes] if self.pages else []
        spellings = {
            node: (str(node), key)
            for node, key in zip(nodes, keys, strict=False)
            if masked(key) in self._forms
        }
        urls = {url for both in spellings.values() for url in both}
        digests = _fingerprints(urls, self.salt, _MOST_LOOKED_UP)
        known = {url: self.pages[digest] for url, digest in digests.items() if digest in self.pages}
        found = {node: known.get(typed, known.get(key)) for node, (typed, key) in spellings.items()}
        # A page with no fingerprint, as in a file of version 3, is known by its number alone.
        others = [node for node in nodes if found.get(node) is None]
        numbered = zip(others, masked_nodes(others), strict=True)
        found |= {node: page for node, page in numbered if page not in self._marked}
        return list(map(found.get, nodes))


def _fingerprints(urls: Collection[str], salt: str, limit: int) -> dict[str, str]:
    """Return the URLs' fingerprints, but none for those with weak secrets if they are too many."""
    weak = {url: " ".join(weak_secrets(url)) for url in urls}
    if (count := len(set(weak.values()) - {""})) > limit:
        warn(
            f"The URLs hold {count:,} different passwords, addresses or short tokens, and a saved "
            f"clustering can safely tell only {limit:,} apart. Once it is loaded, it may not know "
            "those pages from new ones. To keep their clusters, give pages.csv as the partition."
        )
        weak = {url: secrets for url, secrets in weak.items() if not secrets}
    return {
        url: _digest(salt, _stretched(secrets, salt) if secrets else "", url)
        for url, secrets in weak.items()
    }


@lru_cache(maxsize=_MOST_LOOKED_UP)
def _stretched(secrets: str, salt: str) -> str:
    data = secrets.encode(errors="surrogatepass")
    return hashlib.scrypt(data, salt=salt.encode(), n=2**12, r=8, p=1).hex()


def _digest(*parts: str) -> str:
    return hashlib.sha256("\n".join(parts).encode(errors="surrogatepass")).hexdigest()[:16]
