"""The content of a saved clustering.

A file of version 4 is a JSON object with these keys:

format
    `"webgraph-cluster clustering"`.
version
    `4`. A newer one is refused, with the advice to upgrade.
sha256
    The digest of `content`, written as ASCII JSON with no spaces. A mismatch is refused as damage.

and its `content`, which has these:

method, parameters, weights, total_cost
    As the attributes of `Clustering`.
languages
    Those whose stop words and stems apply, the commonest first.
has_paired_words
    Whether its terms are those of version 1, which read Chinese in pairs of characters.
link_weight
    The attribute that weighs links, or null.
fold
    How URLs were folded or rolled up.
clusters
    For each, the fields of a `Summary`: its `name`, `color`, `keywords` and so on.
nodes, labels, scores, runners_up
    Each page, its cluster's number or -1, its score, and the next best cluster.
covered
    For each page, 1 if its cluster's name is true of it, 0 if not, and -1 if it was not checked.
pinned
    For each page, 1 if you put it where it is.
salt, fingerprints
    Secrets in `nodes` are masked. Each fingerprint of a whole URL has the place of its node.
homes, sizes
    The cluster whose sums hold each page, -1 for none and -2 for a page that was set aside; and how
    many each cluster holds.
scales
    Each signal's factor in the fit of a page to a cluster.
chance
    What a fit must beat: `least`; `background` × the fit to the words of all other clusters, plus
    the `margins` of the page's signals; and, for a new page, the sum of those signals' `bars`.
profiles
    For each signal, every cluster's `sums` of vectors (columns and values, in units of 0.00001) and
    their `lengths`. Words add a `vocabulary` and a `softening`, whose square is added to a page's
    squared length before scaling. Embeddings add the `model`, the `mean` vector, the `share` of
    pages that the model reads, and `terse`, the count of words under which it reads the URL too.
vocabularies
    `terms` and their `idf`.
centers
    For the papers' methods and page types, in place of profiles: the `measure`, its `settings`,
    `terms` and `idf`, a row of `vectors` for each centre, and the clusters that are their `owners`.
    For the measure `regex`, `terms` are the regexes in order.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from .._graph.arrays import Node
from .._graph.shared import shared_nodes
from .._support.masking import masked_nodes, masked_value
from .._urls.folding import Folding
from .fingerprints import Fingerprints
from .json_values import node_from_json, node_to_json, rows_from_json, rows_to_json
from .model import Centers, Chance, Model, Profile, VectorSpace, WordSpace
from .placement import Placement
from .summary import Summary

_AS_THEY_ARE = ("method", "parameters", "weights", "total_cost")


def content_of(fields: Mapping[str, Any]) -> dict[str, Any]:
    """Return a clustering's fields as JSON values."""
    model: Model = fields["_model"]
    placement: Placement = fields["_placement"]
    shown = dict(zip(fields["_nodes"], shared_nodes(fields["_nodes"]), strict=True))
    # Nodes of a user's own graph that differ only in the user name before a host become one page.
    rows = {node: row for row, node in reversed(list(enumerate(shown.values())))}
    placement = placement.take(np.array(sorted(rows.values()), np.int64))
    places = {node: place for place, node in enumerate(sorted(rows, key=rows.__getitem__))}
    fingerprints: Fingerprints = fields["_fingerprints"].updated(shown)
    names = masked_nodes([summary.name for summary in fields["_fitted"]])
    vocabularies: list[dict[str, Any]] = []
    return {
        **{key: fields[key] for key in _AS_THEY_ARE},
        "languages": list(model.languages),
        "has_paired_words": model.has_paired_words,
        "link_weight": model.link_weight,
        "fold": list(model.folding.rules),
        "clusters": [
            _summary_to_json(summary._replace(name=name), shown)
            for summary, name in zip(fields["_fitted"], names, strict=True)
        ],
        "nodes": list(map(node_to_json, places)),
        "salt": fingerprints.salt,
        "fingerprints": {digest: places[page] for digest, page in fingerprints.pages.items()},
        "labels": placement.labels.tolist(),
        "scores": placement.scores.tolist(),
        "runners_up": placement.runners_up.tolist(),
        "homes": placement.homes.tolist(),
        "covered": placement.covered.tolist(),
        "pinned": placement.is_pinned.astype(int).tolist(),
        "sizes": model.sizes.tolist(),
        "scales": dict(model.scales),
        "chance": model.chance._asdict(),
        "profiles": {name: _profile_to_json(p, vocabularies) for name, p in model.profiles.items()},
        "vocabularies": vocabularies,
        "centers": _centers_to_json(model.centers) if model.centers else None,
    }


