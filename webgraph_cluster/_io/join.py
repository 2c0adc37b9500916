"""Joining what sources say into one graph, with one node a page and one edge a link."""

import json
import os
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from itertools import chain
from pathlib import Path
from typing import Any

import networkx as nx
import numpy as np

from .._graph.arrays import (
    KNOWN_REDIRECTS,
    READINGS,
    SKIPPED_CASES,
    STATUSES,
    add_to_record,
    folding_of,
    lines_of,
    record_of,
    source_files,
)
from .._graph.pages import ONLY_LINKED, only_linked
from .._support.credentials import scrubbed, without_credentials
from .._support.errors import counted, either, option, quoted, warn
from .._support.memory import collector_paused
from .._urls.folding import Folding
from .._urls.identity import canonical_url
from .join_links import LinkEnds, LinkJoiner
from .join_pages import PageJoiner
from .metrics import main_count
from .non_pages import ASSETS, ERRORS, UNFETCHED, is_broken
from .resolver import Resolver
from .source_rows import URL_AS_TYPED, Inventory
from .traffic.table import Traffic

# The attribute of a graph that holds each broken link's status and anchor, by "source target".
BROKEN_LINKS = "broken_links"
# A skipped value may itself name a file, as file:///home/ann/a.html and C:\Users\ann\a.html do.
_LOCAL_FOLDER = r"(?:file:|[A-Za-z]:\\)[^'\"]*[/\\]"


def join(G: nx.Graph, inventory: Inventory, *, crawled_only: bool = False) -> Traffic | None:
    """Add the inventory to `G`, tell the user once what was skipped, and return the traffic."""
    # A user's own graph may spell its nodes in any way.
    known = {canonical_url(str(node)) or str(node): node for node in G}
    resolver = Resolver(inventory, folding_of(G), known)
    existing = set(G) - only_linked(G)
    keys_by_source: defaultdict[int, set[str]] = defaultdict(set)

    def node_of(key: str) -> Hashable:
        return known.get(key, key)

    def add_pages(found: Iterable[tuple[str, Mapping[str, Any]]]) -> None:
        # networkx tells a node from a pair by catching an error, so bare nodes are quicker.
        G.add_nodes_from((node_of(key), given) if given else node_of(key) for key, given in found)

    with collector_paused():
        pages = PageJoiner(resolver, keys_by_source)
        # Tables that key pages by URL go first, since others may refer to their ids.
        for batch in sorted(inventory.pages, key=lambda batch: not batch.ids):
            pages.add(batch)
        add_pages(pages.pages())
        if pages.traffic:
            _record_traffic(G, pages.traffic)
        all_ends = [LinkEnds.of(batch, resolver) for batch in inventory.links]
        crawled = _crawled(pages, all_ends)
        if crawled_only:
            G.remove_nodes_from(pages.only_linked - crawled)
        links = LinkJoiner(G, inventory, node_of)
        broken: list[tuple[str, str, int, str]] = []
        for ends in all_ends:
            if len(inventory.source_names) > 1:
                keys_by_source[ends.batch.source].update(filter(None, ends.keys))
            broken += _broken_links(ends, inventory)
            rows, places = _kept_links(ends, inventory, crawled if crawled_only else None)
            add_pages(_new_pages(G, ends, places, resolver, node_of).items())
            links.add(ends, rows)
        links.finish()
    _record_redirects(G, inventory)
    _record_errors(G, inventory, broken)
    _note_unjoined_sources(inventory, keys_by_source)
    existing.update(map(node_of, crawled))
    # A crawler asks for other sites' pages too, and so knows that they exist without crawling them.
    answered = {node_of(key) for ends in all_ends for key in ends.answered_keys() if key}
    uncrawled = set(G) - existing
    store_lines(G, ONLY_LINKED, sorted(u for u in map(str, uncrawled - answered) if "://" in u))
    is_crawl = any(ends.batch.is_crawl for ends in all_ends) or inventory.fetched
    if is_crawl and (n_new := len(uncrawled.difference(known.values()))):
        inventory.notes.append(
            f"{n_new:,} of the pages were never crawled, and are known only as targets of "
            f"links. {either('crawled_only=True', '--crawled-only')} leaves them out."
        )
    _record_and_warn(G, inventory)
    return pages.traffic


