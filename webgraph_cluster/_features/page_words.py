"""The words of pages, counted once for both clustering and naming."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy import sparse

from .._graph.pages import Pages
from .._support.matrices import renumbering, unit_rows
from .._text.counts import count_terms
from .._text.words import stop_words
from .._urls.terms import is_readable
from .tfidf import document_frequency, inverse_document_frequency
from .tokenizer import CURRENT_TOKENIZER, Tokenizer

# A word of the running text says less about a page than one of its title or URL.
_TEXT_PROMINENCE = 0.5


class Counts(NamedTuple):
    """How often each page holds each term."""

    terms: list[str]
    counts: sparse.csr_array


class PageWords:
    """The words of pages' URLs, titles and text, each counted on first use."""

    def __init__(self, pages: Pages, tokenizer: Tokenizer = CURRENT_TOKENIZER) -> None:
        self.pages, self.tokenizer = pages, tokenizer

    @cached_property
    def url(self) -> Counts:
        return self._count("url", self.pages.urls)

    @cached_property
    def title(self) -> Counts:
        return self._count("title", self.pages.titles)

    @cached_property
    def text(self) -> Counts:
        return self._count("text", self.pages.texts)

    def _count(self, signal: str, contents: Sequence[str]) -> Counts:
        split = self.tokenizer.tokens
        return Counts(
            *count_terms(split(signal, content) if content else () for content in contents)
        )

    def passages(self) -> list[str]:
        """Return what a sentence model reads of each page."""
        pages = self.pages
        return list(map(self.tokenizer.passage, pages.urls, pages.titles, pages.texts))

    def readable(self, *, with_urls: bool = True) -> Counts:
        """Return whole words fit to show: 1 in a page's title or URL, less in its text alone."""
        dropped = stop_words()
        sources = [(self.title, 1.0, dropped), (self.text, _TEXT_PROMINENCE, dropped)]
        if with_urls:
            script_folder = {"bin"} if "cgi" in self.url.terms else set()
            sources.append((self.url, 1.0, (dropped - {"about"}) | script_folder))
        kept = [
            {term for term in table.terms if is_readable(term) and term not in unwanted}
            for table, _, unwanted in sources
        ]
        terms = sorted(set().union(*kept))
        column_of = {term: column for column, term in enumerate(terms)}
        found = sparse.csr_array((len(self.pages), len(terms)), dtype=np.float32)
        for (table, prominence, _), wanted in zip(sources, kept, strict=True):
            columns = np.array([column_of[t] if t in wanted else -1 for t in table.terms], np.int64)
            present = table.counts @ renumbering(columns, len(terms))
            present.data[:] = prominence
            found = found.maximum(present)
        return Counts(terms, found)


def word_scores(pages: Pages, *, with_urls: bool) -> dict[str, float]:
    """Return each whole word's TF-IDF, summed over the pages."""
    terms, found = PageWords(pages).readable(with_urls=with_urls)
    idf = inverse_document_frequency(document_frequency(found), len(pages), "one")
    found.data *= idf[found.indices]
    return dict(zip(terms, unit_rows(found).sum(axis=0).tolist(), strict=True))
