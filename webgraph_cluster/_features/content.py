"""The signals that a set of pages has, and the weights that a user gives them."""

from collections.abc import Mapping
from numbers import Real
from typing import Any

import numpy as np

from .. import _tuning as tuning
from .._graph.pages import Pages
from .._support.errors import InputError
from .._support.files import PathLike
from .page_words import PageWords
from .sentence_model import DEFAULT_MODEL, model_name
from .vector_signals import VectorSignal, vector_signal
from .word_signals import WORD_SIGNALS, WordSignal, word_signals

SIGNALS = (*WORD_SIGNALS, "links", "embedding", "semantic")

Signal = WordSignal | VectorSignal


class Content:
    """Pages, with those of their signals that are not turned off by a weight of 0."""

    def __init__(
        self,
        pages: Pages,
        semantic: bool | PathLike = False,
        weights: Mapping[str, float] | None = None,
        threads: int | None = None,
    ) -> None:
        self.pages, self.words, self.given = pages, PageWords(pages), _checked(weights or {})
        self.model = (
            DEFAULT_MODEL if semantic is True else model_name(semantic) if semantic else None
        )
        wanted = [name for name in SIGNALS if self.given.get(name) != 0]
        self.has_links = "links" in wanted and bool(pages.links.nnz)
        self.signals: dict[str, Signal] = {**word_signals(self.words, wanted, threads)}
        sources = {"embedding": None} | ({"semantic": self.model} if self.model else {})
        for name, model in sources.items():
            if name in wanted and (signal := vector_signal(self.words, model, threads)):
                self.signals[name] = signal
        absent = [name for name, weight in self.given.items() if weight and name not in self.names]
        if absent and len(pages) > 2:
            raise InputError(
                f"weights names {absent[0]!r}, but these pages have no {absent[0]} that any two of "
                f"them share. Their signals are: {', '.join(self.names) or 'none'}."
            )

    @property
    def names(self) -> list[str]:
        """The signals, links among them."""
        return [*self.signals, *["links"] * self.has_links]

    @property
    def parameters(self) -> dict[str, Any]:
        """What a result records, so that the same signals can be made again."""
        ignored = [name for name in SIGNALS if self.given.get(name) == 0]
        return {"semantic": self.model or False, "weight": self.pages.link_weight} | (
            {"ignored": ignored} if ignored else {}
        )

    def shares(self, trust: Mapping[str, float]) -> dict[str, float]:
        """Return weights that sum to 1: those given, and the rest shared out by trust."""
        fixed = {name: float(self.given[name]) for name in trust if name in self.given}
        floor = tuning.LEAST_WEIGHT * (sum(trust.values()) or 1)
        learned = {name: max(value, floor) for name, value in trust.items() if name not in fixed}
        left = max(1 - sum(fixed.values()), 0) / (sum(learned.values()) or 1)
        shares = {name: value * left for name, value in learned.items()} | fixed
        total = sum(shares.values())
        return {name: round(float(shares[name] / total), 6) for name in SIGNALS if name in shares}


def _checked(weights: Mapping[str, float]) -> Mapping[str, float]:
    if not isinstance(weights, Mapping):
        raise InputError(f"weights must be a dict such as {{'links': 0.5}}, not {weights!r}.")
    for name, weight in weights.items():
        if name not in SIGNALS:
            raise InputError(f"There is no signal {name!r}. Choose among {', '.join(SIGNALS)}.")
        if not isinstance(weight, Real) or not 0 <= weight < np.inf:
            raise InputError(f"The weight of {name} must be a number of 0 or more, not {weight!r}.")
    return weights
