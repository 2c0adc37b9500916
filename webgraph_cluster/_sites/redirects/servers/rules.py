"""From pairs of URLs to rules that each end in one step, as a given server sees them."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple

from .urls import WebUrl

TO_ITSELF = "lead to what the server takes for the same URL"
CONFLICT = "disagree with another row on what the server takes for one URL"
LOOP = "form a loop, or lead into one"
CAUGHT = "lead to a URL that a rule would catch, whatever its query"
TOO_LONG = "are too long for a line of the server's configuration"


class Key(NamedTuple):
    """What a server tells requests apart by. Behind a proxy it sees no scheme and no port."""

    host: str
    path: str
    query: str


class Rule(NamedTuple):
    """`any_query` also matches the path with a query, which `passes_query` then hands on."""

    source: WebUrl
    target: WebUrl
    any_query: bool = False
    passes_query: bool = False

    def pattern(self) -> str:
        """Return a regular expression for the path and the query of the requests to redirect."""
        if self.source.query:
            return rf"{self.source.path_pattern()}\?{self.source.query_pattern()}"
        return self.source.path_pattern() + (r"(?:\?\S*)?" if self.any_query else r"\??")


class Moves(NamedTuple):
    """The `pairs` to redirect, the URLs that are `unchanged`, and all those that are `listed`."""

    pairs: Sequence[tuple[WebUrl, WebUrl]]
    unchanged: Sequence[WebUrl]
    listed: Sequence[WebUrl]


# The old URLs that get no rule, by reason.
LeftOut = defaultdict[str, list[WebUrl]]


def exact_key(url: WebUrl) -> Key:
    """Return the key of a server that matches by `Rule.pattern`."""
    return Key(url.host, url.plain_path, url.plain_query)


def direct_rules(moves: Moves, key: Callable[[WebUrl], Key], left_out: LeftOut) -> list[Rule]:
    """Return one rule for each source, straight to the end of its chain."""
    steps = _steps(moves, key, left_out)
    ends: dict[Key, WebUrl | None] = {}
    for start in steps:
        trail: dict[Key, None] = {}
        place = start
        while place in steps and place not in ends and place not in trail:
            trail[place] = None
            place = key(steps[place].target)
        if trail:
            end = ends.get(place) if place in steps else steps[next(reversed(trail))].target
            ends |= dict.fromkeys(trail, end)
    left_out[LOOP] += [rule.source for place, rule in steps.items() if ends[place] is None]

    # A visitor's query, such as utm_source, goes along unless queries name pages at that path.
    with_queries = {key(url)[:2] for url in moves.listed if url.query}
    redirected = {place[:2] for place in steps}
    rules = []
    for place, rule in sorted(steps.items()):
        if (end := ends[place]) is not None:
            any_query = place[:2] not in with_queries
            is_plain = not (end.query or end.fragment or key(end)[:2] in redirected)
            rules.append(Rule(rule.source, end, any_query, any_query and is_plain))
    return rules


def other_hosts(rules: Sequence[Rule]) -> list[str]:
    """Return the hosts that rules lead to and never from, which the same server may serve."""
    return sorted({rule.target.host for rule in rules} - {rule.source.host for rule in rules})


def has_several_hosts(rules: Sequence[Rule]) -> bool:
    """Tell whether each rule must name its host."""
    return len({rule.source.host for rule in rules}) > 1


def _steps(moves: Moves, key: Callable[[WebUrl], Key], left_out: LeftOut) -> dict[Key, Rule]:
    """Return the rule of each source on which the rows agree."""
    claims = defaultdict(list)
    for source, target in sorted(set(moves.pairs)):
        if key(source) == key(target):
            left_out[TO_ITSELF].append(source)
        else:
            claims[key(source)].append(Rule(source, target))
    staying, steps = set(map(key, moves.unchanged)), {}
    for place, rules in claims.items():
        if place in staying or len({key(rule.target) for rule in rules}) > 1:
            left_out[CONFLICT] += [rule.source for rule in rules]
        else:
            source, target, *_ = max(rules, key=lambda rule: rule.target.scheme)
            needless = "".join(rule.source.needless for rule in rules)
            steps[place] = Rule(source._replace(needless=needless), target)
    return steps
