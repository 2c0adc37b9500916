"""Following the cluster numbers that a person changed in a table of pages.

A row whose number and name disagree does not show which of the two was edited, so
``pages.csv`` has one more column, with both as they were written.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

from ..._graph.values import as_key
from ..._support.errors import InputError, quoted

AS_WRITTEN = "cluster_as_written"

_WRITTEN = re.compile(r"#(\d+) (.*)", re.DOTALL)
_WHOLE_NUMBER = re.compile(r"(\d+)(?:[.,]0*)?")


class _Row(NamedTuple):
    """A row's cells as text, now and as written. A row that the user added has no old ones."""

    number: str
    name: str
    old_number: str = ""
    old_name: str = ""

    @property
    def is_renumbered(self) -> bool:
        return self.number not in ("", self.old_number)

    @property
    def is_renamed(self) -> bool:
        return folded_name(self.name) not in ("", folded_name(self.old_name))


def as_written(numbers: Sequence[int | None], names: Sequence[str | None]) -> list[str | None]:
    """Return the cells of the column `AS_WRITTEN`."""
    pairs = zip(numbers, names, strict=True)
    return [None if number is None else f"#{number} {name}" for number, name in pairs]


def follow_numbers(
    origin: str, labels: Sequence[Any], numbers: Sequence[Any], written: Sequence[Any]
) -> list[Any]:
    """Return each row's label: that of its number's cluster if the number was changed."""
    rows = list(map(_row, numbers, labels, written))
    names, followed = _names_by_number(rows), list(labels)
    for place, row in enumerate(rows):
        if not row.is_renumbered:
            continue
        where, name = f"{origin}, line {place + 2}", names.get(row.number)
        if not row.number.isdecimal():
            raise InputError(
                f"{where}: the cluster {quoted(row.number)} is no cluster's number. "
                "Put a name, or (unplaced), under cluster_name."
            )
        if row.is_renamed and folded_name(row.name) != folded_name(name or ""):
            raise InputError(
                f"{where}: both the number and the name were changed, and cluster {row.number} is "
                f"{quoted(name)}, not {quoted(row.name)}. Make them agree, or empty one."
            )
        followed[place] = name or int(row.number)
    return followed


def _row(number: Any, label: Any, written: Any) -> _Row:
    text, old = as_key(number).strip(), _WRITTEN.fullmatch(as_key(written))
    whole = _WHOLE_NUMBER.fullmatch(text)
    return _Row(whole[1] if whole else text, as_key(label).strip(), *(old.groups() if old else ()))


def _names_by_number(rows: Sequence[_Row]) -> dict[str, str]:
    """Return what each number's cluster is called now. A new number may have no name."""
    written = {row.old_number: row.old_name for row in rows}
    kept = {row.number for row in rows if row.name and not (row.is_renumbered or row.is_renamed)}
    used = {row.number for row in rows}
    fates = Counter(old for old, _ in {(row.old_number, row.number) for row in rows})
    votes: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for row in rows:
        if row.number in written:
            # A cluster is renamed only if none of the rows that stay in it has the old name.
            has_say = row.is_renamed and not row.is_renumbered and row.number not in kept
        else:
            # A new number takes a typed name, or that of a cluster that went there whole.
            went_whole = fates[row.old_number] == 1 and row.old_number not in used
            has_say = row.is_renamed or (went_whole and bool(row.name))
        if has_say:
            votes[row.number][row.name] += len(rows) if row.is_renamed else 1
    voted = {number: max(sorted(own), key=own.__getitem__) for number, own in votes.items()}
    return written | voted


def folded_name(name: str) -> str:
    """Return a name without regard to letter case and spacing, as a spreadsheet's filter does."""
    return " ".join(name.casefold().split())
