"""The two sites of a migration, as matching sees them."""

from collections.abc import Collection

import numpy as np

from ..._graph.pages import Pages
from ..._urls.terms import host_and_rest
from .addresses import addresses_of


class Sites:
    """The old and the new pages in sorted order. `assets` are URLs of images and the like."""

    def __init__(self, old: Pages, new: Pages, assets: Collection[str]) -> None:
        self.old_pages, self.new_pages = old, new
        self.has_several_hosts = any(
            len({host_and_rest(url)[0] for url in pages.urls}) > 1 for pages in (old, new)
        )
        self.old, self.new = (
            addresses_of(pages, with_hosts=self.has_several_hosts) for pages in (old, new)
        )
        self.is_old_asset, self.is_new_asset = (
            np.array([url in assets for url in pages.exact_urls], bool) for pages in (old, new)
        )

    def same_addresses(self) -> np.ndarray:
        """Return the new page with each old page's URL, or else its path, or -1."""

        def path(url: str) -> tuple[str, str]:
            host, rest = host_and_rest(url)
            return host if self.has_several_hosts else "", rest

        by_url = {url: column for column, url in enumerate(self.new_pages.exact_urls)}
        by_path = {path(url): column for url, column in by_url.items()}
        found = [by_url.get(url, by_path.get(path(url), -1)) for url in self.old_pages.exact_urls]
        return np.array(found, int)
