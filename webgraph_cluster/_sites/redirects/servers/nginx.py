"""Rules for a ``server`` block of nginx.

Each is an ``if`` on the request as it was sent. A ``map`` ignores case and needs its hash sized
elsewhere, a ``location`` takes its path from the site's own handlers, and ``$uri`` changes with
``index``, so that a rule from /index.html to / would loop.
"""

import re

from .rules import (
    TOO_LONG,
    LeftOut,
    Moves,
    direct_rules,
    exact_key,
    has_several_hosts,
    other_hosts,
)

_LONGEST_PARAMETER = 4_090
_HEADER = """\
# Include this file in the old site's server block, outside any location:
#     include /etc/nginx/redirects.conf;
# Then run: nginx -t && nginx -s reload
"""


def nginx_lines(moves: Moves, left_out: LeftOut) -> list[str]:
    """Return the lines of the file."""
    rules = direct_rules(moves, exact_key, left_out)
    by_host = has_several_hosts(rules)
    lines = [_HEADER, f'set $moved_request "{"$host" if by_host else ""}$request_uri";']
    if not by_host:
        lines += [f'if ($host = "{h}") {{ set $moved_request ""; }}' for h in other_hosts(rules)]
    for rule in rules:
        pattern = f"^{re.escape(rule.source.host) if by_host else ''}{rule.pattern()}$"
        # nginx has no way to write a dollar sign that is not a variable's.
        target = str(rule.target).replace("$", "%24") + ("$is_args$args" * rule.passes_query)
        if max(len(pattern), len(target)) > _LONGEST_PARAMETER:
            left_out[TOO_LONG].append(rule.source)
        else:
            lines.append(f'if ($moved_request ~ "{pattern}") {{ return 301 "{target}"; }}')
    return lines
