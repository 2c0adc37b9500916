"""The ``webgraph-cluster`` command."""

import gc
import io
import os
import sys
import warnings
from collections.abc import Sequence
from typing import Any, NoReturn

import webgraph_cluster as wc

from . import commands
from .audit_command import audit
from .compare_command import compare
from .folder import with_final_paths
from .match_command import match
from .output import printable
from .parser import build_parser

_INTERRUPTED = 130
_OBJECTS_PER_COLLECTION = 200_000
_COMMANDS = {
    "cluster": commands.cluster,
    "keywords": commands.keywords,
    "audit": audit,
    "compare": compare,
    "match": match,
    "assign": commands.assign,
    "demo": commands.demo,
}


def run() -> NoReturn:
    """Run the command as a process."""
    # The libraries' own objects are millions, and searching them for cycles finds none.
    gc.set_threshold(_OBJECTS_PER_COLLECTION)
    status = main()
    gc.freeze()
    if status == _INTERRUPTED:
        # Python would first wait for the threads, which may be deep in one long computation.
        sys.stdout.flush()
        os._exit(status)
    sys.exit(status)


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command, and return its exit status."""
    parser = build_parser()
    options = parser.parse_args(arguments)
    if options.command is None:
        parser.print_help()
        return 2
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    notes: dict[str, None] = {}

    def note(message: Any, *_: Any) -> None:
        notes[_for_the_command(message)] = None

    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            warnings.simplefilter("always", wc.WebgraphWarning)
            warnings.showwarning = note  # type: ignore[assignment]
            _COMMANDS[options.command](options)
            sys.stdout.flush()
    except BrokenPipeError:  # such as a pipe to head
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except (wc.InputError, OSError) as error:
        return _fail(_for_the_command(error), 1)
    except MemoryError:
        return _fail("Out of memory. Cluster a sample, then place the rest with assign.", 1)
    except KeyboardInterrupt:
        return _fail("Interrupted.", _INTERRUPTED)
    for message in notes:
        print(f"Note: {message}", file=sys.stderr)
    return 0


def _fail(message: str, status: int) -> int:
    print(f"webgraph-cluster: {message}", file=sys.stderr)
    return status


def _for_the_command(message: object) -> str:
    """Return a message on one line, with options named as the command spells them."""
    return with_final_paths(printable(getattr(message, "_for_command", message)))
