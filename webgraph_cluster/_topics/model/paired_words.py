"""Pages' words as saved clusterings of version 1 know them."""

import re
from collections.abc import Sequence

import regex

from ..._features.page_words import Counts, PageWords
from ..._features.tokenizer import MAX_TEXT_LENGTH, tokens_of
from ..._text.counts import count_terms
from ..._text.words import is_unspaced
from ..._urls.terms import address_text

_UNSPACED = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}ー]+")
_RUNS = re.compile(r"^[/.].*|\d+|\D+")


class PairedWords(PageWords):
    """Scripts without spaces are read in overlapping pairs of characters, and hashes are words."""

    def _count(self, signal: str, contents: Sequence[str]) -> Counts:
        return Counts(*count_terms(_tokens(signal, content) for content in contents))


def _tokens(signal: str, content: str) -> list[str]:
    tokens = [token for token in tokens_of(signal, content) if not is_unspaced(token)]
    if signal != "text":
        # Once its letters and digits are parted, a hash is no longer dropped as one.
        tokens = [run for token in tokens for run in _RUNS.findall(token)]
    text = address_text(content) if signal == "url" else content[:MAX_TEXT_LENGTH]
    for run in _UNSPACED.findall(text):
        tokens += (run[start : start + 2] for start in range(max(len(run) - 1, 1)))
    return tokens