def describe_skipped(inventory: Inventory) -> str:
    """Return the counts by reason, with a first example where one helps."""
    examples = {reason: f" ({example})" for reason, example in inventory.examples.items()}
    return "; ".join(
        f"{r}: {round(n, 2):,}{examples.get(r, '')}" for r, n in inventory.skipped.items()
    )


def _record_traffic(G: nx.Graph, traffic: Traffic) -> None:
    """Store which count the pages are sorted by, and a description of each file of traffic."""
    counts = (name for headings in traffic.rows["headings"].unique() for name in headings.counts)
    if count := main_count(list(dict.fromkeys(counts))):
        G.graph["traffic_column"] = count
    if files := traffic.files():
        G.graph["traffic"] = json.dumps(files)


def _record_errors(
    G: nx.Graph, inventory: Inventory, broken: list[tuple[str, str, int, str]]
) -> None:
    """Store the broken links, and the statuses of the URLs that did not become pages."""
    if broken:
        record = {f"{source} {target}": rest for source, target, *rest in sorted(broken)}
        add_to_record(G, BROKEN_LINKS, record)
    if statuses := {url: code for url, code in sorted(inventory.statuses.items()) if url not in G}:
        add_to_record(G, STATUSES, statuses)


def _record_redirects(G: nx.Graph, inventory: Inventory) -> None:
    """Store where pages have moved, for `match_urls`, unless another response was the page itself.

    A redirect that is temporary, or whose status no source gives, may lead to a login or a basket.
    """
    found = {
        url: destination
        for url, typed in sorted(inventory.redirects.items())
        if inventory.permanent.get(url)
        and not (url in inventory.fetched and url in inventory.non_pages)
        and (destination := canonical_url(typed))
    }
    # An error at the end of a redirect leads nowhere.
    found |= {
        url: ""
        for url in found.values()
        if inventory.non_pages.get(url) in (ERRORS, UNFETCHED) and url not in inventory.fetched
    }
    if found:
        add_to_record(G, KNOWN_REDIRECTS, found)


def _crawled(pages: PageJoiner, all_ends: list[LinkEnds]) -> set[Any]:
    """Return the pages that these sources know as more than the target of a link."""
    sources = (ends.source_keys() for ends in all_ends)
    return (pages.rows.keys() - pages.only_linked).union(pages.resolver.live, *sources)


def store_lines(G: nx.Graph, name: str, lines: Sequence[Any]) -> None:
    """Store a list as an attribute of the graph, one item to a line, or remove it if empty."""
    G.graph.pop(name, None)
    if lines:
        G.graph[name] = "\n".join(map(str, lines))


def _broken_links(ends: LinkEnds, inventory: Inventory) -> list[tuple[str, str, int, str]]:
    """Return the source, target, status and anchor of each link that ends in an error."""
    errors = {}
    for place in np.flatnonzero([key is None for key in ends.keys]).tolist():
        url, seen = canonical_url(ends.spellings[place]), set()
        target = url
        while url in inventory.redirects and url not in seen:
            seen.add(url)
            url = canonical_url(inventory.redirects[url])
        if target and is_broken(status := inventory.statuses.get(url or "", 0)):
            errors[place] = target, status
    anchors = ends.batch.columns.get("anchor")
    return [
        (source, *errors[ends.targets[row]], str(anchors[row] or "") if anchors else "")
        for row in np.flatnonzero(np.isin(ends.targets, list(errors))).tolist()
        if (source := ends.keys[ends.sources[row]])
    ]


def _kept_links(
    ends: LinkEnds, inventory: Inventory, crawled: set[Any] | None
) -> tuple[np.ndarray, np.ndarray]:
    """Return the rows that are links between pages, and the indices of the addresses kept."""
    is_page = np.array([key is not None for key in ends.keys], bool)
    is_asset = ends.assets(inventory.fetched)
    inventory.skip(f"links to {ASSETS}", int(is_asset[ends.targets].sum()))
    has_ends = is_page[ends.sources] & is_page[ends.targets]
    inventory.skip("links that lost an end", int((~has_ends & ~is_asset[ends.targets]).sum()))
    is_page &= ~is_asset
    if crawled is not None:
        is_outside = is_page & np.array([key not in crawled for key in ends.keys], bool)
        inventory.skip(
            "links to pages that were never crawled", int(is_outside[ends.targets].sum())
        )
        is_page &= ~is_outside
    return np.flatnonzero(is_page[ends.sources] & is_page[ends.targets]), np.flatnonzero(is_page)


