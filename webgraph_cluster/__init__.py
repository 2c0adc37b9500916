"""Find the topics in a set of web pages from their URLs, links and text."""

from importlib import import_module
from typing import Any

_HOMES = {
    "_support.errors": "InputError WebgraphWarning",
    "_graph.build": "from_pages add_pages",
    "_graph.views": "link_view similarity_view",
    "_results.clustering": "Clustering",
    "_results.hierarchy": "Hierarchy",
    "_results.purity_curve": "PurityCurve",
    "_io.read": "read read_edgelist",
    "_io.datasets": "load_dataset",
    "_io.write_graph": "write_graph",
    "_io.write_tables": "write_tables write_csv",
    "_similarity.urlsim": "URLSim",
    "_similarity.pairs": "url_sim similarity_matrix",
    "_similarity.keywords": "keywords",
    "_similarity.neighbors": "add_similarity_edges similar_pages",
    "_similarity.matching": "match_urls",
    "_clustering.default": "cluster",
    "_clustering.assign": "assign",
    "_clustering.average_link": "average_link",
    "_clustering.ngram_kmeans": "ngram_kmeans",
    "_clustering.hits": "hits",
    "_clustering.hits_clusters": "hits_clusters",
    "_clustering.kmedoids": "kmedoids",
    "_evaluation.purity": "purity purity_curve",
    "_evaluation.c_index": "c_index",
    "_evaluation.cost": "total_cost",
    "_evaluation.correlation": "rank_correlation",
    "_evaluation.keyword_accuracy": "keyword_accuracy",
    "_evaluation.evaluate": "evaluate",
    "_plotting.dendrogram": "plot_dendrogram",
    "_plotting.purity": "plot_purity",
    "_plotting.graph": "plot_graph",
    "_plotting.keywords": "plot_keywords",
    "_report.write": "write_report",
    "_distributed.assign": "dask_assign",
    "_distributed.hits": "dask_hits",
}


def __getattr__(name: str) -> Any:
    for module, names in _HOMES.items():
        if name in names.split():
            return getattr(import_module(f"{__name__}.{module}"), name)
    raise AttributeError(name)
