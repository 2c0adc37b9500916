"""All that is known of pages, as one set of features in which each signal has its due weight."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from ... import _tuning as tuning
from ..._features.content import Content
from ..._features.link_signal import link_vectors
from ..._features.stacked import Features
from ..._features.word_signals import WORD_SIGNALS
from .trust import Judge, Verdict


class Combined(NamedTuple):
    """The features, and each signal's share of trust."""

    features: Features
    weights: dict[str, float]


class Signals:
    """The signals that a set of pages has. Use it inside `reproducible`."""

    def __init__(self, content: Content, seed: int = 0, threads: int | None = None) -> None:
        self.content, self.pages = content, content.pages
        self.parts = {name: Features.of(signal.vectors) for name, signal in content.signals.items()}
        if content.has_links:
            rng = np.random.default_rng(seed)
            self.parts["links"] = Features.of(link_vectors(self.pages.links, rng))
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
        trust = {name: verdict.trust for name, verdict in verdicts.items()}
        if "semantic" in trust and (lexical := trust.keys() & set(WORD_SIGNALS)):
            trust["semantic"] = tuning.MODEL_SHARE * sum(trust[name] for name in sorted(lexical))
        shares = self.content.shares(trust)
        parts = {name: part for name, part in self.parts.items() if shares[name]}
        # Equal trust should mean an equal say, whatever the scale of a signal's similarities.
        scales = {
            name: shares[name] / verdicts[name].contrast ** tuning.CONTRAST_POWER for name in parts
        }
        scales = {name: (scale / sum(scales.values())) ** 0.5 for name, scale in scales.items()}
        return Combined(_stack(parts, scales, len(self.pages)), shares)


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
