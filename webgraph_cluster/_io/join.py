"""Joining what sources say into one graph, with one node a page and one edge a link."""

import gc
import itertools
import re
from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import networkx as nx
import numpy as np
import pandas as pd

from .._graph.arrays import LINK, SIMILARITY, folding_of
from .._graph.values import is_number
from .._support.credentials import without_credentials
from .._support.errors import counted, quoted, warn
from .._support.parallel import blocks, progress
from .._text.names import plain_name
from .._urls.identity import MAX_URL_LENGTH, canonical_url
from .batches import OTHER_SPELLINGS, URL_AS_TYPED, Findings, LinkBatch, PageBatch, is_additive

_OTHER_SCHEME = re.compile(
    r"(?:mailto|tel|sms|javascript|data|about|blob):|[a-z][a-z0-9+.-]*://", re.IGNORECASE
)
_WEB = ("http://", "https://", "ftp://")
_MAIN_CONTENT = {"content", "inhalt", "contenu", "contenido", "contenuto", "main"}
_MAX_REDIRECTS = 20


def join(G: nx.Graph, findings: Findings) -> None:
    """Add the findings to `G`, and tell the user once what was skipped or merged."""
    joiner = _Joiner(G, findings)
    with _collector_paused():
        # Tables that key pages by URL go first, since others may refer to their ids.
        for pages in sorted(findings.pages, key=lambda batch: not batch.ids):
            joiner.add_pages(pages)
        for links in findings.links:
            joiner.add_links(links)
    if findings.skipped:
        earlier = G.graph.get("skipped", {})
        G.graph["skipped"] = earlier | {
            reason: earlier.get(reason, 0) + count for reason, count in findings.skipped.items()
        }
        warn(f"Read {counted(len(G), 'page')}. Skipped or merged: {describe_skipped(findings)}.")


def describe_skipped(findings: Findings) -> str:
    """Return the counts by reason, with a first example where one helps."""
    examples = {reason: f" ({example})" for reason, example in findings.examples.items()}
    return "; ".join(f"{r}: {n:,}{examples.get(r, '')}" for r, n in findings.skipped.items())


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Half the time of building a large graph would go on collections that free nothing."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


