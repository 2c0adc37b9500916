"""From a fitted model to a `Clustering`, with names, patterns and top pages."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from .._features.page_features import PageFeatures
from .._features.page_words import PageWords
from .._features.sentence_model import is_at_hand
from .._graph.arrays import SIMILARITY
from .._links.authority import hits_within
from .._results.clustering import Clustering
from .._results.model import Model
from .._results.placement import Placement
from .._results.summary import Ranked, Summary
from .._support.matrices import rows_by_label
from .model.fitting import Fit
from .model.sums import regrouped
from .naming.cluster_pattern import PatternFinder
from .naming.names import NO_RELATIVES, Relatives, with_names

_TOP_PAGES = 5


def by_size(labels: np.ndarray) -> np.ndarray:
    """Number the clusters from the largest down. `labels` are any numbers, or -1 for none."""
    found, first, inverse, sizes = np.unique(
        labels, return_index=True, return_inverse=True, return_counts=True
    )
    return np.where(labels < 0, -1, np.argsort(np.lexsort((first, -sizes, found < 0)))[inverse])


def named_clustering(
    words: PageWords,
    fit: Fit,
    method: str,
    parameters: Mapping[str, Any],
    *,
    names: Mapping[int, str] | None = None,
    centers: Iterable[int] = (),
    relatives: Relatives = NO_RELATIVES,
    stability: Iterable[float] = (),
    threads: int | None = None,
) -> Clustering:
    """Number a fit's clusters by size, and name those that the user has not, in `names`.

    `centers` are the rows of the pages that the method itself took as centres.
    """
    labels, is_placed = by_size(fit.placement.labels), fit.placement.labels >= 0
    numbers = np.full(fit.model.n_clusters + 1, -1)
    numbers[fit.placement.labels[is_placed]] = labels[is_placed]
    model = regrouped(fit.model, numbers[:-1], fit.model.n_clusters)
    placement = fit.placement.renumbered(numbers[:-1])
    steadiness = {int(numbers[old]): float(v) for old, v in enumerate(stability) if np.isfinite(v)}
    names = {int(numbers[old]): name for old, name in (names or {}).items()}
    center_of = {int(labels[row]): words.pages.nodes[row] for row in centers}
    blanks = [
        Summary(
            names.get(n, ""),
            center=center_of.get(n),
            color=n,
            is_named_by_user=n in names,
            stability=steadiness.get(n),
        )
        for n in range(fit.model.n_clusters)
    ]
    summaries, placement = summarize(
        words,
        placement,
        model,
        blanks,
        range(len(blanks)),
        relatives=relatives.renumbered(numbers.tolist()),
        threads=threads,
    )
    plain = {name: v.item() if isinstance(v, np.generic) else v for name, v in parameters.items()}
    return Clustering(
        words.pages.nodes, placement, summaries, model, method, plain, dict(fit.weights)
    )


def name_groups(
    features: PageFeatures, labels: np.ndarray, relatives: Relatives, threads: int | None
) -> list[str]:
    """Return only the names of some groups of pages, which needs no fitted model."""
    blanks = [Summary("")] * (labels.max(initial=-1) + 1)
    model = features.parameters["semantic"] or None
    named, _ = with_names(
        features.words,
        labels,
        blanks,
        range(len(blanks)),
        relatives=relatives,
        model=model,
        threads=threads,
    )
    return [summary.name for summary in named]


def summarize(
    words: PageWords,
    placement: Placement,
    model: Model,
    summaries: Sequence[Summary],
    numbers: Collection[int],
    *,
    relatives: Relatives = NO_RELATIVES,
    threads: int | None = None,
) -> tuple[list[Summary], Placement]:
    """Describe the clusters in `numbers` afresh. A name or a centre that one has is kept.

    The placement that is returned tells which of their pages their names are true of.
    """
    pages, labels, summaries = words.pages, placement.labels, list(summaries)
    members = rows_by_label(labels, len(summaries))
    finder, rules = PatternFinder(pages.urls, labels), model.rules
    hubs, authorities, _ = hits_within(pages.links, [members[number] for number in numbers])

    def ranked(rows: np.ndarray, scores: np.ndarray) -> Ranked:
        top = rows[np.argsort(-scores[rows].round(9), kind="stable")[:_TOP_PAGES]]
        found = [(pages.nodes[row], round(float(scores[row]), 6)) for row in top]
        return tuple((node, score) for node, score in found if score)

    def top_title(rows: np.ndarray, scores: np.ndarray) -> str:
        return pages.headings[rows[scores[rows].round(9).argmax()]] if scores[rows].any() else ""

    sources, k = labels.repeat(np.diff(pages.links.indptr)), len(summaries)
    # Similarity edges that stand in for links are none.
    out = np.bincount(sources + 1, minlength=k + 1)[1:] * (pages.link_weight != SIMILARITY)
    inside = np.bincount(sources[sources == labels[pages.links.indices]] + 1, minlength=k + 1)[1:]
    for number in numbers:
        if len(rows := members[number]):
            center = summaries[number].center
            summaries[number] = summaries[number]._replace(
                pattern=finder.find(rows)
                if rules is None
                else ", ".join(pattern for pattern, _ in rules[number]),
                center=pages.nodes[rows[placement.scores[rows].argmax()]]
                if center is None
                else center,
                authorities=ranked(rows, authorities),
                hubs=ranked(rows, hubs),
                authority_title=top_title(rows, authorities),
                hub_title=top_title(rows, hubs),
                internal_share=round(float(inside[number] / out[number]), 6)
                if out[number]
                else None,
            )
    reader = model.sentence_model
    reader = reader if reader and numbers and is_at_hand(reader) else None
    summaries, covered = with_names(
        words, labels, summaries, numbers, relatives=relatives, model=reader, threads=threads
    )
    covered = np.where(np.isin(labels, list(numbers)), covered, placement.covered)
    return summaries, placement._replace(covered=covered)
