"""Telling the links that someone wrote into a page from those of its template."""

from collections import defaultdict
from collections.abc import Hashable, Sequence

import networkx as nx
import numpy as np
from scipy import sparse

from ..._graph.arrays import Node
from ..._graph.links import Links, anchors_of, is_in_content
from ..._text.words import words

# A link is part of the template if this share of the pages repeat it, and at least this many.
_TEMPLATE_SHARE, _LEAST_REPEATS = 0.25, 8


def content_links(G: nx.Graph, nodes: Sequence[Node]) -> sparse.csr_array:
    """Return the links of `G` less those of menus, sidebars, footers and "next post" boxes.

    A crawler may say where a link stands. Otherwise a template shows in a target, or in the opening
    words of an anchor, that many pages repeat.
    """
    links = Links(G, nodes)
    marks: list[list[Hashable]] = []
    sources_of = defaultdict(set)
    for source, target, link in zip(links.sources, links.targets, links.attributes, strict=True):
        anchors = anchors_of(link)
        marks.append([int(target), *(tuple(words(text)[:2]) for text in anchors[:1])])
        for mark in marks[-1]:
            sources_of[mark].add(source)
    most = max(_TEMPLATE_SHARE * len(set(links.sources.tolist())), _LEAST_REPEATS)
    is_written = [
        is_in_content(link) is not False and all(len(sources_of[mark]) < most for mark in own)
        for link, own in zip(links.attributes, marks, strict=True)
    ]
    kept = np.array(is_written, bool) & (links.sources != links.targets)
    place = links.sources[kept], links.targets[kept]
    return sparse.csr_array((np.ones(kept.sum(), np.float32), place), (len(nodes),) * 2).sign()
