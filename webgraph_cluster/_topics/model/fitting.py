"""Fit: building a model from any labels."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from scipy import sparse

from ... import _tuning as tuning
from ..._features.page_features import PageFeatures, shares_of
from ..._features.word_signals import WORD_SIGNALS
from ..._graph.pages import Pages
from ..._results.model import NO_CHANCE, REGEX, Centers, Chance, Model
from ..._results.placement import Placement
from ..._support.matrices import evenly_spaced
from ..._support.parallel import blocks, map_threads
from ..._text.languages import ENGLISH
from .centers import CenterRule, fit_centers
from .scoring import Scorer, as_score
from .sums import new_profile

_SAMPLE_CELLS = 2_000_000


class Fit(NamedTuple):
    """A model, the pages' places and scores under it, and each signal's share."""

    model: Model
    placement: Placement
    weights: Mapping[str, float]


def fit_signals(
    features: PageFeatures,
    labels: np.ndarray,
    weights: Mapping[str, float] | None = None,
    threads: int | None = None,
) -> Fit:
    """Sum each cluster's vectors. With no `weights`, learn which signals tell clusters apart."""
    return _scored(*_signal_scorer(features, labels, weights, threads))


def place_others(
    features: PageFeatures,
    labels: np.ndarray,
    weights: Mapping[str, float] | None,
    rows: np.ndarray,
    strict: bool,
    threads: int | None,
) -> np.ndarray:
    """Give each of `rows` the cluster that it fits best: if `strict`, better than by chance."""
    scorer = _signal_scorer(features, labels, weights, threads)[0]
    # The bars are only for `assign`, whose pages may come from another corpus.
    scorer.model = scorer.model._replace(chance=scorer.model.chance._replace(bars={}))
    return scorer.score(rows, move=True, strict=strict).labels


