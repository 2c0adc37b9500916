"""Write homepages/ from Debian's package index.

apt-cache dumpavail | python datasets/make_homepages.py
"""

import re
import sys
from pathlib import Path

import pandas as pd

import webgraph_cluster as wc

SECTIONS = ("database", "fonts", "gnome", "hamradio", "kde", "mail", "ocaml", "php")
# On a package registry, or on one of Debian's own hosts, the host would give the label away.
LEFT_OUT = re.compile(
    r"//[^/]*\b(?:debian|metacpan|cpan|cran|ctan|hackage|pypi|pythonhosted|npmjs|rubygems|crates"
    r"|packagist|pear|pecl|pgxn|elpa|melpa|opam|maven|bioconductor)\b"
)


def main(index: str) -> None:
    fields = [dict(re.findall(r"^(Section|Homepage): (.*)", p, re.M)) for p in index.split("\n\n")]
    table = pd.DataFrame(fields).dropna().rename(columns={"Homepage": "url", "Section": "label"})
    table = table[table["label"].isin(SECTIONS) & table["url"].str.match("https?://")]
    table = table[~table["url"].str.contains(LEFT_OUT)]
    table["url"] = [next(iter(wc.from_pages([url]))) for url in table["url"]]
    # A page that stands in two of the sections has no one label.
    table = table.drop_duplicates().drop_duplicates("url", keep=False).sort_values("url")
    table[["url", "label"]].to_csv(
        Path(__file__).parent / "homepages" / "pages.csv.xz", index=False
    )


if __name__ == "__main__":
    main(sys.stdin.read())
