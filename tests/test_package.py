"""The public API stays as released, and imports point one way."""

import ast
import importlib.metadata
import inspect
import subprocess
import sys
from pathlib import Path

import networkx as nx
import pytest

import webgraph_cluster as wc

PACKAGE = Path(wc.__file__).parent
LAYERS = [
    *("_version", "_tuning", "_support", "_text", "_urls", "_graph", "_results", "_io", "_urlsim"),
    *("_links", "_features", "_similarity", "_topics", "_clustering", "_sites", "_evaluation"),
    "_map",
    *("_plotting", "_report", "_distributed", "_cli"),
]


def signatures():
    for name in sorted(wc.__all__):
        thing = getattr(wc, name)
        members = [(name, thing)] if inspect.isfunction(thing) or name == "URLSim" else []
        if inspect.isclass(thing) and not issubclass(thing, Exception):
            public = sorted({*vars(thing), *thing.__annotations__} - {"_"})
            members += [(f"{name}.{m}", getattr(thing, m, None)) for m in public if m[0] != "_"]
        for title, member in members or [(name, None)]:
            if not callable(member):
                yield title
                continue
            bare = [
                p.replace(annotation=p.empty) for p in inspect.signature(member).parameters.values()
            ]
            yield f"{title}{inspect.Signature(bare)}"


def test_public_signatures():
    assert (
        list(signatures()) == (Path(__file__).parent / "data" / "api.txt").read_text().splitlines()
    )


@pytest.mark.parametrize("name", wc.__all__)
def test_public_names_have_an_example(name):
    assert ">>>" in getattr(wc, name).__doc__


def imports():
    """Return the modules that each module imports, at its top or on first use."""
    graph = nx.DiGraph()
    for file in PACKAGE.glob("_*/**/*.py"):
        parts = file.relative_to(PACKAGE).with_suffix("").parts
        for node in ast.walk(ast.parse(file.read_text("utf-8"))):
            if isinstance(node, ast.ImportFrom) and node.level:
                folder = parts[: len(parts) - node.level]
                for name in [node.module] if node.module else [n.name for n in node.names]:
                    graph.add_edge(parts, (*folder, *name.split(".")))
    return graph


def test_imports_point_one_way():
    edges = {(source[0], target[0]) for source, target in imports().edges}
    assert {source for source, _ in edges} >= set(LAYERS) - {"_text", "_tuning", "_version"}
    assert {(a, b) for a, b in edges if LAYERS.index(b) > LAYERS.index(a)} == set()
    assert {target for source, target in edges if source == "_cli"} == {"_cli"}


def test_heavy_libraries_load_on_first_use():
    program = "import sys, webgraph_cluster; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert not {"matplotlib", "sklearn", "numba", "dask", "onnxruntime", "lxml"} & set(loaded)


@pytest.mark.parametrize(("name", "labels"), [("postgres", 27), ("homepages", 8)])
def test_bundled_data(name, labels):
    assert len({label for _, label in wc.load_dataset(name).nodes(data="label")}) == labels
    files = (Path(__file__).parents[1] / "datasets").rglob("*")
    assert sum(file.stat().st_size for file in files) < 2_000_000


def test_no_modules_import_each_other():
    assert list(nx.simple_cycles(imports())) == []


def test_the_version_is_that_of_the_installed_package():
    assert wc.__version__ == importlib.metadata.version("webgraph-cluster")
