"""The papers' vectors: letter n-grams of URLs, and term frequencies of text."""

from collections.abc import Iterable, Sequence

import numpy as np
from scipy import sparse

from .._graph.pages import Pages
from .._support.errors import InputError, check_count, counted, warn
from .._support.matrices import unit_rows
from .._text.counts import count_terms
from .._text.words import stems
from .._urls.terms import readable_words
from .._urlsim.definition import URLSim, segment_levels
from .tfidf import document_frequency, inverse_document_frequency, tfidf


def ngram_vectors(urls: Sequence[str], n: int) -> sparse.csr_array:
    """Return counts of the letter n-grams inside each URL's segments, scaled to sum to 1."""
    check_count("n", n)
    settings = URLSim()
    segments, counts = count_terms(
        [segment for level in segment_levels(url, settings) for segment in level] for url in urls
    )
    vectors = (counts @ count_terms(_letter_ngrams(s, n) for s in segments)[1]).astype(np.float64)
    vectors.data /= vectors.sum(axis=1).repeat(np.diff(vectors.indptr))
    vectors.sort_indices()
    return vectors


def _letter_ngrams(segment: str, n: int) -> Iterable[str]:
    grams = (segment[start : start + n] for start in range(len(segment) - n + 1))
    return grams if segment.isalpha() else (g for g in grams if not any(map(str.isnumeric, g)))


def term_counts(pages: Pages) -> tuple[list[str], sparse.csr_array]:
    """Count each page's stemmed words. Title and URL words stand in for missing text."""
    passages = [
        text if text.strip() else " ".join([title, *readable_words(url)])
        for url, title, text in zip(pages.urls, pages.titles, pages.texts, strict=True)
    ]
    if len(pages) and not any(map(str.strip, passages)) and pages.links.nnz:
        warn("These pages have no text, titles or URL words, so their links are used instead.")
        itself = sparse.eye_array(len(pages), dtype=np.float32)
        return list(map(str, pages.nodes)), sparse.csr_array(
            pages.links.maximum(pages.links.T) + itself
        )
    if len(pages) > 2 and not any(pages.urls) and not any(map(str.strip, passages)):
        raise InputError(
            "Comparing pages needs text, titles, URLs or links, and these pages are bare ids. "
            "Give those in a page table (pages= in read_edgelist)."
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
