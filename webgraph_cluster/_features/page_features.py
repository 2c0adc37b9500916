"""Features: the signals that a set of pages has, and the weights that a user gives them."""

from collections.abc import Mapping
from numbers import Real
from typing import Any, Literal

import numpy as np

from .. import _tuning as tuning
from .._graph.pages import Pages
from .._results.model import VectorSpace, WordSpace
from .._support.errors import InputError
from .._support.files import PathLike
from .model_files import DEFAULT_MODEL, model_name
from .page_words import PageWords
from .sentence_model import is_at_hand, passages_of
from .vector_signals import VectorSignal, centered_vectors, vector_signal
from .word_signals import WORD_SIGNALS, WordSignal, word_signals, word_vectors

SIGNALS = (*WORD_SIGNALS, "links", "embedding", "semantic")

Semantic = bool | Literal["auto"] | PathLike


class PageFeatures:
    """Pages, with those of their signals that are not turned off by a weight of 0.

    The sentence model reads the fraction `embedded_share` of the pages. Pass an earlier result's to
    get the same sample.
    """

    def __init__(
        self,
        pages: Pages,
        semantic: Semantic = False,
        weights: Mapping[str, float] | None = None,
        threads: int | None = None,
        embedded_share: float = 1.0,
    ) -> None:
        self.pages, self.words, self.given = pages, PageWords(pages), _checked(weights or {})
        wanted = [name for name in SIGNALS if self.given.get(name) != 0]
        self.has_links = "links" in wanted and bool(pages.links.nnz)
        found: dict[str, Any] = word_signals(self.words, wanted, threads)
        found["embedding"] = "embedding" in wanted and vector_signal(pages, None, 1.0, threads)
        if semantic == "auto":
            is_needed = "semantic" in wanted and not found["embedding"] and self._needs_model()
            semantic = bool(self.given.get("semantic")) or (is_needed and is_at_hand(DEFAULT_MODEL))
            embedded_share = _sampled_share(pages) if semantic else 1.0
        if semantic and "semantic" in wanted:
            model = DEFAULT_MODEL if semantic is True else model_name(semantic)
            found["semantic"] = vector_signal(pages, model, embedded_share, threads)
        pairs = {name: pair for name, pair in found.items() if pair}
        self.spaces: dict[str, WordSpace | VectorSpace] = {n: p[0] for n, p in pairs.items()}
        self.signals: dict[str, WordSignal | VectorSignal] = {n: p[1] for n, p in pairs.items()}
        absent = [name for name, weight in self.given.items() if weight and name not in self.names]
        if absent and len(pages) > 2:
            raise InputError(
                f"weights names {absent[0]!r}, but these pages have no {absent[0]} that any two of "
                f"them share. Their signals are: {', '.join(self.names) or 'none'}."
            )

    @classmethod
    def as_recorded(
        cls, pages: Pages, parameters: Mapping[str, Any], threads: int | None
    ) -> "PageFeatures":
        """Describe pages by the signals that the `parameters` of a result name."""
        turned_off = dict.fromkeys(parameters.get("ignored", ()), 0.0)
        share = parameters.get("embedded_share", 1.0)
        model = parameters.get("semantic", False)
        semantic = model if model and is_at_hand(model) else False
        return cls(pages.as_recorded(parameters), semantic, turned_off, threads, share)

    @property
    def names(self) -> list[str]:
        """The signals, links among them."""
        return [*self.signals, *["links"] * self.has_links]

    @property
    def parameters(self) -> dict[str, Any]:
        """What a result records, so that the same signals can be made again."""
        recorded: dict[str, Any] = {"semantic": False, "weight": self.pages.link_weight}
        if isinstance(space := self.spaces.get("semantic"), VectorSpace):
            recorded["semantic"] = space.model
            if space.share < 1:
                recorded["embedded_share"] = space.share
        if ignored := [name for name in SIGNALS if self.given.get(name) == 0]:
            recorded["ignored"] = ignored
        if self.pages.boilerplate:
            recorded["boilerplate"] = sorted(self.pages.boilerplate)
        return recorded

    def vectors_of(self, pages: Pages, threads: int | None) -> dict[str, Any]:
        """Return further pages' vectors in each signal but links."""
        return vectors_in(self.spaces, PageWords(pages, self.words.languages), threads)

    def _needs_model(self) -> bool:
        """Tell whether the pages have few words, and those in English."""
        # The model reads URLs, titles and text together, and would bring back one that is off.
        is_free = all(self.given.get(name) != 0 for name in ("url", "title", "text"))
        # Its share cannot be learned from so few pages that each is a neighbour of all the others.
        is_testable = 2 * len(self.pages) > tuning.FEWEST_NEIGHBORS
        if not (is_free and is_testable) or sum(self.given.values()) >= 1:
            return False
        sample = self.pages.take(self.pages.sample(tuning.SMALL_SAMPLE))
        lengths = [len(text.split(maxsplit=tuning.FEW_WORDS)) for text in sample.texts]
        has_few = np.median(lengths) < tuning.FEW_WORDS and len(set(passages_of(sample))) > 1
        return bool(has_few and self.words.spoken[0] == "en")


def vectors_in(
    spaces: Mapping[str, WordSpace | VectorSpace], words: PageWords, threads: int | None
) -> dict[str, Any]:
    """Return the pages' vectors in each of some signals."""
    return {
        name: word_vectors(words, name, space)
        if isinstance(space, WordSpace)
        else centered_vectors(words.pages, space, threads)
        for name, space in spaces.items()
    }


def shares_of(merits: Mapping[str, float], given: Mapping[str, float]) -> dict[str, float]:
    """Return weights that sum to 1: those given, and the rest shared out by merit."""
    fixed = {name: float(given[name]) for name in merits if name in given}
    learned = {name: value for name, value in merits.items() if name not in fixed}
    left = max(1 - sum(fixed.values()), 0) / (sum(learned.values()) or 1)
    shares = {name: value * left for name, value in learned.items()} | fixed
    total = sum(shares.values())
    return {name: round(float(shares[name] / total), 6) for name in SIGNALS if name in shares}


def _sampled_share(pages: Pages) -> float:
    """Return the bound on `Pages.sample_keys` that selects the sample in which topics are found."""
    is_large = len(pages) > tuning.SAMPLE
    return float(np.partition(pages.sample_keys, tuning.SAMPLE)[tuning.SAMPLE]) if is_large else 1.0


def _checked(weights: Mapping[str, float]) -> Mapping[str, float]:
    if not isinstance(weights, Mapping):
        raise InputError(f"weights must be a dict such as {{'links': 0.5}}, not {weights!r}.")
    for name, weight in weights.items():
        if name not in SIGNALS:
            raise InputError(f"There is no signal {name!r}. Choose among {', '.join(SIGNALS)}.")
        if not isinstance(weight, Real) or not 0 <= weight < np.inf:
            raise InputError(f"The weight of {name} must be a number of 0 or more, not {weight!r}.")
    return weights
