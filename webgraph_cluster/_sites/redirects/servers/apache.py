"""Rules for Apache's mod_rewrite.

They match the request line, which is the same in a virtual host and in ``.htaccess``, and which
``DirectoryIndex`` and other rewrites leave alone.
"""

import re

from ...._support.errors import warn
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

_LONGEST_LINE = 8_190
_HEADER = """\
# Enable mod_rewrite, and include this file in the old site's <VirtualHost>, before other rules:
#     Include /etc/apache2/redirects.conf
# Or paste it at the top of the site's .htaccess. Old paths with %2F need
# "AllowEncodedSlashes NoDecode" in the <VirtualHost>.
"""
# Apache compiles .htaccess anew for each request, and takes about 5 ms for so many characters.
_LONGEST_HTACCESS = 100_000
_SLOW = (
    "These rules would slow every request from .htaccess. Include them in the <VirtualHost> or, "
    "on shared hosting, import the table of matches into the site's own redirect plugin or its CDN."
)
# These split a request into its page and its tracking parameters.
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
    by_host = moves.has_several_hosts or any(rule.spared_host for rule in rules)
    written: list[str] = []
    blocks = {rule: _blocks(rule, rule.pattern(), by_host) for rule in rules}
    fits = {r: max(map(len, "\n".join(blocks[r]).splitlines())) <= _LONGEST_LINE for r in rules}
    left_out[TOO_LONG] += [rule.source for rule in rules if not fits[rule]]
    folders, singles = folder_moves(list(filter(fits.get, rules)), _LONGEST_LINE - 100)
    for any_of, own in batches(singles, Rule.pattern, _LONGEST_LINE - 100):
        guarded = [block for rule in own for block in blocks[rule]]
        if len(own) > 1:
            unless = _condition(own[0], any_of, "!")
            written.append(f"{unless}\nRewriteRule ^ - [S={len(guarded)}]")
        written += guarded
    written += [block for names, (move,) in folders for block in _blocks(move, names, by_host)]
    if runs := tracking_runs(rules):
        written[:0] = [_BEFORE_RUNS, *[_TAKE_RUN] * runs]
    spared = [] if by_host or not written else moves.new_hosts
    skips = [
        f"{_host_condition(host)}\nRewriteRule ^ - [S={len(written) + len(spared) - n}]"
        for n, host in enumerate(spared, 1)
    ]
    header = _HEADER
    if sum(map(len, written)) > _LONGEST_HTACCESS:
        warn(_SLOW)
        header += f"# {_SLOW}\n"
    return [header, "RewriteEngine On", *skips, *written]


def _condition(rule: Rule, pattern: str, negation: str = "") -> str:
    if rule.matches == "page":
        return f'RewriteCond %{{ENV:moved_page}} "{negation}^{pattern}$"'
    return rf'RewriteCond %{{THE_REQUEST}} "{negation}^\S+\s{pattern}\s"'


def _blocks(rule: Rule, pattern: str, by_host: bool) -> list[str]:
    """Return the rule as one ``RewriteRule`` or two, each with its conditions."""
    conditions = [_condition(rule, pattern)]
    if rule.spared_host:
        conditions.insert(0, _host_condition(rule.spared_host, "!"))
    elif by_host and rule.source.host:
        conditions.insert(0, _host_condition(rule.source.host))
    if rule.status == GONE:
        return ["\n".join([*conditions, "RewriteRule ^ - [G]"])]

    def block(visitors: str, flags: str, *more: str) -> str:
        target = re.sub(r"[$%]", r"\\\g<0>", rule.destination("\0")).replace("\0", visitors)
        target = target.replace(STAR, "%1")
        action = f'RewriteRule ^ "{target}" [R={rule.status},L,NE{flags}]'
        return "\n".join([*conditions, *more, action])

    # Left to itself Apache hands the whole query on, but it puts it after a fragment.
    if rule.hands_on == "query" and not rule.target.fragment:
        return [block("", "")]
    if rule.hands_on == "nothing":
        return [block("", ",QSD")]
    visitors = "&%1" if rule.target.query else "?%1"
    return [block(visitors, ",QSD", _IF_VISITORS[rule.hands_on]), block("", ",QSD")]


def _host_condition(host: str, negation: str = "") -> str:
    return rf'RewriteCond %{{HTTP_HOST}} "{negation}^{re.escape(host)}\.?(?::\d+)?$" [NC]'
