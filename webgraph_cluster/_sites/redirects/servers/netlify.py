"""Rules for Netlify's ``_redirects`` file.

Its matcher decodes a request and compares it with the rule as written. It ignores a trailing
slash, and Netlify hands the query on. A rule with parameters takes no request that has further
ones, says Netlify's manual, while its matcher takes them. No rule may loop in either case.
It is reported to ignore case too, though its matcher does not, so case is never relied on.
"""

import re
from collections import defaultdict
from urllib.parse import quote, unquote, unquote_plus

from ...._support.errors import counted, quoted, warn
from .chains import direct_rules
from .redirect_rule import GONE, Key, LeftOut, Moves, Rule
from .urls import STAR, WebUrl

_UNWRITABLE = "have a path or a query that Netlify cannot match, such as one with a space"
_NO_307 = "have the status code 307, which Netlify lacks (it advises 302)"
_NO_SPLAT = "are patterns that Netlify cannot say: it needs /* at the end, and spares no page"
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
    # A rule for a host that no row names would spare a page, which Netlify cannot say.
    rules = [r for r in direct_rules(moves, _key, left_out) if r.source.host in moves.old_hosts]
    for reason, is_beyond in (
        (_NO_307, lambda rule: rule.status == 307),
        (_NO_SPLAT, _is_no_splat),
    ):
        left_out[reason] += [rule.source for rule in rules if is_beyond(rule)]
        rules = [rule for rule in rules if not is_beyond(rule)]
    hosts_at = defaultdict(set)
    for url in moves.listed:
        hosts_at[_key(url).path].add(url.host)
    # The new host may be an alias of the same site, where a bare path would match again.
    shared = {
        source
        for source, target, *_ in rules
        if len(hosts_at[_key(source).path]) > 1
        or (source.is_pattern and source.host != target.host)
        if source.host
    }
    by_host = moves.has_several_hosts or bool(shared)
    written = {rule: _lines(rule, by_host, rule.source in shared) for rule in rules}
    left_out[_UNWRITABLE] += [rule.source for rule in rules if not written[rule]]
    rules = _uncaught([rule for rule in rules if written[rule]], left_out)
    rules = _sparing(rules, moves, left_out)
    _warn_of_limits(rules)
    return [_HEADER, *(line for rule in rules for line in written[rule])]


def _is_no_splat(rule: Rule) -> bool:
    is_splat = rule.source.path.endswith(f"/{STAR}") and not rule.spared_paths
    return rule.source.is_pattern and not is_splat


def _warn_of_limits(rules: list[Rule]) -> None:
    if asking := [rule.source for rule in rules if rule.source.query]:
        warn(
            "Netlify matches an old URL with a query only where the visitor's has no further "
            "parameter, such as utm_source. Any other visit gets the rule of the path alone, or "
            f"none. This concerns {counted(len(asking), 'rule')}, such as {quoted(str(asking[0]))}."
        )
    if hosts := sorted({rule.spared_host for rule in rules} - {""}):
        warn(
            f"Some rules would loop on a Netlify site that serves {', '.join(hosts[:5])}. "
            "If yours does, write the old URLs in full, with their host."
        )


def _lines(rule: Rule, by_host: bool, needs_host: bool) -> list[str]:
    """Return a rule's lines, or none if Netlify cannot match its source."""
    path, parameters = unquote(rule.source.path, errors="surrogateescape"), _parameters(rule.source)
    if not _can_match(path.removesuffix(STAR), parameters):
        return []
    path = path.replace(STAR, "*")
    # The field cannot be empty, and for an error it names the page to show.
    target = "/404.html" if rule.status == GONE else str(rule.target).replace(STAR, ":splat")
    rest = " ".join([*parameters, target, str(rule.status)])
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
        # With no query, the next rule is one that the chain was meant to stop at.
        if (
            arriving
            and rule.status != GONE
            and any(asked <= arriving for asked in at_path.get(_key(rule.target)[:2], ()))
        ):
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
