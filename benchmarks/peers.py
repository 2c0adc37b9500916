"""What users would pick instead."""

from concurrent.futures import ThreadPoolExecutor

import networkx as nx
import numba
import numpy as np
from sklearn.cluster import KMeans, MiniBatchKMeans
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.preprocessing import normalize

import webgraph_cluster as wc
from webgraph_cluster._urlsim.segments import weigh_segments


def tfidf_lsa_kmeans(G: nx.Graph, k: int, seed: int) -> np.ndarray:
    """scikit-learn's usual recipe, on titles and text if there are any, else on URL trigrams."""
    texts = [f"{page.get('title', '')} {page.get('text', '')}".strip() for page in G.nodes.values()]
    if any(texts):
        vectors = TfidfVectorizer(stop_words="english", sublinear_tf=True, min_df=2).fit_transform(
            texts
        )
    else:
        vectors = _trigrams(list(G))
    svd = TruncatedSVD(min(100, min(vectors.shape) - 1), random_state=seed)
    return KMeans(k, n_init=10, random_state=seed).fit_predict(
        normalize(svd.fit_transform(vectors))
    )


def trigram_minibatch(urls: list[str], k: int) -> np.ndarray:
    """The same recipe as it is used on large lists of URLs."""
    points = normalize(TruncatedSVD(100, random_state=0).fit_transform(_trigrams(urls)))
    return MiniBatchKMeans(k, random_state=0).fit_predict(points)


def _trigrams(urls: list[str]):
    return TfidfVectorizer(analyzer="char", ngram_range=(3, 3), dtype=np.float32).fit_transform(
        urls
    )


def louvain_links(G: nx.Graph, seed: int) -> list[int]:
    groups = nx.community.louvain_communities(nx.Graph(G), seed=seed)
    number_of = {node: number for number, group in enumerate(groups) for node in group}
    return [number_of[node] for node in G]


class PapersLoops:
    """Figure 1 of the first paper as it is printed, compiled, on URLs that are already parsed."""

    def __init__(self, urls: list[str]) -> None:
        vocabulary, shares, counts = weigh_segments(urls, wc.URLSim())
        characters = np.frombuffer("".join(vocabulary).encode("utf-32-le"), np.uint32)
        bounds = np.cumsum([0, *map(len, vocabulary)])
        self.arrays = characters, bounds, shares.indptr, shares.indices, shares.data, counts.data

    def rows(self, rows: np.ndarray, threads: int) -> np.ndarray:
        with ThreadPoolExecutor(threads) as pool:
            return np.array(list(pool.map(lambda row: _row(*self.arrays, row), rows)))


@numba.njit(nogil=True)
def _row(characters, bounds, starts, segments, shares, counts, a):
    scores, run = np.zeros(len(starts) - 1), np.zeros(256, np.int32)
    for b in range(len(scores)):
        for i in range(starts[a], starts[a + 1]):
            first = characters[bounds[segments[i]] : bounds[segments[i] + 1]]
            for j in range(starts[b], starts[b + 1]):
                second = characters[bounds[segments[j]] : bounds[segments[j] + 1]]
                longest = 0
                run[: len(second) + 1] = 0
                for character in first:
                    for place in range(len(second), 0, -1):
                        run[place] = run[place - 1] + 1 if character == second[place - 1] else 0
                        longest = max(longest, run[place])
                scores[b] += longest * (shares[i] * counts[j] + counts[i] * shares[j]) / 2
    return scores
