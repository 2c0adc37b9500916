"""Refusing results that cannot fit in memory, and building large ones quickly."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

from .errors import InputError


def require_memory(n_bytes: float, what: str, remedy: str) -> None:
    """Raise before `what` is allocated, if it needs more memory than is free."""
    import psutil

    available = psutil.virtual_memory().available
    if n_bytes > available:
        raise InputError(
            f"{what} needs {n_bytes / 2**30:,.1f} GiB of memory, and "
            f"{available / 2**30:,.1f} GiB is free. {remedy}"
        )


@contextmanager
def collector_paused() -> Iterator[None]:
    """Pause the garbage collector, which would take half the time of building a large graph."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()
