"""Mapping old URLs to new ones, for a site migration."""

import re
from typing import Any, NamedTuple

import networkx as nx
import numpy as np
import pandas as pd

from ..._graph.arrays import SOURCES, folding_of, node_url, source_files
from ..._graph.pages import Pages, only_linked
from ..._graph.values import is_number, present
from ..._io.metrics import is_additive
from ..._io.read import read
from ..._io.source_rows import OTHER_SPELLINGS, URL_AS_TYPED
from ..._support.credentials import scrubbed
from ..._support.errors import InputError, counted, warn
from ..._text.column_labels import plain_name
from .ranking import SURE, Ranking, rank
from .responses import Responses, last_stop
from .sites import Sites

_CLICKS = re.compile("clic|cliq|klic?k|tıkla|клики|クリック|点击|클릭")


class _Match(NamedTuple):
    new: str | None
    score: float
    alternative: str | None
    alternative_score: float
    status: str
    reason: str

    @classmethod
    def certain(cls, new: str, status: str, reason: str) -> "_Match":
        """Return a match that the input states, and that therefore has no alternative."""
        return cls(new, 1.0, None, 0.0, status, reason)


def match_urls(
    old: Any, new: Any, *, threshold: float = 0.5, threads: int | None = None
) -> pd.DataFrame:
    """Find the new page that each old page became.

    Pages are compared by the words of their URLs and titles, by their ``text`` and ``embedding``
    where both sites have them, and by where the other pages of their folder went. Images and
    scripts are never matched to pages. A new URL that is only the target of a link is no match.

    Parameters
    ----------
    old, new : list of URLs, networkx graph, DataFrame or path
    threshold : float
        The lowest score that counts as a match.
    threads : int, optional
        By default, one for each core.

    Returns
    -------
    pandas.DataFrame
        A row for each old URL as it was typed: ``old``, ``new`` (None for no match), the best
        ``score`` from 0 to 1, the best candidate not taken as ``alternative`` with its
        ``alternative_score``, a ``status``, and the ``reason`` in a few words. Totals such as
        clicks follow, and then the busiest pages come first. The status is one of:

        - ``unchanged``: the new site has the same URL.
        - ``known``: a crawl already holds a permanent redirect (301 or 308).
        - ``sure``: the score is 0.9 or more.
        - ``review``: a likely match, for a person to check.
        - ``parent``: only the page of its section survives.
        - ``none``: no candidate reaches `threshold`.

    See Also
    --------
    write_redirects

    Examples
    --------
    >>> import webgraph_cluster as wc
    >>> old = ["https://example.com/vitamin-c", "https://example.com/zzz"]
    >>> new = ["https://example.com/vitamin-d", "https://example.com/shop/vitamin-c"]
    >>> wc.match_urls(old, new)["new"].tolist()
    ['https://example.com/shop/vitamin-c', None]
    """
    if not 0 <= threshold <= 1:
        raise InputError(f"threshold must lie between 0 and 1, not {threshold!r}.")
    before, after = _graph(old), _graph(new)
    table = _table(before, _matches(before, after, threshold, threads))
    table.attrs[SOURCES] = source_files(before) + source_files(after)
    return table


def _graph(source: Any) -> nx.Graph:
    if isinstance(source, nx.Graph):
        return source
    if isinstance(source, list | tuple | set) and not source:
        return nx.DiGraph()
    # Old URLs may be errors by now, and on either site a page may redirect for the time being.
    return read(source, keep_non_pages=True)


