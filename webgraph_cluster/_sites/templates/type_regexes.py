"""From the templates of paths and queries to an ordered list of regular expressions."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import networkx as nx
import numpy as np

from ..._results.regexes import first_matches, path_regex
from ..._support.matrices import rows_by_label
from .addresses import Address, addresses_by_site
from .paths import PathTemplate, path_templates
from .queries import query_templates
from .tokens import ANY, ANY_FOLDERS, Token, either_of, escaped, fixed

# A template needs one page in this many, which bounds their number and so the time to match.
_RAREST = 2_000
# A template of wildcards alone says little, and a few pages that match it are one-offs.
_LEAST_WITHOUT_WORDS = 10


class Rule(NamedTuple):
    """A template as a person reads it, and as a regular expression for whole URLs."""

    site: str
    pattern: str
    regex: str


def learn_rules(urls: Sequence[str], min_size: int) -> tuple[list[Rule], np.ndarray]:
    """Return rules in order, and the first that each URL matches, or -1."""
    least, sites = max(min_size, len(urls) // _RAREST), addresses_by_site(urls)
    sites = {site: addresses for site, addresses in sites.items() if len(addresses) >= least}
    rules = [
        rule
        for site in sorted(sites, key=lambda site: (not site.is_fixed, site))
        for rule in _site_rules(site, sites[site], least, shows_host=len(sites) > 1)
    ]
    while True:
        labels = first_matches([rule.regex for rule in rules], urls)
        sizes = np.bincount(labels[labels >= 0], minlength=len(rules))
        if (sizes >= min_size).all():
            return _largest_first(rules, labels, urls)
        rules = [rule for rule, size in zip(rules, sizes, strict=True) if size >= min_size]


def with_home_page(
    rules: list[Rule], labels: np.ndarray, urls: Sequence[str]
) -> tuple[list[Rule], np.ndarray]:
    """Add a rule for the home page of each site that has others, unless one takes it already."""
    origins = {rule.site: rule.regex.removesuffix(path_regex(rule.regex)[1:]) for rule in rules}
    rules, labels, left = list(rules), labels.copy(), np.flatnonzero(labels < 0)
    for site, origin in origins.items():
        regex = rf"{origin}/?(?:(?:index|default)\.[a-z]{{3,4}})?$"
        is_home = first_matches([regex], [urls[row] for row in left.tolist()]) == 0
        if len(rows := left[is_home]):
            labels[rows], left = len(rules), np.setdiff1d(left, rows)
            rules.append(Rule(site, f"{site}/" if len(origins) > 1 else "/", regex))
    return rules, labels


def with_any_origin(regex: str) -> str:
    """Widen a rule to a missing scheme, capitals in the host, a default port and a fragment."""
    path = path_regex(regex).removeprefix("^")
    host = regex.removeprefix("^https?://").removesuffix(path)
    return f"^(?i:(?:https?://)?{host})(?::(?:80|443))?{path.removesuffix('$')}(?:#.*)?$"


def _site_rules(
    site: Token, addresses: list[Address], least: int, *, shows_host: bool
) -> Iterator[Rule]:
    languages = sorted({address.language for address in addresses} - {""})
    for tokens, found in _joined(list(path_templates(addresses, least))):
        tokens = _narrowed(tokens, found)
        for query, members in query_templates(found, all(t.is_fixed for t in tokens), least):
            is_vague = set(tokens) == {ANY} and not query.is_fixed
            if len(members) < least or (is_vague and len(members) < _LEAST_WITHOUT_WORDS):
                continue
            language = _language_folder({member.language for member in members}, languages)
            pattern = language.pattern + "".join("/" + token.pattern for token in tokens)
            # The regex of ANY_FOLDERS brings its own slash, since it may match nothing.
            path = "".join(t.regex if t == ANY_FOLDERS else "/" + t.regex for t in tokens)
            yield Rule(
                site.pattern,
                (site.pattern if shows_host else "") + (pattern or "/") + query.pattern,
                f"^https?://{site.regex}{language.regex}{path}/?{query.regex}$",
            )


def _joined(templates: list[PathTemplate]) -> list[PathTemplate]:
    """Join a template such as ``/products/*`` with ``/collections/*/products/*``."""
    joined: list[PathTemplate] = []
    places: dict[tuple[Token, ...], int] = {}
    whole = {tokens for tokens, _ in templates if len(tokens) == 2 and tokens[0].is_fixed}
    for template in templates:
        ending = template.tokens[-2:]
        is_reached_through_values = len(template.tokens) > 2 and not template.tokens[-3].is_fixed
        if ending in whole and (template.tokens == ending or is_reached_through_values):
            place = places.setdefault(ending, len(joined))
            if place < len(joined):
                addresses = joined[place].addresses + template.addresses
                joined[place] = PathTemplate((ANY_FOLDERS, *ending), addresses)
                continue
        joined.append(template)
    return joined


def _narrowed(tokens: tuple[Token, ...], addresses: list[Address]) -> tuple[Token, ...]:
    """Put the word in the place of a wildcard that has only one value."""
    narrowed = list(tokens)
    for place, token in enumerate(tokens):
        if token == ANY_FOLDERS:
            folders = {a.segments[place : place + 1 - len(tokens)] for a in addresses}
            if len(folders) == 1:
                narrowed[place : place + 1] = map(fixed, folders.pop())
            break
        if token.pattern[0] == "*" and len(found := {a.segments[place] for a in addresses}) == 1:
            narrowed[place] = fixed(found.pop())
    return tuple(narrowed)


def _language_folder(used: set[str], languages: list[str]) -> Token:
    """Return what stands before the path in the languages that a template's pages are in."""
    if len(used) == 1:
        (code,) = used
        return Token("/" + code, "/" + escaped(code)) if code else Token("", "")
    any_code = "/" + either_of(list(map(escaped, languages)))
    return Token("[/{lang}]", f"(?:{any_code})?") if "" in used else Token("/{lang}", any_code)


def _largest_first(
    rules: list[Rule], labels: np.ndarray, urls: Sequence[str]
) -> tuple[list[Rule], np.ndarray]:
    """Sort the rules by size, but keep each before any that would take its pages."""
    members, before = rows_by_label(labels, len(rules)), nx.empty_graph(len(rules), nx.DiGraph)
    matchers = [re.compile(rule.regex).match for rule in rules]
    for early, rows in enumerate(members):
        own = [urls[row] for row in rows]
        for late in range(early + 1, len(rules)):
            may_overlap = rules[late].site == rules[early].site or rules[late].site[0] == "*"
            if may_overlap and any(map(matchers[late], own)):
                before.add_edge(early, late)
    order = list(nx.lexicographical_topological_sort(before, lambda rule: -len(members[rule])))
    new_labels = np.append(np.argsort(order), -1).astype(np.int64)
    return [rules[rule] for rule in order], new_labels[labels]
