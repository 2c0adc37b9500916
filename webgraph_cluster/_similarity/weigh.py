"""Each signal's share in the similarity, by how much more structure it has than a null model."""

import math
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from scipy import sparse

from .. import _tuning as tuning
from .._features.link_signal import LinkSignal
from .._features.page_features import shares_of
from .._features.stacked import StackedVectors
from .._features.vector_signals import VectorSignal
from .._features.word_signals import WordSignal
from .._links.modularity import modularity
from .._support.matrices import balanced
from .._support.parallel import map_threads
from .combined import Combined
from .signals import Signals


class _Trial(NamedTuple):
    """One signal on a sample: its neighbours, their communities, and their lead over chance."""

    graph: sparse.csr_array
    labels: np.ndarray
    lead: float


def learn_shares(
    signals: Signals, given: Mapping[str, float], threads: int | None
) -> dict[str, float]:
    """Weigh each signal by the square of its lead over a null model of the same pages.

    The lead is Q - Q₀, where Q is the modularity (Newman and Girvan 2004) of the communities among
    its nearest neighbours, and Q₀ the same with its tokens shuffled or its links rewired. That is
    the gap statistic (Tibshirani, Walther and Hastie 2001), with modularity for dispersion.
    """
    names = list(signals.by_name)
    if len(set(names) - set(given)) < 2 or sum(given.values()) >= 1:
        return shares_of(dict.fromkeys(names, 1.0), given)
    sample = signals.sample(tuning.SMALL_SAMPLE)
    found = map_threads(lambda name: _trial(sample, name), names, "Signals", threads)
    trials = dict(zip(names, found, strict=True))
    leads = _confirmed_leads(trials)
    merits = {
        name: (leads[name] + tuning.PRIOR_LEAD) ** 2
        * (tuning.VECTOR_MERIT if isinstance(signal, VectorSignal) else 1)
        for name, signal in signals.by_name.items()
    }
    return shares_of(merits, given)


def words_beat_chance(combined: Combined) -> bool:
    """Tell whether a measure's signals of words have more modularity than shuffled words do.

    The threshold is about three times the difference between two shuffled copies.
    """
    names = [n for n, signal in combined.signals.by_name.items() if isinstance(signal, WordSignal)]
    sample = combined.signals.only(*names).sample(tuning.SMALL_SAMPLE)
    lead = sum(combined.shares[name] * _trial(sample, name).lead for name in names)
    return lead > sample.size**-0.5


def _trial(sample: Signals, name: str) -> _Trial:
    """Compare one signal with the mean of its shuffled copies. A smaller sample gets more."""
    from .._links.louvain import louvain

    # The user's seed must not decide the shares.
    rng, one_group = np.random.default_rng(0), np.zeros(sample.size, np.int64)
    alone, signal = Combined.of_one(sample, name), sample.by_name[name]
    copies = range(min(math.ceil(tuning.SMALL_SAMPLE / sample.size), tuning.TRIAL_RUNS))
    graph = balanced(alone.neighbors(1))
    labels = louvain(graph, 1.0, rng)
    if isinstance(signal, LinkSignal):
        # A sample holds few of the links, so they are tested whole.
        found = _modularity(signal.either_way, louvain(signal.either_way, 1.0, rng))
        nulls = [signal.shuffled(rng, one_group).either_way for _ in copies]
    else:
        found = _modularity(graph, labels)
        nulls = [balanced(alone.by_chance(one_group, rng, 1)) for _ in copies]
    by_chance = np.mean([_modularity(null, louvain(null, 1.0, rng)) for null in nulls])
    lead = found - float(by_chance)
    if lead < tuning.MARGIN and _separation(alone.stacked(), labels) > tuning.CLEAR_SEPARATION:
        lead = tuning.MARGIN
    return _Trial(graph, labels, lead)


def _separation(stacked: StackedVectors, labels: np.ndarray) -> float:
    """Return the mean cosine of a row with the others of its group, less that with all outside."""
    sizes, rows = np.bincount(labels)[labels], np.arange(len(labels))
    products = stacked.products(slice(None), stacked.sums(labels, labels.max() + 1))
    inside = (products[rows, labels] - stacked.squared_lengths()) / np.maximum(sizes - 1, 1)
    outside = (products.sum(axis=1) - products[rows, labels]) / np.maximum(len(labels) - sizes, 1)
    return float(np.mean(inside - outside.clip(0))) if labels.max() else 0.0


def _modularity(graph: sparse.csr_array, labels: np.ndarray) -> float:
    return float(np.nan_to_num(modularity(graph, labels)))


def _confirmed_leads(trials: Mapping[str, _Trial]) -> dict[str, float]:
    """Return each signal's lead. Those of URLs and of the sentence model must be confirmed.

    URLs form clear groups by hosting platform as well as by subject, and the model reads URLs too.
    Only groups by subject also have modularity in the strongest other signal, the witness.
    """
    leads = {name: max(trial.lead, 0) for name, trial in trials.items()}
    witnesses = [name for name in trials if name not in ("url", "semantic", "embedding")]
    # Words can confirm groups even if they form none of their own. Links without structure cannot.
    witnesses = [name for name in witnesses if name != "links" or leads[name] > tuning.MARGIN]
    if witnesses:
        graph = trials[max(witnesses, key=leads.__getitem__)].graph
        for name in leads.keys() & {"url", "semantic"}:
            found = _modularity(graph, trials[name].labels)
            confirmed = tuning.CONFIRMED * found if name == "url" else min(found, leads[name])
            leads[name] = max(confirmed, tuning.UNCONFIRMED * leads[name])
    return leads
