"""Write ten_pages/ from the out-link column of Table 1.1 in Dutta et al. (2009)."""

from pathlib import Path

import pandas as pd

OUT_LINKS = {
    "A": "GHIJ",
    "B": "AGHIJ",
    "C": "BGHIJ",
    "D": "BGHJ",
    "E": "BHIJ",
    "F": "BGIJ",
    "G": "HI",
    "H": "GIJ",
    "I": "H",
    "J": "FGHI",
}

if __name__ == "__main__":
    links = [(source, target) for source, targets in OUT_LINKS.items() for target in targets]
    table = pd.DataFrame(links, columns=["source", "target"])
    table.to_csv(Path(__file__).parent / "ten_pages" / "links.csv", index=False)
