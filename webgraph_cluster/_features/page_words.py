"""The words of pages, counted once for both clustering and naming."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from functools import cached_property
from itertools import compress
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from .._graph.pages import Pages
from .._support.matrices import unit_rows
from .._text.counts import count_terms, on_common_terms, over_terms
from .._text.languages import OPENING_LENGTH, corpus_languages, page_languages, stop_words
from .._urls.terms import address_words, host_and_rest, is_readable
from .tfidf import document_frequency, inverse_document_frequency
from .tokenizer import count_tokens

# A word of the running text says less about a page than one of its title or URL.
_TEXT_PROMINENCE = 0.5
_HOST_PROMINENCE = 0.4
_PATH_SAMPLE = 200
# Chatty titles are full of these. They are no stop words, yet name no topic.
_FILLERS = frozenset(
    "just like really finally actually think thought got did does going want know using "  # noqa: SIM905
    "today yesterday".split()
)
_HIRAGANA = re.compile("[ぁ-ゟ]{1,3}")


class Counts(NamedTuple):
    """How often each page holds each term."""

    terms: list[str]
    counts: sparse.csr_array


class PageWords:
    """The words of pages' URLs, titles and text, each counted on first use."""

    def __init__(
        self,
        pages: Pages,
        languages: Sequence[str] | None = None,
    ) -> None:
        self.pages, self._languages = pages, languages

    @cached_property
    def _openings(self) -> list[str]:
        pages = zip(self.pages.titles, self.pages.texts, self.pages.anchors, strict=True)
        return [
            (f"{title} {text[:OPENING_LENGTH]}".strip() or anchors)[:OPENING_LENGTH]
            if title or text or anchors
            else ""
            for title, text, anchors in pages
        ]

    @cached_property
    def languages(self) -> Sequence[str]:
        """Those that were given, or else those that the pages are in."""
        return self._languages or corpus_languages(self._openings)

    @cached_property
    def language_of(self) -> np.ndarray:
        """Each page's place in `languages`."""
        return page_languages(self._openings, self.languages)

    @cached_property
    def url(self) -> Counts:
        return self._count("url", self.pages.urls)

    @cached_property
    def title(self) -> Counts:
        return self._count("title", self.pages.titles)

    @cached_property
    def text(self) -> Counts:
        return self._count("text", self.pages.texts)

    @cached_property
    def anchors(self) -> Counts:
        return self._count("anchors", self.pages.anchors)

    def _count(self, signal: str, contents: Sequence[str]) -> Counts:
        return Counts(*count_tokens(signal, contents))

    @cached_property
    def spoken(self) -> Sequence[str]:
        """The pages' languages or, for bare URLs, those of their paths."""
        if any(self._openings):
            return self.languages
        # One path is too short to tell a language, but many together are not.
        urls = self.pages.urls[:: len(self.pages) // _PATH_SAMPLE + 1]
        paths = (word for url in urls for word in address_words(host_and_rest(url)[1]))
        return corpus_languages([" ".join(filter(is_readable, paths))])

    @cached_property
    def unfit_for_names(self) -> frozenset[str]:
        """The stop words of the pages' languages, and fillers."""
        return _FILLERS.union(*map(stop_words, self.spoken))

    def is_showable(self, word: str) -> bool:
        """Tell a word that may stand in a name from an id, a stop word or a Japanese ending."""
        return (
            is_readable(word) and word not in self.unfit_for_names and not _HIRAGANA.fullmatch(word)
        )

    def readable(self, *, with_urls: bool = True) -> Counts:
        """Return whole words fit to show: 1 in a page's title or URL, less in its text alone."""
        sources = [(self.title, 1.0), (self.text, _TEXT_PROMINENCE)]
        if with_urls:
            sources += [(self.url, 1.0), (self.anchors, _TEXT_PROMINENCE)]
        terms, parts = on_common_terms([self._showable(table) for table, _ in sources])
        found = sparse.csr_array((len(self.pages), len(terms)), dtype=np.float32)
        for part, (_, prominence) in zip(parts, sources, strict=True):
            if part.nnz:
                found = found.maximum(part.sign() * np.float32(prominence))
        return Counts(terms, found)

    def _showable(self, table: Counts) -> Counts:
        # Folders sort before all words, and may be half of all tokens.
        first = bisect_left(table.terms, "0")
        is_kept = list(map(self.is_showable, table.terms[first:]))
        terms = list(compress(table.terms[first:], is_kept))
        return Counts(terms, table.counts[:, first + np.flatnonzero(is_kept)])

    @cached_property
    def for_names(self) -> Counts:
        """As `readable`, with less for a host's words: they tell who wrote a page, not what."""
        terms, found = self.readable()
        rows, hosts = pd.factorize(np.array([host_and_rest(u)[0] for u in self.pages.urls], object))
        words, counts = count_terms(address_words(host) for host in hosts)
        in_host = over_terms(counts, words, terms).sign()[rows]
        return Counts(terms, found - (1 - _HOST_PROMINENCE) * found.multiply(in_host))


def word_scores(pages: Pages, *, with_urls: bool) -> dict[str, float]:
    """Return each whole word's TF-IDF, summed over the pages."""
    terms, found = PageWords(pages).readable(with_urls=with_urls)
    idf = inverse_document_frequency(document_frequency(found), len(pages), "one")
    found.data *= idf[found.indices]
    return dict(zip(terms, unit_rows(found).sum(axis=0).tolist(), strict=True))