def place_within(
    features: PageFeatures,
    labels: np.ndarray,
    weights: Mapping[str, float],
    parents: np.ndarray,
    threads: int | None,
) -> np.ndarray:
    """Give each page that has a parent but no label the part of that parent that it fits best."""
    scorer, placed = _signal_scorer(features, labels, weights, threads)[0], labels.copy()
    parent_of = np.zeros(scorer.model.n_clusters, np.int64)
    parent_of[labels[labels >= 0]] = parents[labels >= 0]
    rows = np.flatnonzero((labels < 0) & (parents >= 0))

    def place(block: slice) -> None:
        tables = scorer.similarities(rows[block]).items()
        fits = sum(scorer.model.scales[name] * table for name, table in tables)
        placed[rows[block]] = np.where(
            parent_of == parents[rows[block], None], fits, -np.inf
        ).argmax(1)

    list(
        map_threads(place, blocks(len(rows), _SAMPLE_CELLS // len(parent_of) + 1), "Pages", threads)
    )
    return placed


def fit_measure(pages: Pages, labels: np.ndarray, rule: CenterRule, threads: int | None) -> Fit:
    """Keep the centres of clusters that one of the papers' measures made."""
    centers, vectors = fit_centers(pages, rule, labels)
    model = _blank_model(pages, labels, [rule.measure], ENGLISH)._replace(centers=centers)
    scorer = Scorer(pages, model, _settled(labels), {rule.measure: vectors}, threads)
    return _scored(*_calibrated(scorer, {rule.measure: 1.0}, dict))


def fit_rules(
    pages: Pages, labels: np.ndarray, regexes: Sequence[str], patterns: Sequence[str]
) -> Fit:
    """Keep one regular expression for each cluster. `labels` are the pages' first matches."""
    k = len(regexes)
    one_each = sparse.csr_array(np.eye(k))
    centers = Centers(REGEX, {"patterns": list(patterns)}, regexes, None, one_each, np.arange(k))
    model = _blank_model(pages, labels, [REGEX], ENGLISH)._replace(centers=centers)
    return Fit(model, _settled(labels)._replace(scores=as_score(1.0 * (labels >= 0))), {})


def _signal_scorer(
    features: PageFeatures,
    labels: np.ndarray,
    weights: Mapping[str, float] | None,
    threads: int | None,
) -> tuple[Scorer, Mapping[str, float]]:
    names = [name for name in features.names if weights is None or weights[name]]
    signals = {name: signal for name, signal in features.signals.items() if name in names}
    model = _blank_model(features.pages, labels, names, features.words.languages)
    profiles = {
        name: new_profile(features.spaces[name], signal.vectors, labels, model.n_clusters, threads)
        for name, signal in signals.items()
    }
    vectors = {name: signal.vectors for name, signal in signals.items()}
    model = model._replace(profiles=profiles)
    scorer = Scorer(features.pages, model, _settled(labels), vectors, threads)
    return _calibrated(scorer, weights, partial(shares_of, given=features.given))


def _blank_model(
    pages: Pages, labels: np.ndarray, names: Sequence[str], languages: Sequence[str]
) -> Model:
    sizes, scales = np.bincount(labels[labels >= 0]), dict.fromkeys(names, 1.0)
    return Model(scales, NO_CHANCE, sizes, {}, None, pages.folding, languages, pages.link_weight)


def _settled(labels: np.ndarray) -> Placement:
    return Placement.nowhere(len(labels))._replace(labels=labels, homes=labels.copy())


def _calibrated(
    scorer: Scorer,
    weights: Mapping[str, float] | None,
    as_shares: Callable[[Mapping[str, float]], Mapping[str, float]],
) -> tuple[Scorer, Mapping[str, float]]:
    """Scale the signals so that each adds its weight to the fit of a typical member."""
    labels, k = scorer.placement.labels, scorer.model.n_clusters
    if not k:
        return scorer, weights or {}
    rows = evenly_spaced(
        np.flatnonzero(labels >= 0), min(tuning.SMALL_SAMPLE, _SAMPLE_CELLS // k + 1)
    )
    similarities, typical = scorer.similarities(rows), {}
    for name, table in similarities.items():
        own = table[np.arange(len(rows)), labels[rows]]
        typical[name] = (
            max(own[own > 1e-3].mean(), tuning.LEAST_SIMILARITY) if own.max() > 1e-3 else 1.0
        )
    if weights is None:
        has_company = scorer.model.sizes[labels[rows]] > 1
        tables = {name: table[has_company] / typical[name] for name, table in similarities.items()}
        weights = as_shares(_logit_weights(tables, labels[rows[has_company]]))
    scales = {name: round(float(weights[name] / typical[name]), 6) for name in similarities}
    scorer.model = scorer.model._replace(scales=scales)
    if scales and not scorer.model.centers:
        scorer.model = scorer.model._replace(chance=_chance(scorer.model, similarities, weights))
    return scorer, weights


def _chance(
    model: Model, similarities: Mapping[str, np.ndarray], weights: Mapping[str, float]
) -> Chance:
    """Set each signal's bar for new pages at the low end of some members' best fits there.

    A member is compared with the others, as a new page would be, so few new pages of their kind
    fall short. Links need no bar, since an unrelated page has none to the members.
    """
    bars = {}
    for name in model.profiles:
        best = similarities[name].max(axis=1)
        low = np.quantile(best[best > 1e-3], tuning.WEAKEST_MEMBERS) if best.max() > 1e-3 else 0
        ample = tuning.AMPLE_WORD_FIT if name in WORD_SIGNALS else tuning.AMPLE_VECTOR_FIT
        bars[name] = round(float(min(model.scales[name] * low, ample * weights[name])), 4)
    margins = {name: tuning.LEAST_EVIDENCE * weights[name] for name in model.scales}
    return Chance(tuning.LEAST_SIMILARITY, tuning.BACKGROUND, margins, bars)


def _scored(scorer: Scorer, weights: Mapping[str, float]) -> Fit:
    return Fit(scorer.model, scorer.score(np.arange(len(scorer.pages))), weights)


def _logit_weights(tables: Mapping[str, np.ndarray], labels: np.ndarray) -> dict[str, float]:
    """Return the weights under which pages are likeliest to be where they are.

    Each table has one signal's similarities of pages to clusters. This is a conditional logit.
    """
    from scipy.optimize import minimize
    from scipy.special import log_softmax

    if len(tables) < 2 or not len(labels):
        return dict.fromkeys(tables, 1.0)
    stacked, rows = np.stack(list(tables.values()), axis=2), np.arange(len(labels))
    observed = stacked[rows, labels].sum(axis=0)

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        logs = log_softmax(np.einsum("pks,s->pk", stacked, weights), axis=1)
        offsets = weights - tuning.PRIOR_WEIGHT
        value = np.square(offsets).sum() / 2 - logs[rows, labels].sum()
        expected = np.einsum("pk,pks->s", np.exp(logs), stacked)
        return value, offsets + expected - observed

    # No signal is silenced by learning, since it may be all that some pages have.
    least = tuning.PRIOR_WEIGHT / 100
    start = np.full(len(tables), tuning.PRIOR_WEIGHT)
    best = minimize(loss, start, jac=True, method="L-BFGS-B", bounds=[(least, None)] * len(tables))
    return dict(zip(tables, best.x.round(3).tolist(), strict=True))
