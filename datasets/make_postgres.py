"""Write postgres/ from the HTML folder of Debian's postgresql-doc-15.

apt-get download postgresql-doc-15 && dpkg-deb -x postgresql-doc-15_*.deb unpacked
python datasets/make_postgres.py unpacked/usr/share/doc/postgresql-doc-15/html
"""

import re
import sys
from collections import Counter
from pathlib import Path

import pandas as pd
from lxml import html

import webgraph_cluster as wc

BASE_URL = "https://www.postgresql.org/docs/15/"
MIN_CHAPTER_PAGES = 10
FOLDER = Path(__file__).parent / "postgres"


def chapter_of(file: Path) -> str | None:
    """Follow the "Up" links to a chapter, an appendix or a part of the reference."""
    page = html.parse(file)
    kinds = set(page.xpath("/html/body/div/@class"))
    if kinds & {"chapter", "appendix", "reference"}:
        return re.sub(r"^(Chapter|Appendix)\s\w+\.\s", "", page.findtext(".//title"))
    up = page.xpath("//a[@accesskey='u']/@href")
    return chapter_of(file.parent / up[0].partition("#")[0]) if up else None


def main(source: Path) -> None:
    G = wc.read(source, base_url=BASE_URL)
    chapters = {BASE_URL + file.name: chapter_of(file) for file in sorted(source.glob("*.html"))}
    sizes = Counter(filter(None, chapters.values()))
    kept = {url: name for url, name in chapters.items() if sizes[name] >= MIN_CHAPTER_PAGES}
    pages = pd.DataFrame(
        [(url, G.nodes[url]["title"], name, G.nodes[url]["text"]) for url, name in kept.items()],
        columns=["url", "title", "label", "text"],
    )
    links = pd.DataFrame(
        sorted((a, b, where) for a, b, where in G.subgraph(kept).edges(data="position")),
        columns=["source", "target", "position"],
    )
    pages.to_csv(FOLDER / "pages.csv.xz", index=False)
    links.to_csv(FOLDER / "links.csv.xz", index=False)
    notice = G.nodes[BASE_URL + "legalnotice.html"]["text"]
    (FOLDER / "LICENSE").write_text(
        re.sub(r" (?=Portions|Permission|IN NO|THE UNIVERSITY OF CALIFORNIA S)", "\n\n", notice)
        + "\n",
        "utf-8",
    )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
