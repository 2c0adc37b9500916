"""Many rules behind one regular expression, so that an ordinary request tries few of them."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby, takewhile
from typing import NamedTuple

import regex

from .redirect_rule import Rule
from .urls import STAR

# One character or one group, with any question mark after it.
_ATOM = regex.compile(r"(?:(\((?:[^()]|(?1))*\))|\\x..|\\.|.)\??")
_PLAIN_NAME = re.compile(r"(.*/)([\w.-]+)(/?)", re.ASCII)
# This bounds the rules that a redirected request tries, and how deep groups nest.
_MOST_RULES = 200
_LEAST_IN_FOLDER = 10


class Batch(NamedTuple):
    """Rules that match alike, and a pattern for exactly the requests that they take."""

    pattern: str
    rules: Sequence[Rule]


def folder_moves(rules: Sequence[Rule], limit: int) -> tuple[list[Batch], list[Rule]]:
    """Return the rules that capture a part of the path, and the rules that are left.

    Many pages that kept their names get one rule. It lists the names, since the new site may have
    pages in the old folder that no table shows. The user's own patterns come last.
    """
    patterns = [Batch(rule.pattern(), [rule]) for rule in rules if rule.source.is_pattern]
    rules = [rule for rule in rules if not rule.source.is_pattern]
    by_move: defaultdict[Rule, list[tuple[str, Rule]]] = defaultdict(list)
    for rule in rules:
        old, new = (_PLAIN_NAME.fullmatch(url.path) for url in (rule.source, rule.target))
        is_plain = (rule.matches, rule.hands_on) == ("path", "query")
        is_plain &= not (rule.source.needless or rule.target.fragment)
        if old and new and old[2] == new[2] and is_plain and len(old[2]) < limit // 4:
            source = rule.source._replace(path=old[1] + STAR + old[3])
            target = rule.target._replace(path=new[1] + STAR + new[3])
            by_move[rule._replace(source=source, target=target)].append((old[2], rule))
    found, taken = [], set()
    for move, named in by_move.items():
        length = len(move.pattern(""))
        if len(named) >= _LEAST_IN_FOLDER and max(length, len(str(move.target))) < limit // 4:
            taken |= {rule for _, rule in named}
            names = sorted(name.replace(".", r"\.") for name, _ in named)
            found += [
                Batch(move.pattern(any_of), [move])
                for any_of, _ in _alternatives(names, limit - length - 20)
            ]
    return found + patterns, [rule for rule in rules if rule not in taken]


def batches(rules: Sequence[Rule], pattern: Callable[[Rule], str], limit: int) -> Iterator[Batch]:
    """Yield the rules in order, under patterns of at most `limit` characters where they can be."""
    for _, alike in groupby(rules, lambda rule: rule.matches):
        own = list(alike)
        for any_of, part in _alternatives(list(map(pattern, own)), limit):
            yield Batch(any_of, own[part])


def _alternatives(patterns: Sequence[str], limit: int) -> Iterator[tuple[str, slice]]:
    """Yield patterns for runs of the given ones, and the place of each run."""
    atoms = [[found[0] for found in _ATOM.finditer(pattern)] for pattern in patterns]
    start = length = 0
    for end, own in enumerate(atoms):
        shared = len(_shared([own, atoms[end - 1]])) if end > start else 0
        added = len("".join(own[shared:])) + len("(?:|)")
        if end > start and (length + added > limit or end - start == _MOST_RULES):
            yield _factored(sorted(atoms[start:end])), slice(start, end)
            start, length, added = end, 0, len(patterns[end])
        length += added
    if atoms:
        yield _factored(sorted(atoms[start:])), slice(start, None)


def _factored(patterns: Sequence[Sequence[str]]) -> str:
    """Join sorted patterns with each common beginning written once, so that it is tried once."""
    shared = _shared(patterns)
    rests = groupby((atoms[len(shared) :] for atoms in patterns), lambda atoms: atoms[:1])
    if all(len(atoms) == len(shared) for atoms in patterns):
        return "".join(shared)
    return f"{''.join(shared)}(?:{'|'.join(_factored(list(alike)) for _, alike in rests)})"


def _shared(patterns: Sequence[Sequence[str]]) -> list[str]:
    """Return the atoms that the first and the last pattern begin with."""
    pairs = zip(patterns[0], patterns[-1], strict=False)
    return [atom for atom, _ in takewhile(lambda pair: pair[0] == pair[1], pairs)]
