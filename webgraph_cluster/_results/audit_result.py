"""What an audit found on a site."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from html import escape
from typing import NamedTuple

import pandas as pd

from .clustering import Clustering


class Finding(NamedTuple):
    """One kind of finding: its attribute, its heading, and the column of the pages it concerns."""

    name: str
    heading: str
    meaning: str
    column: str = "url"
    # It goes before the name of the pages' traffic, in a table that has clicks of its own.
    prefix: str = ""


FINDINGS = (
    Finding("canonicals", "Canonicals elsewhere", "pages whose canonical is on another domain"),
    Finding("broken_links", "Broken links", "pages with a link that ends in an error", "source"),
    Finding("orphans", "Orphans", "pages with no in-links"),
    Finding("duplicates", "Duplicates", "pages much like another"),
    Finding("misfiled", "Misfiled pages", "pages whose folder has another topic"),
    Finding(
        "link_suggestions", "Links to add", "pages that a link in the content would help", "target"
    ),
    Finding("competing", "Competing pages", "pages that split a query", prefix="page_"),
)


@dataclass(frozen=True, eq=False, repr=False)
class Audit:
    """The result of `audit`. Its tables hold nodes, the busiest or most urgent first.

    Attributes
    ----------
    canonicals, broken_links, orphans, duplicates, misfiled : pandas.DataFrame
    link_suggestions, competing, cluster_links : pandas.DataFrame
        Empty if nothing was found, or if the input cannot show it.
    topics : Clustering
        Of the site's own pages. ``(home page)`` and ``(utility pages)`` are rows of their own.
    page_types : Clustering or None
        None if the pages are ids.
    unchecked : mapping
        For each table that the input cannot fill, what it lacks.
    traffic : str or None
        The column of clicks or visits by which pages are sorted.
    notes : tuple of str

    Examples
    --------
    >>> import webgraph_cluster as wc
    >>> G = wc.from_pages(["a.org/lost"], [("a.org/", "a.org/boots")])
    >>> wc.audit(G).to_frame().loc["orphans", "pages"].item()
    1
    """

    canonicals: pd.DataFrame
    broken_links: pd.DataFrame
    orphans: pd.DataFrame
    duplicates: pd.DataFrame
    misfiled: pd.DataFrame
    link_suggestions: pd.DataFrame
    competing: pd.DataFrame
    cluster_links: pd.DataFrame
    topics: Clustering
    page_types: Clustering | None
    unchecked: Mapping[str, str]
    traffic: str | None
    notes: tuple[str, ...]

    def to_frame(self) -> pd.DataFrame:
        """Return a row for each kind of finding that was checked, with its pages and their traffic.

        Returns
        -------
        pandas.DataFrame

        Examples
        --------
        >>> import webgraph_cluster as wc
        >>> list(wc.audit(wc.load_dataset("ten_pages")).to_frame())
        ['meaning', 'rows', 'pages']
        """
        rows = {}
        for finding, table in self._checked():
            pages = table.dropna(subset=finding.column).drop_duplicates(finding.column)
            rows[finding.name] = [finding.meaning, len(table), len(pages)]
            if self.traffic:
                rows[finding.name].append(pages[finding.prefix + self.traffic].sum())
        columns = ["meaning", "rows", "pages", *filter(None, [self.traffic])]
        return pd.DataFrame.from_dict(rows, "index", columns=columns).rename_axis("finding")

    def _checked(self) -> Iterator[tuple[Finding, pd.DataFrame]]:
        return ((f, getattr(self, f.name)) for f in FINDINGS if f.name not in self.unchecked)

    def _remarks(self) -> list[str]:
        return [*self.notes, *dict.fromkeys(self.unchecked.values())]

    def __repr__(self) -> str:
        return "\n".join([self.to_frame().to_string(), *self._remarks()])

    def _repr_html_(self) -> str:
        remarks = "".join(f"<p>{escape(remark)}</p>" for remark in self._remarks())
        return self.to_frame().to_html() + remarks
