"""Speed and memory, each beside its peer: python -m benchmarks.speed [CASE ...]

Kernels are warm, except in the case named start. The exit status is 1 if a target is missed.
"""

import argparse
import tempfile
import warnings
from collections.abc import Iterator
from pathlib import Path

import networkx as nx
import numpy as np

import webgraph_cluster as wc
from webgraph_cluster._graph.pages import Pages
from webgraph_cluster._support.parallel import thread_count

from .baseline_speed import bertopic, command, edits, large_report
from .corpora import url_table, write_url_links
from .large_speed import approximate, link_graph, questions, topics
from .measuring import Figure, alone, ratio, seconds
from .read_speed import pages
from .report_speed import report
from .start_speed import start

THREADS = thread_count(None)


def graph(count: int) -> nx.MultiDiGraph:
    return wc.from_pages(url_table(count)["url"].tolist())


def matrix() -> Iterator[Figure]:
    from rapidfuzz import fuzz, process

    from .peers import PapersLoops

    def times(urls: list[str]) -> tuple[float, float]:
        return (
            seconds(lambda: wc.similarity_matrix(wc.from_pages(urls))),
            seconds(lambda: process.cdist(urls, urls, scorer=fuzz.ratio, workers=THREADS)),
        )

    # In the file's order, links come forum by forum, and their URLs differ in length and kind.
    in_order = url_table(200_000, shuffled=False)["url"].tolist()
    urls = url_table(10_000)["url"].tolist()
    wc.similarity_matrix(graph(300))
    runs = [times(in_order[start : start + 10_000]) for start in (0, 95_000, 190_000)]
    ours, peer = times(urls)
    yield ratio("similarity_matrix, 10,000 URLs, against rapidfuzz", ours, peer)
    worst = min(runs, key=lambda pair: pair[1] / pair[0])
    yield ratio("the same, worst of three unshuffled runs of URLs", *worst)
    G = wc.from_pages(urls)
    loops, rows = PapersLoops(list(Pages.of(G).urls)), np.arange(0, len(G), 50)
    np.testing.assert_allclose(
        loops.rows(rows[:4], THREADS), wc.similarity_matrix(G)[rows[:4]], 1e-5
    )
    theirs = seconds(lambda: loops.rows(rows, THREADS)) / (len(rows) * len(G))
    per_pair = ours / (len(G) * (len(G) + 1) / 2)
    detail = f"{per_pair * 1e9:.0f} ns a pair against {theirs * 1e9:.0f} ns"
    yield Figure("the same, against the paper's loops: times faster", detail, theirs / per_pair, 50)


def tree() -> Iterator[Figure]:
    from scipy.cluster.hierarchy import linkage
    from scipy.spatial.distance import squareform

    G = graph(20_000)
    ours = seconds(lambda: wc.average_link(G))
    distances = squareform(wc.similarity_matrix(G), checks=False).astype(np.float64)
    np.subtract(distances.max(), distances, out=distances)
    peer = seconds(lambda: linkage(distances, "average"))
    yield ratio("average_link, 20,000 URLs, against scipy's linkage step", ours, peer, 1.5)


def _timed(function: str, count: int) -> float:
    getattr(wc, function)(graph(300))
    G = graph(count)
    return seconds(lambda: getattr(wc, function)(G))


def large_tree() -> Iterator[Figure]:
    small, _ = alone(_timed, "average_link", 20_000)
    large, memory = alone(_timed, "average_link", 100_000)
    detail = f"{large:.0f} s against {small:.1f} s"
    yield Figure(
        "average_link, 100,000 URLs: times that of 20,000", detail, large / small, at_most=60
    )
    yield Figure("the same: peak GiB", "", memory, at_most=4)


def keywords() -> Iterator[Figure]:
    G = graph(20_000)
    ours, peer = seconds(lambda: wc.keywords(G)), seconds(lambda: wc.similarity_matrix(G))
    yield ratio("keywords, 20,000 URLs, against similarity_matrix", ours, peer, 1)