class _Joiner:
    def __init__(self, G: nx.Graph, findings: Findings) -> None:
        self.G, self.findings, self.fold = G, findings, folding_of(G)
        self.by_id: dict[str, str | None] = {}
        self.listed: dict[str, dict[str, Any]] = {}
        # A user's own graph may spell its nodes in any way.
        self.known = {canonical_url(str(node)) or str(node): node for node in G}

    def add_pages(self, batch: PageBatch) -> None:
        keys = [self._key(typed, batch) for typed in batch.keys]
        for name, key in zip(batch.ids, keys, strict=False):
            if self.by_id.setdefault(name.strip(), key) != key:
                self.findings.skip("ids used twice, whose first page is kept", 1, quoted(name))
        additive = set(filter(is_additive, batch.columns))
        merged: dict[str, dict[str, Any]] = {}
        for key, typed, *values in zip(keys, batch.keys, *batch.columns.values(), strict=True):
            if key is None:
                continue
            given = {n: v for n, v in zip(batch.columns, values, strict=True) if v is not None}
            if typed != key and key != self.by_id.get(typed) and "://" in key:
                given.setdefault(URL_AS_TYPED, without_credentials(typed.strip()))
            if merged.setdefault(key, given) is not given:
                self.findings.skip("repeated pages")
                _merge_page(key, merged[key], given, additive)
        for key, given in merged.items():
            if self.listed.setdefault(key, given) is not given:
                _merge_page(key, self.listed[key], given, set())
        self.G.add_nodes_from((self._node(key), self.listed[key]) for key in merged)

    def add_links(self, batch: LinkBatch) -> None:
        spellings: dict[str, int] = defaultdict(itertools.count().__next__)
        ends = itertools.chain(batch.sources, batch.targets)
        codes = np.fromiter(map(spellings.__getitem__, ends), np.int32, 2 * len(batch.sources))
        keys = [self._link_end(typed, batch) for typed in spellings]
        numbers, distinct = pd.factorize(np.array(keys, object))
        nodes = [self._node(key) for key in distinct]
        self.G.add_nodes_from(nodes)
        sources, targets = numbers[codes].reshape(2, -1)
        del spellings, codes
        valid = (sources >= 0) & (targets >= 0)
        self.findings.skip("links that lost an end", int((~valid).sum()))
        self.findings.skip("self-links", int((valid & (sources == targets)).sum()))
        rows = np.flatnonzero(valid & (sources != targets))
        if batch.columns or not self.G.is_multigraph() or not nx.is_empty(self.G):
            for row in progress(rows.tolist(), "Links"):
                given = {n: c[row] for n, c in batch.columns.items() if c[row] is not None}
                self._add_edge(nodes[sources[row]], nodes[targets[row]], given)
            return
        pairs, counts = np.unique(sources[rows] * len(nodes) + targets[rows], return_counts=True)
        self.findings.skip("repeated links", len(rows) - len(pairs))
        add_edge, by_number = self.G.add_edge, np.fromiter(nodes, object, len(nodes))
        for block in progress(blocks(len(pairs), 65_536), "Links"):
            columns = (*by_number[np.array(np.divmod(pairs[block], len(nodes)))], counts[block])
            for source, target, count in zip(*(c.tolist() for c in columns), strict=True):
                add_edge(source, target, LINK, kind=LINK, count=count)

    def _node(self, key: str) -> Hashable:
        return self.known.get(key, key)

    def _key(self, typed: str, batch: PageBatch | LinkBatch) -> str | None:
        """Return the node for a URL or an id, or count why there is none."""
        url, text = canonical_url(typed), typed.strip()
        if url and url.startswith(_WEB):
            return self.fold(url)
        if text in self.by_id:
            return self.by_id[text]
        if len(text) > MAX_URL_LENGTH:
            reason = f"URLs over {MAX_URL_LENGTH:,} characters"
        elif _OTHER_SCHEME.match(text):
            reason = "addresses of no web page"
        elif text and (batch.allow_ids or text in self.known or text in self.listed):
            return text
        else:
            reason = "values that are no URL" if text else "empty addresses"
            reason = "paths with no base_url" if text.startswith("/") else reason
        self.findings.skip(reason, 1, f"first in {batch.origin}: {quoted(text)}")
        return None

    def _link_end(self, typed: str, batch: LinkBatch) -> str | None:
        """Return the page that a link names, following known redirects."""
        for _ in range(_MAX_REDIRECTS):
            key = self._key(typed, batch)
            if key is None or key in self.listed or key in self.known:
                return key
            url = key if typed == key and key.startswith(_WEB) else canonical_url(typed)
            if url in self.findings.redirects:
                typed = self.findings.redirects[url]
                continue
            if url in self.findings.non_pages:
                return None
            if not url and self.by_id and batch.allow_ids:
                self.findings.skip("ids missing from the page table, kept as ids", 1, quoted(key))
            if url and typed != key and key not in self.G:
                self.G.add_node(key, **{URL_AS_TYPED: without_credentials(typed.strip())})
            return key
        return None

    def _add_edge(self, source: Hashable, target: Hashable, given: dict[str, Any]) -> None:
        if given.get("kind", LINK) not in (LINK, SIMILARITY):
            given["kind_original"] = given.pop("kind")
        kind = given.setdefault("kind", LINK)
        if kind == LINK:
            given.setdefault("count", 1)
        edge = (source, target, kind) if self.G.is_multigraph() else (source, target)
        earlier = self.G.get_edge_data(*edge)
        if earlier is None:
            self.G.add_edge(*edge)
            self.G.get_edge_data(*edge).update(given)
            return
        self.findings.skip("repeated links")
        totals = {
            name: earlier[name] + given[name]
            for name in (("count", "weight") if kind == LINK else ())
            if is_number(earlier.get(name)) and is_number(given.get(name))
        }
        first, second = sorted((earlier, given), key=_prominence, reverse=True)
        earlier.update({**second, **first, **totals, "kind": kind})


def _merge_page(key: str, kept: dict[str, Any], given: dict[str, Any], additive: set[str]) -> None:
    spellings = {page.get(URL_AS_TYPED, key) for page in (kept, given)}
    for page in (kept, given):
        spellings.update(page.get(OTHER_SPELLINGS, "").splitlines())
    for name, value in given.items():
        if name in additive and is_number(value) and is_number(kept.get(name)):
            kept[name] += value
        elif name != URL_AS_TYPED:
            kept.setdefault(name, value)
    spellings.discard(kept.get(URL_AS_TYPED, key))
    if spellings:
        kept[OTHER_SPELLINGS] = "\n".join(sorted(spellings)[:20])


def _prominence(link: Mapping[str, Any]) -> tuple[bool, bool]:
    """Rank the repeats of a link: in the main content first, then those that are followed."""
    named = {plain_name(name): value for name, value in link.items()}
    positions = {str(v).lower() for n, v in named.items() if "posi" in n or "ubicacion" in n}
    followed = named.get("nofollow") is not True and named.get("follow") is not False
    return bool(positions & _MAIN_CONTENT), followed
