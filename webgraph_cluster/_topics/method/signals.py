"""All that is known of pages, as one set of features in which each signal has its due weight."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import NamedTuple

import numpy as np
from scipy import sparse

from ..._features.content import Content
from ..._features.link_signal import link_vectors
from ..._features.stacked import Features
from ..._features.word_signals import WordSignal, with_confirmation
from ..._support.matrices import indicator, scale_rows
from .batches import Batches, centered_within
from .trust import Verdict, judge


class Combined(NamedTuple):
    """The features, and each signal's share of trust. Translations of a page share one row."""

    features: Features
    weights: dict[str, float]
    # The features with URL terms in full, confirmed or not. They are made only if asked for.
    with_whole_urls: Callable[[], Features]


def combine(content: Content, batches: Batches | None, seed: int, threads: int | None) -> Combined:
    """Weigh the signals, and keep in `content` what is learned of URL terms.

    Call it inside `reproducible`.
    """
    groups, originals = batches or (None, np.arange(len(content.pages)))
    versions = indicator(originals, originals.max(initial=-1) + 1)
    parts = {name: Features.of(signal.vectors) for name, signal in content.signals.items()}
    links = _between_rows(content.pages.links, versions)
    if content.has_links and links.nnz:
        parts["links"] = Features.of(link_vectors(links, np.random.default_rng(seed)))
    for name, part in parts.items():
        is_by_page = part.size == len(originals)
        if groups is not None and is_by_page and name not in ("url", "links"):
            part = centered_within(part, groups, seed)
        parts[name] = _pooled(part, versions) if is_by_page else part
    ones = dict.fromkeys(parts, 1.0)
    verdict = judge(parts, links, seed, threads) if len(parts) > 1 else Verdict(ones, ones, None)
    whole_parts = dict(parts)
    if verdict.confirmation is not None and isinstance(url := content.signals["url"], WordSignal):
        content.signals["url"] = with_confirmation(url, verdict.confirmation)
        parts["url"] = _pooled(Features.of(content.signals["url"].vectors), versions)
    shares = content.shares(dict.fromkeys(content.names, 0.0) | verdict.trust)
    # Equal trust should mean an equal say, whatever the scale of a signal's similarities.
    scales = {name: shares[name] / verdict.contrast[name] for name in parts if shares[name]}
    whole_scales, size = dict(scales), versions.shape[0]
    if "url" in scales:
        whole_scales["url"] = shares["url"] / verdict.whole_url_contrast
    whole = partial(stack, whole_parts, whole_scales, size)
    return Combined(stack(parts, scales, size), shares, whole)


def _between_rows(links: sparse.csr_array, versions: sparse.csr_array) -> sparse.csr_array:
    """Return the links between sets of translations, less those within one."""
    if versions.shape[0] == versions.shape[1]:
        return links
    between = sparse.csr_array(versions @ links @ versions.T)
    return sparse.csr_array(sparse.triu(between, 1) + sparse.tril(between, -1))


def _pooled(part: Features, versions: sparse.csr_array) -> Features:
    """Sum each page's translations, to the length that they have on average."""
    if versions.shape[0] == versions.shape[1]:
        return part
    sums = Features(versions @ part.terms, versions @ part.vectors)
    wanted = versions @ part.squared_lengths() / versions.sum(axis=1)
    factors = np.sqrt(wanted / np.maximum(sums.squared_lengths(), 1e-30)).astype(np.float32)
    terms = scale_rows(sums.terms, factors)
    terms.sort_indices()
    return Features(terms, sums.vectors * factors[:, None])


def stack(parts: Mapping[str, Features], scales: Mapping[str, float], size: int) -> Features:
    """Put signals side by side, so that each adds its share of `scales` to a dot product."""
    if len(scales) == 1:
        return parts[next(iter(scales))]
    factors = {name: np.float32(np.sqrt(s / sum(scales.values()))) for name, s in scales.items()}
    terms = {name: parts[name].terms * factor for name, factor in factors.items()}
    if "url" in terms and "title" in terms and terms["url"].shape == terms["title"].shape:
        terms["url"] = terms["url"] + terms.pop("title")
    vectors = [parts[name].vectors * factor for name, factor in factors.items()]
    nothing = Features.of(np.zeros((size, 0), np.float32))
    return Features(
        sparse.hstack([nothing.terms, *terms.values()], format="csr"),
        np.hstack([nothing.vectors, *vectors]),
    )
