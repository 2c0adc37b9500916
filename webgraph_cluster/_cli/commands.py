"""What each command does, through the public API alone."""

from argparse import Namespace
from pathlib import Path
from typing import Any

import networkx as nx

import webgraph_cluster as wc

from .earlier_result import edited_pages, print_changes, with_edits
from .folder import RESULTS, TABLES, output_folder
from .inputs import file_in, input_paths, read_inputs, report_title
from .output import print_clusters, print_table, printable, write_results


def cluster(options: Namespace) -> None:
    """Cluster the inputs, and write all results."""
    tuned = options.semantic is True or options.model or options.weight
    tuned = tuned or options.across or options.unweighted
    if options.method != "default" and (tuned or options.resolution != 1 or options.min_size != 1):
        raise wc.InputError(
            "--semantic, --model, --weight, --unweighted, --across, --resolution and --min-size "
            "are for the default method. Leave them out, or leave out --method."
        )
    counted = options.n_clusters is not None or options.resolution != 1 or options.min_size != 1
    if options.partition and (
        counted or options.across or options.unweighted or options.method != "default"
    ):
        raise wc.InputError(
            "--partition gives the clusters, so -k, --method, --across, --unweighted, "
            "--resolution and --min-size have nothing to set. Leave them out."
        )
    if options.previous and (options.n_clusters or options.method != "default"):
        raise wc.InputError("--previous gives the topics to start from. Leave out -k and --method.")
    previous = wc.Clustering.load(options.previous) if options.previous else None
    partition = [file_in(options.partition, "pages.csv")] if options.partition else []
    partition = partition or (edited_pages(options.previous) if options.previous else [])
    folder = output_folder(options, [*input_paths(options.inputs), *partition], RESULTS)
    G = read_inputs(options.inputs, options)
    if options.label != "label":
        wc.purity(G, [set(G)], label=options.label)  # refuses a wrong name before the long work
    if previous is not None and partition:
        previous = with_edits(G, previous, partition[0], options.encoding)
    groups, tree = _run_method(G, options, previous)
    if previous is not None:
        print_changes(groups, previous)
    write_results(
        G, groups, tree, folder, options.title or report_title(options.inputs), options.label
    )


def _run_method(
    G: nx.Graph, options: Namespace, previous: wc.Clustering | None
) -> tuple[wc.Clustering, wc.Hierarchy | wc.TopicTree | None]:
    k, seed, threads = options.n_clusters, options.seed, options.threads
    signals: dict[str, Any] = {
        "semantic": options.model or options.semantic,
        "weights": dict(options.weight or ()),
        "threads": threads,
    }
    if options.partition and previous is None:
        listed = wc.from_partition(G, Path(options.partition), encoding=options.encoding, **signals)
        topics = wc.topic_tree(G, around=listed, seed=seed, threads=threads)
        groups = topics.levels[topics.main_level]
        kept, placed = len(G) - len(listed.unplaced), len(listed.unplaced) - len(groups.unplaced)
        print(f"Pages that keep their listed cluster: {kept:,}. Others placed: {placed:,}.\n")
        return groups, topics
    if options.method == "hits":
        return wc.hits_clusters(G, k, threads=threads), None
    if options.method == "default":
        topics = wc.topic_tree(
            G,
            k,
            previous=previous,
            across=False if options.across == "none" else options.across,
            seed=seed,
            weight=None if options.unweighted else "weight",
            resolution=options.resolution,
            min_size=options.min_size,
            **signals,
        )
        return topics.levels[topics.main_level], topics
    if k is None:
        groups = wc.cluster(G, semantic=options.semantic, seed=seed, threads=threads)
        k = max(len(groups) - bool(groups.unplaced), 1)
        print(f"No -k was given, so the count is the default method's: {k}.\n")
    if options.method == "ngram":
        return wc.ngram_kmeans(G, k, seed=seed), None
    if options.method == "kmedoids":
        return wc.kmedoids(G, k, seed=seed, threads=threads), None
    tree = wc.average_link(G, measure=options.method, semantic=options.semantic, threads=threads)
    return tree.cut(k), tree


def demo(options: Namespace) -> None:
    """Cluster the bundled manual."""
    folder, G = output_folder(options, [], RESULTS), wc.load_dataset("postgres")
    print("The PostgreSQL 15 manual, from its URLs, titles, words and links.\n")
    topics = wc.topic_tree(G, semantic=False)
    groups = topics.levels[topics.main_level]
    write_results(G, groups, topics, folder, options.title, "label")


def keywords(options: Namespace) -> None:
    """Print the inputs' keywords."""
    G = read_inputs(options.inputs, options)
    found = wc.keywords(G, top=options.top, min_length=options.min_length, measure=options.measure)
    print_table(["keyword", "score"], [[word, f"{score:.2f}"] for word, score in found])


def assign(options: Namespace) -> None:
    """Place the inputs' pages in saved clusters."""
    groups = wc.Clustering.load(options.clustering)
    if options.scheduler:
        if (
            options.fold
            or options.roll_up
            or options.base_url
            or options.separator
            or options.encoding
            or options.crawled_only
            or options.exclude
        ):
            raise wc.InputError(
                "With --scheduler, the only reading options are --url-column, --title-column, "
                "--text-column and --keep-non-pages."
            )
        sizing: dict[str, Any] = {"blocksize": None} if options.whole_files else {}
        wc.dask_assign(
            options.inputs,
            groups,
            options.output,
            client=options.scheduler,
            output_format=options.output_format,
            url_column=options.url_column,
            title_column=options.title_column,
            text_column=options.text_column,
            keep_non_pages=options.keep_non_pages,
            **sizing,
        )
        print(f"Wrote {printable(options.output)}")
        return
    saved = file_in(options.clustering, "clustering.json")
    folder = output_folder(options, [saved, *input_paths(options.inputs)], TABLES)
    G = read_inputs(options.inputs, options)
    placed = wc.assign(G, groups)
    with folder.writing() as scratch:
        wc.write_tables(G, placed, scratch)
        wc.write_report(
            G, placed, scratch / "report.html", title=options.title or report_title(options.inputs)
        )
    print_clusters(placed)
    print(f"\nWrote pages.csv and clusters.csv\nOpen {printable(folder.path / 'report.html')}")
