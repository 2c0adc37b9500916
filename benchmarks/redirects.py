"""Matching on real migrations, beside TF-IDF: python -m benchmarks.redirects [--fit]"""

import sys
import time
import warnings
from pathlib import Path
from urllib.parse import urlsplit

import numpy as np
import pandas as pd
from scipy.optimize import minimize
from scipy.special import log_softmax
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression

import webgraph_cluster as wc
from webgraph_cluster._graph.arrays import node_url
from webgraph_cluster._graph.pages import Pages
from webgraph_cluster._sites.redirects.ranking import candidates_with_features, confidence_features
from webgraph_cluster._sites.redirects.shortlist import Shortlist
from webgraph_cluster._sites.redirects.sites import Sites
from webgraph_cluster._sites.redirects.weights import (
    CONFIDENCE_WEIGHTS,
    RANKING_WEIGHTS,
    weighted_sum,
)

from .corpora import corpora_folder
from .measuring import print_table

# The old pages, the new pages, and where each old URL went: "" if it was retired.
Migration = tuple[pd.DataFrame, pd.DataFrame, pd.Series]
# The candidates of each old page, and which of them is right.
Example = tuple[Shortlist, np.ndarray]

FITTED = [name for name in RANKING_WEIGHTS if name not in ("content", "same_id")]
PENALTY = 1e-3


def load_migrations(corpora: Path, collection: str = "migrations") -> dict[str, Migration]:
    """Load each set, with the truth taken out of the table that the method sees."""
    found = {}
    for folder in sorted(p.parent for p in corpora.glob(f"{collection}/*/old.csv.gz")):
        old, new = (
            pd.read_csv(folder / f"{side}.csv.gz", dtype=str, na_filter=False)
            for side in ("old", "new")
        )
        found[folder.name] = old, new, old.pop("expected").set_axis(old["url"])
    return found


def rebuilt_manual(*, with_text: bool) -> Migration:
    """Make up a migration: new URLs are numbers, a fifth is retired, a third of the words go."""
    rng, pages = np.random.default_rng(0), sorted(wc.load_dataset("postgres").nodes(data="text"))
    old = pd.DataFrame(pages, columns=["url", "text"])
    new = pd.DataFrame({"url": [f"https://new.example/{n}" for n in rng.permutation(len(old))]})
    if with_text:
        new["text"] = [" ".join(w for w in t.split() if rng.random() > 1 / 3) for t in old["text"]]
    is_kept = rng.random(len(old)) > 0.2
    return old, new[is_kept], new["url"].where(is_kept, "").set_axis(old["url"])


def scores(migration: Migration) -> dict[str, float]:
    old, new, truth = migration
    start = time.perf_counter()
    table = wc.match_urls(old, new, threads=1).set_index("old").loc[truth.index]
    elapsed = time.perf_counter() - start
    is_right = table["new"].fillna(table["alternative"]) == truth
    is_sure = table["status"] == "sure"
    return {
        "match_urls": is_right[truth != ""].mean(),
        "sure: right": is_right[is_sure].mean(),
        "sure: of rows": is_sure.mean(),
        "seconds": elapsed,
    }


def trigram_accuracy(migration: Migration) -> float:
    old, new, truth = migration
    paths = [[urlsplit(url).path for url in side["url"]] for side in (old, new)]
    vectorizer = TfidfVectorizer(analyzer="char", ngram_range=(3, 3)).fit(paths[0] + paths[1])
    before, after = map(vectorizer.transform, paths)
    best = [(before[n : n + 500] @ after.T).toarray().argmax(1) for n in range(0, len(old), 500)]
    return (truth == new["url"].to_numpy()[np.concatenate(best)])[truth != ""].mean()


