"""An audit's findings in plain words: what to do, where, and why."""

from collections.abc import Callable
from typing import Any, NamedTuple
from urllib.parse import unquote

import pandas as pd

from .._graph.arrays import Node
from .._results.audit_result import Audit, Finding
from .._support.errors import counted
from .explorer.packing import shown_text

Address = Callable[[Node], str]

_MOST_FIXES, _EXAMPLES = 5, 3


class Advice(NamedTuple):
    """What to do about a kind of finding, with a place for its count, and why."""

    task: str
    why: str
    # A hint may be wrong, and so follows all faults, however busy its pages are.
    is_hint: bool = False


# The gravest comes first, which is the order where clicks do not decide.
_ADVICE = {
    "canonicals": Advice(
        "Check the canonical tag of {}",
        "It names another domain, which asks search engines to list that domain and not this one. "
        "Unless that is meant, let it name the page itself.",
    ),
    "broken_links": Advice(
        "Mend the links to {}",
        "Visitors and search engines that go there get an error in place of a page. "
        "Change or remove each link, or redirect the URL if it is your own. "
        "A link that most pages have is one edit to their template.",
    ),
    "orphans": Advice(
        "Link to {}",
        "No crawled page links there, so visitors cannot browse to such a page, "
        "and search engines take it for unimportant.",
    ),
    "competing": Advice(
        "Choose one page for {}",
        "Several pages show for the same search, and split its clicks. "
        "Merge them, or aim the others at something else.",
    ),
    "duplicates": Advice(
        "Rewrite or merge {} with nearly the same text as another",
        "Search engines tend to list only one of such pages, and it may be the wrong one.",
    ),
    "same_titles": Advice(
        "Write a distinct title for {} that share one",
        "Searchers cannot tell pages with the same title apart in the results.",
    ),
    "link_suggestions": Advice(
        "Consider new links to {}",
        "Pages on the same subject do not link there yet. "
        "Such links lead readers on, and tell search engines what a page is about.",
        is_hint=True,
    ),
    "misfiled": Advice(
        "Review the folder of {}",
        "The rest of the folder is about something else, so visitors may not look there. "
        "A page that moves needs a redirect.",
        is_hint=True,
    ),
}


def fix_first(audit: Audit, address: Address) -> list[dict[str, Any]]:
    """Return the most pressing tasks: faults by their clicks at stake, and then hints."""
    ranked = []
    for finding, table in audit._checked():
        if table.empty:
            continue
        kind = _kind(finding, table)
        advice, (stake, unit) = _ADVICE[kind], _at_stake(audit, finding, table)
        stated = f"{stake:,.0f} {unit} at stake" if stake and not advice.is_hint else ""
        fix = {
            "task": advice.task.format(_extent(finding, table)),
            "why": advice.why,
            "stake": shown_text(stated),
            "places": _first_places(finding, listing(finding, table), address),
        }
        ranked.append(((advice.is_hint, -stake if stated else 0, list(_ADVICE).index(kind)), fix))
    return [fix for _, fix in sorted(ranked, key=lambda pair: pair[0])[:_MOST_FIXES]]


def listing(finding: Finding, table: pd.DataFrame) -> pd.DataFrame:
    """Return a finding's rows to list, each with the `page` that it is about."""
    if finding.name != "broken_links":
        return table.assign(page=table[finding.column])
    # One dead URL is one thing to mend, however many pages link to it.
    sources = table.groupby("target")["source"].transform("nunique")
    return table.assign(page=table["target"], sources=sources).drop_duplicates("target")


def remarks(finding: Finding, table: pd.DataFrame, address: Address, count: int) -> list[str]:
    """Say, for each of a listing's first rows, what is wrong with its page or what to do."""
    kind = _kind(finding, table)
    groups = table.groupby("group")["url"].agg(list) if "group" in table else {}

    def remark(row: dict[str, Any]) -> str:
        anchor = f", as “{row['anchor']}”" if pd.notna(row.get("anchor")) and row["anchor"] else ""
        match kind:
            case "canonicals":
                return f"canonical is {row['canonical']}"
            case "broken_links" if pd.isna(row["source"]):
                return f"error {row['status']}; the input does not say which pages link to it"
            case "broken_links":
                more = f", and {row['sources'] - 1:,} more" if row["sources"] > 1 else ""
                return f"error {row['status']}; linked from {address(row['source'])}{anchor}{more}"
            case "orphans" if pd.notna(row["linked_as"]):
                return f"only {address(row['linked_as'])} is linked: link here, or redirect there"
            case "orphans" if pd.notna(row["link_from"]):
                return f"link from {address(row['link_from'])}"
            case "orphans":
                return "no related page found: link from a menu or a list"
            case "competing":
                figures = [
                    counted(row["clicks"], "click"),
                    counted(row["impressions"], "impression"),
                ]
                if pd.notna(row["position"]):
                    figures.append(f"position {row['position']:.1f}")
                return ("keep: " if row["url"] == row["keep"] else "") + ", ".join(figures)
            case "link_suggestions":
                return f"link from {address(row['source'])}{anchor}"
            case "misfiled":
                return f"about “{row['topic']}”, in a folder about “{row['folder_topic']}”"
        other, *rest = (page for page in groups[row["group"]] if page != row["url"])
        likeness = "same title as" if kind == "same_titles" else "much like"
        return f"{likeness} {address(other)}" + (f" and {len(rest):,} more" if rest else "")

    return [shown_text(remark(row)) for row in table.head(count).to_dict("records")]


def addresses_within(origin: str) -> Address:
    """Return a function that shows a URL as people read it, and as its path if it has `origin`."""

    def address(page: Node) -> str:
        text = shown_text(page)
        return unquote(text.removeprefix(origin) if text.startswith(origin + "/") else text)

    return address


def _kind(finding: Finding, table: pd.DataFrame) -> str:
    is_by_title = finding.name == "duplicates" and "similarity" not in table
    return "same_titles" if is_by_title else finding.name


def _extent(finding: Finding, table: pd.DataFrame) -> str:
    if finding.name == "competing":
        return counted(table["query"].nunique(), "search term")
    if finding.name == "broken_links":
        return counted(table["target"].nunique(), "dead URL")
    noun = "orphan page" if finding.name == "orphans" else "page"
    return counted(table[finding.column].nunique(), noun)


def _at_stake(audit: Audit, finding: Finding, table: pd.DataFrame) -> tuple[float, str]:
    if finding.name == "competing":  # the pages' other queries are safe
        return table["clicks"].sum(), "clicks"
    # A page keeps its clicks though it holds a broken link.
    if not audit.traffic or finding.name == "broken_links":
        return 0, ""
    return table.drop_duplicates(finding.column)[audit.traffic].sum(), audit.traffic


def _first_places(finding: Finding, table: pd.DataFrame, address: Address) -> list[list[str]]:
    """Return where to begin, each place with a remark."""
    if finding.name == "competing":
        kept = table.drop_duplicates("query").head(_EXAMPLES)[["query", "keep"]]
        return [[f"“{shown_text(query)}”", f"keep {address(page)}"] for query, page in kept.values]
    is_first = ~table.duplicated("group" if "group" in table else "page")
    leading = pd.concat([table[is_first], table[~is_first]])
    said = remarks(finding, leading, address, min(_EXAMPLES, is_first.sum()))
    return [[address(p), text] for p, text in zip(leading["page"], said, strict=False)]
