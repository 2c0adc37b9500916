"""One colour for each cluster, in every plot and in the report."""

from .._results.clustering import Clustering

GREY = "#bbbbbb"
INK = "#333333"

# Okabe and Ito's colours, then Paul Tol's: both were chosen for colour-blind readers.
_PALETTE = (
    *("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#332288", "#ddcc77"),
    *("#882255", "#44aa99", "#999933", "#aa4499", "#117733", "#ee8866", "#77aadd", "#663333"),
)


def color(number: int) -> str:
    """Return the colour of a number. Past the palette, it repeats lighter and darker in turn."""
    lap, place = divmod(number, len(_PALETTE))
    target, share = (255 if lap % 2 else 0), 0.6 * (1 - 0.4 ** ((lap + 1) // 2))
    channels = bytes.fromhex(_PALETTE[place][1:])
    return "#" + bytes(round(c + (target - c) * share) for c in channels).hex()


def cluster_colors(clustering: Clustering) -> list[str]:
    """Return each cluster's colour, with grey for the unplaced pages."""
    return [color(s.color) if s.color >= 0 else GREY for s in clustering._summaries]
