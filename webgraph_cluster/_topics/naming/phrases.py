"""The phrases that pages write, and which pages hold each."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy import sparse

from ... import _tuning as tuning
from ..._support.matrices import evenly_spaced, indicator, row_maxima
from ..._text.languages import stem_words, stop_words
from .tokens import Tokens
from .wording import Wording

_HASH_FACTOR = np.uint64(1_099_511_628_211)
_TITLE, _FOLDERS, _SLUG, _ANCHORS, _TEXT = range(len(Wording._fields))


class Phrases:
    """All runs of a few words. Two are one phrase if, fillers apart, they have the same stems.

    Attributes
    ----------
    held
        A row for each page and a column for each phrase, with its prominence there.
    worth
        For each phrase, how good a name it is, whatever it is true of.
    """

    def __init__(self, tokens: Tokens, languages: Sequence[str]) -> None:
        self.tokens, self.languages = tokens, languages
        self.firsts, self.lasts, keys, lengths = _runs(tokens, languages[0])
        columns, keys = pd.factorize(keys)
        self.keys, self._parts = pd.Index(keys), tokens.part_of[self.firsts]
        self.held = tokens.prominences(self.firsts, columns, len(keys))
        self._runs_of = indicator(columns, len(keys))
        # Longer runs of running text that several pages share are boilerplate.
        is_brief = (self._parts != _TEXT) | (self.lasts - self.firsts < 2)
        first, last = tokens.word_of[self.firsts], tokens.word_of[self.lasts]
        self._is_name = is_brief & tokens.is_content_word[first] & tokens.is_noun_like[last]
        is_first = np.diff(tokens.page_of, prepend=-1) > 0
        ends_word = np.append(tokens.gaps != "-", True)[self.lasts + 1]
        self._begins_title = (self._parts == _TITLE) & is_first[self.firsts] & ends_word
        openings = tokens.written[self.firsts[self._begins_title]]
        self._has_capitals = any(word[0].isupper() for word in openings)
        self.worth = self._worth(columns, lengths) * (self._runs_of @ self._is_name > 0)

    def _worth(self, columns: np.ndarray, lengths: np.ndarray) -> np.ndarray:
        tokens, runs_of, counts = self.tokens, self._runs_of, np.diff(self._runs_of.indptr)
        length = runs_of @ lengths / counts
        worth = np.where(length > 1, tuning.WORTH_OF_PHRASE * length**tuning.LENGTH_POWER, 1)
        is_content_word = tokens.is_content_word[tokens.word_of]
        is_joined = np.append(tokens.follows & is_content_word & np.roll(is_content_word, 1), False)
        # An adjective nearly always leads on to another word.
        ends = ~is_joined[self.lasts + 1]
        usual = max(ends.sum(), 1) / max(len(ends), 1)
        worth *= np.minimum(
            (runs_of @ ends + usual) / (counts + 1) / usual / tuning.WHOLE_PHRASE, 1
        )
        # A fragment mostly follows one and the same word, as "Cream" does.
        runs = np.flatnonzero(is_joined[self.firsts])
        cells = columns[runs], tokens.word_of[self.firsts[runs] - 1]
        before = sparse.csr_array((np.ones(len(runs)), cells), (len(counts), len(tokens.words) + 1))
        worth *= np.minimum((1 - row_maxima(before) / (counts + 1)) / tuning.WHOLE_PHRASE, 1)
        # Where pages have titles, what no title or folder says is likely a code or boilerplate.
        titled = np.unique(tokens.page_of[self.firsts[(self._parts == _TITLE) & (lengths > 1)]])
        untitled = tuning.WORTH_UNTITLED ** (len(titled) / max(tokens.n_pages, 1))
        return worth * np.where(runs_of @ (self._parts <= _FOLDERS) > 0, 1, untitled)

    def columns(self, texts: Sequence[str]) -> np.ndarray:
        """Return the column of each text's phrase, or -1 if no page holds it."""
        tokens = Tokens([Wording(text) for text in texts], self.languages)
        firsts, _, keys, lengths = _runs(tokens, self.languages[0])
        pages = tokens.page_of[firsts]
        n_words = np.bincount(tokens.page_of, ~tokens.is_filler[tokens.word_of], len(texts))
        is_whole = lengths == n_words[pages]
        found = np.full(len(texts), -1)
        found[pages[is_whole]] = self.keys.get_indexer(keys[is_whole])
        return found

    def spelling(self, column: int, is_own: np.ndarray) -> str:
        """Return a phrase as the pages that `is_own` marks mostly write it."""
        start, end = self._runs_of.indptr[column : column + 2]
        tokens, runs = self.tokens, self._runs_of.indices[start:end]
        parts, pages = self._parts[runs], tokens.page_of[self.firsts[runs]]
        # People's own spelling goes before that of a URL.
        ranks = (
            4 * self._is_name[runs] + 2 * is_own[pages] + ((parts != _FOLDERS) & (parts != _SLUG))
        )
        runs = evenly_spaced(runs[ranks == ranks.max()], tuning.SPELLINGS_READ)
        counts = Counter(map(tokens.text, self.firsts[runs].tolist(), self.lasts[runs].tolist()))
        usual = [text for text, count in counts.items() if 4 * count >= max(counts.values())]
        text = min(usual, key=lambda text: (_is_plain(text), -counts[text], text))
        # A name such as pytest keeps its small letter even where it begins a title.
        openings = tokens.written[self.firsts[runs[self._begins_title[runs]]]]
        is_small = self._has_capitals and 2 * sum(map(str.islower, openings)) > max(
            len(openings), 2
        )
        if is_small or "_" in text or not text.split()[0].islower():
            return text
        small = stop_words(self.languages[0])
        return " ".join(
            w if w in small or not w.islower() else w[0].title() + w[1:] for w in text.split()
        )


def _is_plain(text: str) -> bool:
    """Tell small letters and shouting from a spelling such as jQuery or SEO."""
    return text.islower() or (text.isupper() and len(text) > 5)


def _runs(tokens: Tokens, language: str) -> tuple[np.ndarray, ...]:
    """Return each run's first and last token, a hash of its stems, and their number."""
    # The letter before a hyphen is lost in a URL, so "T-shirt" is "shirt".
    bare = [word[2:] if word[1:2] == "-" else word for word in tokens.words]
    stems = pd.util.hash_array(np.array(stem_words(bare, language), object))[tokens.word_of]
    counts = ~tokens.is_filler[tokens.word_of]
    can_follow, firsts = np.append(tokens.follows, False), np.flatnonzero(counts)
    keys, lengths = stems[firsts], np.ones(len(firsts), np.int8)
    found = [(firsts, firsts, keys, lengths)]
    for step in range(1, tuning.LONGEST_PHRASE):
        goes_on = can_follow[firsts + step]
        firsts, keys, lengths = firsts[goes_on], keys[goes_on], lengths[goes_on]
        ends = counts[firsts + step]
        keys = np.where(ends, keys * _HASH_FACTOR + stems[firsts + step], keys)
        lengths = lengths + ends
        found.append((firsts[ends], firsts[ends] + step, keys[ends], lengths[ends]))
    return tuple(map(np.concatenate, zip(*found, strict=True)))
