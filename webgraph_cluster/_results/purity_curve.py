"""Purity after each merge of a tree."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from .._support.errors import InputError, counted


@dataclass(frozen=True, eq=False, repr=False)
class PurityCurve:
    """Purity from single pages down to one cluster, as `purity_curve` returns it.

    Attributes
    ----------
    n_clusters : numpy.ndarray
        The number of pages, then one fewer after each merge.
    purity : numpy.ndarray
        The purity at each of those counts. The last is the do-nothing baseline.

    Examples
    --------
    >>> import webgraph_cluster as wc
    >>> G = wc.load_dataset("postgres")
    >>> curve = wc.purity_curve(G, wc.average_link(G))
    >>> float(curve.purity[0]), int(curve.n_clusters[-1])
    (1.0, 1)
    """

    n_clusters: np.ndarray
    purity: np.ndarray

    def __post_init__(self) -> None:
        self.n_clusters.flags.writeable = self.purity.flags.writeable = False

    def mistakes(self, fraction: float = 1.0) -> int:
        """Count the merges that lower purity, among the first ``fraction × pages``.

        Parameters
        ----------
        fraction : float
            Above 0 and at most 1.

        Returns
        -------
        int

        Examples
        --------
        >>> import numpy as np, webgraph_cluster as wc
        >>> wc.PurityCurve(np.array([4, 3, 2, 1]), np.array([1, 1, 0.75, 0.5])).mistakes(0.5)
        1
        """
        if not 0 < fraction <= 1:
            raise InputError(f"fraction must be above 0 and at most 1, not {fraction!r}.")
        merges = int(fraction * len(self.purity) + 1e-9)
        return int((np.diff(self.purity[: merges + 1]) < 0).sum())

    def merging_accuracy(self, fraction: float = 1.0) -> float:
        """Return ``1 - mistakes / (fraction × pages)``, as in the first paper's Table 5.

        Parameters
        ----------
        fraction : float
            Above 0 and at most 1.

        Returns
        -------
        float

        Examples
        --------
        >>> import numpy as np, webgraph_cluster as wc
        >>> curve = wc.PurityCurve(np.array([4, 3, 2, 1]), np.array([1, 1, 0.75, 0.5]))
        >>> curve.merging_accuracy(0.5)
        0.5
        """
        return 1 - self.mistakes(fraction) / (fraction * len(self.purity))

    def __repr__(self) -> str:
        return (
            f"PurityCurve of {counted(len(self.purity), 'page')}: "
            f"{counted(self.mistakes(0.3), 'mistake')} in the first 30% of merges, "
            f"{self.mistakes(0.5):,} in the first 50%; baseline {self.purity[-1]:.3f}"
        )

    def _repr_html_(self) -> str:
        rows = {}
        for fraction in (0.3, 0.5, 0.9, 1.0):
            done = min(int(fraction * len(self.purity) + 1e-9), len(self.purity) - 1)
            rows[f"{fraction:.0%}"] = {
                "clusters": self.n_clusters[done],
                "purity": self.purity[done],
                "mistakes": self.mistakes(fraction),
                "merging accuracy": self.merging_accuracy(fraction),
            }
        table = pd.DataFrame.from_dict(rows, "index").rename_axis(columns="merges")
        return table.to_html(float_format="{:.3f}".format)
