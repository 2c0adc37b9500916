import os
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
