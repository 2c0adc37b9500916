"""Runs of words, as pages write them."""

from collections.abc import Collection
from itertools import groupby, pairwise

import regex

from ..._features.page_words import PageWords
from ..._text.words import is_unspaced, letter_runs, normalized, written_words
from ..._urls.terms import address_text, host_and_rest

# Punctuation that ends a phrase. A hyphen or an underscore within a word does not.
_BREAKS = regex.compile(r"[^\p{L}\p{N}\p{M} \xa0_+-]| [_+-]|[_+-] ")
_TEXT_LENGTH = 1_500
_MAX_WORDS = 4

Phrase = tuple[str, ...]


def phrases_around(words: PageWords, row: int, wanted: Collection[str]) -> set[Phrase]:
    """Return a page's phrases that hold one of the `wanted` words, and no id or stop word."""
    pages = words.pages
    host, rest = host_and_rest(pages.urls[row])
    parts = [address_text(host.rpartition(".")[0]), address_text(rest), pages.titles[row][:300]]
    parts += [pages.anchors[row][:_TEXT_LENGTH], pages.texts[row][:_TEXT_LENGTH]]
    found: set[Phrase] = set()
    for piece in _BREAKS.split(normalized("\n".join(parts)).lower()):
        if not any(word in piece for word in wanted):
            continue
        for is_word, group in groupby(written_words(piece), words.is_showable):
            run = tuple(group) if is_word else ()
            for place in (place for place, word in enumerate(run) if word in wanted):
                for start in range(max(place - _MAX_WORDS + 1, 0), place + 1):
                    ends = range(place + 1, min(start + _MAX_WORDS, len(run)) + 1)
                    found.update(run[start:end] for end in ends)
    return {phrase for phrase in found if len(set(phrase)) == len(phrase)}


def host_affixes(url: str) -> set[str]:
    """Return the beginnings and ends of a host's name, such as ``poker`` in ``bigpoker.com``."""
    labels = host_and_rest(url)[0].split(".")[:-1]
    runs = [run for label in labels for run in letter_runs(label) if run.isalpha()]
    sizes = range(4, 13)
    return {part for run in runs for n in sizes if n <= len(run) for part in (run[:n], run[-n:])}


def written(phrase: Phrase) -> str:
    """Join words with spaces, except in scripts that have none."""
    gaps = ("" if is_unspaced(a) and is_unspaced(b) else " " for a, b in pairwise(phrase))
    return phrase[0] + "".join(map(str.__add__, gaps, phrase[1:]))
