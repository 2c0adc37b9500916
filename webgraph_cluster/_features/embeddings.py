"""Storing pages' sentence vectors on the graph."""

import os
from typing import Any

import networkx as nx
import numpy as np

from .._graph.pages import Pages
from .._support.errors import InputError, counted
from .model_files import DEFAULT_MODEL, model_name
from .sentence_model import embed_passages, load_model, passages_of


def add_embeddings(G: nx.Graph, model: Any = DEFAULT_MODEL, *, threads: int | None = None) -> None:
    """Store a vector for each page as its ``embedding``, which `cluster` then uses as a signal.

    The model reads a page's title, the words of its URL and the start of its text.
    Earlier embeddings are replaced, and a page with no words has none.

    Parameters
    ----------
    G : networkx graph or view
        Through a view, only the visible pages get one.
    model : str, path or object with ``encode``
        The hub name or folder of a sentence model with an ONNX export:
        all-MiniLM-L6-v2 by default. Or any object whose ``encode`` turns a
        list of strings into a row of numbers for each, such as a ``SentenceTransformer``.
    threads : int, optional
        For a model given by name.

    See Also
    --------
    cluster

    Examples
    --------
    >>> import webgraph_cluster as wc
    >>> class Vowels:
    ...     def encode(self, texts):
    ...         return [[text.count(vowel) for vowel in "aeiou"] for text in texts]
    >>> G = wc.from_pages([{"url": "a.org/1", "title": "banana"}])
    >>> wc.add_embeddings(G, model=Vowels())
    >>> G.nodes["http://a.org/1"]["embedding"].shape
    (5,)
    """
    is_name = isinstance(model, str | os.PathLike)
    if not is_name and not callable(getattr(model, "encode", None)):
        raise InputError(
            "model must be a name, a folder or an object with an encode method, "
            f"not a {type(model).__name__}."
        )
    pages = Pages.of(G, links=False)
    passages = passages_of(pages, load_model(model_name(model)).split if is_name else str)
    distinct, vector_of = sorted(set(passages) - {""}), {}
    if distinct:
        found = (
            embed_passages(distinct, model_name(model), threads)
            if is_name
            else model.encode(distinct)
        )
        vector_of = dict(zip(distinct, _checked(found, len(distinct)), strict=True))
    for node, passage in zip(pages.nodes, passages, strict=True):
        if passage:
            G.nodes[node]["embedding"] = vector_of[passage].copy()
        else:
            G.nodes[node].pop("embedding", None)


def _checked(found: Any, count: int) -> np.ndarray:
    try:
        vectors = np.asarray(found, np.float32)
    except (TypeError, ValueError):
        vectors = np.zeros(0, np.float32)
    if (
        vectors.ndim != 2
        or len(vectors) != count
        or not vectors.size
        or not np.isfinite(vectors).all()
    ):
        raise InputError(
            f"The model was given {counted(count, 'text')}, and did not return a row of finite "
            "numbers for each, all of one length. Check its encode method. No page was changed."
        )
    return vectors
