"""The pages that a phrase is true of: they hold it, are close to it, or sit under it."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from scipy import sparse

from ... import _tuning as tuning
from ..._features.page_words import PageWords
from ..._features.sentence_model import load_model
from .front_pages import FrontPages
from .meaning import Meaning
from .phrases import Phrases
from .tokens import Tokens
from .wording import wordings


class Candidates(NamedTuple):
    """Possible names. `support` has a row for each page: above 0 where a name is true of it."""

    texts: list[str]
    support: np.ndarray
    worth: np.ndarray


class Claim(NamedTuple):
    """A name, the rows of its cluster's pages, and the pages under each of their front pages."""

    name: str
    rows: np.ndarray
    titles: Mapping[str, np.ndarray]


class Evidence:
    """What the pages at `rows` say. A sentence `model` also tells what they mean."""

    def __init__(
        self, words: PageWords, rows: np.ndarray, model: str | None, threads: int | None
    ) -> None:
        sample = words.pages.take(rows)
        said = wordings(sample, split=load_model(model).split if model else None)
        self.rows, self.model = rows, model
        self.tokens = Tokens(said, words.spoken)
        self.phrases = Phrases(self.tokens, words.spoken)
        # The last column is empty, and stands for the phrases that no page holds.
        self.held = sparse.csc_array(self.phrases.held)
        self.held.resize(len(rows), self.held.shape[1] + 1)
        self.fronts = FrontPages(words.pages, rows)
        self.meaning = Meaning(sample, model, threads) if model else None

    def candidates(
        self, columns: np.ndarray, is_own: np.ndarray, titles: Mapping[str, np.ndarray]
    ) -> Candidates:
        """Return some front pages' `titles`, and these phrases as the marked pages write them."""
        texts = [self.phrases.spelling(column, is_own) for column in columns.tolist()]
        held = self.held[:, columns]
        support = self._support(texts, held, slice(None))
        holders = (is_own @ held.sign()) / np.count_nonzero(support[is_own], axis=0)
        worth = self.phrases.worth[columns] * holders**tuning.RARITY_POWER
        worth = np.append([tuning.WORTH_OF_TITLE] * len(titles), worth)
        return Candidates([*titles, *texts], np.column_stack([*titles.values(), support]), worth)

    def true_of(self, claims: Sequence[Claim]) -> Iterator[np.ndarray]:
        """Tell, for each page of each claim, whether any part of the name is true of it."""
        parts = [_parts_of_name(claim) for claim in claims]
        every = sorted({text for _, texts in parts for text in texts})
        column_of = dict(zip(every, self.phrases.columns(every).tolist(), strict=True))
        for claim, (titles, texts) in zip(claims, parts, strict=True):
            held = self.held[:, [column_of[text] for text in texts]]
            is_true = self._support(texts, held, claim.rows).any(axis=1)
            yield np.any([is_true, *(claim.titles[title][claim.rows] for title in titles)], axis=0)

    def _support(
        self, texts: Sequence[str], held: sparse.csc_array, rows: np.ndarray | slice
    ) -> np.ndarray:
        support = held.toarray("C")[rows]
        if self.meaning and texts:
            # A site's own folder, the most prominent place, also tells what a page means.
            is_meant = self.meaning.is_close(texts, held, rows) | (support >= 1)
            support += tuning.MEANT * is_meant
        return support


def _parts_of_name(claim: Claim) -> tuple[list[str], list[str]]:
    """Return the front pages' titles in a name, which may hold commas, and its other phrases."""
    rest, titles = f", {claim.name}, ", []
    for title in sorted(claim.titles, key=len, reverse=True):
        if f", {title}, " in rest:
            rest = rest.replace(f", {title}, ", ", ")
            titles.append(title)
    return titles, list(filter(None, rest.split(", ")))


_last_read: WeakKeyDictionary[PageWords, Evidence] = WeakKeyDictionary()


def evidence_of(
    words: PageWords, rows: np.ndarray, model: str | None, threads: int | None
) -> Evidence:
    """Read some pages, unless another level of the same tree has just done so."""
    known = _last_read.get(words)
    if known is None or known.model != model or not np.array_equal(known.rows, rows):
        known = _last_read[words] = Evidence(words, rows, model, threads)
    return known
