"""From pairs of URLs to rules that each end in one step, as a given server sees them."""

from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from typing import Literal, NamedTuple

from ...._urls.folding import TRACKING_NAMES
from .urls import WebUrl

_TAG = rf"{TRACKING_NAMES}(?:=[^&]*)?"
# A request's first run of tracking parameters, with what stands before and after it.
TRACKING_RUN = (
    rf"^(?<moved_head>[^?]*\?(?:[^&]*&)*?)(?<moved_run>{_TAG}(?:&{_TAG})*)(?:&|$)(?<moved_tail>.*)"
)

ROUTE = "have a route (#/ or #!), which a browser never sends to a server"
TO_ITSELF = "lead to what the server takes for the same URL"
CONFLICT = "disagree with another row on what the server takes for one URL"
LOOP = "form a loop, or lead into one"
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
    a slash or not.
    """

    source: WebUrl
    target: WebUrl
    matches: Literal["path", "page", "request"] = "request"
    hands_on: Literal["query", "tracking", "nothing"] = "nothing"
    any_slash: bool = False

    def pattern(self) -> str:
        """Return a regular expression for the request, less its tracking if `matches` is "page"."""
        path = self.source.path_pattern()
        path = path.removesuffix("/") + "/?" if self.any_slash else path
        if self.source.query:
            return rf"{path}\?{self.source.query_pattern()}&?"
        return path + (r"(?:\?\S*)?" if self.matches == "path" else r"\??")

    def destination(self, visitors: str) -> str:
        """Return the target with `visitors`, which brings its own "?" or "&", after its query."""
        address, mark, fragment = str(self.target).partition("#")
        return address + visitors + mark + fragment


class Moves(NamedTuple):
    """The `pairs` to redirect, the URLs that are `unchanged`, and all those that are `listed`.

    `old_hosts` are those of every row, since a host whose pages all stay has no rule to show it.
    """

    pairs: Sequence[tuple[WebUrl, WebUrl]]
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


def without_host(key: Callable[[WebUrl], Key]) -> Callable[[WebUrl], Key]:
    """Return the key of a server that takes all hosts for one."""
    return lambda url: key(url)._replace(host="")


def direct_rules(moves: Moves, key: Callable[[WebUrl], Key], left_out: LeftOut) -> list[Rule]:
    """Return one rule for each source, straight to the end of its chain."""
    if "" in moves.old_hosts:  # then any destination may be on the site itself
        key = without_host(key)
    steps = _steps(moves, key, left_out)
    ends: dict[Key, WebUrl | None] = {}
    for start in steps:
        trail: dict[Key, None] = {}
        place = start
        while place in steps and place not in ends and place not in trail:
            trail[place] = None
            place = key(steps[place].target)
        end = ends.get(place)
        for link in reversed(trail):
            end = ends[link] = _onward(steps[link].target, end, key(steps[link].target) in steps)
    left_out[LOOP] += [rule.source for place, rule in steps.items() if ends[place] is None]
    rules = [
        Rule(rule.source, end) for place, rule in sorted(steps.items()) if (end := ends[place])
    ]
    return _with_queries(rules, moves, key)


def tracking_runs(rules: Sequence[Rule]) -> int:
    """Return how often a server must take `TRACKING_RUN` out of a request for these rules.

    A run may stand before, between and after a rule's own parameters.
    """
    asking = [rule for rule in rules if rule.matches == "page" or rule.hands_on == "tracking"]
    return max((rule.source.query.count("&") + 2 for rule in asking), default=0)


def _onward(target: WebUrl, end: WebUrl | None, is_redirected: bool) -> WebUrl | None:
    """Return where a browser ends up. It keeps a fragment until a redirect gives another."""
    if not is_redirected:
        return target
    return end and end._replace(fragment=end.fragment or target.fragment)


def _with_queries(rules: list[Rule], moves: Moves, key: Callable[[WebUrl], Key]) -> list[Rule]:
    """Let each rule take and hand on as much of a visitor's query as can name no other page."""
    live = [*moves.unchanged, *(rule.target for rule in rules)]
    live_with_tracking = {key(url)[:2] for url in live if url != url.untracked}
    with_queries = {key(url)[:2] for url in moves.listed if url.untracked.query}
    redirected = {key(rule.source)[:2] for rule in rules}
    exact = {
        rule.source
        for rule in rules
        if rule.source != rule.source.untracked or key(rule.source)[:2] in live_with_tracking
    }
    exact_paths = {key(source)[:2] for source in exact}
    listed, found = {key(url)[:2] for url in moves.listed}, []
    for rule in rules:
        here, there = key(rule.source)[:2], key(rule.target)[:2]
        host, path = here
        twin = path.removesuffix("/") if path.endswith("/") else path + "/"
        rule = rule._replace(any_slash=bool(twin.strip("/")) and (host, twin) not in listed)
        if rule.source not in exact:
            rule = rule._replace(matches="page" if here in with_queries else "path")
        if not (rule.source.query or rule.target.query or there in redirected):
            rule = rule._replace(hands_on="query")
        elif there not in exact_paths:
            rule = rule._replace(hands_on="tracking")
        found.append(rule)
    # The first rule that matches wins.
    return sorted(found, key=lambda rule: ("request", "page", "path").index(rule.matches))


def _steps(moves: Moves, key: Callable[[WebUrl], Key], left_out: LeftOut) -> dict[Key, Rule]:
    """Return the rule of each source on which the rows agree."""
    claims = defaultdict(list)
    for source, target in sorted(set(moves.pairs)):
        if source.is_route:
            left_out[ROUTE].append(source)
        elif key(source) == key(target):
            left_out[TO_ITSELF].append(source)
        else:
            claims[key(source)].append(Rule(source, target))
    staying, steps = set(map(key, moves.unchanged)), {}
    for place, rules in claims.items():
        pages = {(key(url), url.fragment * url.is_route) for _, url, *_ in rules}
        if place in staying or len(pages) > 1:
            left_out[CONFLICT] += [rule.source for rule in rules]
        else:
            source, target, *_ = max(rules, key=lambda rule: rule.target.scheme)
            needless = "".join(rule.source.needless for rule in rules)
            steps[place] = Rule(source._replace(needless=needless), target)
    return steps
