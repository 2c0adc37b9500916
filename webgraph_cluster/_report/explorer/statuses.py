"""What became of an earlier clustering's topics, for `script/statuses.js` to tell."""

from typing import Any

import numpy as np

from ..._results.clustering import Clustering
from ..._support.masking import masked, masked_nodes


def statuses(groups: Clustering, places: np.ndarray) -> list[dict[str, Any]] | None:
    """Describe each topic, if any has a status. `places` has -1 for one that is not listed."""
    if not any(summary.status for summary in groups._fitted):
        return None
    shown = zip(masked_nodes(groups.names), places.tolist(), strict=False)
    topics = {
        name: {"name": text, "place": place}
        for name, (text, place) in zip(groups.names, shown, strict=True)
    }
    return [
        {
            **topics[summary.name],
            "status": summary.status,
            "size": len(pages),
            "earlierSize": summary.earlier_size,
            "relatives": [
                topics.get(name, {"name": masked(name), "place": -1}) for name in summary.relatives
            ],
        }
        for summary, pages in zip(groups._fitted, groups, strict=False)
        # A topic that was empty already is no news.
        if summary.status and (pages or summary.earlier_size)
    ]
