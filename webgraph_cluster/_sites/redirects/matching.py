"""Mapping old URLs to new ones, for a site migration."""

from typing import Any

import networkx as nx
import numpy as np
import pandas as pd
from scipy import sparse

from ..._features.tfidf import document_frequency, inverse_document_frequency
from ..._graph.pages import Pages
from ..._io.batches import OTHER_SPELLINGS, URL_AS_TYPED
from ..._io.read import read
from ..._similarity.measure import BLOCK_ROWS
from ..._support.credentials import scrubbed
from ..._support.errors import InputError
from ..._support.matrices import unit_rows
from ..._support.parallel import blocks, map_threads
from ..._text.counts import count_terms
from ..._text.languages import stem_words
from ..._text.words import words
from ..._urls.terms import PLUMBING, address_words, host_and_rest

# The last segment names the page, and folders change more freely in a migration.
_FOLDER_WEIGHT = 0.5
_HOST_WEIGHT = 0.25
_TITLE_SHARE = 0.5


def match_urls(
    old: Any, new: Any, *, threshold: float = 0.5, threads: int | None = None
) -> pd.DataFrame:
    """Find the new page that each old page became.

    Pages are compared by the words of their paths, rare words and the last segment counting
    most, and by their titles where both have one. Near spellings such as ``boot`` and ``boots``
    match in part; numbers match only whole.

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
        ``score`` from 0 to 1, and the best candidate not taken, as ``alternative`` with its
        ``alternative_score``.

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
    # The old URLs of a finished migration are redirects and errors by now.
    before = old if isinstance(old, nx.Graph) else _graph(old, keep_non_pages=True)
    after = new if isinstance(new, nx.Graph) else _graph(new, keep_non_pages=False)
    sources, targets = Pages.of(before, links=False), Pages.of(after, links=False)
    for pages in (sources, targets):
        pages.require_urls("match_urls")
    best, scores = _two_best(sources, targets, threads)
    spellings = [after.nodes[n].get(URL_AS_TYPED, n) for n in targets.nodes] + [None]
    rows = []
    for node, (first, second), (high, low) in zip(sources.nodes, best, scores, strict=True):
        page = before.nodes[node]
        is_match = first >= 0 and high >= threshold
        found = (first, high, second, low) if is_match else (-1, high, first, high)
        for typed in (page.get(URL_AS_TYPED, node), *page.get(OTHER_SPELLINGS, "").splitlines()):
            rows.append((typed, spellings[found[0]], found[1], spellings[found[2]], found[3]))
    columns = ["old", "new", "score", "alternative", "alternative_score"]
    table = pd.DataFrame(scrubbed(rows), columns=columns, dtype=object)
    return table.astype({"score": float, "alternative_score": float})


def _graph(source: Any, *, keep_non_pages: bool) -> nx.Graph:
    if isinstance(source, list | tuple | set) and not source:
        return nx.DiGraph()
    return read(source, keep_non_pages=keep_non_pages)


def _two_best(old: Pages, new: Pages, threads: int | None) -> tuple[np.ndarray, np.ndarray]:
    """Return each old page's two best candidates, or -1, and their scores."""
    from ..._similarity.top import best_columns
    from ..._support.products import add_products

    best, scores = np.full((len(old), 2), -1), np.zeros((len(old), 2))
    if not len(old) or not len(new):
        return best, scores
    hosts = [{host_and_rest(url)[0] for url in pages.urls} for pages in (old, new)]
    paths = _path_vectors([*old.urls, *new.urls], with_hosts=max(map(len, hosts)) > 1)
    titles = _spelled([[words(title[:300]) for title in (*old.titles, *new.titles)]], [1.0])
    has_title = np.diff(titles.indptr) > 0
    new_paths, new_titles = paths[len(old) :].T.tocsr(), titles[len(old) :].T.tocsr()
    same_address = {_path(url): column for column, url in reversed(list(enumerate(new.urls)))}
    same_address = same_address if max(map(len, hosts)) == 1 else {}
    same_address |= {url: column for column, url in enumerate(new.urls)}

    def search(band: slice) -> None:
        block = np.zeros((band.stop - band.start, len(new)), np.float32)
        add_products(paths[band], new_paths, block)
        if has_title[band].any():
            by_title = np.zeros_like(block)
            add_products(titles[band], new_titles, by_title)
            # A title that agrees lifts a poor path further than one that differs lowers it.
            share = np.where(by_title > block, 1.5 * _TITLE_SHARE, _TITLE_SHARE / 2)
            block += (by_title - block) * share * np.outer(has_title[band], has_title[len(old) :])
        np.minimum(block, 0.999, out=block)
        for row, url in enumerate(old.urls[band]):
            if (column := same_address.get(url, same_address.get(_path(url)))) is not None:
                block[row, column] = 1
        best[band] = best_columns(block, 2, 0.0)
        scores[band] = np.where(best[band] >= 0, np.take_along_axis(block, best[band], 1), 0)

    for _ in map_threads(search, blocks(len(old), BLOCK_ROWS), "Matching", threads):
        pass
    return best, scores.round(3)


def _path(url: str) -> str:
    return "/" + host_and_rest(url)[1]


def _path_vectors(urls: list[str], *, with_hosts: bool) -> sparse.csr_array:
    slugs, folders, hosts = [], [], []
    for url in urls:
        host, rest = host_and_rest(url)
        path, _, query = rest.partition("?")
        levels = [found for level in path.split("/") if (found := _words(level))]
        slug = (levels.pop() if levels else []) + _words(query)
        slugs.append(slug or ["/"])
        folders.append([word for level in levels for word in level])
        hosts.append(_words(host) if with_hosts else [])
    return _spelled([slugs, folders, hosts], [1.0, _FOLDER_WEIGHT, _HOST_WEIGHT])


def _words(address: str) -> list[str]:
    return [word for word in address_words(address) if word not in PLUMBING]


def _spelled(fields: list[list[list[str]]], weights: list[float]) -> sparse.csr_array:
    """Return unit rows in which each word, weighted by IDF, is spread over its spelling."""
    size = len(fields[0])
    found, counts = count_terms(page for field in fields for page in field)
    counts = counts.sign()
    pages = counts[:size] * weights[0]
    for place, weight in enumerate(weights[1:], 1):
        pages = pages.maximum(counts[place * size : (place + 1) * size] * weight)
    pages.data *= inverse_document_frequency(document_frequency(pages), size, "log 2")[
        pages.indices
    ]
    stems = stem_words(found)
    spellings = count_terms(map(_spelling, found, stems))[1]
    return unit_rows(pages @ unit_rows(spellings))


def _spelling(word: str, stem: str) -> list[str]:
    if any(map(str.isdigit, word)) or len(word) < 3:
        return [" " + word]
    marked = f"<{word[:40]}>"
    return [" " + stem] * 2 + [marked[i : i + 3] for i in range(len(marked) - 2)]
