"""Reading saved clusterings of format version 1, which hold centroids in place of sums."""

from typing import Any

import numpy as np
from scipy import sparse

from .._support.matrices import scale_rows
from .._text.languages import ENGLISH
from .._urls.folding import Folding
from .json_values import node_from_json, rows_from_json
from .model import SUM_UNIT, Model, Profile, VectorSpace, WordSpace
from .placement import Placement
from .summary import Summary

# A centroid stands for the sum of its members, each of which adds about this to its length.
_LENGTH_PER_PAGE = 0.3


def fields_of(content: dict[str, Any]) -> dict[str, Any]:
    """Return the fields of a clustering that places pages just as version 1 did."""
    k = len(content["clusters"]) - bool(content["has_unplaced"])
    labels = np.array(content["labels"], np.int64)
    sizes = np.bincount(labels, minlength=k)[:k]
    multiples = np.ceil(np.maximum(sizes, 1) * _LENGTH_PER_PAGE)
    profiles = {}
    for name, entry in content["words"].items():
        space = WordSpace(entry["terms"], np.array(entry["rarity"]), entry["softening"])
        centroids = rows_from_json(entry["centroids"], len(space.terms), float)
        profiles[name] = _profile(space, centroids, multiples)
    for name, entry in content["vectors"].items():
        centroids = sparse.csr_array(np.array(entry["centroids"], float))
        profiles[name] = _profile(
            VectorSpace(entry["model"], np.array(entry["mean"])), centroids, multiples
        )
    # No page can be taken out of a centroid again, so none counts as settled.
    placement = Placement.nowhere(len(labels))._replace(
        labels=np.where(labels == k, -1, labels), scores=np.array(content["scores"], float)
    )
    return {
        "_nodes": list(map(node_from_json, content["nodes"])),
        "_placement": placement,
        "_fitted": [_summary(entry, n) for n, entry in enumerate(content["clusters"][:k])],
        "_model": Model(
            content["scales"], np.zeros(k, np.int64), profiles, None, "1", Folding(), ENGLISH, None
        ),
        **{key: content[key] for key in ("method", "parameters", "weights", "total_cost")},
    }


def _profile(
    space: WordSpace | VectorSpace, centroids: sparse.csr_array, multiples: np.ndarray
) -> Profile:
    # The centroids have five decimals, so whole multiples of them lose nothing.
    sums = scale_rows(centroids, multiples / SUM_UNIT).rint().astype(np.int64)
    return Profile(space, sums, multiples)


def _summary(entry: dict[str, Any], number: int) -> Summary:
    # Version 1 kept the top authority, but not its score.
    authority = node_from_json(entry["authority"])
    return Summary(
        str(entry["name"]),
        tuple((str(word), float(score)) for word, score in entry["keywords"]),
        str(entry["pattern"]),
        node_from_json(entry["center"]),
        () if authority is None else ((authority, 0.0),),
        color=number,
    )
