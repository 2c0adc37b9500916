"""Rules for Netlify's ``_redirects`` file.

Netlify ignores a trailing slash, lets a rule with no query match any, and hands queries on.
It is reported to ignore case too, though its manual says otherwise, so case is never relied on.
"""

from collections import defaultdict

from .rules import CAUGHT, Key, LeftOut, Moves, Rule, direct_rules, has_several_hosts
from .urls import WebUrl

_ODD_QUERY = "have a query that Netlify cannot match, with a repeated name or no value"
_HEADER = """\
# Save this file as _redirects in the site's publish directory, or put it at the top of that file.
# A rule that begins with a path gives way to a file that is still published there.
"""


def netlify_lines(moves: Moves, left_out: LeftOut) -> list[str]:
    """Return the lines of the file."""
    left_out[_ODD_QUERY] += [source for source, _ in moves.pairs if not _can_match(source)]
    moves = moves._replace(pairs=[pair for pair in moves.pairs if _can_match(pair[0])])
    rules = _uncaught(direct_rules(moves, _key, left_out), left_out)
    # The new host may be an alias of the same site, where a bare path would match again.
    paths = {_key(rule.source).path for rule in rules}
    by_host = has_several_hosts(rules) or any(
        rule.target.host != rule.source.host and _key(rule.target).path in paths for rule in rules
    )
    lines = [_HEADER]
    # The first rule that matches wins, so those that ask for the most parameters go first.
    for source, target, *_ in sorted(rules, key=lambda rule: -len(_parameters(rule.source))):
        old = " ".join(map(_literal, [source.path, *_parameters(source)]))
        parts = {part: _literal(getattr(target, part)) for part in ("path", "query", "fragment")}
        new = target._replace(**parts)
        if by_host:
            lines += [f"{scheme}://{source.host}{old} {new} 301!" for scheme in ("http", "https")]
        else:
            lines.append(f"{old} {new} 301")
    return lines


def _key(url: WebUrl) -> Key:
    query = "&".join(sorted(url.plain_query.split("&")))
    return Key(url.host, url.plain_path.lower().rstrip("/"), query)


def _parameters(url: WebUrl) -> list[str]:
    return url.query.split("&") if url.query else []


def _can_match(url: WebUrl) -> bool:
    pairs = [parameter.split("=") for parameter in _parameters(url)]
    # A name that begins like an address would be read as the destination.
    names = {pair[0] for pair in pairs if not pair[0].startswith("/")}
    return len(names) == len(pairs) and all(len(pair) == 2 and all(pair) for pair in pairs)


def _literal(text: str) -> str:
    """Escape what would be a splat or a placeholder."""
    return text.replace("*", "%2A").replace(":", "%3A")


def _uncaught(rules: list[Rule], left_out: LeftOut) -> list[Rule]:
    """Leave out rules whose destination, with the query that is handed on, meets another rule."""
    at_path = defaultdict(list)
    for rule in rules:
        at_path[_key(rule.source)[:2]].append(_pairs(rule.source))
    kept = []
    for rule in rules:
        arriving = _pairs(rule.source) | _pairs(rule.target)
        if any(asked <= arriving for asked in at_path.get(_key(rule.target)[:2], ())):
            left_out[CAUGHT].append(rule.source)
        else:
            kept.append(rule)
    return kept


def _pairs(url: WebUrl) -> set[str]:
    return set(url.plain_query.split("&")) - {""}