def _new_pages(
    G: nx.Graph,
    ends: LinkEnds,
    places: np.ndarray,
    resolver: Resolver,
    node_of: Callable[[str], Hashable],
) -> dict[str, dict[str, str]]:
    """Return the pages that only links name, each with its first spelling."""
    found: dict[str, dict[str, str]] = {}
    for place in places.tolist():
        key, typed = str(ends.keys[place]), ends.spellings[place]
        if key in found or node_of(key) in G:
            continue
        found[key] = {}
        url = key if typed == key and "://" in key else canonical_url(typed)
        if url and typed != key and resolver.fold(url) == key:
            found[key][URL_AS_TYPED] = without_credentials(typed.strip())
        elif not url and resolver.by_id and ends.batch.allow_ids:
            resolver.inventory.skip("ids missing from the page table, kept as ids", 1, quoted(key))
    return found


def _note_unjoined_sources(inventory: Inventory, keys_by_source: Mapping[int, set[str]]) -> None:
    """Say so if a source has no page in common with any other, and what would join them."""
    if len(keys_by_source) < 2:
        return
    n_sources = Counter(chain.from_iterable(keys_by_source.values()))
    alone = {n: keys for n, keys in keys_by_source.items() if all(n_sources[k] == 1 for k in keys)}
    if not alone:
        return
    fold, hint = Folding.of(True, None), ""
    folded = Counter(key for keys in keys_by_source.values() for key in {fold(k) for k in keys})
    if any(key.startswith("/") for keys in alone.values() for key in keys):
        hint = f" Bare paths need the site's address: give it with {option('base_url')}."
    elif any(folded[fold(key)] > 1 for keys in alone.values() for key in keys):
        remedy = either("fold=True", "--fold all")
        hint = f" Their URLs differ only in small ways, which {remedy} joins."
    names = ", ".join(inventory.source_names[source] for source in sorted(alone)[:10])
    inventory.notes.append(f"Nothing joined: no page of {names} is in any other source.{hint}")


def _without_folders(lines: list[str], paths: list[str]) -> list[str]:
    """Remove local folders from the paths in these lines, since reports show them to others."""
    folders = {folder for path in paths for folder in Path(path).expanduser().parents}
    starts = {os.path.join(folder, "") for folder in folders if folder.name}
    longest_first = sorted(map(re.escape, starts), key=len, reverse=True)
    pattern = re.compile(rf"(?<![^\s'\"(])(?:{'|'.join([_LOCAL_FOLDER, *longest_first])})")
    return [pattern.sub("", line) for line in lines]


def _record_and_warn(G: nx.Graph, inventory: Inventory) -> None:
    """Store on the graph what was skipped and which columns were used, and give one warning."""
    told = [*inventory.traffic_notes, *inventory.notes]
    paths = [*inventory.source_names, *source_files(G)]
    if inventory.traffic_notes:
        kept = _without_folders(inventory.traffic_notes, paths)
        notes = dict.fromkeys([*lines_of(G.graph.get("notes")), *kept])
        G.graph["notes"] = "\n".join(notes)
    if inventory.skipped:
        earlier = record_of(G, "skipped")
        counts = {r: round(earlier.get(r, 0) + count, 6) for r, count in inventory.skipped.items()}
        add_to_record(G, "skipped", counts)
        cases = {
            r: _without_folders(scrubbed(found), paths) for r, found in inventory.cases.items()
        }
        add_to_record(G, SKIPPED_CASES, cases | record_of(G, SKIPPED_CASES))
        told.insert(0, f"Skipped or merged: {describe_skipped(inventory)}.")
    if inventory.readings:
        G.graph[READINGS] = "; ".join(inventory.readings[:5])
        if len(inventory.readings) > 5:
            G.graph[READINGS] += f"; and {len(inventory.readings) - 5:,} more"
        if told:
            # The command prints this line itself, whether or not there is a warning.
            told.append(either(f"Taken from {G.graph[READINGS]}.", ""))
    if told:
        warn(" ".join([f"Read {counted(len(G), 'page')}.", *told]))
