"""Names for clusters whose pages share no words."""

import itertools
from collections.abc import Iterator
from urllib.parse import unquote

import numpy as np

from ... import _tuning as tuning
from ..._graph.pages import Pages
from ..._results.summary import Summary
from ..._support.masking import masked
from ..._support.matrices import evenly_spaced
from ..._urls.hosts import main_host
from ..._urls.terms import host_and_rest

AROUND = "around "

_HOST_SAMPLE = 1_000


def names_around(pages: Pages, rows: np.ndarray, summary: Summary) -> Iterator[str]:
    """Yield names without end: after the host of most pages, the leading page, then any other."""
    usual = main_host([pages.urls[row] for row in evenly_spaced(rows, _HOST_SAMPLE)])
    if usual and any(usual not in url for url in pages.urls):
        yield AROUND + usual
    leader = summary.center if summary.authority is None else summary.authority
    first = next((row for row in rows.tolist() if pages.nodes[row] == leader), None)
    longest, name = tuning.LONGEST_NAME, "cluster"
    for row in itertools.chain([] if first is None else [first], rows.tolist()):
        host, rest = host_and_rest(pages.urls[row])
        address = unquote(f"{host}/{rest}").strip("/")
        if len(address) > longest // 2:
            address = "/".join(address.split("/")[-2:]) if host == usual else host
        text = " ".join(
            (pages.titles[row].strip() or address or masked(str(pages.nodes[row]))).split()
        )
        text = text if len(text) <= longest else text[: longest - 1] + "…"
        yield (name := text if len(rows) == 1 else AROUND + text)
    yield from (f"{name} ({number})" for number in itertools.count(2))
