"""The pages that a phrase is true of: they hold it, are close to it, or sit under it."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from ... import _tuning as tuning
from ..._features.page_words import PageWords
from ..._features.sentence_model import load_model
from .front_pages import FrontPages
from .furniture import wordings
from .meaning import Meaning
from .phrases import Phrases
from .tokens import Tokens


class Candidates(NamedTuple):
    """Possible names. `support` has a row for each page: above 0 where a name is true of it."""

    texts: list[str]
    support: np.ndarray
    worth: np.ndarray


class Evidence:
    """What the pages at `rows` say. A sentence `model` also tells what they mean."""

    def __init__(self, words: PageWords, rows: np.ndarray, model: str | None) -> None:
        sample = words.pages.take(rows)
        said = wordings(sample, split=load_model(model).split if model else None)
        self.rows, self.model = rows, model
        self.tokens = Tokens(said, words.spoken)
        self.phrases = Phrases(self.tokens, words.spoken)
        self.held = self.phrases.held.tocsc()
        self.fronts = FrontPages(words.pages, rows)
        self.meaning = Meaning(sample, model) if model else None

    def candidates(
        self, columns: np.ndarray, is_own: np.ndarray, titles: Mapping[str, np.ndarray]
    ) -> Candidates:
        """Return some front pages' `titles`, and these phrases as the marked pages write them."""
        texts = [self.phrases.spelling(column, is_own) for column in columns.tolist()]
        support = self._support(texts, columns)
        held = (is_own @ self.held[:, columns].sign()) / np.count_nonzero(support[is_own], axis=0)
        worth = self.phrases.worth[columns] * held**tuning.RARITY_POWER
        worth = np.append([tuning.WORTH_OF_TITLE] * len(titles), worth)
        return Candidates([*titles, *texts], np.column_stack([*titles.values(), support]), worth)

    def true_of(self, name: str, titles: Mapping[str, np.ndarray]) -> np.ndarray:
        """Tell for each page whether any part of a name is true of it."""
        rest, found = f", {name}, ", np.zeros(len(self.rows), bool)
        for title in sorted(titles, key=len, reverse=True):
            if f", {title}, " in rest:
                rest, found = rest.replace(f", {title}, ", ", "), found | titles[title]
        texts = list(filter(None, rest.split(", ")))
        return found | self._support(texts, self.phrases.columns(texts)).any(axis=1)

    def _support(self, texts: Sequence[str], columns: np.ndarray) -> np.ndarray:
        support = np.zeros((self.held.shape[0], len(texts)), np.float32)
        support[:, columns >= 0] = self.held[:, columns[columns >= 0]].toarray()
        if self.meaning and texts:
            # A site's own folder, the most prominent place, also tells what a page means.
            is_meant = self.meaning.is_close(texts, support > 0) | (support >= 1)
            support += tuning.MEANT * is_meant
        return support


_last_read: WeakKeyDictionary[PageWords, Evidence] = WeakKeyDictionary()


def evidence_of(words: PageWords, rows: np.ndarray, model: str | None) -> Evidence:
    """Read some pages, unless another level of the same tree has just done so."""
    known = _last_read.get(words)
    if known is None or known.model != model or not np.array_equal(known.rows, rows):
        known = _last_read[words] = Evidence(words, rows, model)
    return known
