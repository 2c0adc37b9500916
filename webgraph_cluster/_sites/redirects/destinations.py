"""Where a table of redirects sends the pages of a crawl."""

from collections.abc import Iterable

from ..._graph.arrays import node_url
from ..._urls.folding import Folding
from .servers.chains import by_pattern
from .servers.redirect_rule import GONE, Moves, Rule
from .servers.urls import WebUrl
from .servers.wildcards import sparing

# Browsers give up after this many redirects, and a pattern may lead on for ever.
_MAX_STEPS = 20
_ANY_SITE = "https://site.invalid"


class Destinations:
    """Follows `moves` to the `live` URLs. `fold` is that of the graphs."""

    def __init__(self, moves: Moves, live: Iterable[str], fold: Folding) -> None:
        self.fold = fold
        self.live = {self._key(url): text for text in live if (url := WebUrl.parse(text))}
        rules = sorted(
            moves.rules, key=lambda rule: (not rule.source.host, -len(rule.source.path), rule)
        )
        self.exact = {self._key(rule.source): rule for rule in rules if not rule.source.is_pattern}
        staying = [self._folded(url) for url in moves.unchanged]
        self.patterns = [
            sparing(rule._replace(source=self._on_folded_host(rule.source)), staying, ())
            for rule in rules
            if rule.source.is_pattern
        ]

    def has_rule(self, page: str) -> bool:
        """Tell whether any row speaks of a page."""
        return bool((url := WebUrl.parse(page)) and self._rule(url))

    def of(self, page: str) -> str:
        """Return the first live URL that a page's redirects lead to, or else the page itself."""
        url = WebUrl.parse(page)
        for _ in range(_MAX_STEPS):
            if not url or not (rule := self._rule(url)) or rule.status == GONE:
                break
            url = self._folded(rule.target.on_site_of(url))
            if (key := self._key(url)) in self.live:
                return self.live[key]
        return page

    def _rule(self, url: WebUrl) -> Rule | None:
        found = self.exact.get(self._key(url)) or self.exact.get(self._key(url._replace(host="")))
        return found or by_pattern(url, self.patterns)

    def _key(self, url: WebUrl) -> tuple[str, ...]:
        url = self._folded(url)
        return url.scheme, url.host, url.port, url.plain_path, url.plain_query, url.fragment

    def _folded(self, url: WebUrl) -> WebUrl:
        """Return a URL as the graphs would hold it. A bare path stays bare."""
        if not url.host and self.fold.rolls_up:  # every path would become every host
            return url
        whole = str(url) if url.host else f"{_ANY_SITE}{url}"
        folded = WebUrl.parse(self.fold(node_url(whole))) or url
        return folded if url.host else folded._replace(host="")

    def _on_folded_host(self, pattern: WebUrl) -> WebUrl:
        return pattern._replace(host=self._folded(pattern._replace(path="/")).host)
