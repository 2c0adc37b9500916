"""The ``webgraph-cluster`` command."""

import io
import os
import re
import sys
import warnings
from collections.abc import Sequence
from typing import Any

import webgraph_cluster as wc

from . import commands
from .output import printable
from .parser import build_parser

_OPTION = re.compile(
    r"\b(base_url|(?:url|source|target)_column|separator|encoding|label|semantic)=(?!None)"
)
_IN_THE_COMMAND = {
    "pages= in read_edgelist": "as a further INPUT",
    "use cluster()": "use the default method",
    "Try cluster(G), or average_link(G, measure='combined')": "Try the default method",
    "pass blocksize=None": "pass --whole-files",
    "n_clusters": "-k",
    "min_size": "--min-size",
    "give a list of URLs to from_pages()": "put the URLs in a text file",
}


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
            getattr(commands, options.command)(options)
            sys.stdout.flush()
    except BrokenPipeError:  # such as a pipe to head
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except (wc.InputError, OSError) as error:
        return _fail(_for_the_command(error), 1)
    except MemoryError:
        return _fail("Out of memory. Cluster a sample, then place the rest with assign.", 1)
    except KeyboardInterrupt:
        return _fail("Interrupted.", 130)
    for message in notes:
        print(f"Note: {message}", file=sys.stderr)
    return 0


def _fail(message: str, status: int) -> int:
    print(f"webgraph-cluster: {message}", file=sys.stderr)
    return status


def _for_the_command(message: object) -> str:
    """Name options as the command spells them."""
    text = _OPTION.sub(lambda match: f"--{match[1].replace('_', '-')} ", printable(message))
    for in_python, in_command in _IN_THE_COMMAND.items():
        text = text.replace(in_python, in_command)
    return re.sub(r" +([ .,;])", r"\1", text)
