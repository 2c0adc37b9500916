"""The values of attributes, as plain Python."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from .._support.credentials import scrubbed, without_credentials

# After an attribute's name, it names the one that lists all the values that a page had.
ALL_VALUES = " (all values)"


def as_key(value: Any) -> str:
    """Return a URL or an id as text. pandas turns whole numbers into floats beside a gap."""
    if isinstance(value, str):
        return str(value)
    value = present(value)
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return "" if value is None else str(value)


def present(value: Any) -> Any:
    """Return a cell as a plain Python value, or None if it is empty."""
    if isinstance(value, str):
        return without_credentials(value) or None
    if isinstance(value, np.generic):
        value = value.item()
    if type(value) in (int, bool):
        return value
    return None if pd.isna(value) is True else scrubbed(value)


def is_number(value: Any) -> bool:
    """Tell a number from text and from true or false."""
    return isinstance(value, int | float) and not isinstance(value, bool)


def are_display_names(labels: Iterable[Any]) -> bool:
    """Tell whether nearly every label is one page's own, and so no class."""
    given = list(filter(None, map(as_key, labels)))
    return len(given) > 2 and len(set(given)) > 0.9 * len(given)
