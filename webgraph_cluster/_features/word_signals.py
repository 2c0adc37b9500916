"""URLs, titles and text as weighted terms."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from itertools import compress, starmap
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from .. import _tuning as tuning
from .._results.model import WordSpace
from .._support.matrices import scale_rows, squared_lengths, used_columns
from .._support.parallel import blocks, map_threads
from .._text.counts import count_terms, on_common_terms, over_terms
from .page_words import Counts, PageWords
from .shuffling import shuffled_tokens
from .tfidf import document_frequency, inverse_document_frequency, tfidf
from .tokenizer import count_words_and_grams, stem_terms

WORD_SIGNALS = ("url", "title", "anchors", "text")

_ROWS_PER_BLOCK = 12_000


class WordSignal(NamedTuple):
    """Pages as rows of at most unit length, and the counts that those were made from."""

    vectors: sparse.csr_array
    tokens: sparse.csr_array  # pages × tokens
    token_terms: sparse.csr_array  # tokens × terms

    @classmethod
    def of(cls, tokens: sparse.csr_array, token_terms: sparse.csr_array) -> "WordSignal":
        """Weigh the terms by these pages alone."""
        counts = tokens @ token_terms
        return cls(_weighted(counts, _idf([counts]))[0], tokens, token_terms)

    def take(self, rows: np.ndarray) -> "WordSignal":
        """Return some of the pages, with the IDF of those alone."""
        used, tokens = used_columns(self.tokens[rows])
        return self.of(tokens, used_columns(self.token_terms[used])[1])

    def pooled(self, versions: sparse.csr_array) -> "WordSignal":
        """Return a row for each of `versions`, with the words of the pages that it marks."""
        return self.of(versions @ self.tokens, self.token_terms)

    def shuffled(self, rng: np.random.Generator, topics: np.ndarray) -> "WordSignal":
        """Return pages of the same lengths, with the tokens shuffled within each topic."""
        # Ids have no terms. Shuffled too, they would change how many words each page has.
        with_terms = np.flatnonzero(np.diff(self.token_terms.indptr))
        return self.of(
            shuffled_tokens(self.tokens[:, with_terms], topics, rng), self.token_terms[with_terms]
        )


class _Tokens(NamedTuple):
    """Tokens, some tables' counts of them, the terms, and each token's counts of those."""

    tokens: list[str]
    counts: list[sparse.csr_array]
    terms: list[str]
    token_terms: sparse.csr_array


def word_signals(
    page_words: PageWords, names: Iterable[str], threads: int | None = None
) -> dict[str, tuple[WordSpace, WordSignal]]:
    """Return those of the named signals that the pages have. URL and title share their terms."""
    signals = {}
    for group in (("url", "title"), ("anchors",), ("text",)):
        present = [name for name in group if name in names and getattr(page_words, name).terms]
        if not present:
            continue
        tables = [_shared_folders(getattr(page_words, name)) for name in present]
        words, tokens, terms, token_terms = _token_counts(page_words, group[0], tables)
        # Numbers are ids and dates, and no topics. Their terms sort together.
        numbers = np.arange(bisect_left(terms, " 0"), bisect_left(terms, " :"))
        token_terms.data[np.isin(token_terms.indices, numbers)] = 0
        token_terms.eliminate_zeros()
        counts = [_sorted_product(part, token_terms, threads) for part in tokens]
        idf = _idf(counts)
        kept = np.flatnonzero(idf)
        vocabulary = pd.Index([terms[column] for column in kept.tolist()], dtype=object)
        token_terms = token_terms[:, kept]
        for name, own_tokens, own_counts in zip(present, tokens, counts, strict=True):
            vectors, softening = _weighted(own_counts[:, kept], idf[kept])
            if vectors.nnz:
                space = WordSpace(vocabulary, idf[kept], softening)
                signals[name] = space, WordSignal(vectors, own_tokens, token_terms)
                page_words.token_tables[name] = vocabulary, Counts(words, own_tokens), token_terms
    return signals


def word_vectors(page_words: PageWords, name: str, space: WordSpace) -> sparse.csr_array:
    """Return further pages as vectors of a signal. Terms that it lacks are dropped."""
    (_, tokens), token_terms = token_table(page_words, name, space)
    return _weighted(tokens @ token_terms, space.idf, space.softening)[0]


def token_table(
    page_words: PageWords, name: str, space: WordSpace
) -> tuple[Counts, sparse.csr_array]:
    """Return the pages' tokens in a signal, and each token's counts of the terms of `space`."""
    known = page_words.token_tables.get(name)
    if known is None or not known[0].equals(space.terms):
        found = _token_counts(page_words, name, [getattr(page_words, name)])
        counts = Counts(found.tokens, found.counts[0])
        known = space.terms, counts, over_terms(found.token_terms, found.terms, space.terms)
        page_words.token_tables[name] = known
    return known[1:]


def _idf(parts: list[sparse.csr_array]) -> np.ndarray:
    """Return each term's weight in some signals of the same pages."""
    frequency = document_frequency(sum(parts[1:], parts[0]))
    n_filled = np.count_nonzero(sum(np.diff(part.indptr) for part in parts))
    idf = inverse_document_frequency(frequency, int(n_filled)) ** tuning.IDF_POWER
    # A term of one page joins it to nothing, and a term of all pages sets none apart.
    return idf.round(4) * ((frequency > 1) & (frequency < parts[0].shape[0]))


def _weighted(
    counts: sparse.csr_array, idf: np.ndarray, softening: float | None = None
) -> tuple[sparse.csr_array, float]:
    """Return TF-IDF rows v as v / √(|v|² + softening²), and the softening."""
    vectors = tfidf(counts, idf)
    vectors.eliminate_zeros()
    squares = squared_lengths(vectors)
    if softening is None:
        lengths = np.sqrt(squares[squares > 0], dtype=float)
        softening = round(tuning.SOFTENING * float(lengths.mean()), 4) if len(lengths) else 1.0
    return scale_rows(vectors, (squares + softening**2) ** -0.5), softening


def _token_counts(page_words: PageWords, name: str, tables: Sequence[Counts]) -> _Tokens:
    tokens, counts = on_common_terms(tables)
    if name == "text":
        pairs, counts = _by_language(page_words, tokens, counts)
        tokens = [token for token, _ in pairs]
        return _Tokens(tokens, counts, *count_terms(starmap(stem_terms, pairs)))
    return _Tokens(tokens, counts, *count_words_and_grams(tokens, page_words.languages))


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
    if len(page_words.languages) == 1:
        return [(token, page_words.languages[0]) for token in tokens], counts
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
