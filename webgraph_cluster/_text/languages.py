"""The language of a page, and each language's stop words and stems."""

import copy
from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from typing import Any

import numpy as np

from .words import words

ENGLISH = ("en",)

# A page's language shows in this many characters, and a corpus's in this many pages.
OPENING_LENGTH = 400
_SAMPLE = 300
# A language counts if it has this share of the identified pages, and at least two of them.
_LEAST_SHARE = 0.02
# A page is identified if its likeliest language has more than this probability.
_LEAST_PROBABILITY = 0.5
_LEAST_SHOWN = 0.2
# These are a tenth of English prose, and no words of other languages.
_ONLY_ENGLISH = frozenset(["the", "and", "that", "with", "this", "from", "which", "you"])


def corpus_languages(openings: Sequence[str]) -> tuple[str, ...]:
    """Return the languages of some texts, the commonest first. The default is English.

    A title alone is often misjudged, so pages are later told apart among these only.
    """
    filled = [opening for opening in openings if opening]
    sample = filled[:: len(filled) // _SAMPLE + 1]
    texts_in = defaultdict(list)
    for opening in sample:
        code, chance = _identifier().classify(opening)
        if chance > _LEAST_PROBABILITY and code != "zxx":
            texts_in[code].append(opening)
    least = max(_LEAST_SHARE * sum(map(len, texts_in.values())), min(len(sample), 2))
    found = [code for code in texts_in if len(texts_in[code]) >= least]
    found.sort(key=lambda code: (-len(texts_in[code]), code))
    # Names and codes pass for some language too, and must not split a corpus into several.
    proven = [code for code in found if _shows_language(texts_in[code], code)]
    # The identifier takes some of a language's pages for a dialect of it, such as Wu for Chinese.
    proven[1:] = [code for code in proven[1:] if code == "en" or stop_words(code) > stop_words()]
    return tuple(proven or found[:1]) or ENGLISH


def _shows_language(texts: Sequence[str], language: str) -> bool:
    """Tell whether some of the texts have a language's own stop words, or letters beyond ASCII."""
    own = stop_words() if language == "en" else stop_words(language) - stop_words()
    shown = sum(not text.isascii() or not own.isdisjoint(words(text)) for text in texts)
    return shown > _LEAST_SHOWN * len(texts)


def is_plain_english(texts: Sequence[str]) -> bool:
    """Tell, without the second that it takes to load the identifier, if all pages are English."""

    def is_plain(text: str) -> bool:
        found = words(text[: 5 * OPENING_LENGTH])
        english = sum(map(_ONLY_ENGLISH.__contains__, found))
        return english > len(found) / 100 + 5 * sum(not word.isascii() for word in found)

    sample = texts[:: len(texts) // _SAMPLE + 1]
    return sum(not is_plain(text) for text in sample) < _LEAST_SHARE * len(sample)


def page_languages(openings: Sequence[str], languages: Sequence[str]) -> np.ndarray:
    """Return the place in `languages` of each text's language. An empty text has the first."""
    if len(languages) == 1:
        return np.zeros(len(openings), np.int64)
    identifier = copy.copy(_identifier())
    identifier.set_languages(languages)
    place_of = {code: place for place, code in enumerate(languages)}
    return np.array([place_of[identifier.classify(o)[0]] if o else 0 for o in openings], np.int64)


@cache
def stop_words(language: str = "en") -> frozenset[str]:
    """Return the words that carry no topic. Pages in any language quote English ones."""
    if language == "en":
        # The library's English list has words such as "research" and "computer".
        return _listed_words("english_stop_words.txt")
    from stopwordsiso import stopwords

    return stop_words() | stopwords(language)


@cache
def vague_words() -> frozenset[str]:
    """Return English words that help to group pages, but name no topic."""
    return _listed_words("english_vague_words.txt")


def _listed_words(file: str) -> frozenset[str]:
    lines = files(__package__).joinpath(file).read_text("utf-8").splitlines()
    return frozenset(word for line in lines if not line.startswith("#") for word in line.split())


def stem_words(found: Sequence[str], language: str = "en") -> list[str]:
    """Return the stem of each word. A language with no stemmer gets that of English."""
    import Stemmer

    # A stemmer must not be shared between threads, and a new one with no cache costs little.
    try:
        return Stemmer.Stemmer(language, 0).stemWords(found)
    except KeyError:
        return Stemmer.Stemmer("en", 0).stemWords(found)


def stems(text: str) -> list[str]:
    """Return the stemmed words of an English text, less stop words."""
    dropped = stop_words()
    return stem_words([word for word in words(text) if word not in dropped])


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
