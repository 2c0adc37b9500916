"""Axes and text, styled without touching matplotlib's global settings."""

from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING, Any
from urllib.parse import unquote

from .._graph.arrays import Node, node_url
from .._support.credentials import without_credentials
from .._urls.terms import host_and_rest
from .colors import INK

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_OTHER_SCRIPTS = (
    *("Noto Sans CJK JP", "Noto Sans Devanagari", "Noto Sans Thai", "Arial Unicode MS"),
    *("Hiragino Sans", "Microsoft YaHei", "Yu Gothic", "Malgun Gothic", "Nirmala UI"),
)


def axes(ax: "Axes | None", width: float, height: float) -> "Axes":
    """Return the given axes, or those of a new figure of this size in inches."""
    if ax is None:
        import matplotlib.pyplot as plt

        return plt.subplots(figsize=(width, height), layout="constrained")[1]
    return ax


def plain(size: float = 9, **style: Any) -> dict[str, Any]:
    """Return the style for users' text, which must not be read as mathematics."""
    from matplotlib import rcParams

    families = [*rcParams["font.family"], *_installed_fallbacks()]
    fixed = {"parse_math": False, "usetex": False, "fontfamily": families}
    return {"fontsize": size, "color": INK} | style | fixed


@cache
def _installed_fallbacks() -> list[str]:
    from matplotlib.font_manager import get_font_names

    return sorted(set(get_font_names()).intersection(_OTHER_SCRIPTS))


def legend(ax: "Axes", entries: Sequence[tuple[Any, str]], **options: Any) -> None:
    """Add a legend that shows each name as it is, even one that begins with an underscore."""
    handles, names = zip(*entries, strict=True)
    shown = ax.legend(
        handles, ["x"] * len(names), framealpha=0.9, edgecolor="none", fontsize=8, **options
    )
    for text, name in zip(shown.get_texts(), names, strict=True):
        text.set(text=shorten(name, 40), **plain(8))


def shorten(text: object, width: int) -> str:
    """Return printable text of at most `width` characters, with its middle cut if need be."""
    whole = without_credentials(str(text))
    if len(whole) > width:
        whole = whole[: width // 2 - 1] + "…" + whole[-(width - width // 2) :]
    return "".join(character if character.isprintable() else " " for character in whole)


def short_urls(nodes: Sequence[Node], width: int = 52) -> list[str]:
    """Return pages without their scheme, and without their host if they all share it."""
    urls = list(map(node_url, nodes))
    parts = list(map(host_and_rest, urls))
    has_one_host = len({host for host, _ in parts}) == 1
    return [
        shorten(unquote(("" if has_one_host else host) + "/" + rest) if url else node, width)
        for node, url, (host, rest) in zip(nodes, urls, parts, strict=True)
    ]
