"""What 20,000 redirects cost an ordinary request: python -m benchmarks.server_speed"""

import random
import statistics
import tempfile
import time
import warnings
from pathlib import Path

import pandas as pd

import webgraph_cluster as wc
from tests.servers import serving

from .measuring import print_table

SITE = "https://a.example"


def moves(count: int, *, keep_names: bool) -> pd.DataFrame:
    rng = random.Random(0)
    words = sorted(
        {w for _, t in wc.load_dataset("postgres").nodes(data="title") for w in t.split()}
    )
    words = [word.lower() for word in words if word.isalpha() and word.isascii()]
    names = ["-".join(rng.sample(words, 4)) for _ in range(count)]
    old = [f"{SITE}/{rng.choice(['product', 'blog', 'help'])}/{name}/" for name in names]
    new = [f"{SITE}/new/{name if keep_names else n}" for n, name in enumerate(names)]
    return pd.DataFrame({"old": old, "new": new})


def milliseconds(server: str, table: pd.DataFrame) -> float:
    with tempfile.TemporaryDirectory() as folder:
        rules = Path(folder, "rules")
        wc.write_redirects(table, rules, format="nginx" if server == "nginx" else "apache")
        with serving(server, rules) as ask:
            assert ask(table["old"].iloc[-1]) == table["new"].iloc[-1]
            times = []
            for _ in range(20 if server == "htaccess" else 300):
                start = time.perf_counter()
                ask(f"{SITE}/product/not-a-page-that-moved/")
                times.append(time.perf_counter() - start)
    return 1_000 * statistics.median(times)


def main() -> None:
    warnings.simplefilter("ignore")
    tables = {
        "one rule": moves(1, keep_names=False),
        "20,000 renamed": moves(20_000, keep_names=False),
        "20,000 in moved folders": moves(20_000, keep_names=True),
    }
    rows = {
        server: {name: milliseconds(server, table) for name, table in tables.items()}
        for server in ("nginx", "apache", "htaccess")
    }
    table = pd.DataFrame.from_dict(rows, "index").rename_axis("server")
    print_table("Milliseconds for a request that no rule takes", table)


if __name__ == "__main__":
    main()
