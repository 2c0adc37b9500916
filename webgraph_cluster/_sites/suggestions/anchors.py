"""The words in a page that could be the anchor of a link to another."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import lru_cache

import regex

from ..._features.page_words import PageWords
from ..._features.tokenizer import MAX_TEXT_LENGTH
from ..._text.languages import stop_words
from ..._text.words import words
from ..._topics.naming.wording import wordings
from ..._urls.terms import is_readable

# Within an anchor, only a space or a hyphen stands between two words.
_TOKEN = regex.compile(r"[\p{L}\p{N}][\p{L}\p{N}\p{M}]*|[^\s_'’/-]")
_MOST_WORDS = 8
# An anchor must hold this share of the words of the target's title or slug, weighted by IDF.
_LEAST_SHARE = 0.4


def anchor_texts(
    page_words: PageWords, sources: Sequence[int], targets: Sequence[int]
) -> list[str | None]:
    """Return, for each pair of rows, the source's phrase that best names the target, if any."""
    pages, stopped = page_words.pages, frozenset().union(*map(stop_words, page_words.spoken))
    if not any(pages.texts):
        return [None] * len(sources)
    names = [
        set(filter(is_readable, words(page.title.partition(" — ")[0] or page.slug))) - stopped
        for page in wordings(pages)
    ]
    frequency = Counter(word for name in names for word in name)
    idf = {word: math.log(1 + len(pages) / count) for word, count in frequency.items()}

    @lru_cache(maxsize=1)
    def indexed(source: int) -> tuple[list[regex.Match[str]], dict[str, list[int]]]:
        tokens = list(_TOKEN.finditer(pages.texts[source][:MAX_TEXT_LENGTH]))
        places = defaultdict(list)
        for place, token in enumerate(tokens):
            places[token[0].lower()].append(place)
        return tokens, places

    def anchor(source: int, name: set[str]) -> str | None:
        tokens, places = indexed(source)
        best, found = _LEAST_SHARE * sum(map(idf.__getitem__, sorted(name))), None
        for start in sorted(place for word in name for place in places.get(word, ())):
            said: list[str] = []
            for token in tokens[start : start + _MOST_WORDS]:
                if (word := token[0].lower()) in name and word not in said:
                    said.append(word)
                    if (weight := sum(map(idf.__getitem__, said))) > best + 1e-9:
                        best, found = weight, token.string[tokens[start].start() : token.end()]
                elif word not in stopped or not word.isalpha():
                    break
        return " ".join(found.split()) if found else None

    return [anchor(s, names[t]) for s, t in zip(sources, targets, strict=True)]
