"""Arrays and text in the forms that the script reads."""

import json
from base64 import b64encode
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from ..._graph.values import is_number
from ..._support.masking import masked

_LONGEST_TEXT = 1_000


def packed(values: Any, kind: str) -> dict[str, str]:
    """Return numbers as the bytes of a JavaScript typed array, such as "Int32"."""
    array = np.asarray(values).astype(np.dtype(kind.lower()).newbyteorder("<"))
    return {"type": kind, "bytes": b64encode(array.tobytes()).decode()}


def packed_rows(matrix: sparse.csr_array) -> dict[str, dict[str, str]]:
    """Return where a sparse matrix has entries."""
    kind = "Uint16" if matrix.shape[1] <= 2**16 else "Uint32"
    return {"starts": packed(matrix.indptr, "Uint32"), "targets": packed(matrix.indices, kind)}


def table_data(table: pd.DataFrame, file: str) -> dict[str, Any]:
    """Return a table to download, masked. Each column holds its distinct values once."""
    columns = []
    for name, cells in table.items():
        codes, distinct = pd.factorize(cells)
        values = [value if is_number(value) else masked(str(value)) for value in distinct.tolist()]
        columns.append(
            {"name": shown_text(name), "values": values, "codes": packed(codes, "Int32")}
        )
    return {"file": file, "columns": columns}


def shown_text(value: object) -> str:
    """Return any value as text with no secret, and with a mark if it had to be cut."""
    text = masked(str(value))
    return text if len(text) <= _LONGEST_TEXT else text[:_LONGEST_TEXT] + "…"


def to_json(data: Any) -> str:
    """Return JSON that can stand inside a script element, whatever text it holds."""
    text = json.dumps(data, ensure_ascii=False, separators=(",", ":"), allow_nan=False)
    return text.replace("<", "\\u003c").encode(errors="replace").decode()
