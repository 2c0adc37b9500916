"""Connecting to a Dask cluster."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from .._support.errors import InputError, import_extra


@contextmanager
def connected(client: Any) -> Iterator[Any]:
    """Yield a client, or one for a scheduler's address, to pass to each call as `scheduler`.

    It must stay out of Dask's configuration, which a local cluster pickles to restart a worker.
    """
    if not isinstance(client, str):
        yield client
        return
    distributed = import_extra("distributed", "dask", "Working with Dask")
    try:
        opened = distributed.Client(client, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"No Dask scheduler answers at {client}. Check its address.") from error
    with opened:
        yield opened
