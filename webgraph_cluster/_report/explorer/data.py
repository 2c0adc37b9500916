"""All that the explorer shows, as JSON values. `script/corpus.js` reads them."""

from collections.abc import Callable, Sequence
from functools import partial
from operator import call
from pathlib import Path
from typing import Any, NamedTuple

import networkx as nx
import numpy as np
import pandas as pd
from scipy import sparse

from ..._graph.arrays import SKIPPED_CASES, Node, lines_of, record_of, source_files
from ..._graph.pages import Pages
from ..._graph.periods import Periods, find_periods
from ..._graph.shared import shared_nodes
from ..._graph.values import is_number
from ..._io.metrics import traffic_column
from ..._io.source_rows import URL_AS_TYPED
from ..._map.layout import page_map
from ..._plotting.colors import cluster_colors
from ..._results.clustering import Clustering
from ..._results.placement import Placement
from ..._results.summary import Summary
from ..._results.topic_tree import TopicTree
from ..._similarity.cache import cached_pages
from ..._similarity.page_similarity import PageSimilarity
from ..._support.errors import InputError, check_count, counted
from ..._support.masking import masked, masked_nodes
from ..._support.matrices import rows_by_label
from ..._support.parallel import map_threads
from ..._topics.given import as_clustering
from ..._topics.model.scoring import link_votes
from ..._topics.partitions import labels_for
from ..._topics.trends import share_changes
from ..._version import __version__
from ..queries import top_queries
from .columns import link_columns, own_columns
from .levels import groups_above, levels_below, levels_of_tree
from .links import link_data, within_limit
from .packing import packed, packed_rows, shown_text
from .reasons import reasons
from .statuses import statuses

_NEAREST = 6
# Fewer periods cannot tell a trend from a burst, or from the dates of two sitemaps.
_PERIODS_OF_TREND = 3


class Explored(NamedTuple):
    """The script's data, the node of each of its rows, and the clusters that it edits."""

    data: dict[str, Any]
    nodes: Sequence[Node]
    clustering: Clustering


def explorer_data(
    G: nx.Graph, clustering: Any, label: str, max_pages: int, threads: int | None = None
) -> Explored:
    """Describe the visible pages that a clustering or a topic tree holds."""
    check_count("max_pages", max_pages)
    tree = clustering if isinstance(clustering, TopicTree) else None
    groups = as_clustering(G, clustering)
    cached = cached_pages(groups, G)
    whole = cached.pages
    numbers = labels_for(G, whole.nodes, groups)
    placement = groups._placement.take(groups._rows(whole.nodes))
    rows = _leading(numbers, _traffic(G, whole.nodes), placement.scores, max_pages)
    pages = whole if len(rows) == len(whole) else whole.take(rows)
    # Only the clusters that have pages here are listed. -1 stays last.
    listed = np.unique(numbers[numbers >= 0])
    places = np.full(len(groups) + 1, -1)
    places[listed] = np.arange(len(listed))
    columns, amounts, hidden_columns = own_columns(G, whole.nodes, rows, label)
    omitted = np.where(np.isin(np.arange(len(whole)), rows), -1, places[numbers])
    links, shown = within_limit(pages.links), shared_nodes(whole.nodes)
    queries = top_queries(G, whole.nodes, numbers.tolist(), len(groups))
    clusters = _clusters(groups, tree, listed, numbers, placement, omitted, amounts, queries)
    periods = _found_periods(G, whole.nodes)
    if periods and len(periods.periods) >= _PERIODS_OF_TREND:
        for cluster, trend in zip(clusters, _trends(periods, numbers, listed), strict=True):
            cluster["trend"] = trend
    data = {
        **_pages(G, pages, [shown[row] for row in rows.tolist()]),
        "clusters": clusters,
        "statuses": statuses(groups, places),
        "covered": packed(placement.covered[rows], "Int8"),
        "otherNames": [
            name
            for name, place in zip(masked_nodes(groups.names), places, strict=False)
            if place < 0
        ],
        "clusterOf": packed(places[numbers[rows]], "Int32"),
        "runnerUp": packed(places[placement.runners_up[rows]], "Int32"),
        "fit": packed(placement.scores[rows], "Float32"),
        "columns": columns + link_columns(whole.links, rows),
        **link_data(whole, rows, links, places[numbers]),
        "periods": periods and _periods(periods, rows),
        "counts": {"pages": len(whole), "links": whole.links.nnz},
        "notes": [
            *map(shown_text, lines_of(G.graph.get("notes"))),
            *_notes(numbers, len(rows), links.nnz, pages.links.nnz, hidden_columns),
        ],
        "about": _about(G, groups),
    }
    if len(rows):
        votes = link_votes(whole.either_way, placement.voters, groups._model.n_clusters)[rows]
        similarity = (
            cached.similarity(G, groups, threads)
            if pages is whole
            else PageSimilarity.as_in(groups, G, pages, threads)
        )
        data |= _mapped(similarity, groups, tree, placement.take(rows), votes)
    return Explored(data, pages.nodes, groups)


