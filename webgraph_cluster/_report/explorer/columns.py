"""The user's own columns, and those of the links, for the table and for colouring the map."""

import re
from collections.abc import Sequence
from typing import Any

import networkx as nx
import numpy as np
import pandas as pd
from scipy import sparse

from ..._graph.arrays import Node
from ..._graph.shared import shared_columns
from ..._graph.values import as_key, is_number, present
from ..._io.metrics import is_additive, traffic_column
from ..._io.source_rows import OTHER_SPELLINGS, URL_AS_TYPED
from ..._links.authority import hits_scores
from ..._text.column_labels import plain_name
from ..queries import hidden_columns
from .packing import packed, shown_text

_LEFT_OUT = ("title", "text", "embedding", URL_AS_TYPED, OTHER_SPELLINGS)
# Columns are kept until they hold this many cells, which bounds the file.
_MOST_CELLS, _MOST_COLUMNS = 1_500_000, 200
_SHOWN_AT_FIRST = 6
_PERCENT = re.compile(r"-?[0-9]+(?:\.[0-9]+|,[0-9]{1,2})? ?%")
# Crawlers export these beside each title and heading.
_SIZE_OF_A_TEXT = re.compile(r"[0-9] (?:length|pixel width)$", re.IGNORECASE)
# A page's text is told by its column's name, or by being longer than any description.
_NAME_OF_TEXT = re.compile(
    r"(?:(?:raw|full|main|page|plain|clean\w*|extracted|article|post|inner|source|body) )*"
    r"(?:text|body|content|html|markdown|md|article|transcript)s?"
    r"(?: (?:text|body|content|html|markdown|md|raw|original|\d+))*"
)
_LONGEST_DESCRIPTION = 350
_MEDIA_TYPE = re.compile(r"\w+/[\w.+-]+(?:;.*)?")

Column = dict[str, Any]


def own_columns(
    G: nx.Graph, nodes: Sequence[Node], rows: np.ndarray, label: str
) -> tuple[list[Column], dict[str, np.ndarray], list[str]]:
    """Return the columns at `rows`; all the values of those that add up; and those left out."""
    pages = [G.nodes[node] for node in nodes]
    hidden = {*_LEFT_OUT, *hidden_columns(G)}
    names = sorted({name for page in pages for name in page} - hidden, key=str)
    first_page = {name: place for place, name in enumerate(pages[0])} if pages else {}
    names.sort(key=lambda name: first_page.get(name, len(first_page)))
    # The script sorts pages and topics by the first column that adds up.
    traffic = traffic_column(G)
    names.sort(key=lambda name: (name != label, name != traffic, not is_additive(name)))
    room = min(max(_MOST_CELLS // max(len(rows), 1), _SHOWN_AT_FIRST), _MOST_COLUMNS)
    kept: dict[Any, list[Any]] = {}
    left_out = []
    for name in names:
        cells = [present(page.get(name)) for page in pages] if len(kept) < room else None
        if cells is None or _is_running_text(name, cells):
            left_out.append(shown_text(name))
        elif any(cell is not None for cell in cells):
            kept[name] = cells
    columns, amounts, n_shown = [], {}, 0  # type: ignore[var-annotated]
    for name, values in shared_columns(kept).items():
        known = [value for value in values if value is not None]
        if name != label and all(isinstance(v, str) and _PERCENT.fullmatch(v) for v in known):
            values = [v and float(v.rstrip(" %").replace(",", ".")) for v in values]
            name, known = f"{name} (%)", [value for value in values if value is not None]
        is_total = is_additive(name) and any(map(is_number, known))
        if name != label and (is_total or all(map(_is_exact_number, known))):
            numbers = np.array([v if _is_exact_number(v) else np.nan for v in values], float)
            column, varies = _numbers(name, numbers[rows]), len(set(map(str, values))) > 1
            if is_total:
                amounts[column["name"]] = np.nan_to_num(numbers)
        else:
            column = _texts(name, [values[row] for row in rows.tolist()])
            varies = len(column["texts"]) + (len(known) < len(values)) > 1
        is_of_interest = varies and not _SIZE_OF_A_TEXT.search(str(name))
        is_shown = is_total or (is_of_interest and n_shown < _SHOWN_AT_FIRST)
        n_shown += is_shown
        columns.append(column | {"isTotal": column["name"] in amounts, "isShown": is_shown})
    return columns, amounts, left_out


def link_columns(links: sparse.csr_array, rows: np.ndarray) -> list[Column]:
    """Return the pages' counts of links and their HITS scores, or nothing if there are no links."""
    if not links.nnz:
        return []
    scores, present = hits_scores(links), links.sign()
    found = {
        "In-links": present.sum(axis=0),
        "Out-links": present.sum(axis=1),
        "Authority overall": _percent_of_top(scores.authorities),
        "Hub overall": _percent_of_top(scores.hubs),
    }
    marks = {"isShown": True, "isOfLinks": True}
    return [_numbers(name, values[rows]) | marks for name, values in found.items()]


def _percent_of_top(scores: np.ndarray) -> np.ndarray:
    """HITS scores add up to 1, which leaves most of them too small to read."""
    return (100 * scores / (scores.max() or 1)).round(2).astype(np.float32)


def _is_running_text(name: object, cells: list[Any]) -> bool:
    texts = [str(cell) for cell in cells if isinstance(cell, str | list | tuple | dict)]
    if _NAME_OF_TEXT.fullmatch(plain_name(name)):
        return not all(map(_MEDIA_TYPE.fullmatch, texts))  # older crawls call that Content
    return 10 * sum(len(text) > _LONGEST_DESCRIPTION for text in texts) > len(texts)


def _is_exact_number(value: Any) -> bool:
    """Tell whether JavaScript would show a value as it is, unlike a 20-digit id."""
    return is_number(value) and abs(value) < 2**53


def _numbers(name: object, values: np.ndarray) -> Column:
    is_small = np.array_equal(values, values.astype(np.float32), equal_nan=True)
    return {
        "name": shown_text(name),
        "numbers": packed(values, "Float32" if is_small else "Float64"),
    }


def _texts(name: object, values: Sequence[Any]) -> Column:
    texts = [None if value is None else shown_text(as_key(value)) for value in values]
    codes, distinct = pd.factorize(np.array(texts, object), sort=True)
    return {"name": shown_text(name), "texts": list(distinct), "codes": packed(codes, "Int32")}
