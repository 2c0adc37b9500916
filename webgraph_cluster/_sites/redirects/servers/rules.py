"""From pairs of URLs to rules that each end in one step, as a given server sees them."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple

from ...._urls.folding import TRACKING_NAMES
from .urls import WebUrl

_TRACKING = rf"{TRACKING_NAMES}=[^&\s]*"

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
    """`any_query` also matches the path with a query, which `passes_query` then hands on.

    Without it, `any_tracking` still allows parameters such as utm_source after the rule's own.
    """

    source: WebUrl
    target: WebUrl
    any_query: bool = False
    passes_query: bool = False
    any_tracking: bool = False

    def pattern(self) -> str:
        """Return a regular expression for the path and the query of the requests to redirect."""
        path, tracking = self.source.path_pattern(), f"(?:[?&]{_TRACKING})*" * self.any_tracking
        if self.source.query:
            return rf"{path}\?{self.source.query_pattern()}{tracking}"
        return path + (r"(?:\?\S*)?" if self.any_query else rf"{tracking}\??")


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
    tracked = {key(url)[:2] for url in moves.listed if re.search(_TRACKING, url.query)}
    redirected = {place[:2] for place in steps}
    rules = []
    for place, rule in sorted(steps.items()):
        if (end := ends[place]) is not None:
            any_query = place[:2] not in with_queries
            is_plain = not (end.query or end.fragment or key(end)[:2] in redirected)
            passes_query = is_plain and not rule.source.query
            rules.append(Rule(rule.source, end, any_query, passes_query, place[:2] not in tracked))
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
