"""The pages that a phrase is true of: they hold it, are close to it, or sit under it."""

from collections.abc import Sequence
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
    is_title: np.ndarray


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

    def candidates(self, columns: np.ndarray, is_own: np.ndarray) -> Candidates:
        """Return these phrases, and the title of any front page of most pages that are marked."""
        texts = [self.phrases.spelling(column, is_own) for column in columns.tolist()]
        titles = self.fronts.of(is_own)
        return Candidates(
            [*titles, *texts],
            np.column_stack([*titles.values(), self._support(texts, columns)]),
            np.append([tuning.WORTH_OF_TITLE] * len(titles), self.phrases.worth[columns]),
            np.arange(len(titles) + len(texts)) < len(titles),
        )

    def true_of(self, name: str, is_own: np.ndarray) -> np.ndarray:
        """Tell for each page whether a name of those that are marked, or a part of it, is true."""
        found = np.zeros(len(is_own), bool)
        for title, is_under in self.fronts.of(is_own).items():
            if f"{name}, ".startswith(f"{title}, "):
                name, found = name[len(title) + 2 :], is_under
                break
        texts = list(filter(None, name.split(", ")))
        return found | self._support(texts, self.phrases.columns(texts)).any(axis=1)

    def _support(self, texts: Sequence[str], columns: np.ndarray) -> np.ndarray:
        support = np.zeros((self.held.shape[0], len(texts)), np.float32)
        support[:, columns >= 0] = self.held[:, columns[columns >= 0]].toarray()
        if self.meaning and texts:
            support += tuning.MEANT * self.meaning.is_close(texts, support > 0)
        return support


_last_read: WeakKeyDictionary[PageWords, Evidence] = WeakKeyDictionary()


def evidence_of(words: PageWords, rows: np.ndarray, model: str | None) -> Evidence:
    """Read some pages, unless another level of the same tree has just done so."""
    known = _last_read.get(words)
    if known is None or known.model != model or not np.array_equal(known.rows, rows):
        known = _last_read[words] = Evidence(words, rows, model)
    return known