def fields_of(content: dict[str, Any]) -> dict[str, Any]:
    """Undo `content_of`."""
    vocabularies, nodes = content["vocabularies"], list(map(node_from_json, content["nodes"]))
    pages = {digest: nodes[place] for digest, place in content["fingerprints"].items()}
    return {
        **{key: content[key] for key in _AS_THEY_ARE},
        "_nodes": nodes,
        "_fingerprints": Fingerprints(content["salt"], pages),
        "_placement": Placement(
            labels=np.array(content["labels"], np.int64),
            scores=np.array(content["scores"], float),
            runners_up=np.array(content["runners_up"], np.int64),
            homes=np.array(content["homes"], np.int64),
            covered=np.array(content["covered"], np.int8),
            is_pinned=np.array(content["pinned"], bool),
        ),
        "_fitted": list(map(_summary, content["clusters"])),
        "_model": Model(
            scales=content["scales"],
            chance=Chance(**content["chance"]),
            sizes=np.array(content["sizes"], np.int64),
            profiles={name: _profile(p, vocabularies) for name, p in content["profiles"].items()},
            centers=_centers(content["centers"]) if content["centers"] else None,
            folding=Folding(tuple(content["fold"])),
            languages=tuple(content["languages"]),
            link_weight=content["link_weight"],
            has_paired_words=content["has_paired_words"],
        ),
    }


def _summary_to_json(summary: Summary, shown: Mapping[Node, Node]) -> dict[str, Any]:
    def page(node: Node) -> Any:
        return node_to_json(shown.get(node, masked_value(node)))

    return summary._asdict() | {
        "center": page(summary.center),
        "relatives": list(map(masked_value, summary.relatives)),
        "authorities": [[page(node), score] for node, score in summary.authorities],
        "hubs": [[page(node), score] for node, score in summary.hubs],
    }


def _summary(entry: dict[str, Any]) -> Summary:
    # JSON turned its tuples into lists, and node_from_json turns any list back.
    values: Any = [node_from_json(entry[key]) for key in Summary._fields]
    return Summary(*values)


def _profile_to_json(profile: Profile, vocabularies: list[dict[str, Any]]) -> dict[str, Any]:
    """Return a profile. Its terms go to `vocabularies`, since URLs and titles share theirs."""
    space = profile.space
    entry = {"sums": rows_to_json(profile.sums), "lengths": profile.lengths.tolist()}
    if isinstance(space, VectorSpace):
        return space._asdict() | {"mean": space.mean.tolist()} | entry
    vocabulary = {"terms": space.terms.tolist(), "idf": space.idf.tolist()}
    if vocabulary not in vocabularies:
        vocabularies.append(vocabulary)
    return {"vocabulary": vocabularies.index(vocabulary), "softening": space.softening} | entry


def _profile(entry: dict[str, Any], vocabularies: list[dict[str, Any]]) -> Profile:
    space: WordSpace | VectorSpace
    if "mean" in entry:
        space = VectorSpace(entry["model"], np.array(entry["mean"]), entry["share"], entry["terse"])
        width = len(space.mean)
    else:
        vocabulary = vocabularies[entry["vocabulary"]]
        terms = pd.Index(vocabulary["terms"], dtype=object)
        if not terms.is_unique:
            raise ValueError("a term is listed twice")
        space = WordSpace(terms, np.array(vocabulary["idf"]), entry["softening"])
        width = len(space.terms)
    sums = rows_from_json(entry["sums"], width, np.int64)
    return Profile(space, sums, np.array(entry["lengths"], float))


def _centers_to_json(centers: Centers) -> dict[str, Any]:
    return centers._asdict() | {
        "idf": None if centers.idf is None else centers.idf.tolist(),
        "vectors": rows_to_json(centers.vectors),
        "owners": centers.owners.tolist(),
    }


def _centers(entry: dict[str, Any]) -> Centers:
    return Centers(
        entry["measure"],
        entry["settings"],
        entry["terms"],
        None if entry["idf"] is None else np.array(entry["idf"]),
        rows_from_json(entry["vectors"], len(entry["terms"]), float),
        np.array(entry["owners"], np.int64),
    )
