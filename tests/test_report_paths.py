"""A report holds no path of its author's machine."""

import pandas as pd
import pytest

import webgraph_cluster as wc

from .samples import SITE


@pytest.mark.parametrize("typed", ["{home}/Ann Lee/a.csv", "Ann Lee/a.csv", "~/link/a.csv"])
def test_a_report_names_no_folder(tmp_path, monkeypatch, typed):
    (tmp_path / "Ann Lee").mkdir()
    (tmp_path / "link").symlink_to(tmp_path / "Ann Lee")
    rows = [f"{SITE}/{n}" for n in range(9)]
    rows += ["file:///home/Ann Lee/saved.html", r"C:\Users\Ann Lee\saved.html"]
    pd.DataFrame({"url": rows, "title": "Boots"}).to_csv(tmp_path / "Ann Lee/a.csv", index=False)
    monkeypatch.chdir(tmp_path)
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path))
    G = wc.read(typed.format(home=tmp_path))
    wc.write_report(G, wc.cluster(G, 1, semantic=False), tmp_path / "report.html")
    report = (tmp_path / "report.html").read_text("utf-8")
    assert "first in a.csv: 'saved.html'" in report
    assert ("Ann Lee" in report, tmp_path.name in report) == (False, False)
