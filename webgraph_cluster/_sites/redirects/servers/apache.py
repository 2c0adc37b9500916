"""Rules for Apache's mod_rewrite.

They match the request line, which is the same in a virtual host and in ``.htaccess``, and which
``DirectoryIndex`` and other rewrites leave alone.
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

_LONGEST_LINE = 8_190
_HEADER = """\
# Enable mod_rewrite, and include this file in the old site's <VirtualHost>, before other rules:
#     Include /etc/apache2/redirects.conf
# Or paste it at the top of the site's .htaccess. Old paths with %2F need
# "AllowEncodedSlashes NoDecode" in the <VirtualHost>.
"""
# These part a request into its page and its tracking parameters.
_BEFORE_RUNS = r"""RewriteCond %{THE_REQUEST} "^\S+\s(\S+)"
RewriteRule ^ - [E=moved_page:%1,E=moved_tracking:]"""
_TAKE_RUN = f"""RewriteCond %{{ENV:moved_page}} "{TRACKING_RUN}"
RewriteRule ^ - [E=moved_page:%1%3,E=moved_tracking:%{{ENV:moved_tracking}}&%2]"""
_IF_VISITORS = {
    "query": 'RewriteCond %{QUERY_STRING} "(.+)"',
    "tracking": 'RewriteCond %{ENV:moved_tracking} "^&(.+)"',
}


def apache_lines(moves: Moves, left_out: LeftOut) -> list[str]:
    """Return the lines of the file."""
    rules = direct_rules(moves, exact_key, left_out)
    by_host, written = moves.has_several_hosts, []
    for rule in rules:
        blocks = _blocks(rule, by_host)
        if max(len(line) for block in blocks for line in block.splitlines()) > _LONGEST_LINE:
            left_out[TOO_LONG].append(rule.source)
        else:
            written += blocks
    if runs := tracking_runs(rules):
        written[:0] = [_BEFORE_RUNS, *[_TAKE_RUN] * runs]
    spared = [] if by_host or not written else moves.new_hosts
    skips = [
        f"{_host_condition(host)}\nRewriteRule ^ - [S={len(written) + len(spared) - n}]"
        for n, host in enumerate(spared, 1)
    ]
    return [_HEADER, "RewriteEngine On", *skips, *written]


def _blocks(rule: Rule, by_host: bool) -> list[str]:
    """Return the rule as one ``RewriteRule`` or two, each with its conditions."""
    if rule.matches == "page":
        conditions = [f'RewriteCond %{{ENV:moved_page}} "^{rule.pattern()}$"']
    else:
        conditions = [rf'RewriteCond %{{THE_REQUEST}} "^\S+\s{rule.pattern()}\s"']
    conditions += [_host_condition(rule.source.host)] * by_host

    def block(visitors: str, flags: str, *more: str) -> str:
        target = re.sub(r"[$%]", r"\\\g<0>", rule.destination("\0")).replace("\0", visitors)
        return "\n".join([*conditions, *more, f'RewriteRule ^ "{target}" [R=301,L,NE{flags}]'])

    # Left to itself Apache hands the whole query on, but it puts it after a fragment.
    if rule.hands_on == "query" and not rule.target.fragment:
        return [block("", "")]
    if rule.hands_on == "nothing":
        return [block("", ",QSD")]
    visitors = "&%1" if rule.target.query else "?%1"
    return [block(visitors, ",QSD", _IF_VISITORS[rule.hands_on]), block("", ",QSD")]


def _host_condition(host: str) -> str:
    return rf'RewriteCond %{{HTTP_HOST}} "^{re.escape(host)}\.?(?::\d+)?$" [NC]'