def _matches(
    before: nx.Graph, after: nx.Graph, threshold: float, threads: int | None
) -> dict[Any, _Match]:
    """Return the match of each old node, and of each redirect that reading left out."""
    old, new = Pages.of(before, links=False), Pages.of(after, links=False)
    for pages in (old, new):
        pages.require_urls("match_urls")
    was, now = Responses(before), Responses(after)
    new = _possible_targets(old, new, after, was=was, now=now)
    live = {url: column for column, url in enumerate(new.exact_urls)}
    typed = [after.nodes[node].get(URL_AS_TYPED, node) for node in new.nodes]
    redirects, fold = was.redirects | now.redirects, folding_of(after)
    ends = {url: fold(end) for url in redirects if (end := last_stop(url, redirects, live))}
    # A redirect to an error is no answer, so its page is matched like any other.
    ends = {u: e for u, e in ends.items() if e in live or not (e in was.gone or e in now.gone)}
    known = np.array([live.get(ends.get(url, ""), -1) for url in old.exact_urls], int)
    ranking = rank(Sites(old, new, was.assets | now.assets), known, threads)
    guesses = {
        url: _guess(ranking, row, typed, threshold, is_unchanged=url in live)
        for row, url in enumerate(old.exact_urls)
    }

    def match(url: str) -> _Match:
        if url not in ends:
            return guesses.get(url) or _Match.certain(typed[live[url]], "unchanged", "same URL")
        end = ends[url]
        if end in live:
            return _Match.certain(typed[live[end]], "known", "redirects already")
        if end not in guesses:
            return _Match.certain(end, "known", "redirects already")
        # It leads to an old page that the new site lacks, and so goes where that page goes.
        if guesses[end].new:
            return guesses[end]
        return _Match.certain(end, "review", "redirects to a page that is gone")

    matches = {node: match(url) for node, url in zip(old.nodes, old.exact_urls, strict=True)}
    for url in sorted(was.redirects.keys() - guesses.keys()):
        # A view shares its graph's redirects, and shows those that lead to its own pages.
        is_shown = not nx.is_frozen(before) or last_stop(url, was.redirects, ()) in guesses
        if is_shown and (url in ends or url in live):
            matches[url] = match(url)
        elif is_shown:
            matches[url] = _Match(None, 0.0, None, 0.0, "none", "redirects to nowhere")
    return matches


def _possible_targets(
    old: Pages, new: Pages, after: nx.Graph, *, was: Responses, now: Responses
) -> Pages:
    """Return the new pages that a redirect may lead to."""
    # A redirect should lead to the canonical page, but a copy that was there before is unchanged.
    # A site on which most pages are copies is a staging site, whose canonicals name the live one.
    copies = now.copies.difference(old.exact_urls) if 2 * len(now.copies) < len(new) else set()
    # A link may be broken, and then its target would pass for an unchanged page.
    unproven = set(map(node_url, only_linked(after))) - now.gone
    if in_doubt := (unproven - now.assets - was.assets).intersection(old.exact_urls):
        warn(
            f"The new site links to {counted(len(in_doubt), 'old URL')} that it is not known to "
            f"have, such as {min(in_doubt)}. They count as gone. If they exist, add its sitemap."
        )
    unwanted = now.gone | copies | unproven
    return new.take(np.flatnonzero([url not in unwanted for url in new.exact_urls]))


def _guess(
    ranking: Ranking, row: int, typed: list[str], threshold: float, *, is_unchanged: bool
) -> _Match:
    first, second = (typed[column] if column >= 0 else None for column in ranking.best[row])
    high, low = ranking.scores[row]
    if first is None or high < threshold:
        return _Match(None, high, first, high, "none", "nothing is alike enough")
    status = "parent" if ranking.is_section[row] else "sure" if high >= SURE else "review"
    if is_unchanged:
        return _Match(first, high, second, low, "unchanged", "same URL")
    return _Match(first, high, second, low, status, ranking.reasons[row])


def _table(before: nx.Graph, matches: dict[Any, _Match]) -> pd.DataFrame:
    totals, rows = _total_names(before), []
    for node in sorted(matches, key=node_url):
        page = before.nodes.get(node, {})
        counts = [n if is_number(n := present(page.get(name))) else None for name in totals]
        rows.append((page.get(URL_AS_TYPED, node), *matches[node], *counts))
        # Only the first spelling bears the page's totals, so that the column adds up.
        for spelling in page.get(OTHER_SPELLINGS, "").splitlines():
            rows.append((spelling, *matches[node], *[0] * len(totals)))
    table = pd.DataFrame(scrubbed(rows), columns=["old", *_Match._fields, *totals], dtype=object)
    table = table.astype({"score": float, "alternative_score": float})
    for name in totals:
        table[name] = pd.to_numeric(table[name].where(table[name].notna(), 0))
    if totals:
        table = table.sort_values(totals, ascending=False, kind="stable", ignore_index=True)
    return table


def _total_names(G: nx.Graph) -> list[str]:
    """Return the attributes that count traffic, clicks first."""
    names = {name for _, page in G.nodes(data=True) for name in page if isinstance(name, str)}
    totals = [
        name
        for name in filter(is_additive, names)
        if any(is_number(present(value)) for _, value in G.nodes(data=name))
    ]
    return sorted(totals, key=lambda name: (not _CLICKS.search(plain_name(name)), name))