def example(migration: Migration) -> Example:
    old, new = (Pages.of(wc.read(side), links=False) for side in migration[:2])
    found = candidates_with_features(Sites(old, new, ()), np.full(len(old), -1), 1)
    truth = {node_url(url): node_url(to) for url, to in migration[2].items()}
    urls = np.array([*new.urls, None], object)[found.candidates]
    return found, urls == np.array([truth[url] for url in old.urls], object)[:, None]


def fit_ranking(examples: list[Example], names: list[str]) -> dict[str, float]:
    """Fit a softmax over each page's candidates, with every set counting alike."""
    sets = [
        (np.stack([found.features[n] for n in names], -1)[right.any(1)], right[right.any(1)])
        for found, right in examples
    ]

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        total, slope = PENALTY * weights @ weights / 2, PENALTY * weights
        for features, right in sets:
            logs, count = log_softmax(features @ weights, axis=1), len(right) * len(sets)
            total -= logs[right].sum() / count
            slope += np.tensordot(np.exp(logs) - right, features) / count
        return total, slope

    return dict(zip(names, minimize(loss, np.ones(len(names)), jac=True).x, strict=True))


def choices(example: Example, weights: dict[str, float]) -> tuple[pd.DataFrame, np.ndarray]:
    """Return the confidence features of each page's best candidate, and whether it is right."""
    found, right = example
    evidence = np.where(found.candidates >= 0, weighted_sum(found.features, weights), 0)
    best = np.arange(len(right)), evidence.argmax(axis=1)
    features = confidence_features(found, evidence)
    return pd.DataFrame({name: features[name][best] for name in CONFIDENCE_WEIGHTS}), right[best]


def fit(migrations: dict[str, Migration]) -> None:
    examples = {name: example(migration) for name, migration in migrations.items()}
    weights = fit_ranking(list(examples.values()), FITTED)
    features, right = zip(*(choices(e, weights) for e in examples.values()), strict=True)
    alike = np.concatenate([np.full(len(rows), 1_000 / len(rows)) for rows in right])
    model = LogisticRegression(fit_intercept=False, C=10)
    model.fit(pd.concat(features), np.concatenate(right), alike)
    for found in (weights, dict(zip(CONFIDENCE_WEIGHTS, model.coef_[0], strict=True))):
        print(", ".join(f"{name} {weight:.2f}" for name, weight in found.items()))
    rows = {}
    for left_out in ("nothing", *FITTED):
        names, row = [name for name in FITTED if name != left_out], {}
        for held_out, (_, _, truth) in migrations.items():
            weights = fit_ranking([e for n, e in examples.items() if n != held_out], names)
            row[held_out] = choices(examples[held_out], weights)[1].sum() / (truth != "").sum()
        rows[left_out] = row | {"mean": np.mean(list(row.values()))}
    table = pd.DataFrame.from_dict(rows, "index").rename_axis("left out")
    print_table("Accuracy on each set, with the ranking fitted to the others", table)


def main() -> None:
    warnings.simplefilter("ignore")
    folder = corpora_folder()
    migrations = load_migrations(folder) if folder else {}
    if "--fit" in sys.argv:
        fit(migrations or sys.exit("Set WEBGRAPH_CORPORA to a folder that holds migrations/."))
        return
    wc.match_urls(["a.org/a"], ["a.org/b"])  # compiles the kernels
    made_up = {
        "URLs alone": rebuilt_manual(with_text=False),
        "with text": rebuilt_manual(with_text=True),
    }
    groups = {
        "Real migrations": migrations,
        "More real migrations": load_migrations(folder, "more_migrations") if folder else {},
        "The bundled manual, rebuilt": made_up,
    }
    for title, sets in groups.items():
        rows = {name: {"TF-IDF": trigram_accuracy(m), **scores(m)} for name, m in sets.items()}
        table = pd.DataFrame.from_dict(rows, "index").rename_axis("set")
        if sets is not made_up and rows:
            table.loc["mean"] = table.mean()
        print_table(f"{title}: moved pages whose best candidate is right", table)


if __name__ == "__main__":
    main()
