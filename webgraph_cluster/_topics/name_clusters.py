"""Naming clusters with a language model that the user brings."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import TypeVar, cast

import networkx as nx
import numpy as np

from .._features.page_words import PageWords
from .._graph.pages import Pages
from .._results.clustering import Clustering
from .._results.summary import UNPLACED_NAME
from .._results.topic_tree import TopicTree
from .._support.errors import InputError, counted, quoted, warn
from .._support.matrices import rows_by_label
from .._support.parallel import progress
from .name_prompt import name_in, prompt_for, typical_pages
from .partitions import labels_for
from .summaries import summarize

Result = TypeVar("Result", Clustering, TopicTree)

_SHOWN_KEYWORDS = 10
_SHOWN_SIBLINGS = 3


@dataclass(eq=False)
class _Topic:
    """A cluster, in all the levels where it stands unchanged."""

    name: str
    keywords: list[str]
    typical: list[str]
    is_visible: bool
    parent: "_Topic | None"
    siblings: list["_Topic"] = field(default_factory=list)
    is_named_by_user: bool = False


class _NoName(Exception):
    """Says why a topic keeps its old name."""


def name_clusters(G: nx.Graph, clustering: Result, ask: Callable[[str], str]) -> Result:
    """Rename clusters with a language model, or any function from a prompt to text.

    A prompt holds a cluster's keywords, up to eight typical pages, and the names of its parent
    and its nearest siblings, with secrets masked. It goes to `ask` and nowhere else.

    Parameters
    ----------
    G : networkx graph or view
        Only its pages are shown, and a cluster that has none of them is not asked about.
    clustering : Clustering or TopicTree
        A tree is named from coarse to fine. Names that you gave, and ``(unplaced)``, stay.
    ask : callable
        Takes a prompt and returns the answer as text. It is called once for each cluster, and
        once more if another cluster has that name, in any letter case.

    Returns
    -------
    Clustering or TopicTree
        The same clusters. The model's names do not count as yours, so a later call replaces them.
        Their ``coverage`` is measured, but a name is never marked as mixed for it.

    Warns
    -----
    WebgraphWarning
        Once, if clusters keep their old names: because `ask` raised an exception, the answer
        held no short name, the second answer was taken too, or there were no words to show.

    See Also
    --------
    Clustering.rename

    Examples
    --------
    >>> import webgraph_cluster as wc
    >>> G = wc.from_pages(["a.org/boots/1", "a.org/boots/2", "a.org/tents/3", "a.org/tents/4"])
    >>> def ask(prompt):  # in place of a call to a model
    ...     return 'Name: "Footwear"' if "a.org/boots" in prompt else "**Camping**"
    >>> wc.name_clusters(G, wc.cluster(G, 2), ask).names
    ['Footwear', 'Camping']
    """
    if not isinstance(clustering, Clustering | TopicTree):
        raise InputError(
            f"name_clusters takes a Clustering or a TopicTree, not a {type(clustering).__name__}. "
            "Make one with from_partition."
        )
    if not callable(ask):
        raise InputError(f"ask must be a function from a prompt to text, not {type(ask).__name__}.")
    tree = clustering if isinstance(clustering, TopicTree) else TopicTree((clustering,), 0)
    pages = Pages.of(G, weight=tree.levels[0]._model.link_weight)
    by_level = _topics_by_level(G, pages, tree)
    topics = list(dict.fromkeys(topic for level in by_level for topic in level))
    if causes := list(_rename(topics, ask)):
        kept = counted(len(causes), "cluster")
        warn(f"{kept} kept the old name. The first cause: {causes[0]}")
    levels = tuple(
        _with_names(pages, level, [topic.name for topic in its_topics])
        for level, its_topics in zip(tree.levels, by_level, strict=True)
    )
    renamed = replace(tree, levels=levels) if tree is clustering else levels[0]
    return cast(Result, renamed)


def _with_names(pages: Pages, clustering: Clustering, names: Sequence[str]) -> Clustering:
    """Return a clustering under new names, and their coverage where all the pages are visible."""
    summaries, rows = list(clustering._fitted), clustering._rows(pages.nodes)
    shown = clustering._placement.take(rows)
    sizes, whole = np.bincount(shown.labels + 1, minlength=len(names) + 1)[1:], []
    for number, (summary, name) in enumerate(zip(summaries, names, strict=True)):
        if name != summary.name and not summary.is_named_by_user:
            summaries[number] = summary._replace(name=name, coverage=None)
            if sizes[number] == len(clustering[number]):
                whole.append(number)
    summaries, shown = summarize(PageWords(pages), shown, clustering._model, summaries, whole)
    covered = clustering._placement.covered.copy()
    covered[rows[rows >= 0]] = shown.covered[rows >= 0]
    placement = clustering._placement._replace(covered=covered)
    return replace(clustering, _fitted=summaries, _placement=placement)


def _topics_by_level(G: nx.Graph, pages: Pages, tree: TopicTree) -> list[list[_Topic]]:
    """Return the topic of each cluster of each level."""
    by_level: list[list[_Topic]] = []
    for depth, (level, parents) in enumerate(zip(tree.levels, tree._parents, strict=True)):
        members = rows_by_label(labels_for(G, pages.nodes, level), len(level))
        placement = level._placement.take(level._rows(pages.nodes))
        topics = []
        for number, summary in enumerate(level._fitted):
            rows, above = members[number], parents[number]
            parent = by_level[-1][above] if above >= 0 else None
            if parent and len(level[number]) == len(tree.levels[depth - 1][above]):
                topic = parent
            else:
                keywords = [word for word, _ in summary.keywords[:_SHOWN_KEYWORDS]]
                typical = typical_pages(pages, rows, placement.scores)
                topic = _Topic(summary.name, keywords, typical, len(rows) > 0, parent)
            if summary.is_named_by_user:
                topic.name, topic.is_named_by_user = summary.name, True
            topics.append(topic)
        for number, topic in enumerate(topics):
            nearest = _nearest(
                number, placement.runners_up[members[number]], parents[: len(topics)]
            )
            topic.siblings += [topics[sibling] for sibling in nearest]
        by_level.append(topics)
    return by_level


def _nearest(number: int, runners_up: np.ndarray, parents: np.ndarray) -> np.ndarray:
    """Return the siblings of a cluster that are most often the second choice of its pages."""
    votes = np.bincount(runners_up[runners_up >= 0], minlength=len(parents))
    siblings = np.setdiff1d(np.flatnonzero(parents == parents[number]), number)
    return siblings[np.argsort(-votes[siblings], kind="stable")[:_SHOWN_SIBLINGS]]


def _rename(topics: Sequence[_Topic], ask: Callable[[str], str]) -> Iterator[str]:
    """Rename topics in order, and yield a cause for each that keeps its name against its will."""
    unnamed = [topic for topic in topics if not topic.is_named_by_user]
    askable = [t for t in unnamed if t.is_visible and (t.typical or t.keywords)]
    for topic in progress(askable, "Names"):
        # An old name is taken until it is replaced, so its topic can always fall back on it.
        taken = {other.name.casefold() for other in topics if other is not topic}
        try:
            topic.name = _new_name(topic, {*taken, UNPLACED_NAME}, ask)
        except _NoName as cause:
            yield str(cause)
    yield from ["this graph or view has no words to show."] * (len(unnamed) - len(askable))


def _new_name(topic: _Topic, taken: set[str], ask: Callable[[str], str]) -> str:
    """Ask for a name, and once more if it is taken."""
    parent = [topic.parent.name] if topic.parent else []
    siblings = [sibling.name for sibling in topic.siblings]
    refused: list[str] = []
    for _ in range(2):
        prompt = prompt_for(topic.typical, topic.keywords, parent, siblings, refused)
        try:
            answer = ask(prompt)
        except Exception as error:
            raise _NoName(f"ask raised {type(error).__name__}, {quoted(error)}.") from error
        if not (name := name_in(answer)):
            raise _NoName(f"the answer {quoted(answer)} is no short name as text.")
        if name.casefold() not in taken:
            return name
        refused = list(dict.fromkeys([name, *parent, *siblings]))
    raise _NoName(f"the name {quoted(name)} is taken.")
