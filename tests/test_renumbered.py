"""Cluster numbers that were changed in a spreadsheet."""

import pandas as pd
import pytest

import webgraph_cluster as wc
from webgraph_cluster._io.tables.renumbered import AS_WRITTEN, as_written

from .samples import site

G = site("/boots/1", "/boots/2", "/boots/3", "/tents/4", "/tents/5", "/tents/6", "/zzz")
NUMBERS, NAMES = [0, 0, 0, 1, 1, 1, 2], [*"BBBTTT", "(unplaced)"]


def edited(numbers, names):
    table = pd.DataFrame(
        {"url": sorted(G), "cluster": NUMBERS, "cluster_name": NAMES}, dtype=object
    )
    table[AS_WRITTEN] = as_written(NUMBERS, NAMES)
    for column, cells in (("cluster", numbers), ("cluster_name", names)):
        for row, cell in cells.items():
            table.loc[row, column] = cell
    return table


def every(value):
    return dict.fromkeys(range(3), value)


@pytest.mark.parametrize("saved", [None, "to_csv", "to_excel"])
@pytest.mark.parametrize(
    ("numbers", "names", "expected"),
    [
        ({0: 1}, {}, "TBBTTT-"),
        ({}, {0: "T"}, "TBBTTT-"),
        ({0: 1.0}, {0: "t"}, "TBBTTT-"),
        ({0: 1}, {0: ""}, "TBBTTT-"),
        ({0: None}, {0: "T"}, "TBBTTT-"),
        ({0: 1, 1: 1}, {}, "TTBTTT-"),
        (every(1), {}, "TTTTTT-"),
        (every(1) | {3: 0}, {}, "TTTBTT-"),
        ({3: 0}, every("F"), "FFFFTT-"),
        ({3: 0}, {0: "F", 1: "F"}, "FFBBTT-"),
        ({0: 2, 6: 1}, {}, "-BBTTTT"),
        ({0: 9, 3: 9}, {3: "N"}, "NBBNTT-"),
        (every(9), {}, "BBBTTT-"),
    ],
)
def test_whichever_was_changed_decides(numbers, names, expected, saved, tmp_path):
    table = edited(numbers, names)[::-1]
    if saved:
        getattr(table, saved)(path := tmp_path / f"a.{'csv' if 'csv' in saved else 'xlsx'}")
    groups = wc.assign(G, wc.from_partition(G, path if saved else table))
    found = [groups.names[groups.membership[page]] for page in sorted(G)]
    assert "".join(found).replace("(unplaced)", "-") == expected


@pytest.mark.parametrize("numbers", [{0: 8}, {0: 8, 1: 9, 2: 9}])
def test_a_new_number_starts_a_cluster(numbers):
    groups = wc.from_partition(G, edited(numbers, {}))
    assert [len(group) for group in groups] == [3, 2, 1, 1]
    assert groups[2] == {min(G)}


@pytest.mark.parametrize(
    ("numbers", "names", "message"),
    [
        ({1: 1}, {1: "N"}, "line 3: both .* cluster 1 is 'T', not 'N'"),
        ({0: 9, 1: 9}, {0: "M", 1: "N"}, "line 3: both .* cluster 9 is 'M', not 'N'"),
        ({4: "B"}, {}, "line 6: the cluster 'B' is no cluster's number"),
    ],
)
def test_edits_that_disagree_are_refused_by_line(numbers, names, message, write):
    with pytest.raises(wc.InputError, match=message):
        wc.from_partition(G, write(edited(numbers, names).to_csv(index=False)))


def test_names_decide_in_a_table_that_does_not_say_what_was_written():
    groups = wc.from_partition(G, edited({}, {0: "T"}).drop(columns=AS_WRITTEN))
    assert groups.names[groups.membership[min(G)]] == "T"


def test_the_table_that_is_written_takes_both_kinds_of_edit(shop, tmp_path):
    groups = wc.from_partition(shop, "label")
    wc.write_tables(shop, groups, tmp_path)
    table, (first, second) = pd.read_csv(tmp_path / "pages.csv"), sorted(groups[0])[:2]
    table.loc[table["url"] == first, "cluster"] = 1
    table.loc[table["url"] == second, "cluster_name"] = groups.names[2]
    assert set(wc.from_partition(shop, table)) == {
        groups[0] - {first, second},
        groups[1] | {first},
        groups[2] | {second},
    }
