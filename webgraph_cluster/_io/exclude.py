"""Leaving out the pages that match the user's patterns."""

import json
from collections.abc import Collection, Iterable, Mapping

import networkx as nx

from .._graph.arrays import (
    EXCLUDED_PAGES,
    KNOWN_REDIRECTS,
    LINKED_FROM_EXCLUDED,
    SKIPPED_CASES,
    STATUSES,
    Node,
    add_to_record,
    folding_of,
    in_order,
    lines_of,
    node_url,
    record_of,
)
from .._graph.pages import ONLY_LINKED
from .._graph.views import link_view
from .._support.errors import InputError, counted, option, quoted, warn
from .._support.masking import masked
from .._urls.patterns import UrlPattern, address_of
from .join import BROKEN_LINKS, store_lines
from .source_rows import Inventory


def read_patterns(exclude: str | Collection[str] | None) -> dict[str, UrlPattern]:
    """Check the option `exclude`, and return each pattern by what was typed."""
    if exclude is None:
        return {}
    listed = [exclude] if isinstance(exclude, str) or not isinstance(exclude, Iterable) else exclude
    patterns = [(typed, UrlPattern.typed(typed)) for typed in listed]
    return dict(patterns)


def exclude_pages(G: nx.Graph, patterns: Mapping[str, UrlPattern]) -> None:
    """Remove the pages that match, with their links, and tell the user."""
    statuses, redirects = record_of(G, STATUSES), record_of(G, KNOWN_REDIRECTS)
    found = _matches({*G, *statuses, *redirects}, patterns, "slash" in folding_of(G).rules)
    matched = set().union(*found.values())
    excluded = matched.intersection(G)
    if len(excluded) == len(G):
        raise InputError(f"{option('exclude')} leaves out every page. Give narrower patterns.")
    links = link_view(G)
    lost = {*links.in_edges(excluded), *links.out_edges(excluded)}
    targets = {target for _, target in lost} - excluded
    cut_off = [page for page in targets if excluded.issuperset(links.predecessors(page))]
    G.remove_nodes_from(excluded)

    store_lines(G, LINKED_FROM_EXCLUDED, in_order(cut_off))
    store_lines(G, ONLY_LINKED, [url for url in lines_of(G.graph.get(ONLY_LINKED)) if url in G])
    _drop_entries(G, STATUSES, matched)
    # A redirect of another page may pass through an excluded address.
    _drop_entries(G, KNOWN_REDIRECTS, matched.difference(redirects.values()))
    broken = record_of(G, BROKEN_LINKS)
    _drop_entries(G, BROKEN_LINKS, {pair for pair in broken if matched.intersection(pair.split())})
    _tell(G, excluded, len(lost), [typed for typed, pages in found.items() if not pages])


def _matches(
    nodes: set[Node], patterns: Mapping[str, UrlPattern], folds_slash: bool
) -> dict[str, set[Node]]:
    """Return the nodes that each pattern matches. A bare path is an address with no host."""
    urls = ((node, node_url(node)) for node in nodes)
    addresses = [(node, address_of(url) if url else str(node)) for node, url in urls]
    if folds_slash:
        parts = [(node, *address.partition("?")) for node, address in addresses]
        addresses += [
            (node, f"{path.rstrip('/')}/{mark}{rest}") for node, path, mark, rest in parts
        ]
    return {
        typed: {node for node, address in addresses if pattern.matches(address)}
        for typed, pattern in patterns.items()
    }


def _drop_entries(G: nx.Graph, name: str, keys: Collection[Node]) -> None:
    if record := record_of(G, name):
        G.graph[name] = json.dumps({key: record[key] for key in record if key not in keys})


def _tell(G: nx.Graph, excluded: set[Node], n_links: int, unmatched: list[str]) -> None:
    told = []
    if excluded:
        inventory = Inventory()
        for page in in_order(excluded):
            inventory.skip(EXCLUDED_PAGES, 1, masked(str(page)))
        inventory.skip("links of excluded pages", n_links)
        add_to_record(G, "skipped", inventory.skipped)
        add_to_record(G, SKIPPED_CASES, inventory.cases)
        told.append(
            f"Excluded {counted(len(excluded), 'page')} and {counted(n_links, 'link')}, "
            f"which leaves {counted(len(G), 'page')}."
        )
    if unmatched:
        told.append(
            f"No page matches {', '.join(map(quoted, unmatched))} of {option('exclude')}. "
            "A pattern must fit a whole URL, as '/tag/**' and 'blog.example.com/**' do."
        )
    if told:
        warn(" ".join(told))
