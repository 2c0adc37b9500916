"""Axes and text, styled without touching matplotlib's global settings."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any
from urllib.parse import unquote

from .._graph.arrays import Node, node_url
from .._support.masking import masked
from .._urls.terms import host_and_rest
from .colors import INK

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def axes(ax: "Axes | None", width: float, height: float) -> "Axes":
    """Return the given axes, or those of a new figure of this size in inches."""
    if ax is None:
        import matplotlib.pyplot as plt

        return plt.subplots(figsize=(width, height), layout="constrained")[1]
    return ax


def plain(size: float = 9, **style: Any) -> dict[str, Any]:
    """Return the style for users' text, which must not be read as mathematics."""
    return {"fontsize": size, "color": INK} | style | {"parse_math": False, "usetex": False}


def footnote(ax: "Axes", text: str) -> None:
    """Say below a picture what it leaves out."""
    ax.text(0, -0.01, text, transform=ax.transAxes, va="top", wrap=True, **plain(8))


def legend(ax: "Axes", entries: Sequence[tuple[Any, str]], **options: Any) -> None:
    """Add a legend that shows each name as it is, even one that begins with an underscore."""
    handles, names = zip(*entries, strict=True)
    shown = ax.legend(
        handles, ["x"] * len(names), framealpha=0.9, edgecolor="none", fontsize=8, **options
    )
    for text, name in zip(shown.get_texts(), names, strict=True):
        text.set(text=shorten(name, 40), **plain(8))


def printable(text: object) -> str:
    """Return text on one line, with no secret."""
    return "".join(c if c.isprintable() else " " for c in masked(str(text)))


def shorten(text: object, width: int, *, keep_end: bool = False) -> str:
    """Return printable text of at most `width` characters. Addresses differ at their ends."""
    whole = printable(text)
    if len(whole) <= width:
        return whole
    end = width - width // 3 if keep_end else 0
    return whole[: width - end - 1].rstrip() + "…" + whole[len(whole) - end :]


def short_urls(nodes: Sequence[Node], width: int = 52) -> list[str]:
    """Return pages without their scheme, and without their host if they all share it."""
    urls = [masked(node_url(node)) for node in nodes]
    parts = list(map(host_and_rest, urls))
    has_one_host = len({host for host, _ in parts}) == 1
    return [
        shorten(
            unquote(("" if has_one_host else host) + "/" + rest) if url else node,
            width,
            keep_end=True,
        )
        for node, url, (host, rest) in zip(nodes, urls, parts, strict=True)
    ]
