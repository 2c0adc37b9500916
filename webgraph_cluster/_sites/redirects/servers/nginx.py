"""Rules for a ``server`` block of nginx.

Each is an ``if`` on the request as it was sent. A ``map`` ignores case and cannot stand in a server
block, a ``location =`` takes its path from the site's own handlers whatever the query, and ``$uri``
changes with ``index``, so that a rule from /index.html to / would loop. The rules stand in internal
locations, which only the requests that they take ever enter.
"""

import re
from hashlib import sha256

from .chains import direct_rules
from .redirect_rule import (
    GONE,
    TOO_LONG,
    TRACKING_RUN,
    LeftOut,
    Moves,
    Rule,
    exact_key,
    tracking_runs,
)
from .rule_groups import batches, folder_moves
from .urls import STAR

_LONGEST_PATTERN = 4_080
_LEAST_IN_LOCATION = 5
_HEADER = """\
# Include this file in the old site's server block, outside any location:
#     include /etc/nginx/redirects.conf;
# Then run: nginx -t && nginx -s reload
"""
# These split a request into its page and its tracking parameters, after "&" and after "?".
_BEFORE_RUNS = 'set $moved_page $moved_request; set $moved_more ""; set $moved_query "";'
_TAKE_RUN = (
    f'if ($moved_page ~ "{TRACKING_RUN}") '
    '{ set $moved_page $moved_head$moved_tail; set $moved_more "$moved_more&$moved_run"; }'
)
_AFTER_RUNS = 'if ($moved_more ~ "^&(?<moved_run>.+)") { set $moved_query "?$moved_run"; }'


def nginx_lines(moves: Moves, left_out: LeftOut) -> list[str]:
    """Return the lines of the file."""
    rules = direct_rules(moves, exact_key, left_out)
    by_host = moves.has_several_hosts or any(rule.spared_host for rule in rules)
    lines = [_HEADER, f'set $moved_request "{"$host" if by_host else ""}$request_uri";']
    if not by_host:
        lines += [f'if ($host = "{h}") {{ set $moved_request ""; }}' for h in moves.new_hosts]
    if runs := tracking_runs(rules):
        lines += [_BEFORE_RUNS, *[_TAKE_RUN] * runs, _AFTER_RUNS]

    def host(rule: Rule) -> str:
        if rule.spared_host:
            return f"(?:(?!{re.escape(rule.spared_host)}/)[^/]*)"
        return (re.escape(rule.source.host) or "(?:[^/]*)") if by_host else ""

    def pattern(rule: Rule) -> str:
        return host(rule) + rule.pattern()

    def returning(rule: Rule, matched: str) -> str:
        destination = "" if rule.status == GONE else f' "{_destination(rule)}"'
        return _if(rule, matched, f"return {rule.status}{destination}")

    fits = {r: max(len(pattern(r)), len(_destination(r))) <= _LONGEST_PATTERN for r in rules}
    left_out[TOO_LONG] += [rule.source for rule in rules if not fits[rule]]
    folders, singles = folder_moves(list(filter(fits.get, rules)), _LONGEST_PATTERN - 300)
    for any_of, own in batches(singles, pattern, _LONGEST_PATTERN):
        if len(own) < _LEAST_IN_LOCATION:
            lines += [returning(rule, pattern(rule)) for rule in own]
            continue
        # Named by its rules, so that two such files can be included together.
        location = "/.moved/" + sha256(any_of.encode()).hexdigest()[:12]
        lines += [_if(own[0], any_of, f"rewrite ^ {location} last"), f"location = {location} {{"]
        lines += ["    internal;", *("    " + returning(r, pattern(r)) for r in own), "}"]
    return lines + [returning(move, host(move) + names) for names, (move,) in folders]


def _if(rule: Rule, pattern: str, action: str) -> str:
    subject = "$moved_page" if rule.matches == "page" else "$moved_request"
    return f'if ({subject} ~ "^{pattern}$") {{ {action}; }}'


def _destination(rule: Rule) -> str:
    tracking = "$moved_more" if rule.target.query else "$moved_query"
    visitors = {"query": "$is_args$args", "tracking": tracking, "nothing": ""}[rule.hands_on]
    # nginx has no way to write a dollar sign that is not a variable's.
    target = rule.destination("\0").replace("$", "%24")
    return target.replace("\0", visitors).replace(STAR, "${moved_name}")
