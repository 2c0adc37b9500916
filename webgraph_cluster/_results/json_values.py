"""Nodes and sparse matrices as JSON values."""

from itertools import pairwise
from numbers import Integral
from typing import Any

import numpy as np
from scipy import sparse

from .._graph.arrays import Node
from .._support.errors import InputError, quoted


def node_to_json(node: Node) -> Any:
    """Return a node as a JSON value that keeps its type."""
    if node is None or isinstance(node, str | float):
        return node
    if isinstance(node, Integral):
        return int(node)
    if isinstance(node, tuple):
        return list(map(node_to_json, node))
    raise InputError(
        f"The node {quoted(node)} cannot be saved, since it is no text, number or tuple. "
        "Relabel the graph first, with networkx.relabel_nodes(G, str)."
    )


def node_from_json(plain: Any) -> Node:
    """Undo `node_to_json`."""
    return tuple(map(node_from_json, plain)) if isinstance(plain, list) else plain


def rows_to_json(matrix: sparse.csr_array) -> list[list[list[Any]]]:
    """Return the columns and the values of each row."""
    return [
        [matrix.indices[start:end].tolist(), matrix.data[start:end].tolist()]
        for start, end in pairwise(matrix.indptr)
    ]


def rows_from_json(rows: list[list[list[Any]]], width: int, dtype: type) -> sparse.csr_array:
    """Undo `rows_to_json`."""
    columns = np.array([column for row in rows for column in row[0]], np.int64)
    values: np.ndarray = np.array([value for row in rows for value in row[1]], dtype)
    starts = np.cumsum([0, *(len(row[0]) for row in rows)])
    matrix = sparse.csr_array((values, columns, starts), shape=(len(rows), width))
    matrix.check_format(full_check=True)
    return matrix
