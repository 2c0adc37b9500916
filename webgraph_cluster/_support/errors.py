"""The package's own error and warning."""

import importlib
import inspect
import re
import warnings
from numbers import Integral
from types import ModuleType
from typing import SupportsInt

from .masking import masked

_PACKAGE = __name__.partition(".")[0]

# `either` puts three Unicode noncharacters around the two wordings of a message. They cannot
# come from a user's value, because `quoted` escapes them.
_WORDING = re.compile("\ufdd0([^\ufdd1]*)\ufdd1([^\ufdd2]*)\ufdd2")


def either(in_python: str, in_command: str) -> str:
    """Return a part of a message that reads one way in Python and another in the command."""
    return f"\ufdd0{in_python}\ufdd1{in_command}\ufdd2"


def option(name: str) -> str:
    """Return an option's name for a message, such as ``base_url=`` or ``--base-url``."""
    return either(f"{name}=", "--" + name.replace("_", "-"))


PAGE_TABLE_OPTION = either("(pages= in read_edgelist)", "as a further INPUT")
DEFAULT_METHOD = either("cluster()", "the default method")
COUNT_OPTION = either("n_clusters", "-k")


class _Worded(Exception):
    """Holds a message in both wordings, and never a secret."""

    def __init__(self, *arguments: object) -> None:
        self._worded = masked(str(arguments[0])) if arguments else ""
        self._for_command = _WORDING.sub(r"\2", self._worded)
        super().__init__(_WORDING.sub(r"\1", self._worded), *arguments[1:])


class InputError(_Worded, ValueError):
    """Input that cannot be used. The message names the cause and the remedy.

    Examples
    --------
    >>> import webgraph_cluster as wc
    >>> try:
    ...     wc.cluster(wc.from_pages(["https://example.com/"]), 5)
    ... except wc.InputError as error:
    ...     print(error)
    Cannot make 5 clusters from 1 page. Ask for at most 1.
    """


class WebgraphWarning(_Worded, UserWarning):
    """Something was skipped, merged, sampled or replaced by a fallback.

    Examples
    --------
    >>> import warnings
    >>> import webgraph_cluster as wc
    >>> with warnings.catch_warnings(action="ignore", category=wc.WebgraphWarning):
    ...     G = wc.from_pages(["https://example.com/", "mailto:shop@example.com"])
    """


def warn(message: str) -> None:
    """Warn at the line where the user's code called into the package."""
    frame, level = inspect.currentframe(), 1
    while frame and frame.f_globals.get("__name__", "").partition(".")[0] == _PACKAGE:
        frame, level = frame.f_back, level + 1
    warnings.warn(WebgraphWarning(message), stacklevel=level)


def counted(count: SupportsInt, noun: str) -> str:
    """Return, say, ``1 page`` or ``1,200 pages``."""
    return f"{int(count):,} {noun}" + ("" if count == 1 else "s")


def quoted(value: object) -> str:
    """Return a user's value for a message: short, on one line, and with no secret."""
    text = masked(str(value)[:2_000])
    return repr(text if len(text) <= 100 else text[:100] + "…")


def check_count(name: str, value: object, minimum: int = 1) -> None:
    """Refuse an argument that is not a whole number of at least `minimum`."""
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < minimum:
        name = either(name, "-k" if name == "n_clusters" else "--" + name.replace("_", "-"))
        raise InputError(f"{name} must be a whole number of {minimum} or more, not {value!r}.")


def check_cluster_count(n_clusters: int, n_pages: int) -> None:
    """Refuse a number of clusters that the pages cannot fill."""
    check_count("n_clusters", n_clusters)
    if n_clusters > n_pages:
        remedy = f"Ask for at most {n_pages:,}." if n_pages else "Add pages, or widen the view."
        raise InputError(
            f"Cannot make {counted(n_clusters, 'cluster')} from {counted(n_pages, 'page')}. "
            + remedy
        )


def import_extra(module: str, extra: str, purpose: str) -> ModuleType:
    """Import an optional dependency, or say which extra brings it."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        if not isinstance(error, ModuleNotFoundError):
            raise InputError(
                f"{purpose} needs {module}, which fails to load ({error}). Upgrade it."
            ) from error
        raise InputError(
            f"{purpose} needs {module}, which is not installed. Install this package with its "
            f'{extra} extra: pip install ".[{extra}]" in its folder.'
        ) from error
