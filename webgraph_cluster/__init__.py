"""Find the topics in a set of web pages from their URLs, links and text."""

from ._clustering.average_link.tree import average_link
from ._clustering.hits_clusters import hits_clusters
from ._clustering.kmedoids import kmedoids
from ._clustering.ngram_kmeans import ngram_kmeans
from ._distributed.assign import dask_assign
from ._distributed.hits import dask_hits
from ._evaluation.c_index import c_index
from ._evaluation.correlation import rank_correlation
from ._evaluation.cost import total_cost
from ._evaluation.evaluate import evaluate
from ._evaluation.keyword_accuracy import keyword_accuracy
from ._evaluation.purity import purity, purity_curve
from ._features.embeddings import add_embeddings
from ._graph.views import link_view, similarity_view
from ._io.build import add_pages, from_pages
from ._io.datasets import load_dataset
from ._io.read import read, read_edgelist
from ._io.traffic.read import read_traffic
from ._io.write.delimited import write_csv
from ._links.hits import hits
from ._plotting.dendrogram import plot_dendrogram
from ._plotting.graph import plot_graph
from ._plotting.keywords import plot_keywords
from ._plotting.map import plot_map
from ._plotting.purity import plot_purity
from ._plotting.timeline import plot_timeline
from ._report.explore import explore
from ._report.graph_file import write_graph
from ._report.html import write_report
from ._report.tables import write_tables
from ._results.audit_result import Audit
from ._results.clustering import Clustering
from ._results.hierarchy import Hierarchy
from ._results.purity_curve import PurityCurve
from ._results.topic_tree import TopicTree
from ._similarity.pairs import similarity_matrix, url_sim
from ._similarity.stored_edges import add_similarity_edges
from ._sites.audit.audit import audit
from ._sites.changes.comparison import compare
from ._sites.cluster_links import cluster_graph
from ._sites.redirects.matching import match_urls
from ._sites.redirects.writing import write_redirects
from ._sites.suggestions.suggest_links import suggest_links
from ._sites.templates.url_templates import url_templates
from ._support.errors import InputError, WebgraphWarning
from ._support.output_folder import OutputFolder
from ._topics.assign import assign
from ._topics.cluster import cluster
from ._topics.edit import merge_clusters, move_pages, split_cluster
from ._topics.explain import explain
from ._topics.given import from_partition
from ._topics.keywords import keywords
from ._topics.name_clusters import name_clusters
from ._topics.similar_pages import similar_pages
from ._topics.timeline import timeline
from ._topics.tree import topic_tree
from ._topics.trends import trends
from ._urlsim.definition import URLSim
from ._version import __version__ as __version__

__all__ = [
    "Audit",
    "Clustering",
    "Hierarchy",
    "InputError",
    "OutputFolder",
    "PurityCurve",
    "TopicTree",
    "URLSim",
    "WebgraphWarning",
    "add_embeddings",
    "add_pages",
    "add_similarity_edges",
    "assign",
    "audit",
    "average_link",
    "c_index",
    "cluster",
    "cluster_graph",
    "compare",
    "dask_assign",
    "dask_hits",
    "evaluate",
    "explain",
    "explore",
    "from_pages",
    "from_partition",
    "hits",
    "hits_clusters",
    "keyword_accuracy",
    "keywords",
    "kmedoids",
    "link_view",
    "load_dataset",
    "match_urls",
    "merge_clusters",
    "move_pages",
    "name_clusters",
    "ngram_kmeans",
    "plot_dendrogram",
    "plot_graph",
    "plot_keywords",
    "plot_map",
    "plot_purity",
    "plot_timeline",
    "purity",
    "purity_curve",
    "rank_correlation",
    "read",
    "read_edgelist",
    "read_traffic",
    "similar_pages",
    "similarity_matrix",
    "similarity_view",
    "split_cluster",
    "suggest_links",
    "timeline",
    "topic_tree",
    "total_cost",
    "trends",
    "url_sim",
    "url_templates",
    "write_csv",
    "write_graph",
    "write_redirects",
    "write_report",
    "write_tables",
]
