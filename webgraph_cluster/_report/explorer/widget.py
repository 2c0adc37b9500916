"""The widget, which keeps the script's selection and edits in step with Python."""

from typing import Any

import anywidget
import networkx as nx
import traitlets

from ..._graph.arrays import Node
from ..._graph.lookup import NodeFinder, as_pages
from ..._results.clustering import Clustering
from ..._results.summary import UNPLACED_NAME
from ..._support.errors import counted, warn
from ..._topics.edit import merge_clusters, move_pages
from .bundle import asset, bundle
from .data import Explored
from .packing import to_json


class Explorer(anywidget.AnyWidget):
    """What `explore` returns."""

    _esm = bundle("widget.js")
    _css = asset("explorer.css")
    _data = traitlets.Unicode().tag(sync=True)
    # Any, because a List would check each of 100,000 rows.
    _rows = traitlets.Any([]).tag(sync=True)
    _edits = traitlets.Any([]).tag(sync=True)
    selection = traitlets.Any(help="The selected nodes, as a set.")

    def __init__(self, G: nx.Graph, explored: Explored) -> None:
        self._graph, self._nodes = G, explored.nodes
        self._row_of = {node: row for row, node in enumerate(explored.nodes)}
        # The clustering after each edit, so that neither a new edit nor an undo repeats the others.
        self._history: list[tuple[Any, Clustering]] = [(None, explored.clustering)]
        super().__init__(_data=to_json(explored.data), selection=set())

    @property
    def clustering(self) -> Clustering:
        """The clustering, with the edits made so far."""
        for done, edit in enumerate(self._edits, 1):
            if done == len(self._history) or self._history[done][0] != edit:
                self._history[done:] = [(edit, self._edited(self._history[done - 1][1], edit))]
        return self._history[len(self._edits)][1]

    def _edited(self, groups: Clustering, edit: dict[str, Any]) -> Clustering:
        name = edit["name"]
        if edit["kind"] == "rename":
            return groups.rename({edit["cluster"]: name})
        if edit["kind"] == "merge":
            return merge_clusters(self._graph, groups, edit["clusters"], name=name)
        pages = [self._nodes[row] for row in edit["rows"]]
        is_new = name not in (*groups.names, UNPLACED_NAME)
        return move_pages(self._graph, groups, pages, name, create=is_new)

    @traitlets.validate("selection")
    def _as_nodes(self, proposal: Any) -> set[Node]:
        finder = NodeFinder.of(self._graph)
        nodes = {finder.require(page) for page in as_pages(proposal["value"], finder)}
        if hidden := nodes - self._row_of.keys():
            warn(f"The explorer does not hold {counted(len(hidden), 'page')} of this selection.")
        return nodes - hidden

    @traitlets.observe("selection")
    def _tell_script(self, _: Any) -> None:
        self._rows = sorted(map(self._row_of.__getitem__, self.selection))

    @traitlets.observe("_rows")
    def _tell_python(self, _: Any) -> None:
        self.selection = {self._nodes[row] for row in self._rows}

    def __repr__(self) -> str:
        return f"An explorer of {counted(len(self._nodes), 'page')}. Run this in Jupyter to see it."
