"""URLs, titles and text as weighted terms."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from itertools import compress, repeat
from typing import NamedTuple

import numpy as np
from scipy import sparse

from .. import _tuning as tuning
from .._results.model import WordSpace
from .._support.matrices import scale_columns, scale_rows, squared_lengths
from .._support.parallel import blocks, map_threads
from .._text.counts import on_common_terms, over_terms
from .page_words import Counts, PageWords
from .tfidf import document_frequency, inverse_document_frequency, tfidf
from .tokenizer import MANY_CONTENTS, count_token_terms

WORD_SIGNALS = ("url", "title", "anchors", "text")

_ROWS_PER_BLOCK = 12_000


class WordSignal(NamedTuple):
    """Pages as rows of at most unit length, with all that is needed to add more."""

    space: WordSpace
    vectors: sparse.csr_array


def word_signals(
    page_words: PageWords, names: Iterable[str], threads: int | None = None
) -> dict[str, WordSignal]:
    """Return those of the named signals that the pages have. URL and title share their terms."""
    signals, is_large = {}, len(page_words.pages) >= MANY_CONTENTS
    for group in (("url", "title"), ("anchors",), ("text",)):
        present = [name for name in group if name in names and getattr(page_words, name).terms]
        if not present:
            continue
        terms, counts = signal_counts(page_words, present, shared_only=is_large, threads=threads)
        frequency = document_frequency(sum(counts[1:], counts[0]))
        size = int(np.count_nonzero(sum(np.diff(part.indptr) for part in counts)))
        # A term of one page joins it to nothing, and a term of all pages sets none apart.
        shared = np.flatnonzero((frequency > 1) & (frequency < len(page_words.pages)))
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
    vectors = soften(tfidf(over_terms(counts, terms, space.terms), space.idf), space.softening)
    return vectors if space.confirmation is None else scale_columns(vectors, space.confirmation)


def with_confirmation(signal: WordSignal, confirmation: np.ndarray) -> WordSignal:
    """Return a signal that keeps only these shares of its terms."""
    space = signal.space._replace(confirmation=confirmation)
    return WordSignal(space, scale_columns(signal.vectors, confirmation))


def signal_counts(
    page_words: PageWords,
    names: Sequence[str],
    *,
    shared_only: bool = False,
    threads: int | None = 1,
) -> tuple[list[str], list[sparse.csr_array]]:
    """Return the terms of the named signals, and each signal's counts of them.

    With `shared_only`, some terms that only one page has may be left out.
    """
    tables = [getattr(page_words, name) for name in names]
    found, counts = on_common_terms(list(map(_shared_folders, tables)) if shared_only else tables)
    pairs: Iterable[tuple[str, str]] = zip(found, repeat(page_words.languages[0]))
    if len(page_words.languages) > 1:
        pairs, counts = _by_language(page_words, found, counts)
    terms, by_token = count_token_terms(page_words.tokenizer, names[0], pairs)
    return terms, [_sorted_product(part, by_token, threads) for part in counts]


def _sorted_product(
    counts: sparse.csr_array, by_token: sparse.csr_array, threads: int | None
) -> sparse.csr_array:
    """Return ``counts @ by_token``. Many rows go to several threads, which also sort them."""
    if counts.shape[0] <= _ROWS_PER_BLOCK:
        return counts @ by_token

    def multiply(block: slice) -> sparse.csr_array:
        product = counts[block] @ by_token
        product.sort_indices()
        return product

    parts = map_threads(multiply, blocks(counts.shape[0], _ROWS_PER_BLOCK), "Words", threads)
    return sparse.vstack(list(parts), format="csr")


def _shared_folders(table: Counts) -> Counts:
    """Drop the folders of a single page, which may be a third of all tokens."""
    is_kept = document_frequency(table.counts) > 1
    is_kept[bisect_left(table.terms, "0") :] = True  # folders sort before all words
    if is_kept.all():
        return table
    return Counts(list(compress(table.terms, is_kept.tolist())), table.counts[:, is_kept])


def _by_language(
    page_words: PageWords, tokens: list[str], counts: list[sparse.csr_array]
) -> tuple[list[tuple[str, str]], list[sparse.csr_array]]:
    """Return the pairs of token and language that occur, and counts with a column for each."""
    offsets = page_words.language_of * len(tokens)
    codes = [part.indices + offsets.repeat(np.diff(part.indptr)) for part in counts]
    used = np.unique(np.concatenate(codes))
    pairs = [
        (tokens[code % len(tokens)], page_words.languages[code // len(tokens)])
        for code in used.tolist()
    ]
    return pairs, [
        sparse.csr_array(
            (part.data, np.searchsorted(used, its), part.indptr), (part.shape[0], len(used))
        )
        for part, its in zip(counts, codes, strict=True)
    ]


def soften(vectors: sparse.csr_array, softening: float) -> sparse.csr_array:
    """Scale rows to a length that nears 1 as they grow."""
    return scale_rows(vectors, (squared_lengths(vectors) + softening**2) ** -0.5)