def _traffic(G: nx.Graph, nodes: Sequence[Node]) -> np.ndarray:
    name = traffic_column(G)
    counts = (G.nodes[node].get(name) for node in nodes)
    return np.array([count if is_number(count) else 0 for count in counts], float)


def _leading(
    numbers: np.ndarray, traffic: np.ndarray, scores: np.ndarray, limit: int
) -> np.ndarray:
    """Return the rows that are in a cluster.

    Past `limit`, each cluster keeps the same share: its busiest pages, then its best-fitting.
    """
    order = np.lexsort((-scores, -traffic, numbers))
    order = order[numbers[order] >= 0]
    sizes = np.bincount(numbers[order])
    ranks = np.arange(len(order)) - (sizes.cumsum() - sizes)[numbers[order]]
    return np.sort(order[np.argsort(ranks / sizes[numbers[order]], kind="stable")[:limit]])


def _pages(G: nx.Graph, pages: Pages, shown: list[Node]) -> dict[str, Any]:
    typed = (
        node == public and G.nodes[node].get(URL_AS_TYPED)
        for node, public in zip(pages.nodes, shown, strict=True)
    )
    return {
        "urls": list(map(str, shown)),
        "typed": {row: masked(str(url)) for row, url in enumerate(typed) if url},
        "titles": list(map(shown_text, pages.titles)) if any(pages.titles) else None,
    }


def _clusters(
    groups: Clustering,
    tree: TopicTree | None,
    listed: np.ndarray,
    numbers: np.ndarray,
    placement: Placement,
    omitted: np.ndarray,
    amounts: dict[str, np.ndarray],
    queries: list[list[str]],
) -> list[dict[str, Any]]:
    """Describe the listed clusters. `omitted` has the place of each page that is not shown."""
    colors, names, clusters = cluster_colors(groups), masked_nodes(groups.names), []
    frame, visible = groups.to_frame(), np.bincount(numbers + 1)[1:]
    regexes = frame.get("regex", [""] * len(groups))
    members = rows_by_label(numbers, len(groups))
    for number, left_out in zip(listed.tolist(), rows_by_label(omitted, len(listed)), strict=True):
        summary = groups._summaries[number]
        clusters.append(
            {
                "name": names[number],
                "color": colors[number],
                "keywords": [word for word, _ in summary.keywords],
                "queries": queries[number],
                "pattern": summary.pattern,
                "regex": regexes[number],
                "stability": summary.stability,
                "coverage": _coverage(summary, placement.covered[members[number]]),
                "groups": groups_above(tree, number),
                "hasHiddenPages": bool(visible[number] < frame["size"][number]),
                "omittedPages": len(left_out),
                "omittedTotals": [float(values[left_out].sum()) for values in amounts.values()],
            }
        )
    return clusters


def _coverage(summary: Summary, covered: np.ndarray) -> dict[str, int] | None:
    """Count a cluster's visible pages that were checked, and those that its name is true of."""
    checked = covered[covered >= 0]
    # A user's name need not be in the pages' words, so a low figure would only confuse.
    if summary.coverage is None or summary.is_named_by_user or not len(checked):
        return None
    return {"checked": len(checked), "trueOf": int(checked.sum())}


