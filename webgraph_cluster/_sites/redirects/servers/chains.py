"""From the rows' rules to rules that lead straight to their end, as a given server sees them."""

from collections import defaultdict
from collections.abc import Callable, Sequence

from .redirect_rule import GONE, PERMANENT, Key, LeftOut, Moves, Rule, with_queries
from .urls import STAR, WebUrl
from .wildcards import endless, is_spared, sparing

_ROUTE = "have a route (#/ or #!), which a browser never sends to a server"
_TO_ITSELF = "lead to what the server takes for the same URL"
_CONFLICT = "disagree with another row on what the server takes for one URL"
_LOOP = "form a loop, or lead into one"
_ANY_HOST = "site.invalid"

KeyOf = Callable[[WebUrl], Key]


def direct_rules(moves: Moves, key: KeyOf, left_out: LeftOut) -> list[Rule]:
    """Return one rule for each source, straight to the end of its permanent redirects."""
    rules = _direct(moves, key, left_out)
    if "" not in moves.old_hosts:
        return with_queries(rules, moves, key)
    # A bare path does not say which host is the site's, so the rules must be safe on any.
    rules = _sparing_hosts(rules, moves, key, left_out)
    return with_queries(rules, moves, lambda url: key(url)._replace(host=""))


def _sparing_hosts(rules: list[Rule], moves: Moves, key: KeyOf, left_out: LeftOut) -> list[Rule]:
    """Keep a bare path's rule off its destination's host, if it would loop on that site."""

    def on_own_site(url: WebUrl) -> WebUrl:
        return url if url.host in moves.old_hosts else url._replace(host=_ANY_HOST)

    local_rules = [rule._replace(target=on_own_site(rule.target)) for rule in rules]
    supposed = Moves(local_rules, [], [], {*moves.old_hosts, _ANY_HOST})
    safe = {rule.source: rule for rule in _direct(supposed, key, defaultdict(list))}
    found = []
    for rule in rules:
        source, target, tried = rule.source, rule.target, safe.get(rule.source)
        is_served = target.host in moves.old_hosts
        if (
            source.host
            or not target.host
            or (tried and (is_served or not is_spared(tried, target)))
        ):
            found.append(rule)
        elif is_served:
            left_out[_LOOP].append(source)
        else:
            found.append(rule._replace(spared_host=target.host))
            if tried:  # on that host, a pattern need only spare its destination
                on_host = source.on_site_of(target)
                found.append(rule._replace(source=on_host, spared_paths=tried.spared_paths))
    return found


def _direct(moves: Moves, key: KeyOf, left_out: LeftOut) -> list[Rule]:
    """Follow each rule to the end of its chain, and leave out those that loop."""
    steps = _steps(moves, key, left_out)
    kept = [rule.source for rule in moves.rules if _stays(rule, key) and not rule.source.is_pattern]
    patterns = [
        sparing(rule, [*moves.unchanged, *kept], moves.old_hosts)
        for rule in sorted(steps.values(), key=lambda r: (not r.source.host, -len(r.source.path)))
        if rule.source.is_pattern
    ]
    looping = endless(patterns, moves.old_hosts)
    patterns = [rule for rule in patterns if rule not in looping]
    exact = {place: rule for place, rule in steps.items() if not rule.source.is_pattern}

    def following(rule: Rule) -> Rule | None:
        url = rule.target
        if rule.status == GONE or url.is_pattern or url.host not in moves.old_hosts:
            return None
        found = exact.get(key(url)) or exact.get(key(url)._replace(host=""))
        found = found or by_pattern(url, patterns)
        return found._replace(target=found.target.on_site_of(url)) if found else None

    starts = [*(exact[place] for place in sorted(exact)), *sorted(patterns)]
    ends = _ends(starts, following)
    # A bare path's rule also meets the patterns of each host that the table names.
    for site in {rule.source.host: rule.source for rule in patterns if rule.source.host}.values():
        there = {rule: rule._replace(target=rule.target.on_site_of(site)) for rule in starts}
        ends_there = _ends(list(there.values()), following)
        ends |= {rule: None for rule in starts if not ends_there[there[rule]]}
    left_out[_LOOP] += [rule.source for rule in (*looping, *starts) if not ends.get(rule)]
    return [rule._replace(target=end) for rule in starts if (end := ends[rule])]


def by_pattern(url: WebUrl, patterns: Sequence[Rule]) -> Rule | None:
    """Return what the first pattern that takes a URL does with it."""
    for rule in patterns:
        if (text := rule.source.captured(url)) is not None and not is_spared(rule, url):
            target = rule.target._replace(query=rule.target.query or url.query)
            return Rule(url, target._replace(path=target.path.replace(STAR, text)), rule.status)
    return None


def _ends(
    starts: Sequence[Rule], following: Callable[[Rule], Rule | None]
) -> dict[Rule, WebUrl | None]:
    """Return where each rule should lead, or None if its chain never ends."""
    ends: dict[Rule, WebUrl | None] = {}
    for start in starts:
        trail: dict[Rule, Rule | None] = {}
        rule: Rule | None = start
        while rule and rule not in ends and rule not in trail:
            trail[rule] = following(rule)
            rule = trail[rule]
        for link, after in reversed(trail.items()):
            end = ends.get(after) if after else link.target
            # A temporary redirect will be taken back, so no other rule may skip its source.
            if end and after and after.status not in PERMANENT:
                end = link.target
            # A browser keeps a fragment until a redirect gives another.
            ends[link] = (
                end._replace(fragment=end.fragment or link.target.fragment) if end else None
            )
    return ends


def _stays(rule: Rule, key: KeyOf) -> bool:
    return rule.status != GONE and key(rule.source) == key(rule.target)


def _steps(moves: Moves, key: KeyOf, left_out: LeftOut) -> dict[Key, Rule]:
    """Return the rule of each source on which the rows agree."""
    claims = defaultdict(list)
    for rule in sorted(set(moves.rules)):
        if rule.source.is_route:
            left_out[_ROUTE].append(rule.source)
        elif _stays(rule, key):
            left_out[_TO_ITSELF].append(rule.source)
        else:
            claims[key(rule.source)].append(rule)
    staying, steps = set(map(key, moves.unchanged)), {}
    for place, rules in claims.items():
        answers = {
            (key(r.target), r.target.fragment if r.target.is_route else "", r.status) for r in rules
        }
        if place in staying or len(answers) > 1:
            left_out[_CONFLICT] += [rule.source for rule in rules]
        else:
            chosen = max(rules, key=lambda rule: rule.target.scheme)
            needless = "".join(rule.source.needless for rule in rules)
            steps[place] = chosen._replace(source=chosen.source._replace(needless=needless))
    return steps
