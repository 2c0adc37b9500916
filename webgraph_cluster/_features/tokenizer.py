"""From a page to its tokens, and from those to the terms that are counted."""

import re
from collections.abc import Collection, Sequence

import numpy as np
import pandas as pd
from scipy import sparse

from .._support.parallel import progress
from .._text.counts import count_grams, count_terms, sorted_counts
from .._text.languages import stem_words, stop_words
from .._text.words import words
from .._urls.terms import TECHNICAL_WORDS, url_tokens

# A page's subject shows well before this, and one huge page must not stall a run.
MAX_TEXT_LENGTH = 100_000
# Fewer pages are split in less time than it takes to load the kernels.
_MANY_CONTENTS = 7_000

_MAX_TITLE_LENGTH = 2_000
_MAX_GRAM_SOURCE = 40
_RUNS = re.compile(r"\d+|\D+")
# Letters and digits take turns in it, and two of them share pieces by luck.
_HASH = re.compile(
    r"^(?![/.])(?:[^\d\n]*\d+[^\d\n]+\d+[^\d\n]|[^\d\n]+\d+[^\d\n]+\d).*", re.MULTILINE
)
# In tokens on lines of their own: a folder or a domain, a run, or the end of the line.
_PIECES = re.compile(r"[/.].*|\d+|[^\d\n]+|\n")


def tokens_of(signal: str, content: str) -> list[str]:
    """Split a URL, a title, anchors or a text."""
    if signal == "url":
        return url_tokens(content)
    return words(content[: MAX_TEXT_LENGTH if signal == "text" else _MAX_TITLE_LENGTH])


def terms_of(signal: str, token: str, language: str, languages: Sequence[str]) -> list[str]:
    """Return the terms that one token counts as, on a page in one of the corpus's languages."""
    if signal == "text":
        return stem_terms(token, language)
    return _word_and_grams(token, _dropped(languages))


def stem_terms(token: str, language: str) -> list[str]:
    """Return the stem of a word of the text, unless it is a stop word."""
    return [] if token in stop_words(language) else stem_words([token], language)


def _dropped(languages: Sequence[str]) -> frozenset[str]:
    """A URL or a title is too short to show its language, so all the stop words go."""
    return TECHNICAL_WORDS.union(*map(stop_words, languages))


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
    runs = [] if _HASH.match(word) else _RUNS.findall(word)
    return [" " + run for run in runs if run not in dropped]


def _gram_source(whole: str) -> str:
    run = whole[1 : _MAX_GRAM_SOURCE + 1]
    return f"<{run}>" if whole[0] == " " and len(run) > 1 and not run.isdigit() else ""


def count_tokens(signal: str, contents: Sequence[str]) -> tuple[list[str], sparse.csr_array]:
    """Return the tokens in sorted order, and how often each page's content holds each."""
    if not any(contents):
        return [], sparse.csr_array((len(contents), 0), dtype=np.float32)
    if signal == "text" or len(contents) < _MANY_CONTENTS:
        texts = progress(contents, "Words")
        return count_terms(tokens_of(signal, text) if text else () for text in texts)
    from .._text.bulk_counts import count_lines, word_lines
    from .._urls.bulk_tokens import url_lines

    if signal == "url":
        return count_lines(url_lines(contents))
    return count_lines(word_lines([text[:_MAX_TITLE_LENGTH] for text in contents]))


def count_words_and_grams(
    tokens: Sequence[str], languages: Sequence[str]
) -> tuple[list[str], sparse.csr_array]:
    """Return the terms in sorted order, and how often each token has each by `_word_and_grams`."""
    lines = _HASH.sub("", "".join([token + "\n" for token in tokens]))
    codes, found = pd.factorize(np.array(_PIECES.findall(lines), object))
    pieces = pd.Index(found, dtype=object)
    rows, is_kept = (
        pieces.isin(["\n"])[codes].cumsum(),
        ~pieces.isin([*_dropped(languages), "\n"])[codes],
    )
    numbers, used = pd.factorize(codes[is_kept])
    terms = [piece if piece[0] in "/." else " " + piece for piece in found[used].tolist()]
    starts = np.searchsorted(rows[is_kept], np.arange(len(tokens) + 1))
    wholes, counts = sorted_counts(terms, numbers, starts)
    grams, gram_counts = count_grams(list(map(_gram_source, wholes)))
    # The first character of a whole term sorts before that of any gram.
    return wholes + grams, sparse.hstack([counts, counts @ gram_counts], format="csr")
