"""Rules for Netlify's ``_redirects`` file.

Its matcher decodes a request and compares it with the rule as written. It ignores a trailing
slash and any parameter that a rule does not name, and Netlify hands the query on.
It is reported to ignore case too, though its matcher does not, so case is never relied on.
"""

import re
from collections import defaultdict
from urllib.parse import quote, unquote, unquote_plus

from .rules import Key, LeftOut, Moves, Rule, direct_rules
from .urls import WebUrl

_UNWRITABLE = "have a path or a query that Netlify cannot match, such as one with a space"
_CAUGHT = "lead to a URL that a rule would catch, whatever its query"
_CATCHES = "would also catch a listed URL with a further parameter, which has no rule"
# A space ends a rule's field, and the rest would be a placeholder, a splat or Netlify's own.
_ODD_PATH = re.compile(r"\s|//|/:|\*(?:/|$)|^/\.netlify")
# A name is compared as it is sent, and one that starts with a digit is read as the status.
_PARAMETER = re.compile(r"(?!\d)(?:[\w.~-]|%[89A-F].|%5[BD])+=(?!:)[^\s=]*")
_KEPT_BY_BROWSERS = "!$%&'()*+,/:;=@[]^|"
_HEADER = """\
# Save this file as _redirects in the site's publish directory, or put it at the top of that file.
# A rule that begins with a path gives way to a file that is still published there.
"""


def netlify_lines(moves: Moves, left_out: LeftOut) -> list[str]:
    """Return the lines of the file."""
    rules = direct_rules(moves, _key, left_out)
    hosts_at = defaultdict(set)
    for url in moves.listed:
        hosts_at[_key(url).path].add(url.host)
    # The new host may be an alias of the same site, where a bare path would match again.
    shared = {rule.source for rule in rules if len(hosts_at[_key(rule.source).path]) > 1}
    by_host = moves.has_several_hosts or bool(shared)
    written = {rule: _lines(rule, by_host, rule.source in shared) for rule in rules}
    left_out[_UNWRITABLE] += [rule.source for rule in rules if not written[rule]]
    rules = _uncaught([rule for rule in rules if written[rule]], left_out)
    return [_HEADER, *(line for rule in _sparing(rules, moves, left_out) for line in written[rule])]


def _lines(rule: Rule, by_host: bool, needs_host: bool) -> list[str]:
    """Return a rule's lines, or none if Netlify cannot match its source."""
    path, parameters = unquote(rule.source.path, errors="surrogateescape"), _parameters(rule.source)
    if not _can_match(path, parameters):
        return []
    rest = " ".join([*parameters, str(rule.target), "301"])
    escaped = quote(path, _KEPT_BY_BROWSERS)
    # Netlify's parser escapes a path that follows a host, and then no decoded request equals it.
    if by_host and escaped == path and rule.source.host:
        return [f"{scheme}://{rule.source.host}{path} {rest}!" for scheme in ("http", "https")]
    # The escaped spelling too, so that the rule holds whether or not a request arrives decoded.
    return [] if needs_host else [f"{old} {rest}" for old in dict.fromkeys([path, escaped])]


def _can_match(path: str, parameters: list[str]) -> bool:
    names = {parameter.partition("=")[0] for parameter in parameters}
    return (
        all(text.isprintable() for text in (path, *parameters))
        and not _ODD_PATH.search(path)
        and all(map(_PARAMETER.fullmatch, parameters))
        and len(names) == len(parameters)
    )


def _key(url: WebUrl) -> Key:
    path = unquote(url.path, errors="surrogateescape").lower().rstrip("/")
    return Key(url.host, path, "\0".join(sorted(_parameters(url))))


def _parameters(url: WebUrl) -> list[str]:
    """Return the parameters as Netlify compares them: it decodes their values only."""
    pairs = (pair.partition("=") for pair in url.query.split("&") if pair)
    return [name + mark + unquote_plus(v, errors="surrogateescape") for name, mark, v in pairs]


def _uncaught(rules: list[Rule], left_out: LeftOut) -> list[Rule]:
    """Leave out rules whose destination, with the query that is handed on, meets another rule."""
    at_path = defaultdict(list)
    for rule in rules:
        at_path[_key(rule.source)[:2]].append({*_parameters(rule.source)})
    kept = []
    for rule in rules:
        arriving = {*_parameters(rule.source), *_parameters(rule.target)}
        if any(asked <= arriving for asked in at_path.get(_key(rule.target)[:2], ())):
            left_out[_CAUGHT].append(rule.source)
        else:
            kept.append(rule)
    return kept


def _sparing(rules: list[Rule], moves: Moves, left_out: LeftOut) -> list[Rule]:
    """Put the rules in order, less those that would take another listed page with them."""
    without_rule = defaultdict(set)
    for url in moves.listed:
        without_rule[_key(url)[:2]].add(frozenset(_parameters(url.untracked)))
    kept = []
    # The first rule that matches wins, so those that ask for the most parameters go first.
    for rule in sorted(rules, key=lambda rule: -len(_parameters(rule.source))):
        asked, others = frozenset(_parameters(rule.source)), without_rule[_key(rule.source)[:2]]
        if any(asked < other for other in others):
            left_out[_CATCHES].append(rule.source)
        else:
            others.discard(asked)
            kept.append(rule)
    return kept