def neighbors() -> Iterator[Figure]:
    time, memory = alone(_timed, "add_similarity_edges", 100_000)
    yield Figure("add_similarity_edges, 100,000 URLs: peak GiB", f"{time:.0f} s", memory, at_most=3)


def cluster() -> Iterator[Figure]:
    from sklearn.metrics import adjusted_mutual_info_score

    from .peers import trigram_minibatch

    table, found = url_table(205_000), {}
    urls = table["url"].tolist()
    wc.cluster(graph(12_000), 5, semantic=False)
    ours = seconds(lambda: found.update(ours=wc.cluster(wc.from_pages(urls), 50, semantic=False)))
    peer = seconds(lambda: found.update(peer=trigram_minibatch(urls, 50)))
    yield ratio("cluster, 205,000 URLs, against scikit-learn", ours, peer, 1.5)
    G = wc.from_pages(table.assign(peer=found["peer"]))
    truth, theirs = ([G.nodes[node][name] for node in G] for name in ("label", "peer"))
    ami = adjusted_mutual_info_score(truth, [found["ours"].membership[node] for node in G])
    peers = adjusted_mutual_info_score(truth, theirs)
    yield Figure("the same: lead in AMI", f"{ami:.3f} against {peers:.3f}", ami - peers, 0)


def _cluster_time(step: int, k: int | None, semantic: bool | str) -> float:
    urls = url_table(830_000)["url"].tolist()[::step]
    wc.cluster(wc.from_pages(urls[:12_000]), semantic=False)
    return seconds(lambda: wc.cluster(wc.from_pages(urls), k, semantic=semantic))


def large_cluster() -> Iterator[Figure]:
    cases = {"50 clusters": (50, False), "count found": (None, False), "defaults": (None, "auto")}
    for what, options in cases.items():
        (small, _), (large, memory) = (alone(_cluster_time, step, *options) for step in (10, 1))
        detail = f"{large:.0f} s against {small:.1f} s"
        yield Figure(
            f"cluster, 830,000 URLs, {what}: times a tenth's", detail, large / small, at_most=12
        )
        yield Figure("the same: peak GiB", "", memory, at_most=6)


def _read(path: Path, is_ours: bool) -> float:
    if is_ours:
        return seconds(lambda: wc.read_edgelist(path))
    return seconds(lambda: nx.read_edgelist(path, delimiter="\t", create_using=nx.MultiDiGraph))


def links() -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as folder:
        write_url_links(path := Path(folder, "links.tsv"), 1_000_000)
        (ours, memory), (peer, peers_memory) = alone(_read, path, True), alone(_read, path, False)
        G = wc.read_edgelist(path)
    yield ratio("read_edgelist, 1,000,000 links, against networkx", ours, peer)
    detail = f"{memory:.2f} GiB against {peers_memory:.2f} GiB"
    yield Figure("the same: times the memory", detail, memory / peers_memory, at_most=1.2)
    ours, peer = seconds(lambda: wc.hits(G)), seconds(lambda: nx.hits(G))
    yield ratio("hits on that graph, against networkx", ours, peer, 2)


CASES = [matrix, tree, large_tree, keywords, neighbors, cluster, large_cluster, links, start]
CASES += [questions, approximate, topics, link_graph, pages, report, command, edits, large_report]


def main() -> int:
    by_name = {case.__name__: case for case in (*CASES, bertopic)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", metavar="CASE", help=", ".join(by_name))
    names = parser.parse_args().cases or [case.__name__ for case in CASES]
    if unknown := set(names) - set(by_name):
        parser.error(f"no such case: {unknown.pop()}")
    warnings.simplefilter("ignore")
    print("| work | measured | figure | target |\n| --- | --- | --- | --- |")
    missed = False
    for name in names:
        for what, detail, value, least, most in by_name[name]():
            target = f"≥ {least}" if least > -np.inf else f"≤ {most}" if most < np.inf else ""
            is_met = least <= value <= most
            missed |= not is_met
            print(
                f"| {what} | {detail} | {value:.3g} | {target}{'' if is_met else ' MISSED'} |",
                flush=True,
            )
    return int(missed)


if __name__ == "__main__":
    raise SystemExit(main())
