"""Rules for Apache's mod_rewrite.

They match the request line, which is the same in a virtual host and in ``.htaccess``, and which
``DirectoryIndex`` and other rewrites leave alone.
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

_LONGEST_LINE = 8_190
_HEADER = """\
# Enable mod_rewrite, and include this file in the old site's <VirtualHost>, before other rules:
#     Include /etc/apache2/redirects.conf
# Or paste it at the top of the site's .htaccess. Old paths with %2F need
# "AllowEncodedSlashes NoDecode" in the <VirtualHost>.
"""


def apache_lines(moves: Moves, left_out: LeftOut) -> list[str]:
    """Return the lines of the file."""
    rules = direct_rules(moves, exact_key, left_out)
    by_host, written = has_several_hosts(rules), []
    for rule in rules:
        target = re.sub(r"[$%]", r"\\\g<0>", str(rule.target))
        flags = "R=301,L,NE" + ("" if rule.passes_query else ",QSD")
        lines = [
            rf'RewriteCond %{{THE_REQUEST}} "^\S+\s{rule.pattern()}\s"',
            *([_host_condition(rule.source.host)] if by_host else []),
            f'RewriteRule ^ "{target}" [{flags}]',
        ]
        if max(map(len, lines)) > _LONGEST_LINE:
            left_out[TOO_LONG].append(rule.source)
        else:
            written.append("\n".join(lines))
    spared = [] if by_host or not written else other_hosts(rules)
    skips = [
        f"{_host_condition(host)}\nRewriteRule ^ - [S={len(written) + len(spared) - n}]"
        for n, host in enumerate(spared, 1)
    ]
    return [_HEADER, "RewriteEngine On", *skips, *written]


def _host_condition(host: str) -> str:
    return rf'RewriteCond %{{HTTP_HOST}} "^{re.escape(host)}\.?(?::\d+)?$" [NC]'
