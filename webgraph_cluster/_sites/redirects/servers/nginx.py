"""Rules for a ``server`` block of nginx.

Each is an ``if`` on the request as it was sent. A ``map`` ignores case and needs its hash sized
elsewhere, a ``location`` takes its path from the site's own handlers, and ``$uri`` changes with
``index``, so that a rule from /index.html to / would loop.
"""

import re

from .rules import (
    TOO_LONG,
    TRACKING_RUN,
    LeftOut,
    Moves,
    Rule,
    direct_rules,
    exact_key,
    tracking_runs,
)

_LONGEST_PARAMETER = 4_090
_HEADER = """\
# Include this file in the old site's server block, outside any location:
#     include /etc/nginx/redirects.conf;
# Then run: nginx -t && nginx -s reload
"""
# These part a request into its page and its tracking parameters, after "&" and after "?".
_BEFORE_RUNS = 'set $moved_page $moved_request; set $moved_more ""; set $moved_query "";'
_TAKE_RUN = (
    f'if ($moved_page ~ "{TRACKING_RUN}") '
    '{ set $moved_page $moved_head$moved_tail; set $moved_more "$moved_more&$moved_run"; }'
)
_AFTER_RUNS = 'if ($moved_more ~ "^&(?<moved_run>.+)") { set $moved_query "?$moved_run"; }'


def nginx_lines(moves: Moves, left_out: LeftOut) -> list[str]:
    """Return the lines of the file."""
    rules = direct_rules(moves, exact_key, left_out)
    by_host = moves.has_several_hosts
    lines = [_HEADER, f'set $moved_request "{"$host" if by_host else ""}$request_uri";']
    if not by_host:
        lines += [f'if ($host = "{h}") {{ set $moved_request ""; }}' for h in moves.new_hosts]
    if runs := tracking_runs(rules):
        lines += [_BEFORE_RUNS, *[_TAKE_RUN] * runs, _AFTER_RUNS]
    for rule in rules:
        subject = "$moved_page" if rule.matches == "page" else "$moved_request"
        pattern = f"^{re.escape(rule.source.host) if by_host else ''}{rule.pattern()}$"
        target = _destination(rule)
        if max(len(pattern), len(target)) > _LONGEST_PARAMETER:
            left_out[TOO_LONG].append(rule.source)
        else:
            lines.append(f'if ({subject} ~ "{pattern}") {{ return 301 "{target}"; }}')
    return lines


def _destination(rule: Rule) -> str:
    tracking = "$moved_more" if rule.target.query else "$moved_query"
    visitors = {"query": "$is_args$args", "tracking": tracking, "nothing": ""}[rule.hands_on]
    # nginx has no way to write a dollar sign that is not a variable's.
    return rule.destination("\0").replace("$", "%24").replace("\0", visitors)
