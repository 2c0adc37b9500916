"""Rules with a star, which take many paths: what they take, and whether they end."""

from collections.abc import Collection, Sequence

import networkx as nx

from .redirect_rule import GONE, Rule
from .urls import WebUrl


def sparing(rule: Rule, staying: Sequence[WebUrl], served: Collection[str]) -> Rule:
    """Return a pattern that leaves alone its own destination, and the pages that stay."""
    own = [rule.target] if rule.target.host in served and not rule.target.is_pattern else []
    spared = {url for url in (*own, *staying) if rule.source.captured(url) is not None}
    return rule._replace(spared_paths=tuple(sorted(spared.union(rule.spared_paths))))


def endless(patterns: Sequence[Rule], served: Collection[str]) -> set[Rule]:
    """Return the patterns that may send a visitor round and round among patterns.

    One that shortens the path, as from ``/blog/*`` to ``/*``, cannot do so alone.
    """
    onward = nx.DiGraph(
        (rule, other)
        for rule in patterns
        if rule.status != GONE and rule.target.host in served
        for other in patterns
        if _may_lead(rule, other)
    )
    return {
        rule
        for circle in nx.strongly_connected_components(onward)
        for rule in circle
        if (len(circle) > 1 or onward.has_edge(rule, rule)) and not _shortens(rule)
    }


def is_spared(rule: Rule, url: WebUrl) -> bool:
    """Tell whether a pattern leaves a URL alone."""
    return any(url.plain_path.rstrip("/") == s.plain_path.rstrip("/") for s in rule.spared_paths)


def _may_lead(rule: Rule, other: Rule) -> bool:
    """Tell whether `other` may take a visitor whom `rule` has sent on."""
    if other.source.host not in ("", rule.target.host) and rule.target.host:
        return False
    source = other.source._replace(host="")
    if not rule.target.is_pattern:
        return source.captured(rule.target) is not None and not is_spared(other, rule.target)
    (start, end), (before, after) = rule.target.around_star, source.around_star
    can_begin = start.startswith(before) or before.startswith(start)
    return can_begin and (end.endswith(after) or after.endswith(end))


def _shortens(rule: Rule) -> bool:
    return rule.target.is_pattern and len(rule.target.plain_path) < len(rule.source.plain_path)
