"""url_templates beside first folder and depth, as AMI: python -m benchmarks.page_types"""

import sys
from pathlib import Path
from urllib.parse import urlsplit

import pandas as pd
from sklearn.metrics import adjusted_mutual_info_score

import webgraph_cluster as wc

from .corpora import corpora_folder
from .measuring import print_table


def folder_and_depth(url: str) -> str:
    segments = urlsplit(url).path.strip("/").split("/")
    return f"{segments[0] if len(segments) > 1 else ''} {len(segments)}"


def site_scores(file: Path) -> dict[str, float]:
    """Score the labelled pages. All pages are clustered."""
    G = wc.read(file)
    labels = {url: label for url, label in G.nodes(data="label") if label}
    found = {
        "folder and depth": list(map(folder_and_depth, labels)),
        "url_templates": list(map(wc.url_templates(G).membership.get, labels)),
    }
    return {
        name: adjusted_mutual_info_score([*labels.values()], its) for name, its in found.items()
    }


def main() -> None:
    folder = corpora_folder() or sys.exit("Set WEBGRAPH_CORPORA to a folder with page_types/.")
    files = sorted((folder / "page_types").glob("*.csv*"))
    table = pd.DataFrame(map(site_scores, files), [file.name.partition(".")[0] for file in files])
    table.loc["mean"] = table.mean()
    print_table("AMI with the types of page", table.rename_axis("site"))


if __name__ == "__main__":
    main()
