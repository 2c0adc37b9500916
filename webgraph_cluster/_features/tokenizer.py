"""From a page to its tokens, and from those to the terms that are counted.

A saved clustering names its tokenizer. Once one is released, a change to these rules needs a
new name, and the old rules stay beside those of `terms_v1`.
"""

import re
from collections.abc import Callable, Collection, Iterable, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from .._text.counts import count_grams, count_terms, sorted_counts
from .._text.languages import stem_words, stop_words
from .._text.words import words
from .._urls.terms import PLUMBING, readable_words, url_tokens

# A page's subject shows well before this, and one huge page must not stall a run.
MAX_TEXT_LENGTH = 100_000
# Fewer pages are split in less time than it takes to load the kernels.
MANY_CONTENTS = 7_000

_MAX_TITLE_LENGTH = 2_000
_MAX_PASSAGE_LENGTH = 1_000
_MAX_GRAM_SOURCE = 40
_RUNS = re.compile(r"\d+|\D+")
# In tokens on lines of their own: a folder or a domain, a run, or the end of the line.
_PIECES = re.compile(r"[/.].*|\d+|[^\d\n]+|\n")


class Tokenizer(NamedTuple):
    """Rules for terms."""

    name: str
    tokens: Callable[[str, str], list[str]]  # of a signal's name and its content
    terms: Callable[[str, str, str], list[str]]  # of a signal's name, a token and a language
    passage: Callable[[str, str, str], str]  # what a sentence model reads of a URL, title and text


def tokenizer_named(name: str) -> Tokenizer:
    """Return the rules that a saved clustering was made with."""
    if name == CURRENT_TOKENIZER.name:
        return CURRENT_TOKENIZER
    from . import terms_v1

    return Tokenizer(
        name,
        terms_v1.tokens,
        lambda signal, token, _: terms_v1.terms(signal, token),
        terms_v1.passage,
    )


def _tokens(signal: str, content: str) -> list[str]:
    if signal == "url":
        return url_tokens(content)
    return words(content[: MAX_TEXT_LENGTH if signal == "text" else _MAX_TITLE_LENGTH])


def _terms(signal: str, token: str, language: str) -> list[str]:
    if signal == "text":
        return [] if token in stop_words(language) else stem_words([token], language)
    return _word_and_grams(token, stop_words(language))


def _word_and_grams(word: str, dropped: Collection[str]) -> list[str]:
    """Return a word and its 4- and 5-grams, which find ``tennis`` in ``tennisweek``."""
    terms = []
    for whole in _whole_terms(word, dropped):
        marked = _gram_source(whole)
        terms.append(whole)
        terms += [marked[i : i + n] for n in (4, 5) for i in range(len(marked) - n + 1)]
    return terms


def _whole_terms(word: str, dropped: Collection[str]) -> list[str]:
    """Return a folder or a domain, or else each run of letters or digits, after a space."""
    if word[0] in "/.":
        return [word]
    return [" " + run for run in _RUNS.findall(word) if run not in PLUMBING and run not in dropped]


def _gram_source(whole: str) -> str:
    run = whole[1 : _MAX_GRAM_SOURCE + 1]
    return f"<{run}>" if whole[0] == " " and len(run) > 1 and not whole[1:].isdigit() else ""


def count_tokens(
    tokenizer: Tokenizer, signal: str, contents: Sequence[str]
) -> tuple[list[str], sparse.csr_array]:
    """Return the tokens in sorted order, and how often each page's content holds each."""
    if not any(contents):
        return [], sparse.csr_array((len(contents), 0), dtype=np.float32)
    if signal == "text" or tokenizer is not CURRENT_TOKENIZER or len(contents) < MANY_CONTENTS:
        return count_terms(tokenizer.tokens(signal, text) if text else () for text in contents)
    from .._text.token_lines import count_lines, word_lines
    from .._urls.token_lines import url_lines

    if signal == "url":
        return count_lines(url_lines(contents))
    return count_lines(word_lines([text[:_MAX_TITLE_LENGTH] for text in contents]))


def count_token_terms(
    tokenizer: Tokenizer, signal: str, tokens: Iterable[tuple[str, str]]
) -> tuple[list[str], sparse.csr_array]:
    """Return the terms in sorted order, and how often each pair of token and language has each."""
    if signal == "text" or tokenizer is not CURRENT_TOKENIZER:
        return count_terms(tokenizer.terms(signal, token, language) for token, language in tokens)
    wholes, counts = _count_whole_terms(list(tokens))
    grams, gram_counts = count_grams(list(map(_gram_source, wholes)))
    # The first character of a whole term sorts before that of any gram.
    return wholes + grams, sparse.hstack([counts, counts @ gram_counts], format="csr")


def _count_whole_terms(tokens: list[tuple[str, str]]) -> tuple[list[str], sparse.csr_array]:
    """Count the `_whole_terms` of each pair of token and language, in one pass over them all."""
    lines = "".join([token + "\n" for token, _ in tokens])
    codes, found = pd.factorize(np.array(_PIECES.findall(lines), object))
    pieces = pd.Index(found, dtype=object)
    is_end = pieces.isin(["\n"])[codes]
    rows, is_kept = is_end.cumsum(), np.zeros(len(codes), bool)
    language_of, languages = pd.factorize(np.array([pair[1] for pair in tokens], object))
    for number, language in enumerate(languages):
        is_term = ~pieces.isin([*PLUMBING, *stop_words(language), "\n"])
        is_kept |= is_term[codes] & (language_of == number)[rows - is_end]
    numbers, used = pd.factorize(codes[is_kept])
    terms = [piece if piece[0] in "/." else " " + piece for piece in found[used].tolist()]
    return sorted_counts(terms, numbers, np.searchsorted(rows[is_kept], np.arange(len(tokens) + 1)))


def _passage(url: str, title: str, text: str) -> str:
    parts = title, " ".join(readable_words(url)), text[:_MAX_PASSAGE_LENGTH]
    return ". ".join(filter(None, parts))


CURRENT_TOKENIZER = Tokenizer("2", _tokens, _terms, _passage)