def _mapped(
    similarity: PageSimilarity,
    groups: Clustering,
    tree: TopicTree | None,
    placement: Placement,
    votes: sparse.csr_array,
) -> dict[str, Any]:
    """Return all that comes from the pages' features."""
    from ..._support.top import best_entries

    nearest = best_entries(similarity.neighbors, _NEAREST)
    nearest.data /= nearest.data.max(initial=1)
    # Each of these is mostly work for one core, so they run side by side.
    jobs: list[Callable[[], Any]] = [
        partial(levels_of_tree, tree, similarity.features.pages.nodes)
        if tree
        else partial(levels_below, similarity, groups, placement.labels),
        partial(page_map, similarity),
        partial(reasons, similarity, groups._model, placement, votes),
    ]
    levels, layout, found = map_threads(call, jobs, "Report", similarity.threads)
    return {
        "points": packed(layout.points, "Float32"),
        "isApart": packed(layout.is_apart, "Uint8"),
        "nearest": packed_rows(nearest)
        | {"percents": packed((100 * nearest.data).round(), "Uint8")},
        "reasons": found,
        "levels": levels,
    }


def _found_periods(G: nx.Graph, nodes: Sequence[Node]) -> Periods | None:
    """Return the pages' periods, if they have dates in more than one."""
    try:
        found = find_periods(G, nodes)
    except InputError:  # they stay a column like any other
        return None
    return found if found and len(found.periods) > 1 else None


def _trends(found: Periods, numbers: np.ndarray, listed: np.ndarray) -> list[dict[str, float]]:
    """Return each listed cluster's trend, over all pages and not only those that are shown."""
    rows, periods = found.pages.nonzero()
    pages = np.zeros((len(found.periods), numbers.max() + 2))  # -1 is the last
    np.add.at(pages, (periods, numbers[rows]), 1)
    changes = share_changes(pages[:, listed], pages.sum(axis=1)).T.tolist()
    return [{"change": change, "low": low, "high": high} for change, low, high in changes]


def _periods(found: Periods, rows: np.ndarray) -> dict[str, Any]:
    """Return the periods of some pages, and all between the first and the last."""
    every, seen = pd.period_range(found.periods[0], found.periods[-1]), found.pages[rows]
    places = every.get_indexer(found.periods)[seen.indices]
    return {
        "by": shown_text(found.by),
        "names": [str(period).partition("/")[0] for period in every],
        **packed_rows(sparse.csr_array((seen.data, places, seen.indptr), (len(rows), len(every)))),
    }


def _notes(
    numbers: np.ndarray, n_shown: int, n_links: int, all_links: int, columns: list[str]
) -> list[str]:
    n_held, notes = np.count_nonzero(numbers >= 0), []
    if n_shown < n_held:
        notes.append(
            f"This holds {n_shown:,} of {n_held:,} pages: each cluster's busiest or most typical. "
            "The table of clusters and all counts of links include the others. The download does "
            "not, and --partition would place them anew: to edit, write this with more max_pages."
        )
    if n_held < len(numbers):
        notes.append(f"Left out: {counted(len(numbers) - n_held, 'page')} not in the clustering.")
    if n_links < all_links:
        notes.append(f"Only {n_links:,} of the {all_links:,} links are drawn and listed.")
    if columns:
        more = " and more" * (len(columns) > 20)
        notes.append(
            f"Columns left out, as pages' text or for room: {', '.join(columns[:20])}{more}."
        )
    return notes


def _about(G: nx.Graph, groups: Clustering) -> dict[str, Any]:
    cases = record_of(G, SKIPPED_CASES)
    settings = {"method": groups.method, **groups.parameters}
    settings.pop("boilerplate", None)
    if Path(model := str(settings.get("semantic"))).is_absolute():
        settings["semantic"] = Path(model).name
    if "weight" in settings:
        settings["attribute for links' weights"] = settings.pop("weight") or "none"
    settings |= {f"weight of {name}": f"{weight:.2f}" for name, weight in groups.weights.items()}
    settings["webgraph-cluster"] = __version__
    return {
        "inputs": [shown_text(Path(path).name) for path in source_files(G)],
        "skipped": [
            [shown_text(reason), f"{count:,}", list(map(shown_text, cases.get(reason, ())))]
            for reason, count in record_of(G, "skipped").items()
        ],
        "settings": [
            [name, "automatic" if value is None else shown_text(value)]
            for name, value in settings.items()
        ],
    }
