"""URLs, titles and text as weighted terms."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from .. import _tuning as tuning
from .._results.model import WordSpace
from .._support.matrices import renumbering, scale_rows, squared_lengths
from .._text.counts import count_terms, over_terms
from .page_words import Counts, PageWords
from .tfidf import document_frequency, inverse_document_frequency, tfidf

WORD_SIGNALS = ("url", "title", "text")


class WordSignal(NamedTuple):
    """Pages as rows of at most unit length, with all that is needed to add more."""

    space: WordSpace
    vectors: sparse.csr_array


def word_signals(page_words: PageWords, names: Iterable[str]) -> dict[str, WordSignal]:
    """Return those of the named signals that the pages have. URL and title share their terms."""
    signals = {}
    for group in (("url", "title"), ("text",)):
        present = [name for name in group if name in names and getattr(page_words, name).terms]
        if not present:
            continue
        terms, counts = signal_counts(page_words, present)
        frequency = document_frequency(sum(counts[1:], counts[0]))
        size = int(np.count_nonzero(sum(np.diff(part.indptr) for part in counts)))
        # A term of one page joins it to nothing, and a term of all pages sets none apart.
        shared = np.flatnonzero((frequency > 1) & (frequency < size))
        kept = [terms[column] for column in shared.tolist()]
        idf = (inverse_document_frequency(frequency[shared], size) ** tuning.IDF_POWER).round(4)
        for name, part in zip(present, counts, strict=True):
            weighted = tfidf(part[:, shared], idf)
            if weighted.nnz:
                lengths = np.sqrt(squared_lengths(weighted))
                softening = round(
                    tuning.SOFTENING * float(lengths[lengths > 0].mean(dtype=float)), 4
                )
                space = WordSpace(kept, idf, softening)
                signals[name] = WordSignal(space, soften(weighted, softening))
    return signals


def word_vectors(page_words: PageWords, name: str, space: WordSpace) -> sparse.csr_array:
    """Return further pages as vectors of a signal. Terms that it lacks are dropped."""
    terms, (counts,) = signal_counts(page_words, [name])
    return soften(tfidf(over_terms(counts, terms, space.terms), space.idf), space.softening)


def signal_counts(
    page_words: PageWords, names: Sequence[str]
) -> tuple[list[str], list[sparse.csr_array]]:
    """Return the terms of the named signals, and each signal's counts of them."""
    tables: list[Counts] = [getattr(page_words, name) for name in names]
    found = sorted(set().union(*(table.terms for table in tables)))
    terms, by_word = count_terms(page_words.tokenizer.terms(names[0], token) for token in found)
    if len(tables) == 1:
        return terms, [tables[0].counts @ by_word]
    row_of = {word: row for row, word in enumerate(found)}
    rows = [np.array([row_of[word] for word in table.terms], np.int64) for table in tables]
    return terms, [
        table.counts @ renumbering(its_rows, len(found)) @ by_word
        for table, its_rows in zip(tables, rows, strict=True)
    ]


def soften(vectors: sparse.csr_array, softening: float) -> sparse.csr_array:
    """Scale rows to a length that nears 1 as they grow."""
    return scale_rows(vectors, (squared_lengths(vectors) + softening**2) ** -0.5)
