"""Write web_features/ from the data.json of the web-features package.

python datasets/make_web_features.py data.json
"""

import json
import sys
from pathlib import Path

import pandas as pd

SITE = "https://web-platform-dx.github.io/web-features-explorer/features"


def main(path: str) -> None:
    data = json.loads(Path(path).read_text("utf-8"))
    released = {
        (browser, release["version"]): release["date"]
        for browser, known in data["browsers"].items()
        for release in known["releases"]
    }
    rows = []
    for name, feature in data["features"].items():
        if feature["kind"] == "feature":
            # A version such as "≤15" says only that the feature was there by then.
            support = [(b, v.lstrip("≤")) for b, v in feature["status"]["support"].items()]
            first = min(map(released.__getitem__, support), default="")
            rows.append((f"{SITE}/{name}/", feature["name"], feature["description"], first))
    table = pd.DataFrame(sorted(rows), columns=["url", "title", "text", "date"])
    table.to_csv(Path(__file__).parent / "web_features" / "pages.csv.xz", index=False)


if __name__ == "__main__":
    main(sys.argv[1])
