"""A redirect rule, the requests that it takes, and what it hands on of their queries."""

from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from typing import Literal, NamedTuple

from ...._urls.folding import TRACKING_NAMES
from .urls import STAR, WebUrl

_TAG = rf"{TRACKING_NAMES}(?:=[^&]*)?"
# A request's first run of tracking parameters, with what stands before and after it.
TRACKING_RUN = (
    rf"^(?<moved_head>[^?]*\?(?:[^&]*&)*?)(?<moved_run>{_TAG}(?:&{_TAG})*)(?:&|$)(?<moved_tail>.*)"
)

# A capture that began with a slash could make a destination such as //another.host.
_ANY_TEXT = r"(?!/|\x5C)[^?\s]*"

PERMANENT = (301, 308)
GONE = 410
TOO_LONG = "are too long for a line of the server's configuration"


class Key(NamedTuple):
    """What a server tells requests apart by. Behind a proxy it sees no scheme and no port."""

    host: str
    path: str
    query: str


class Rule(NamedTuple):
    """One redirect, the requests that it takes, and what it hands on of a visitor's query.

    `matches` is "path" for any query, "page" for the source's query with any tracking parameters
    among its own, and "request" for the source's query alone. With `any_slash`, the path may end in
    a slash or not. A rule whose status is `GONE` has its source for a target.

    A rule with no host leaves the `spared_host` alone, and a pattern its `spared_paths`.
    """

    source: WebUrl
    target: WebUrl
    status: int = 301
    matches: Literal["path", "page", "request"] = "request"
    hands_on: Literal["query", "tracking", "nothing"] = "nothing"
    any_slash: bool = False
    spared_host: str = ""
    spared_paths: tuple[WebUrl, ...] = ()

    def pattern(self, captured: str = _ANY_TEXT) -> str:
        """Return a regular expression for the request, less its tracking if `matches` is "page"."""
        path, star = self.source.path_pattern(), rf"\x{ord(STAR):02X}"
        path = path.removesuffix("/") + "/?" if self.any_slash else path
        is_folder = self.source.path.endswith(f"/{STAR}") and self.source.path != f"/{STAR}"
        if is_folder and captured == _ANY_TEXT:
            path = path.removesuffix(f"/{star}") + f"(?:/{star})?"  # the folder itself too
        path = path.replace(star, f"(?<moved_name>{captured})")
        if spared := [url.path_pattern().removesuffix("/") for url in self.spared_paths]:
            path = rf"(?!(?:{'|'.join(spared)})/?(?:[?\s]|$)){path}"
        if self.source.query:
            return rf"{path}\?{self.source.query_pattern()}&?"
        return path + (r"(?:\?\S*)?" if self.matches == "path" else r"\??")

    def destination(self, visitors: str) -> str:
        """Return the target with `visitors`, which brings its own "?" or "&", after its query."""
        address, mark, fragment = str(self.target).partition("#")
        return address + visitors + mark + fragment


class Moves(NamedTuple):
    """The `rules` that rows ask for, the URLs that are `unchanged`, and all that are `listed`.

    `old_hosts` are those of every row, since a host whose pages all stay has no rule to show it.
    A bare path has an empty host, and stands for that path on any host that the server has.
    """

    rules: Sequence[Rule]
    unchanged: Sequence[WebUrl]
    listed: Sequence[WebUrl]
    old_hosts: Collection[str]

    @property
    def has_several_hosts(self) -> bool:
        """Whether each rule must name its host."""
        return len(self.old_hosts) > 1

    @property
    def new_hosts(self) -> list[str]:
        """The hosts that only the new site has, which the same server may serve."""
        hosts = {url.host for url in self.listed}.difference(self.old_hosts)
        return [] if "" in self.old_hosts else sorted(hosts)


# The old URLs that get no rule, by reason.
LeftOut = defaultdict[str, list[WebUrl]]


def exact_key(url: WebUrl) -> Key:
    """Return the key of a server that matches by `Rule.pattern`."""
    return Key(url.host, url.plain_path, url.plain_query)


def tracking_runs(rules: Sequence[Rule]) -> int:
    """Return how often a server must take `TRACKING_RUN` out of a request for these rules.

    A run may stand before, between and after a rule's own parameters.
    """
    asking = [rule for rule in rules if rule.matches == "page" or rule.hands_on == "tracking"]
    return max((rule.source.query.count("&") + 2 for rule in asking), default=0)


def with_queries(rules: list[Rule], moves: Moves, key: Callable[[WebUrl], Key]) -> list[Rule]:
    """Decide which queries each rule matches, and how much of a visitor's query it passes on.

    Both are as wide as they can be without catching, or leading to, another page.
    """
    live = [*moves.unchanged, *(rule.target for rule in rules)]
    live_with_tracking = {key(url)[:2] for url in live if url != url.untracked}
    queried = {key(url)[:2] for url in moves.listed if url.untracked.query}
    redirected = {key(rule.source)[:2] for rule in rules}
    exact = {
        rule.source
        for rule in rules
        if rule.source != rule.source.untracked or key(rule.source)[:2] in live_with_tracking
    }
    open_ends = {rule.target for rule in rules if rule.target.is_pattern}
    exact_paths = {key(source)[:2] for source in exact}
    listed, found = {key(url)[:2] for url in moves.listed}, []
    for rule in rules:
        here, there = key(rule.source)[:2], key(rule.target)[:2]
        host, path = here
        twin = path.removesuffix("/") if path.endswith("/") else path + "/"
        # Where a pattern leads there may be any page, though no row lists it.
        is_page = (host, twin) in listed or any(
            url.captured(rule.source._replace(host=url.host, path=twin)) is not None
            for url in open_ends
        )
        rule = rule._replace(any_slash=bool(twin.strip("/")) and not is_page)
        if rule.source.is_pattern:
            rule = rule._replace(matches="path", any_slash=False)
        elif rule.source not in exact:
            rule = rule._replace(matches="page" if here in queried else "path")
        if rule.target.is_pattern or not (
            rule.source.query or rule.target.query or there in redirected
        ):
            rule = rule._replace(hands_on="query")
        elif there not in exact_paths:
            rule = rule._replace(hands_on="tracking")
        found.append(rule)
    return sorted(found, key=_precedence)


def _precedence(rule: Rule) -> tuple[int, ...]:
    """The first rule that matches wins, so the narrowest go first."""
    breadth = ("request", "page", "path").index(rule.matches)
    fixed_length = len(rule.source.path) if rule.source.is_pattern else 0
    return rule.source.is_pattern, not rule.source.host, breadth, -fixed_length
