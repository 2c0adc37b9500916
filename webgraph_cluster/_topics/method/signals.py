"""All that is known of pages, as one set of features in which each signal has its due weight."""

from collections.abc import Mapping
from numbers import Real
from typing import NamedTuple

import numpy as np
from scipy import sparse

from ... import _tuning as tuning
from ..._features.link_signal import link_vectors
from ..._features.page_words import PageWords
from ..._features.stacked import Features
from ..._features.vector_signals import VectorSignal, vector_signal
from ..._features.word_signals import WORD_SIGNALS, WordSignal, word_signals
from ..._support.errors import InputError
from .trust import Judge, Verdict

SIGNALS = (*WORD_SIGNALS, "links", "embedding", "semantic")


class Combined(NamedTuple):
    """The features, and each signal's share of trust."""

    features: Features
    weights: dict[str, float]


class Signals:
    """The signals that a set of pages has. Use it inside `reproducible`."""

    def __init__(
        self,
        page_words: PageWords,
        *,
        model: str | None = None,
        weights: Mapping[str, float] | None = None,
        seed: int = 0,
        threads: int | None = None,
    ) -> None:
        self.pages, self.given = page_words.pages, _checked(weights or {})
        self.seed, self.threads = seed, threads
        wanted = [name for name in SIGNALS if self.given.get(name) != 0]
        # Those that can score a new page by its content.
        self.content: dict[str, WordSignal | VectorSignal] = {**word_signals(page_words, wanted)}
        if "embedding" in wanted and (own := vector_signal(page_words, None, threads)):
            self.content["embedding"] = own
        if model and "semantic" in wanted and (read := vector_signal(page_words, model, threads)):
            self.content["semantic"] = read
        self.parts = {name: Features.of(signal.vectors) for name, signal in self.content.items()}
        if "links" in wanted and self.pages.links.nnz:
            rng = np.random.default_rng(seed)
            self.parts["links"] = Features.of(link_vectors(self.pages.links, rng))
        absent = [name for name, weight in self.given.items() if weight and name not in self.parts]
        if absent and len(self.pages) > 2:
            raise InputError(
                f"weights names {absent[0]!r}, but these pages have no {absent[0]} that any two of "
                f"them share. Their signals are: {', '.join(self.parts) or 'none'}."
            )
        self._judges = {
            name: Judge(part, seed, threads, self.pages.links if name == "links" else None)
            for name, part in self.parts.items()
        }

    def combine(self, n_clusters: int | None = None) -> Combined:
        """Weigh the signals for finding `n_clusters`, or else clusters of any size."""
        counts = (
            [n_clusters] if n_clusters else [tuning.COARSE_COUNT, round(len(self.pages) ** (1 / 3))]
        )
        verdicts = {
            name: judge.verdict(counts) if len(self.parts) > 1 else Verdict(1.0, 1.0)
            for name, judge in self._judges.items()
        }
        shares = _shares({name: verdict.trust for name, verdict in verdicts.items()}, self.given)
        parts = {name: part for name, part in self.parts.items() if shares[name]}
        # Equal trust should mean an equal say, whatever the scale of a signal's similarities.
        scales = {
            name: shares[name] / verdicts[name].contrast ** tuning.CONTRAST_POWER for name in parts
        }
        scales = {name: (scale / sum(scales.values())) ** 0.5 for name, scale in scales.items()}
        return Combined(_stack(parts, scales, len(self.pages)), shares)


def _checked(weights: Mapping[str, float]) -> Mapping[str, float]:
    if not isinstance(weights, Mapping):
        raise InputError(f"weights must be a dict such as {{'links': 0.5}}, not {weights!r}.")
    for name, weight in weights.items():
        if name not in SIGNALS:
            raise InputError(f"There is no signal {name!r}. Choose among {', '.join(SIGNALS)}.")
        if not isinstance(weight, Real) or not 0 <= weight < np.inf:
            raise InputError(f"The weight of {name} must be a number of 0 or more, not {weight!r}.")
    return weights


def _shares(trust: dict[str, float], given: Mapping[str, float]) -> dict[str, float]:
    """Return weights that sum to 1: those given, and the rest shared out by trust."""
    if "semantic" in trust and (lexical := trust.keys() & set(WORD_SIGNALS)):
        # A model finds firm clusters in any words, so it takes the trust that the words earn.
        trust["semantic"] = tuning.MODEL_SHARE * sum(trust[name] for name in sorted(lexical))
    fixed = {name: float(given[name]) for name in trust if name in given}
    floor = tuning.LEAST_WEIGHT * (sum(trust.values()) or 1)
    learned = {name: max(value, floor) for name, value in trust.items() if name not in fixed}
    left = max(1 - sum(fixed.values()), 0) / (sum(learned.values()) or 1)
    shares = {name: value * left for name, value in learned.items()} | fixed
    total = sum(shares.values())
    return {name: round(shares[name] / total, 6) for name in SIGNALS if name in shares}


def _stack(parts: dict[str, Features], scales: dict[str, float], size: int) -> Features:
    if len(parts) == 1:
        return next(iter(parts.values()))
    terms = {name: part.terms * np.float32(scales[name]) for name, part in parts.items()}
    if "url" in terms and "title" in terms:
        terms["url"] = terms["url"] + terms.pop("title")
    vectors = [part.vectors * np.float32(scales[name]) for name, part in parts.items()]
    nothing = Features.of(np.zeros((size, 0), np.float32))
    return Features(
        sparse.hstack([nothing.terms, *terms.values()], format="csr"),
        np.hstack([nothing.vectors, *vectors]),
    )
