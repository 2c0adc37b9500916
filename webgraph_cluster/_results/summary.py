"""What is said of one cluster."""

from collections.abc import Collection
from typing import NamedTuple

from .._graph.arrays import Node
from .._support.credentials import without_credentials
from .._support.errors import InputError, quoted

UNPLACED_NAME = "(unplaced)"
MIXED = "Mixed: "

Ranked = tuple[tuple[Node, float], ...]


class Summary(NamedTuple):
    """What sets one cluster apart. `color` is a place in the palette, which edits leave alone."""

    name: str
    keywords: tuple[tuple[str, float], ...] = ()
    pattern: str = ""
    center: Node | None = None
    authorities: Ranked = ()
    hubs: Ranked = ()
    color: int = -1
    is_named_by_user: bool = False
    stability: float | None = None
    coverage: float | None = None  # the share of its pages that its name is true of
    authority_title: str = ""
    hub_title: str = ""
    internal_share: float | None = None  # of the links from its pages, those that stay inside
    # Against an earlier clustering: "kept", "new", "split", "merged" or "ended"; the names of the
    # earlier topics that it was split from or merged with; and the size that it had.
    status: str | None = None
    relatives: tuple[str, ...] = ()
    earlier_size: int = 0

    def renamed(self, name: str) -> "Summary":
        """Return a copy with the user's name for it. The coverage of a new name is unknown."""
        coverage = self.coverage if name == self.name else None
        return self._replace(name=name, is_named_by_user=True, coverage=coverage)

    def with_coverage(self, coverage: float) -> "Summary":
        """Return a copy with a new coverage. Under a half, a name that was found gets `MIXED`."""
        name = self.name
        if not self.is_named_by_user and self.coverage is not None:
            if coverage >= 0.5:
                name = name.removeprefix(MIXED)
            elif self.coverage >= 0.5:
                name = MIXED + name
        return self._replace(name=name, coverage=float(coverage))

    @property
    def authority(self) -> Node | None:
        """The top authority, if any page of the cluster links to another."""
        return self.authorities[0][0] if self.authorities else None

    @property
    def hub(self) -> Node | None:
        """The top hub, likewise."""
        return self.hubs[0][0] if self.hubs else None


def checked_name(name: object, taken: Collection[str] = ()) -> str:
    """Return a name that a user gave, unless it cannot be a cluster's."""
    if not isinstance(name, str) or not name.strip():
        raise InputError(
            f"A cluster's name must be text that is not blank, unlike the {type(name).__name__} "
            f"{quoted(name)}."
        )
    if name == UNPLACED_NAME:
        raise InputError(f"{UNPLACED_NAME!r} stands for pages in no cluster. Choose another name.")
    if name in taken:
        raise InputError(
            f"Two clusters would be named {quoted(name)}. "
            "Choose another name, or join them with merge_clusters."
        )
    return without_credentials(str(name))
