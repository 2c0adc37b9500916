"""The file format of saved clusterings."""

import hashlib
import json
import zlib
from itertools import pairwise
from numbers import Integral
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from .._graph.arrays import Node
from .._support.errors import InputError, quoted
from .._support.files import PathLike, atomic_path
from .profiles import Profiles, VectorProfile, WordProfile
from .summary import Summary

FORMAT = "webgraph-cluster clustering"
VERSION = 1


def save(clustering: Any, path: PathLike) -> None:
    """Write a clustering, or leave any old file as it was."""
    from xopen import xopen

    content = _content(clustering)
    document = {
        "format": FORMAT,
        "version": VERSION,
        "sha256": _digest(content),
        "content": content,
    }
    with atomic_path(path) as scratch, xopen(scratch, "wt", encoding="ascii", threads=0) as file:
        file.write(json.dumps(document, separators=(",", ":")))


def load(path: PathLike) -> tuple[Any, ...]:
    """Read a clustering's fields, having checked its format, version and checksum."""
    from xopen import xopen

    damaged = f"{path}: is damaged, or is no saved clustering. Save the clustering again."
    try:
        with xopen(Path(path).expanduser(), "rb", threads=0) as file:
            document = json.load(file)
    except FileNotFoundError:
        raise InputError(
            f"{path}: no such file. Check its name and the folder you are in."
        ) from None
    except (OSError, EOFError, ValueError, RecursionError, zlib.error) as error:
        raise InputError(damaged) from error
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise InputError(damaged)
    version = document.get("version")
    if isinstance(version, int) and version > VERSION:
        raise InputError(
            f"{path}: has format version {version}, which is newer than this release reads "
            f"({VERSION}). Upgrade webgraph-cluster."
        )
    if version != VERSION or document.get("sha256") != _digest(document.get("content")):
        raise InputError(damaged)
    try:
        return _clustering(document["content"])
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        raise InputError(damaged) from error


def _digest(content: Any) -> str:
    return hashlib.sha256(json.dumps(content, separators=(",", ":")).encode()).hexdigest()


def _content(clustering: Any) -> dict[str, Any]:
    scales, words, vectors = clustering._profiles
    return {
        "method": clustering.method,
        "parameters": dict(clustering.parameters),
        "weights": dict(clustering.weights),
        "total_cost": clustering.total_cost,
        "has_unplaced": clustering._has_unplaced,
        "clusters": [
            summary._asdict()
            | {"center": _plain(summary.center), "authority": _plain(summary.authority)}
            for summary in clustering._summaries
        ],
        "nodes": list(map(_plain, clustering._nodes)),
        "labels": clustering._labels.tolist(),
        "scores": clustering._scores.tolist(),
        "scales": dict(scales),
        "words": {
            name: {
                "terms": list(terms),
                "rarity": rarity.tolist(),
                "softening": softening,
                "centroids": [
                    [centroids.indices[a:b].tolist(), centroids.data[a:b].tolist()]
                    for a, b in pairwise(centroids.indptr)
                ],
            }
            for name, (terms, rarity, softening, centroids) in words.items()
        },
        "vectors": {
            name: {"model": model, "mean": mean.tolist(), "centroids": centroids.tolist()}
            for name, (model, mean, centroids) in vectors.items()
        },
    }


def _clustering(content: dict[str, Any]) -> tuple[Any, ...]:
    summaries = [
        Summary(
            str(entry["name"]),
            tuple((str(word), float(score)) for word, score in entry["keywords"]),
            str(entry["pattern"]),
            _node(entry["center"]),
            _node(entry["authority"]),
        )
        for entry in content["clusters"]
    ]
    nodes = list(map(_node, content["nodes"]))
    labels, scores = np.array(content["labels"], np.int64), np.array(content["scores"], float)
    words = {name: _word_profile(entry) for name, entry in content["words"].items()}
    vectors = {
        name: VectorProfile(entry["model"], np.array(entry["mean"]), np.array(entry["centroids"]))
        for name, entry in content["vectors"].items()
    }
    k = len(summaries) - bool(content["has_unplaced"])
    profiles: list[WordProfile | VectorProfile] = [*words.values(), *vectors.values()]
    if (
        not labels.shape == scores.shape == (len(nodes),)
        or ((labels < 0) | (labels >= len(summaries))).any()
        or any(profile.centroids.shape != (k, len(profile[1])) for profile in profiles)
    ):
        raise ValueError("the parts do not fit each other")
    return (
        nodes,
        labels,
        scores,
        summaries,
        bool(content["has_unplaced"]),
        Profiles(content["scales"], words, vectors),
        *(content[key] for key in ("method", "parameters", "weights", "total_cost")),
    )


def _word_profile(entry: dict[str, Any]) -> WordProfile:
    columns, values = zip(*entry["centroids"], strict=True)
    starts = np.cumsum([0, *map(len, columns)])
    centroids = sparse.csr_array(
        (np.concatenate(values), np.concatenate(columns).astype(np.int64), starts),
        shape=(len(columns), len(entry["terms"])),
    )
    centroids.check_format(full_check=True)
    return WordProfile(entry["terms"], np.array(entry["rarity"]), entry["softening"], centroids)


def _plain(node: Node) -> Any:
    if node is None or isinstance(node, str | float):
        return node
    if isinstance(node, Integral):
        return int(node)
    if isinstance(node, tuple):
        return list(map(_plain, node))
    raise InputError(
        f"The node {quoted(node)} cannot be saved, since it is no text, number or tuple. "
        "Relabel the graph first, with networkx.relabel_nodes(G, str)."
    )


def _node(plain: Any) -> Node:
    return tuple(map(_node, plain)) if isinstance(plain, list) else plain
