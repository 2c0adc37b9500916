import io
import sys
import time

import pytest

from webgraph_cluster._support import parallel


def test_an_interrupt_stops_the_work_that_has_not_begun():
    begun = []

    def work(item):
        begun.append(item)
        if item == 3:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        list(parallel.map_threads(work, range(1_000), "Work", 2))
    assert len(begun) < 12


@pytest.mark.parametrize(
    ("is_terminal", "delay", "shows"), [(True, 0.01, True), (False, 0.01, False), (True, 60, False)]
)
def test_a_bar_shows_only_for_long_work_that_is_watched(monkeypatch, is_terminal, delay, shows):
    stream = io.StringIO()
    stream.isatty = lambda: is_terminal
    monkeypatch.setattr(sys, "stderr", stream)
    monkeypatch.delitem(sys.modules, "ipykernel", raising=False)
    monkeypatch.setattr(parallel, "_QUIET_SECONDS", delay)
    list(parallel.map_threads(time.sleep, [0.11] * 2, "Work", 1))
    assert ("Work" in stream.getvalue()) == shows
