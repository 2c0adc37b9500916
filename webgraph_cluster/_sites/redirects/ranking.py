"""Choosing among each old page's candidates, and saying how likely the choice is to be right."""

from typing import NamedTuple

import numpy as np

from .folders import folder_features, is_own_section, sections
from .lookalikes import UNANIMOUS, doubts
from .shortlist import Shortlist, shortlist
from .sites import Sites
from .weights import CONFIDENCE_WEIGHTS, RANKING_WEIGHTS, SHORTLIST_WEIGHTS, weighted_sum

SURE = 0.9
_IN_DOUBT = 0.89
_SECTION_SCORE = 0.5
_NO_EVIDENCE = -100.0
_LONGEST_LEAD = 5.0
_NEARLY_SAME = 0.8


class Ranking(NamedTuple):
    """Each old page's two `best` new pages, or -1, their `scores`, and why the first is so."""

    best: np.ndarray
    scores: np.ndarray
    is_section: np.ndarray
    reasons: list[str]


def rank(sites: Sites, known: np.ndarray, threads: int | None) -> Ranking:
    """Rank the new pages for each old one. `known` is where its redirect leads, or -1."""
    from scipy.special import expit

    size = len(sites.old)
    if not size or not sites.new:
        nothing = np.full((size, 2), -1)
        return Ranking(nothing, np.zeros((size, 2)), np.zeros(size, bool), [""] * size)
    found = candidates_with_features(sites, known, threads)
    evidence = weighted_sum(found.features, RANKING_WEIGHTS)
    odds = weighted_sum(confidence_features(found, evidence), CONFIDENCE_WEIGHTS)
    scores = np.where(found.candidates >= 0, expit(odds).clip(0.001, 0.999), 0)

    same = sites.same_addresses()
    scores[(found.candidates == same[:, None]) & (found.candidates >= 0)] = 1
    top = np.lexsort((-evidence, -scores))[:, :2]
    best, scores = (np.take_along_axis(values, top, 1) for values in (found.candidates, scores))

    first, has_moved = best[:, 0], (same < 0) & (best[:, 0] >= 0)
    is_section = has_moved & is_own_section(sites, first)
    # If a page's best candidate is the page of its section, that is a match whatever its score.
    scores[is_section, 0] = scores[is_section, 0].clip(min=_SECTION_SCORE)
    against = np.where(has_moved & ~is_section, doubts(sites, found, first, scores[:, 0]), "")
    is_doubtful = is_section | (against != "")
    scores[is_doubtful] = scores[is_doubtful].clip(max=_IN_DOUBT)
    # Every match that is not sure must say why.
    against = np.where(is_doubtful | (scores[:, 0] >= SURE), against, "the evidence is thin")
    grounds = np.select(
        [same >= 0, is_section], ["same path", "its section's page"], _grounds(sites, found, first)
    )
    reasons = [f"{a}, but {b}" if b else str(a) for a, b in zip(grounds, against, strict=True)]
    return Ranking(best, scores.round(3), is_section, reasons)


def _grounds(sites: Sites, found: Shortlist, best: np.ndarray) -> np.ndarray:
    """Return what speaks for each old page's `best` new page, in words that many rows share."""
    names = {"same_name": "name", "same_id": "id", "title": "title", "content": "text"}
    pairs = [(old, sites.new[column]) for old, column in zip(sites.old, best, strict=True)]
    marks = {f"same {noun}": found.feature(n, best) >= _NEARLY_SAME for n, noun in names.items()}
    marks["similar title"] = np.array(
        [not {*old.slug} & {*new.slug} and bool({*old.title} & {*new.title}) for old, new in pairs]
    )
    shared = np.select(list(marks.values()), list(marks), "similar words")
    goes_with_folder = found.feature("siblings_folder", best) >= UNANIMOUS
    goes_with_folder &= [old.place[:-1] != new.place[:-1] for old, new in pairs]
    return np.char.add(shared, np.where(goes_with_folder, ", moved with its folder", ""))


def candidates_with_features(sites: Sites, known: np.ndarray, threads: int | None) -> Shortlist:
    """Shortlist by what two pages share, then add what the likely matches say of folders."""
    from scipy.special import softmax

    same, section = sites.same_addresses(), sections(sites)
    wanted = np.where(same >= 0, same, np.where(known >= 0, known, section))
    found = shortlist(sites, wanted, threads)
    candidates, features = found.candidates, found.features
    first = np.where(candidates >= 0, weighted_sum(features, SHORTLIST_WEIGHTS), _NO_EVIDENCE)
    similarity = np.maximum(features["spelling"], features.get("content", 0)) * (candidates >= 0)
    votes = softmax(first.astype(float), axis=1) * similarity
    votes[known >= 0] = (candidates == known[:, None])[known >= 0]
    votes[same >= 0] = 0  # a page that stayed says nothing of where the others went
    features["own_section"] = ((candidates == section[:, None]) & (candidates >= 0)).astype(float)
    return Shortlist(candidates, features | folder_features(sites, candidates, votes))


def confidence_features(found: Shortlist, evidence: np.ndarray) -> dict[str, np.ndarray]:
    """Return what tells, for each candidate, whether it is right."""
    evidence = np.where(found.candidates >= 0, evidence, 0)
    second, first = np.sort(evidence, axis=1)[:, -2:].T[:, :, None]
    lead = evidence - np.where(evidence == first, second, first)
    return {
        "constant": np.ones_like(evidence),
        "evidence": evidence,
        "lead": lead.clip(max=_LONGEST_LEAD),
    }
