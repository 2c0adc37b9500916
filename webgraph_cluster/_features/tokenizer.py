"""From a page to its tokens, and from those to the terms that are counted.

A saved clustering names its tokenizer. Once one is released, a change to these rules needs a
new name, and the old rules stay beside those of `terms_v1`.
"""

import re
from collections.abc import Callable, Collection
from typing import NamedTuple

from .._text.languages import stem_words, stop_words
from .._text.words import words
from .._urls.terms import PLUMBING, readable_words, url_tokens

# A page's subject shows well before this, and one huge page must not stall a run.
MAX_TEXT_LENGTH = 100_000

_MAX_TITLE_LENGTH = 2_000
_MAX_PASSAGE_LENGTH = 1_000
_MAX_GRAM_SOURCE = 40
_RUNS = re.compile(r"\d+|\D+")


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
    if word[0] in "/.":
        return [word]
    terms = []
    for run in (word,) if word.isalpha() else _RUNS.findall(word):
        if run in PLUMBING or run in dropped:
            continue
        terms.append(" " + run)
        if len(run) > 1 and not run.isdigit():
            marked = f"<{run[:_MAX_GRAM_SOURCE]}>"
            terms += [marked[i : i + 4] for i in range(len(marked) - 3)]
            terms += [marked[i : i + 5] for i in range(len(marked) - 4)]
    return terms


def _passage(url: str, title: str, text: str) -> str:
    parts = title, " ".join(readable_words(url)), text[:_MAX_PASSAGE_LENGTH]
    return ". ".join(filter(None, parts))


CURRENT_TOKENIZER = Tokenizer("2", _tokens, _terms, _passage)
