"""Bringing the content of a saved clustering from each format version to the next.

The numbers here are those of the release that wrote a version, and never change.
"""

from typing import Any

import numpy as np

from .model import SUM_UNIT
from .placement import ASIDE

Content = dict[str, Any]

# A centroid stands for the sum of its members, each of which adds about this to its length.
_LENGTH_PER_PAGE = 0.3
# Version 2 softened each page by this share of the mean length.
_SOFTENING = 0.8


def from_version_1(old: Content) -> Content:
    """Turn centroids into sums. Version 1 had no hubs, runners-up, edits or languages."""
    k = len(old["clusters"]) - bool(old["has_unplaced"])
    labels = [-1 if label == k else label for label in old["labels"]]
    sizes = np.bincount(old["labels"], minlength=k)[:k]
    lengths = np.ceil(np.maximum(sizes, 1) * _LENGTH_PER_PAGE).tolist()

    def sums(centroids: list[Any]) -> Content:
        rows = [
            [list(columns), np.rint(np.multiply(values, length / SUM_UNIT)).astype(int).tolist()]
            for (columns, values), length in zip(centroids, lengths, strict=True)
        ]
        return {"sums": rows, "lengths": lengths}

    profiles = {
        name: {"vocabulary": place, "softening": entry["softening"], **sums(entry["centroids"])}
        for place, (name, entry) in enumerate(old["words"].items())
    }
    for name, entry in old["vectors"].items():
        profiles[name] = entry | sums([(range(len(row)), row) for row in entry["centroids"]])
    clusters = [
        # The top authority was kept, but not its score.
        entry
        | {"authorities": [] if entry["authority"] is None else [[entry["authority"], 0.0]]}
        | {"hubs": [], "color": number, "is_named_by_user": False}
        for number, entry in enumerate(old["clusters"][:k])
    ]
    return old | {
        "tokenizer": "1",
        "languages": ["en"],
        "link_weight": None,
        "fold": [],
        "clusters": clusters,
        "labels": labels,
        "runners_up": [-1] * len(labels),
        "settled": [label >= 0 for label in labels],
        "sizes": sizes.tolist(),
        "profiles": profiles,
        "vocabularies": [{"terms": e["terms"], "idf": e["rarity"]} for e in old["words"].values()],
        "centers": None,
    }


def from_version_2(old: Content) -> Content:
    """Fold the factors of URL terms into their IDF. Version 2 had no bar of chance."""
    vocabularies, profiles = list(old["vocabularies"]), {}
    for name, entry in old["profiles"].items():
        profiles[name] = entry | {"share": 1.0, "terse": None}
        if "confirmation" in entry:
            factors, shared = np.array(entry["confirmation"]), vocabularies[entry["vocabulary"]]
            vocabularies.append(shared | {"idf": (factors * shared["idf"]).tolist()})
            # The factors came after the scaling, so the length that they took off now softens.
            columns, values = (
                np.concatenate([row[n] for row in entry["sums"]] or [[]]) for n in (0, 1)
            )
            kept = values @ factors[columns.astype(int)] ** 2 / max(values.sum(), 1)
            softening = entry["softening"] * (1 + (1 - kept) / _SOFTENING**2) ** 0.5
            profiles[name] |= {"vocabulary": len(vocabularies) - 1, "softening": float(softening)}
    places = zip(old["labels"], old["settled"], strict=True)
    return old | {
        "clusters": [entry | {"stability": None} for entry in old["clusters"]],
        "homes": [(label if label >= 0 else ASIDE) if settled else -1 for label, settled in places],
        "floors": {},
        "has_paired_words": old["tokenizer"] == "1",
        "profiles": profiles,
        "vocabularies": vocabularies,
    }


def from_version_3(old: Content) -> Content:
    """Version 3 had no fingerprints or coverage, and saved only the margins of chance."""
    margins = old["floors"]
    chance = {"least": 0.035 if margins else 0.0, "background": 0.8, "margins": margins, "bars": {}}
    # Content that began as an earlier version already says how its pages were read.
    profiles = {name: {"terse": 4} | entry for name, entry in old["profiles"].items()}
    added: Content = {"salt": "", "fingerprints": {}, "chance": chance, "profiles": profiles}
    unknown = dict.fromkeys(("coverage", "internal_share", "status"))
    blank = {"authority_title": "", "hub_title": "", "relatives": [], "earlier_size": 0}
    added["clusters"] = [entry | unknown | blank for entry in old["clusters"]]
    # A move left no trace, so any page may be where the user put it.
    added["pinned"] = [int(home != -1) for home in old["homes"]]
    added["covered"] = [-1] * len(old["labels"])
    return {"has_paired_words": False} | old | added
