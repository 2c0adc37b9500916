"""The words of some pages in the order that they were written, with their marks."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import chain, count

import numpy as np
import pandas as pd
import regex
from scipy import sparse

from ... import _tuning as tuning
from ..._support.matrices import row_maxima, scale_rows
from ..._text.languages import stem_words, stop_words, vague_words
from ..._text.words import JOINER, lower_case, normalized, with_joiners
from .wording import Wording

# T-shirt, .NET, AT&T, C++ and C# are words.
_WORD = regex.compile(
    r"((?:(?<![\w-])\p{L}-|(?<!\w)\.(?=(?i:net)\b))?"
    r"[\p{L}\p{N}][\p{L}\p{N}\p{M}]*(?:(?<=\p{Lu})&\p{Lu}+\b|\+\+|(?<=\p{L})[+#](?![\w+]))?)"
)
# What may stand between two words of a phrase, as in PL/pgSQL or Node.js.
_WITHIN_PHRASE = regex.compile(rf"[ \t\xa0]+|[-/._'’{JOINER}]| & ")
_FULL_STOP = regex.compile(r"\.(?=\p{Lu}\p{L}{3})")
# "utf8" and "mp3" are words, and "c12" and "item4711" are ids.
_CONTENT_WORD = regex.compile(r"\d{0,2}\D{2,40}|\D{2,40}\d{1,2}|\d\p{L}|\p{L}\d\p{L}")
_JAPANESE_ENDING = regex.compile(r"\p{Hiragana}{1,3}")
_PARTICIPLE_OR_ADVERB = regex.compile(r"[a-z]{3,}(?:[^e]ed|(?:al|ful|ous|ent|ive|te|ed|ct)ly)")
_END_OF_PART = "\n\0\n"


class Tokens:
    """Every occurrence of a word. The arrays have an entry for each, unless they say otherwise.

    Attributes
    ----------
    written, gaps
        The word as it stands, and what stands before it.
    words, word_of
        The different words in lower case and sorted order, and the place of each token's there.
    page_of, part_of
        Its page, and its place among the fields of a `Wording`.
    follows
        Whether it can continue a phrase that the token before it is in.
    is_content_word, is_filler
        For each of `words`: whether a name may begin with it, and whether it is a stop word or a
        vague one, which phrases may skip. A number is neither.
    is_noun_like
        For each of `words`: whether it is a content word, and no English participle or adverb.
    """

    def __init__(self, wordings: Sequence[Wording], languages: Sequence[str]) -> None:
        parts = (with_joiners(normalized(part.replace("\0", " "))) for part in chain(*wordings))
        self._pieces = _WORD.split(_FULL_STOP.sub(". ", _END_OF_PART.join(parts)))
        pieces = np.array(self._pieces, object)  # a gap, a word, a gap and so on
        self.n_pages, self.gaps, self.written = len(wordings), pieces[:-1:2], pieces[1::2]

        # pandas compares strings only as far as their first zero byte.
        kinds: defaultdict[str, int] = defaultdict(count().__next__)
        kind_of = np.fromiter(map(kinds.__getitem__, self._pieces[:-1:2]), np.int64)
        self.follows = np.array([bool(_WITHIN_PHRASE.fullmatch(g)) for g in kinds], bool)[kind_of]
        parts_ended = np.array([gap.count("\0") for gap in kinds], np.int64)[kind_of].cumsum()
        self.page_of, self.part_of = np.divmod(parts_ended, len(Wording._fields))

        spelling_of, spellings = pd.factorize(self.written)
        lower = np.array([lower_case(spelling) for spelling in spellings], object)
        places, words = pd.factorize(lower, sort=True)
        self.words: list[str] = words.tolist()
        self.word_of = places[spelling_of]

        fillers = vague_words().union(*map(stop_words, languages))
        self.is_filler = np.array(
            [word in fillers or bool(_JAPANESE_ENDING.fullmatch(word)) for word in self.words], bool
        )
        self.is_content_word = ~self.is_filler & _matching(_CONTENT_WORD, self.words)
        self.is_noun_like = self.is_content_word & ~_matching(_PARTICIPLE_OR_ADVERB, self.words)

    def prominences(
        self, places: np.ndarray, columns: np.ndarray, n_columns: int
    ) -> sparse.csr_array:
        """Return how prominent each term is on each page, given where its occurrences begin."""
        found = sparse.csr_array((self.n_pages, n_columns), dtype=np.float32)
        pages, parts = self.page_of[places], self.part_of[places]
        for part, name in enumerate(Wording._fields):
            cells = pages[parts == part], columns[parts == part]
            counts = sparse.csr_array((np.ones(len(cells[0]), np.float32), cells), found.shape)
            # A text repeats its subject, and says its boilerplate once.
            enough = row_maxima(counts).clip(1, tuning.MENTIONS if name == "text" else 1)
            counts = scale_rows(counts, 1 / enough).minimum(1)
            found = found.maximum(counts * np.float32(tuning.PROMINENCE[part]))
        return found

    def word_prominences(self) -> sparse.csr_array:
        """Return the same for the content words."""
        places = np.flatnonzero(self.is_content_word[self.word_of])
        return self.prominences(places, self.word_of[places], len(self.words))

    def text(self, first: int, last: int) -> str:
        """Return what was written from one token to another."""
        written = "".join(self._pieces[2 * first + 1 : 2 * last + 2])
        return " ".join(written.replace(JOINER, "").split())


def _matching(pattern: regex.Pattern[str], words: Sequence[str]) -> np.ndarray:
    return np.array([bool(pattern.fullmatch(word)) for word in words], bool)


def stems_of(text: str, language: str) -> frozenset[str]:
    """Return what makes two spellings of a name the same."""
    found = map(lower_case, _WORD.findall(with_joiners(normalized(text))))
    return frozenset(stem_words([w for w in found if w not in stop_words(language)], language))
