"""How much each kind of evidence counts. ``python -m benchmarks.redirects --fit`` fits them."""

from collections.abc import Mapping

import numpy as np

# Set, not fitted: the migrations that the others come from have no text and no embeddings.
_CONTENT = 12.0

SHORTLIST_WEIGHTS = {
    "spelling": 9.1,
    "path_kept": 3.5,
    "parent_kept": 1.2,
    "parent_named": 1.6,
    "content": _CONTENT,
}
RANKING_WEIGHTS = {
    "spelling": 8.4,  # the cosine of the words of URL and title
    "path_kept": 5.0,  # the share of the old path's words that the new page has
    "parent_named": 0.9,  # the share of the new folder's name that the old page has
    "same_name": 1.4,  # the same slug
    "same_id": 5.0,  # set, not fitted, since those sites have next to no ids
    "own_section": 0.7,  # this is the page of the old page's own folder
    "siblings_folder": 1.6,  # the old folder's other pages went to this page's folder
    "siblings_page": 2.2,  # they were merged into this page
    "folder_page": 3.8,  # this is the page of the folder that they went to
    "arrivals": 3.3,  # this page's folder is made of pages that moved
    "content": _CONTENT,  # the cosine of the texts or of the embeddings, cubed
}
# The log odds that a candidate is right.
CONFIDENCE_WEIGHTS = {
    "constant": -4.9,
    "evidence": 0.34,  # its sum under the weights above
    "lead": 0.54,  # how far that is ahead of the best other candidate's
}


def weighted_sum(features: Mapping[str, np.ndarray], weights: Mapping[str, float]) -> np.ndarray:
    """Return the sum of those weighted features that the pages have."""
    return np.asarray(sum(features[name] * w for name, w in weights.items() if name in features))
