"""Resolving each different link once, though menus repeat it on every page."""

import posixpath
import re
from collections.abc import Callable, Sequence
from functools import lru_cache

# Links are told apart by how much of their page's address they depend on. One that fits
# neither pattern, such as "?page=2", may depend on all of it.
_SITE_WIDE = re.compile(r"(?:/|https?://)(?!.*(?:\.\.|%2[Ee]))", re.DOTALL)
_IN_FOLDER = re.compile(r"(?!(?i:https?):)((?:\.\./)*)[\w./%][^\t\n\r]*")
# A place within a page, which is no part of the target. A route such as "#/about" is.
_PLACE = re.compile(r"[^#]*#(?=\w)")
_WEB = ("http://", "https://")
# Near the limit on a URL's length, even a fragment can decide whether it is a page.
_MAX_LENGTH = 2_048
_SCOPES = 1_024

Known = dict[str, str]  # targets by href


class LinkTargets:
    """Remembers where links lead, each for all the pages from which it leads to the same place.

    "/about" is remembered for a whole site, "next.html" for one folder, and "../about" for all
    the folders that have the same parent. Only the most recent sites and folders are kept.
    """

    def __init__(self) -> None:
        self._known_in: Callable[..., Known] = lru_cache(_SCOPES)(lambda *scope: {})

    def of(
        self, hrefs: Sequence[str], base: str, locate: Callable[[str], str], directory: str = ""
    ) -> list[str]:
        """Return ``locate(href)`` for each link of a page, which is resolved against `base`.

        `directory` is where the page is saved, if its relative links may name saved files.
        """
        site, folder = _joined(base, "/"), _joined(base, "./")
        if not site or not folder or len(base) > _MAX_LENGTH:
            return list(map(locate, hrefs))
        in_site = self._known_in("site", site)
        in_folder = self._known_in("folder", folder, directory)
        in_page: Known = {}
        above: dict[str, Known] = {}

        def known_above(climb: str) -> Known:
            if climb not in above:
                parent = posixpath.normpath(f"{directory}/{climb}") if directory else ""
                above[climb] = self._known_in("parent", _joined(base, climb), parent)
            return above[climb]

        def find(href: str) -> str:
            if len(href) > _MAX_LENGTH:
                return locate(href)
            place = _PLACE.match(href) if "#" in href else None
            key = bare = place[0] if place else href
            if _SITE_WIDE.match(href):
                known = in_site
            elif not (relative := _IN_FOLDER.fullmatch(href)):
                known = in_page
            elif climb := relative[1]:
                known, key = known_above(climb), bare[len(climb) :]
            else:
                known = in_folder
            if key not in known:
                known[key] = locate(bare)
            target = known[key]
            # A malformed link comes back as it was spelled.
            return locate(href) if place and "#" in target else target

        return [in_site.get(href) or in_folder.get(href) or find(href) for href in hrefs]


def _joined(base: str, href: str) -> str | None:
    """Resolve a link as a browser does, or return None if `base` is no address on the web."""
    from ada_url import join_url

    try:
        return join_url(base, href) if base.startswith(_WEB) else None
    except ValueError:
        return None
