"""Fonts for users' text, in whatever script it is."""

from functools import cache
from typing import TYPE_CHECKING, Any

from .._support.errors import quoted, warn

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.text import Text


def fit_fonts(ax: "Axes") -> "Axes":
    """Give all text on some axes fonts that have its letters, or warn that none is installed."""
    from matplotlib.text import Text

    if missing := sorted(set().union(*map(fit_font, ax.findobj(Text)))):
        warn(
            f"No installed font has the letters {quoted(''.join(missing[:8]))}, so they are drawn "
            "as boxes. Install one for that script, such as Noto Sans. The report needs none."
        )
    return ax


def fit_font(text: "Text") -> set[str]:
    """Add to a text's fonts until they have all its letters. Return the letters that none has."""
    from matplotlib.font_manager import findfont

    if text.get_text().isascii():
        return set()
    own = _letters(findfont(text.get_fontproperties()))
    missing = {c for c in text.get_text() if c.isprintable() and ord(c) not in own}
    families = list(text.get_fontfamily())
    for path in _installed() if missing else ():
        if found := {c for c in missing if ord(c) in _letters(path)}:
            families.append(_registered(path))
            missing -= found
            if not missing:
                break
    text.set_fontfamily(list(dict.fromkeys(families)))
    return missing


@cache
def _installed() -> list[str]:
    """Return the system's fonts, plain ones first. matplotlib's own list may be out of date."""
    from matplotlib.font_manager import findSystemFonts

    def order(path: str) -> tuple[bool, ...]:
        name = path.lower()
        return "bold" in name or "italic" in name, "sans" not in name, "regular" not in name

    return sorted(sorted(findSystemFonts()), key=order)


@cache
def _letters(path: Any) -> frozenset[int]:
    from matplotlib.ft2font import FT2Font

    try:
        font = FT2Font(str(path))
    except (OSError, RuntimeError):  # a file that FreeType cannot read
        return frozenset()
    return frozenset(font.get_charmap() if font.scalable else ())


@cache
def _registered(path: str) -> str:
    """Make a font known to matplotlib, and return its family."""
    from matplotlib.font_manager import fontManager
    from matplotlib.ft2font import FT2Font

    family = FT2Font(path).family_name
    if family not in fontManager.get_font_names():
        fontManager.addfont(path)
    return family
