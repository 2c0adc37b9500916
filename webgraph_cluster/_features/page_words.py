"""Counts of the words on pages, made once and shared by features and names."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from .._graph.pages import Pages
from .._text.languages import (
    ENGLISH,
    OPENING_LENGTH,
    corpus_languages,
    is_plain_english,
    page_languages,
)
from .._urls.terms import address_words, host_and_rest, is_readable
from .tokenizer import count_tokens

_PATH_SAMPLE = 200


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
        # For each signal, a model's terms and the `token_table` for them, which explaining reuses.
        self.token_tables: dict[str, tuple[pd.Index, Counts, sparse.csr_array]] = {}

    @cached_property
    def _openings(self) -> list[str]:
        pages = zip(self.pages.headings, self.pages.texts, self.pages.anchors, strict=True)
        return [
            (f"{title} {text[:OPENING_LENGTH]}".strip() or anchors)[:OPENING_LENGTH]
            if title or text or anchors
            else ""
            for title, text, anchors in pages
        ]

    @cached_property
    def languages(self) -> Sequence[str]:
        """Those that were given, or else those that the pages are in."""
        if self._languages:
            return self._languages
        return ENGLISH if is_plain_english(self.pages.texts) else corpus_languages(self._openings)

    @cached_property
    def language_of(self) -> np.ndarray:
        """Each page's place in `languages`."""
        return page_languages(self._openings, self.languages)

    @cached_property
    def url(self) -> Counts:
        return self._count("url", self.pages.urls)

    @cached_property
    def title(self) -> Counts:
        return self._count("title", self.pages.headings)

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
