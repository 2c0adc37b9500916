import os
from pathlib import Path

import dask.dataframe as dd
import pandas as pd
import pytest
from distributed import Client, LocalCluster, WorkerPlugin

import webgraph_cluster as wc
from webgraph_cluster._cli.main import main

from . import samples


class DieOnce(WorkerPlugin):
    """Kills the first worker process that starts its third task."""

    def __init__(self, marker):
        self.marker, self.started = marker, 0

    def transition(self, key, start, finish, **_):
        self.started += finish == "executing"
        if self.started == 3:
            try:
                self.marker.touch(exist_ok=False)
            except FileExistsError:
                return
            os._exit(1)


@pytest.fixture
def cluster():
    options = {
        "n_workers": 2,
        "threads_per_worker": 1,
        "host": "127.0.0.1",
        "dashboard_address": "127.0.0.1:0",
    }
    with LocalCluster(processes=True, silence_logs=50, **options) as local:
        yield local


@pytest.fixture(params=["steady", "a worker dies"])
def client(request, cluster, tmp_path):
    with Client(cluster, set_as_default=False) as client:
        client.wait_for_workers(2)
        if request.param == "steady":
            yield client
            return
        client.register_plugin(DieOnce(tmp_path / "died"), name="die")
        yield client
        assert (tmp_path / "died").exists()
        # The cluster must be able to replace the worker.
        client.wait_for_workers(2, timeout=60)


@pytest.fixture(scope="module")
def rows():
    G = samples.shop(100, seed=1)
    return pd.DataFrame({"url": list(G), "title": [title for _, title in G.nodes(data="title")]})


def test_assign_equals_one_machine(client, shop, rows, tmp_path):
    groups = wc.cluster(shop, 5)
    for number in range(6):
        rows[number::6].to_csv(tmp_path / f"in-{number}.csv", index=False)
    wc.dask_assign(tmp_path / "in-*.csv", groups, tmp_path / "out", client=client)
    found, expected = (
        pd.read_parquet(tmp_path / "out").set_index("url"),
        wc.assign(wc.from_pages(rows), groups),
    )
    assert len(list((tmp_path / "out").iterdir())) == 6
    assert found["cluster"].to_dict() == expected.membership
    assert found["cluster_score"].to_dict() == expected.scores


def edited(G):
    groups = wc.split_cluster(G, wc.merge_clusters(G, wc.cluster(G, 5), [0, 1], name="Both"), 1, 2)
    groups = wc.move_pages(G, groups, sorted(groups[0])[:5], "Picked", create=True)
    return wc.move_pages(G, groups, sorted(groups[2])[:2], "(unplaced)").rename({2: "Mine"})


@pytest.mark.parametrize(
    "make",
    [edited, wc.url_templates, lambda G: wc.merge_clusters(G, wc.kmedoids(G, 4), [0, 1])],
    ids=["edited", "page types", "edited medoids"],
)
def test_assign_follows_edits_and_page_types_once_saved(cluster, shop, rows, tmp_path, make):
    make(shop).save(tmp_path / "saved.json")
    groups = wc.Clustering.load(tmp_path / "saved.json")
    known = pd.DataFrame(shop.nodes(data="title"), columns=["url", "title"])
    rows = pd.concat([rows, known]).drop_duplicates("url", keep="last")
    with Client(cluster, set_as_default=False) as client:
        wc.dask_assign(dd.from_pandas(rows, npartitions=4), groups, tmp_path / "out", client=client)
    found = pd.read_parquet(tmp_path / "out").set_index("url")
    expected = wc.assign(wc.from_pages(rows), groups)
    names = {page: expected.names[number] for page, number in expected.membership.items()}
    assert found["cluster"].to_dict() == expected.membership
    assert found["cluster_name"].to_dict() == names
    assert found["cluster_score"].to_dict() == expected.scores


def test_hits_equals_one_machine(client):
    G = wc.load_dataset("postgres")
    links = pd.DataFrame(list(G.edges()), columns=["source", "target"])
    noisy = pd.concat([links, links[:50] + "#again", links[:9].assign(target=links["source"][:9])])
    table = dd.from_pandas(noisy.reset_index(drop=True), npartitions=3)
    found = client.compute(wc.dask_hits(table, client=client, tol=1e-4)).result().set_index("page")
    hubs, authorities = wc.hits(G, tol=1e-4)
    assert found["hub"].to_dict() == pytest.approx(hubs, abs=1e-6)
    assert found["authority"].to_dict() == pytest.approx(authorities, abs=1e-6)


def test_similarity_edges_equal_one_machine(client):
    G, H = samples.shop(400), samples.shop(400)
    wc.add_similarity_edges(G, k=3, client=client)
    wc.add_similarity_edges(H, k=3)
    assert list(G.edges(data=True)) == list(H.edges(data=True))


