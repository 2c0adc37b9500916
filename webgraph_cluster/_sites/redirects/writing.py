"""Writing a table of matches as a server's redirect rules."""

from collections import defaultdict
from collections.abc import Collection
from pathlib import Path
from typing import Literal

import pandas as pd

from ..._graph.arrays import SOURCES
from ..._support.errors import InputError, counted, quoted, warn
from ..._support.files import PathLike, atomic_path, refuse_inputs
from .match_table import read_moves
from .servers.apache import apache_lines
from .servers.netlify import netlify_lines
from .servers.nginx import nginx_lines
from .servers.redirect_rule import LeftOut
from .servers.shopify import shopify_lines

_WRITERS = {
    "nginx": nginx_lines,
    "apache": apache_lines,
    "netlify": netlify_lines,
    "shopify": shopify_lines,
}


def write_redirects(
    matches: pd.DataFrame | PathLike,
    path: PathLike,
    *,
    format: Literal["nginx", "apache", "netlify", "shopify"],
    statuses: str | Collection[str] = ("known", "sure"),
) -> None:
    """Write redirects for a web server, whole or not at all.

    Every rule leads straight to the end of its permanent redirects. Rows that would loop, that
    disagree about one old URL, or that the server cannot express get no rule: a warning counts
    them, and the end of the file lists them. Its first lines say how to deploy it.

    Parameters
    ----------
    matches : DataFrame or path
        The table of `match_urls`, or its CSV, TSV or xlsx file, edited or not. It needs ``old``
        and ``new``, or Shopify's ``Redirect from`` and ``Redirect to``. With no ``status`` column
        every row counts. A path under ``new`` is on its old URL's host. A ``status code`` column
        may ask for 302, 303, 307, 308 or 410 in place of 301. In a row with no ``score``, one
        ``*`` in the path is a wildcard, as from ``/blog/*`` to ``/news/*``.
    path : path
    format : {"nginx", "apache", "netlify", "shopify"}
    statuses : collection of str
        The rows to write. A status of your own, such as ``approved``, works too.

    Examples
    --------
    >>> import pathlib, tempfile, webgraph_cluster as wc
    >>> matches = wc.match_urls(["https://a.org/wool-scarf"], ["https://a.org/shop/wool-scarf"])
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     wc.write_redirects(matches, f"{folder}/_redirects", format="netlify")
    ...     pathlib.Path(folder, "_redirects").read_text().splitlines()[-1]
    '/wool-scarf https://a.org/shop/wool-scarf 301'
    """
    if format not in _WRITERS:
        raise InputError(f"format must be one of {', '.join(_WRITERS)}, not {quoted(format)}.")
    if isinstance(matches, pd.DataFrame):
        refuse_inputs(matches.attrs.get(SOURCES, ()), [path])
    elif isinstance(matches, str | Path):
        refuse_inputs([Path(matches).expanduser()], [path])
    chosen = [statuses] if isinstance(statuses, str) else statuses
    moves, counts = read_moves(matches, {str(status).strip().lower() for status in chosen})
    left_out: LeftOut = defaultdict(list)
    lines = _WRITERS[format](moves, left_out)
    for reason, urls in sorted(left_out.items()):
        if urls and format == "shopify":  # a table has no room for comments
            counts[f"{reason} (such as {quoted(min(urls).shown)})"] = len(urls)
        elif urls:
            counts[f"{reason} (listed at the end of the file)"] = len(urls)
            lines += ["", f"# No rule for these, which {reason}:"]
            lines += [f"#   {url.shown[:1_000]}" for url in sorted(urls)]
    with atomic_path(path) as scratch:
        scratch.write_text("\n".join(lines) + "\n", "utf-8", newline="\n")
    if counts:
        reasons = "; ".join(f"those that {reason}: {n:,}" for reason, n in counts.items())
        warn(f"{path}: no rule for {counted(counts.total(), 'row')}, namely {reasons}.")
