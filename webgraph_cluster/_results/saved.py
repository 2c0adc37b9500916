"""Saved clusterings: the envelope that every format version shares."""

import hashlib
import json
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from .._graph.arrays import Node
from .._support.errors import InputError
from .._support.files import PathLike, atomic_path, format_of, mark_replaceable, opened
from .format import content_of, fields_of
from .migrations import from_version_1, from_version_2, from_version_3
from .model import Model, WordSpace
from .placement import ASIDE, Placement

FORMAT = "webgraph-cluster clustering"
VERSION = 4

_OTHER_FORMATS = frozenset(
    ".csv .tsv .txt .xlsx .xls .parquet .jsonl .jl .html .htm .xml .gexf .graphml .gml .png .pdf "  # noqa: SIM905
    ".zip".split()
)
_MIGRATIONS = {1: from_version_1, 2: from_version_2, 3: from_version_3}


def save(fields: Mapping[str, Any], path: PathLike) -> None:
    """Write a clustering's fields, or leave any old file as it was."""
    from xopen import xopen

    if format_of(path) in _OTHER_FORMATS:
        raise InputError(
            f"{path}: a clustering is saved as JSON. End its name in .json, or use write_tables."
        )
    content = content_of(fields)
    document = {
        "format": FORMAT,
        "version": VERSION,
        "sha256": _digest(content),
        "content": content,
    }
    with atomic_path(path) as scratch, xopen(scratch, "wt", encoding="ascii", threads=0) as file:
        file.write(json.dumps(document, separators=(",", ":")))


def load(path: PathLike) -> dict[str, Any]:
    """Read a clustering's fields, having checked its format, version and checksum."""
    file = Path(path).expanduser()
    path = file / "clustering.json" if file.is_dir() else file
    damaged = f"{path}: is damaged, or is no saved clustering. Save the clustering again."
    with opened(path) as stream:
        data = stream.read()
    try:
        document = json.loads(data)
    except (ValueError, RecursionError) as error:
        raise InputError(damaged) from error
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise InputError(damaged)
    version = document.get("version")
    if isinstance(version, int) and version > VERSION:
        raise InputError(
            f"{path}: has format version {version}, which is newer than this release reads "
            f"({VERSION}). Upgrade webgraph-cluster."
        )
    if document.get("sha256") != _digest(document.get("content")):
        raise InputError(
            f"{path}: is damaged, or was edited by hand. Save the clustering again. To change "
            "one, edit cluster_name in pages.csv and give that file as the partition."
        )
    try:
        content = document["content"]
        for step in range(version, VERSION):  # type: ignore[arg-type]
            content = _MIGRATIONS[step](content)
        fields = fields_of(content)
        _check(fields["_nodes"], fields["_placement"], len(fields["_fitted"]), fields["_model"])
    except (AttributeError, LookupError, TypeError, ValueError, re.error) as error:
        raise InputError(damaged) from error
    mark_replaceable(path)  # an edited clustering may be saved where it was loaded from
    return fields


def _check(nodes: Sequence[Node], placement: Placement, k: int, model: Model) -> None:
    """Refuse parts that do not fit each other."""
    numbers = [placement.labels, placement.runners_up, placement.homes[placement.homes != ASIDE]]
    fits = [model.n_clusters == k, *(array.shape == (len(nodes),) for array in placement)]
    for space, sums, lengths in model.profiles.values():
        width = len(space.idf if isinstance(space, WordSpace) else space.mean)
        fits += [sums.shape == (k, width), lengths.shape == (k,)]
    if model.centers:
        numbers.append(model.centers.owners)
        fits.append(model.centers.vectors.shape[0] == len(model.centers.owners))
    fits += [not re.compile(regex).groups for own in model.rules or () for _, regex in own]
    if not all(fits) or any(((array < -1) | (array >= k)).any() for array in numbers):
        raise ValueError("the parts do not fit each other")


def _digest(content: Any) -> str:
    return hashlib.sha256(json.dumps(content, separators=(",", ":")).encode()).hexdigest()