def test_the_command_with_a_scheduler(cluster, shop, rows, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    wc.cluster(shop, 3).save("saved.json")
    rows.assign(title="=1+1").to_parquet("in.parquet")
    address = cluster.scheduler_address
    line = f"assign saved.json *.parquet -o out --output-format csv --scheduler {address}"
    assert main(line.split()) == 0
    assert cluster.scheduler.n_tasks > 0
    found = pd.read_csv(tmp_path / "out" / "part-0.csv")
    assert found["cluster"].value_counts().tolist() == [100] * 3
    assert set(found["title"]) == {"'=1+1"}
    assert main(line.split()) == 1
    assert "already holds files" in capsys.readouterr().err


def test_files_with_no_header_and_bad_input(shop, write, tmp_path):
    found = wc.dask_hits(write("a\tc\nb\tc\n", "links.tsv")).compute()
    assert found.set_index("page")["authority"].to_dict() == {"a": 0, "b": 0, "c": 1}
    groups = wc.cluster(shop, 3)
    assert len(wc.dask_assign(write("a.org/x,y\nb.org\n", "urls.txt"), groups).compute()) == 2
    with pytest.raises(wc.InputError, match="matches no file"):
        wc.dask_assign(tmp_path / "none-*.csv", groups)
    with pytest.raises(wc.InputError, match="url_column="):
        wc.dask_assign(pd.DataFrame({"x": [1]}), groups)
    with pytest.raises(wc.InputError, match="no usable links"):
        wc.dask_hits(write("a\ta\n", "loop.tsv"))


FAULTS = Path(__file__).parent / "data" / "faults"


@pytest.mark.parametrize(
    "name", ["dask_snap.txt", "dask_inlinks.csv", "out.konect_sym", "dots.tsv"]
)
def test_hits_reads_files_as_read_does(name):
    found = wc.dask_hits(FAULTS / name).compute().set_index("page")["authority"].to_dict()
    assert found == pytest.approx(wc.hits(wc.read(FAULTS / name))[1], abs=1e-6)


def test_a_redirect_in_one_file_holds_for_the_links_of_another(write):
    head = "Type,Source,Destination\n"
    files = [
        write(f"{head}Hyperlink,a.org/1,a.org/old\n", "a.csv"),
        write(f"{head}HTTP Redirect,a.org/old,a.org/new\nHyperlink,a.org/2,a.org/new\n", "b.csv"),
    ]
    found = wc.dask_hits(files).compute().set_index("page")["authority"].to_dict()
    assert found == pytest.approx(wc.hits(wc.read(files))[1], abs=1e-6)


@pytest.mark.parametrize(
    "name",
    [
        "dask_no_header.csv",
        "dask_parts",
        "dask_title_line.csv",
        "dask_utf16.csv",
        "hive",
        "dead_urls_crawl.csv",
    ],
)
def test_assign_reads_files_as_read_does(shop, name):
    groups, path = wc.cluster(shop, 3), FAULTS / name
    expected = wc.assign(wc.read(list(path.glob("*.csv")) or path), groups)
    found = wc.dask_assign(path, groups).compute()
    url = next(column for column in found if str(found[column].iloc[0]).startswith("https:"))
    assert found.set_index(url)["cluster_score"].to_dict() == expected.scores


def test_other_formats_are_refused(shop):
    with pytest.raises(wc.InputError, match=r"crawl\.jl: is JSON, and Dask reads only"):
        wc.dask_assign(FAULTS / "dask_crawl.jl", wc.cluster(shop, 3))


@pytest.mark.parametrize("blocksize", [97, 1_000])
def test_blocks_lose_no_row_and_keep_no_password(shop, rows, write, blocksize):
    rows = rows.assign(seen='"at", https://bob:SECRET@example.com/')
    path = write("My crawl\n\n" + rows[:60].to_csv(sep=";", index=False))
    placed = wc.dask_assign(path, wc.cluster(shop, 3), blocksize=blocksize)
    assert placed.npartitions > 4
    found = placed.compute()
    assert found["url"].tolist() == rows["url"][:60].tolist()
    assert set(found["seen"]) == {'"at", https://example.com/'}


def test_a_cell_that_a_block_cuts_is_refused_between_tabs_too(shop, write):
    plain = "".join(f'a.org/{n}\t{"word " * 400}12" nails\n' for n in range(600))
    groups, cell = wc.cluster(shop, 3), "a.org/quoted\tin the text\n" * 20_000
    whole = write(f"url\ttext\n{plain}", "whole.tsv")
    assert len(wc.dask_assign(whole, groups, blocksize=200_000).compute()) == 600
    cut = write(f'url\ttext\n{plain}a.org/last\t"{cell}"\n', "cut.tsv")
    with pytest.raises(wc.InputError, match="cells that hold line breaks"):
        wc.dask_assign(cut, groups, blocksize=200_000).compute()


def test_rows_of_one_page_get_the_cluster_that_assign_gives(client, shop, tmp_path):
    groups, page, other = wc.cluster(shop, 3), f"{samples.SITE}/new", f"{samples.SITE}/other"
    parts = [
        [(page, None, "canvas poles pegs"), (other, "stew lentils", None)],
        [(f"{page}#top", "canvas dome", "leather laces"), (other, "leather laces", None)],
        [(page, "stew porridge", None)],
    ]
    files = [tmp_path / f"in-{number}.csv" for number in range(3)]
    for file, part in zip(files, parts, strict=True):
        pd.DataFrame(part, columns=["url", "title", "text"]).to_csv(file, index=False)
    wc.dask_assign(files, groups, tmp_path / "out", client=client)
    found, expected = pd.read_parquet(tmp_path / "out"), wc.assign(wc.read(files), groups)
    pages = [page, other, page, other, page]
    assert found["cluster_name"].tolist() == ["Tents", "Recipes"] * 2 + ["Tents"]
    assert found["cluster_score"].tolist() == [expected.scores[node] for node in pages]
    assert found["title"].tolist()[1:] == [title for part in parts for _, title, _ in part][1:]


def test_rows_that_differ_only_in_their_embedding_get_one_cluster():
    vectors = [[1.0, 0.0], [0.9, 0.1], [0.0, 1.0], [0.1, 0.9]]
    G = wc.from_pages({"url": f"a.org/{n}", "embedding": v} for n, v in enumerate(vectors))
    groups = wc.from_partition(G, dict(zip(G, "xxyy", strict=True)))
    rows = pd.DataFrame({"url": "a.org/new", "embedding": [None, vectors[2], vectors[0]]})
    assert wc.dask_assign(rows, groups).compute()["cluster_name"].tolist() == ["y"] * 3


def test_links_that_would_place_pages_are_refused(shop, write):
    tent = max(page for page in shop if "/tents/" in page)
    path = write(f"url,title,links_url\n{samples.SITE}/new,stew,{tent}@@{tent}\n")
    with pytest.raises(wc.InputError, match=r"input\.csv: lists links.* Use assign"):
        wc.dask_assign(path, wc.cluster(shop, 3))
    groups = wc.cluster(shop, 3, weights={"links": 0}, semantic=False)
    expected = wc.assign(wc.read(path), groups).scores[f"{samples.SITE}/new"]
    assert wc.dask_assign(path, groups).compute()["cluster_score"].tolist() == [expected]


@pytest.mark.parametrize("name", ["out", "out/part.0.parquet", "out/.hidden"])
def test_the_users_files_are_left_alone(shop, rows, write, tmp_path, name):
    mine = write("mine", name)
    with pytest.raises(wc.InputError, match="already holds files"):
        wc.dask_assign(rows, wc.cluster(shop, 3), tmp_path / "out")
    assert mine.read_text() == "mine"


def test_so_is_a_file_that_comes_during_the_work(shop, rows, write, tmp_path):
    def saving_meanwhile(part):
        if len(list(tmp_path.iterdir())):
            write("mine", "out/part.0.parquet")
        return part

    frame = dd.from_pandas(rows, npartitions=1).map_partitions(saving_meanwhile, meta=rows[:0])
    with pytest.raises(wc.InputError, match="already holds files"):
        wc.dask_assign(frame, wc.cluster(shop, 3), tmp_path / "out")
    assert [path.name for path in tmp_path.iterdir()] == ["out"]
    assert (tmp_path / "out/part.0.parquet").read_text() == "mine"


def test_a_secret_in_a_url_places_no_page(shop):
    rows = pd.DataFrame({"url": [f"{samples.SITE}/recipes/new?password=leather-laces-boots"]})
    groups = wc.cluster(shop, 3)
    found, expected = wc.dask_assign(rows, groups).compute(), wc.assign(wc.from_pages(rows), groups)
    assert found["cluster_name"].tolist() == ["Recipes"]
    assert found["cluster_score"].tolist() == list(expected.scores.values())


def test_hits_refuses_a_negative_weight_by_its_link(write):
    links = write("source,target,weight\na,b,2\nb,c,-1\n", "signed.csv")
    with pytest.raises(wc.InputError, match="from 'b' to 'c' has the weight '-1"):
        wc.dask_hits(links)
    assert len(wc.dask_hits(links, weight=None).compute()) == 3
