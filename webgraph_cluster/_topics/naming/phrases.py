"""Candidates from the phrases that pages write, in their own letter case."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence, Set
from functools import cache
from typing import NamedTuple

import numpy as np
import regex

from ..._features.page_words import PageWords
from ..._text.languages import stem_words
from ..._text.words import is_unspaced, normalized, words, written_words
from .candidate import Candidate
from .furniture import Wording
from .keywords import PROMINENCE, Keyword

# A URL's words are worth less than people's own, a phrase more than a word that is as common, and
# one that no title has less than those of titles.
WORTH_OF_SLUG = 0.6
_WORTH_OF_FOLDER = 0.95
_WORTH_OF_PHRASE = 1.3
_WORTH_UNTITLED = 0.55
# Longer runs of running text that several pages share are boilerplate.
_MAX_WORDS, _MAX_WORDS_OF_TEXT = 4, 2
_MOST_CANDIDATES = 24
# Punctuation ends a phrase, except within a word such as PL/pgSQL, Node.js or C++.
_BREAKS = regex.compile(
    r"(?<![\w+#])[^\w &]+|[^\w +#&]+(?!\w)|[\n,;:()\[\]{}<>=\"“”|、。，：；！？（）「」・—–]|\.\.+"
)
_UNIT = regex.compile("[a-z]{1,2}")

Stems = tuple[str, ...]


class _Token(NamedTuple):
    """What stands between two spaces."""

    stems: Stems  # none, for a stop word
    is_showable: bool


class PhraseFinder:
    """Finds the phrases around a cluster's keywords."""

    def __init__(self, page_words: PageWords) -> None:
        self.page_words, self._token = page_words, cache(self._read_token)

    def stems(self, text: str) -> Stems:
        """Return what makes two spellings of a phrase the same."""
        return self._token(text).stems

    def candidates(self, pages: Sequence[Wording], keywords: Sequence[Keyword]) -> list[Candidate]:
        """Return the best phrases that hold a keyword, and that more than one page writes."""
        ratios = {stem: k.elsewhere / k.share for k in keywords for stem in self.stems(k.word)}
        prominences: defaultdict[Stems, dict[int, float]] = defaultdict(dict)
        forms: defaultdict[Stems, list[tuple[str, str]]] = defaultdict(list)
        for place, page in enumerate(pages):
            for part, text in page._asdict().items():
                longest = _MAX_WORDS_OF_TEXT if part == "text" else _MAX_WORDS
                for stems, written in dict(self._phrases(text, ratios.keys(), longest)).items():
                    prominences[stems].setdefault(place, PROMINENCE[part])
                    forms[stems].append((part, written))
        found, titled = [], sum(bool(page.title) for page in pages) / max(len(pages), 1)
        for stems, by_page in prominences.items():
            if len(by_page) > 1:
                text, worth = _best_form(forms[stems], titled, len(by_page) / len(pages))
                # A name such as pytest keeps its small letter even where it begins a title.
                if text.islower() and not any(page.title.startswith(text) for page in pages):
                    text = self._capitalized(text)
                describes = np.zeros(len(pages))
                describes[list(by_page)] = list(by_page.values())
                # A phrase is taken to be as rare elsewhere as its most telling word.
                elsewhere = min(ratios.get(stem, 1) for stem in stems) * describes.mean()
                worth *= _WORTH_OF_PHRASE if len(stems) > 1 else not _UNIT.fullmatch(text)
                found.append(Candidate(text, describes, elsewhere, worth))
        found.sort(key=lambda candidate: (-candidate.score(), -len(candidate.text), candidate.text))
        return _whole(found[: 3 * _MOST_CANDIDATES], self.stems)[:_MOST_CANDIDATES]

    def _capitalized(self, text: str) -> str:
        """Give a capital to each word that is no stop word."""
        return " ".join(w[0].title() + w[1:] if self.stems(w) else w for w in text.split())

    def _read_token(self, text: str) -> _Token:
        own, language = words(text), self.page_words.spoken[0]
        telling = [word for word in own if word not in self.page_words.unfit_for_names]
        stems = tuple(stem_words(telling, language))
        return _Token(stems, any(map(self.page_words.is_showable, own)))

    def _phrases(self, text: str, wanted: Set[str], longest: int) -> Iterator[tuple[Stems, str]]:
        """Yield the runs of a few words that hold a wanted stem, and no stop word at either end."""
        for piece in _BREAKS.split(normalized(text)) if text else ():
            written = piece.split() if piece.isascii() else _split(piece)
            tokens = list(map(self._token, written))
            hits = [n for n, token in enumerate(tokens) if not wanted.isdisjoint(token.stems)]
            starts = {start for n in hits for start in range(max(n - longest + 1, 0), n + 1)}
            for start in sorted(start for start in starts if tokens[start].is_showable):
                stems: Stems = ()
                for end, token in enumerate(tokens[start : start + longest], start + 1):
                    if (token.stems and not token.is_showable) or set(stems) & set(token.stems):
                        break
                    stems += token.stems
                    if token.is_showable and not wanted.isdisjoint(stems):
                        yield stems, _joined(written[start:end])


def _best_form(forms: Sequence[tuple[str, str]], titled: float, share: float) -> tuple[str, float]:
    """Return a phrase's usual spelling and its worth, where the share `titled` of pages has titles.

    `share` is that of the pages which write the phrase.
    """
    prose = [(part, text) for part, text in forms if part not in ("folders", "slug")]
    is_prose, counts = 10 * len(prose) > len(forms), Counter[str]()
    for part, text in prose if is_prose else forms:
        counts[text] += round(2 * PROMINENCE[part])
    usual = [text for text, count in counts.items() if 4 * count >= max(counts.values())]
    parts = {part for part, _ in forms}
    # Beside titles, a word that only slugs use is likely to be a code.
    worth = 1.0 if is_prose else WORTH_OF_SLUG ** (1 + 2 * titled)
    worth *= 1 if "title" in parts else _WORTH_UNTITLED**titled
    worth = max(worth, _WORTH_OF_FOLDER * ("folders" in parts) * share**titled)
    return min(usual, key=lambda text: (text.islower(), -counts[text], text)), worth


def _whole(found: list[Candidate], stems: Callable[[str], Stems]) -> list[Candidate]:
    """Drop ``Dakota`` if nearly all who write it write ``North Dakota``."""
    keys = [f" {' '.join(stems(candidate.text))} " for candidate in found]
    counts = list(zip(keys, (np.count_nonzero(c.describes) for c in found), strict=True))
    return [
        candidate
        for candidate, (key, count) in zip(found, counts, strict=True)
        if not any(key != other and key in other and n >= 0.85 * count for other, n in counts)
    ]


def _split(piece: str) -> list[str]:
    """Split at spaces, and into words in scripts that have none."""
    return [
        token
        for chunk in piece.split()
        for token in (written_words(chunk) if any(map(is_unspaced, chunk)) else [chunk])
    ]


def _joined(tokens: Sequence[str]) -> str:
    """Undo `_split`."""
    text = tokens[0]
    for token in tokens[1:]:
        is_close = not token.isascii() and is_unspaced(text[-1]) and is_unspaced(token)
        text += token if is_close else " " + token
    return text
