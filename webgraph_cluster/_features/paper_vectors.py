"""The papers' vectors: letter n-grams of URLs, and term frequencies of text."""

from collections.abc import Iterable, Sequence

import numpy as np
from scipy import sparse

from .._graph.pages import Pages
from .._support.errors import PAGE_TABLE_OPTION, InputError, check_count, counted, warn
from .._support.matrices import unit_rows
from .._text.counts import count_terms
from .._text.languages import stems
from .._urls.terms import readable_words
from .._urlsim.definition import URLSim, segment_levels
from .tfidf import document_frequency, inverse_document_frequency, tfidf


def ngram_vectors(urls: Sequence[str], n: int) -> sparse.csr_array:
    """Return the first paper's vectors."""
    return ngram_shares(urls, n)[1]


def ngram_shares(urls: Sequence[str], n: int) -> tuple[list[str], sparse.csr_array]:
    """Return the letter n-grams inside URLs' segments, and each URL's counts scaled to sum to 1."""
    check_count("n", n)
    settings = URLSim()
    segments, counts = count_terms(
        [segment for level in segment_levels(url, settings) for segment in level] for url in urls
    )
    grams, by_segment = count_terms(_letter_ngrams(segment, n) for segment in segments)
    vectors = (counts @ by_segment).astype(np.float64)
    vectors.data /= vectors.sum(axis=1).repeat(np.diff(vectors.indptr))
    vectors.sort_indices()
    return grams, vectors


def _letter_ngrams(segment: str, n: int) -> Iterable[str]:
    grams = (segment[start : start + n] for start in range(len(segment) - n + 1))
    return grams if segment.isalpha() else (g for g in grams if not any(map(str.isnumeric, g)))


def paper_passages(pages: Pages) -> list[str]:
    """Return each page's text. Title and URL words stand in for missing text."""
    return [
        text if text.strip() else " ".join([title, *readable_words(url)])
        for url, title, text in zip(pages.urls, pages.titles, pages.texts, strict=True)
    ]


def term_counts(pages: Pages) -> tuple[list[str], sparse.csr_array]:
    """Count each page's stemmed words, and say so if anything must stand in for them."""
    passages = paper_passages(pages)
    if len(pages) and not any(map(str.strip, passages)) and pages.links.nnz:
        warn("These pages have no text, titles or URL words, so their links are used instead.")
        itself = sparse.eye_array(len(pages), dtype=np.float32)
        return list(map(str, pages.nodes)), sparse.csr_array(
            pages.links.maximum(pages.links.T).sign() + itself
        )
    if len(pages) > 2 and not any(pages.urls) and not any(map(str.strip, passages)):
        raise InputError(
            "Comparing pages needs text, titles, URLs or links, and these pages are bare ids. "
            f"Give those in a page table {PAGE_TABLE_OPTION}."
        )
    if bare := sum(not text.strip() for text in pages.texts):
        warn(
            f"No text for {bare:,} of {counted(len(pages), 'page')}: "
            "their titles and URL words are used instead."
        )
    return count_terms(map(stems, passages))


def term_vectors(pages: Pages, *, use_idf: bool = False) -> sparse.csr_array:
    """Return term frequencies, or sublinear TF-IDF, scaled to unit length."""
    counts = term_counts(pages)[1]
    if use_idf:
        tfidf(counts, inverse_document_frequency(document_frequency(counts), len(pages), "one"))
    return unit_rows(counts)


def closeness(squares_a: np.ndarray, squares_b: np.ndarray, products: np.ndarray) -> np.ndarray:
    """Return ``1 - distance / √2`` from squared lengths and dot products.

    It runs from 0 to 1 for vectors that sum to 1.
    """
    return 1 - np.sqrt(np.maximum((squares_a + squares_b) / 2 - products, 0))
