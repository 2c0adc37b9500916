"""Fit: building a model from any labels."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from scipy import sparse

from ... import _tuning as tuning
from ..._features.content import Content, shares_of
from ..._features.word_signals import WORD_SIGNALS
from ..._graph.pages import Pages
from ..._results.model import NO_CHANCE, REGEX, Centers, Chance, Model
from ..._results.placement import Placement
from ..._support.matrices import evenly_spaced
from ..._text.languages import ENGLISH
from .centers import CenterRule, fit_centers
from .scoring import Scorer, as_score
from .sums import new_profile

_SAMPLE_CELLS = 2_000_000


class Fit(NamedTuple):
    """A model, the pages' places and scores under it, and each signal's share of trust."""

    model: Model
    placement: Placement
    weights: Mapping[str, float]


def fit_signals(
    content: Content,
    labels: np.ndarray,
    weights: Mapping[str, float] | None = None,
    threads: int | None = None,
) -> Fit:
    """Sum up each cluster. With no `weights`, learn which signals tell the clusters apart."""
    return _scored(*_signal_scorer(content, labels, weights, threads))


def refine(
    content: Content,
    labels: np.ndarray,
    weights: Mapping[str, float],
    is_fixed: np.ndarray,
    min_size: int,
    keeps_count: bool,
    threads: int | None,
) -> Fit:
    """Fit a model, and move each page that is not fixed to the cluster that it fits best.

    The fit is Σ share × similarity / typical similarity over the signals. For words and vectors
    the similarity is x·S / |S|, where S is the sum of a cluster's other members: spherical k-means
    (Dhillon and Modha 2001), leaving one out. For links it is the share of a page's neighbours.

    Unless it `keeps_count`, pages that fit by mere chance are unplaced, and a cluster that is left
    with under `min_size` pages is dissolved.
    """
    rounds, always_shares = tuning.ROUNDS, np.zeros(len(labels), bool)
    for name in {"embedding", "semantic"} & set(weights) if keeps_count else ():
        # Where vectors rule, every page that has one shares something with every cluster.
        always_shares |= (weights[name] > 0.5) & content.signals[name].vectors.any(axis=1)
    while True:
        scorer, k = _signal_scorer(content, labels, weights, threads)[0], labels.max() + 1
        placement = scorer.score(np.flatnonzero(~is_fixed), move=True, strict=not keeps_count)
        moved, rounds = placement.labels, rounds - 1
        is_small = np.bincount(moved + 1, minlength=k + 1)[1:] < max(
            min_size, 1 if keeps_count else 2
        )
        if is_small.any() and not (keeps_count or is_small.all()):
            labels = np.append(np.where(is_small, -1, (~is_small).cumsum() - 1), -1)[moved]
            continue
        is_kept = is_fixed.copy()
        moved[is_kept] = labels[is_kept]
        if len(unlike := np.flatnonzero((moved < 0) & always_shares & ~is_fixed)):
            tables = scorer.similarities(unlike).items()
            fits = np.sum([scorer.model.scales[name] * table for name, table in tables], axis=0)
            moved[unlike] = fits.argmax(axis=1)
        while len(short := np.flatnonzero(np.bincount(moved + 1, minlength=k + 1)[1:] < min_size)):
            is_kept |= np.isin(labels, short)
            if (moved[is_kept] == labels[is_kept]).all():
                break
            moved[is_kept] = labels[is_kept]
        if rounds <= 0 or np.array_equal(moved, labels):
            scorer.placement = placement
            return Fit(scorer.model, scorer.score(np.flatnonzero(is_kept)), weights)
        labels = moved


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
    content: Content, labels: np.ndarray, weights: Mapping[str, float] | None, threads: int | None
) -> tuple[Scorer, Mapping[str, float]]:
    names = [name for name in content.names if weights is None or weights[name]]
    signals = {name: signal for name, signal in content.signals.items() if name in names}
    model = _blank_model(content.pages, labels, names, content.words.languages)
    profiles = {
        name: new_profile(content.spaces[name], signal.vectors, labels, model.n_clusters, threads)
        for name, signal in signals.items()
    }
    vectors = {name: signal.vectors for name, signal in signals.items()}
    model = model._replace(profiles=profiles)
    scorer = Scorer(content.pages, model, _settled(labels), vectors, threads)
    return _calibrated(scorer, weights, partial(shares_of, given=content.given))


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
        np.flatnonzero(labels >= 0), min(tuning.SAMPLE // 2, _SAMPLE_CELLS // k + 1)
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
        weights = as_shares(_telling_weights(tables, labels[rows[has_company]]))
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


def _telling_weights(tables: Mapping[str, np.ndarray], labels: np.ndarray) -> dict[str, float]:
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
