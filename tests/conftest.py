import os
import shutil
import sys
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("quick")
os.environ.setdefault("MPLBACKEND", "Agg")


@pytest.fixture(scope="session")
def corpora():
    folder = os.environ.get("WEBGRAPH_CORPORA")
    if not folder or not Path(folder, "tasks").is_dir():
        pytest.skip("set WEBGRAPH_CORPORA to a folder of real corpora to run this test")
    return Path(folder)


@pytest.fixture(scope="session")
def task(corpora):
    from benchmarks.corpora import load_task

    return lambda name: load_task(corpora / "tasks" / name)


@pytest.fixture(scope="session")
def inputs(tmp_path_factory):
    """Files as users bring them. Windows cannot check out the name with a question mark."""
    folder = tmp_path_factory.mktemp("data") / "inputs"
    shutil.copytree(Path(__file__).parent / "data" / "inputs", folder)
    for file in list(folder.rglob("*%3F*")):
        file.rename(file.with_name(file.name.replace("%3F", "?")))
    return folder


@pytest.fixture
def write(tmp_path):
    def write_file(content, name="input.csv"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write_file


@pytest.fixture
def shop():
    from .samples import shop

    return shop()


@pytest.fixture(autouse=True)
def _close_figures():
    yield
    if "matplotlib.pyplot" in sys.modules:
        sys.modules["matplotlib.pyplot"].close("all")
