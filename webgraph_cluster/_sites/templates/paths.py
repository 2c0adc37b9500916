"""Learning which segments of a site's paths are fixed words, which have a shape, and which vary.

The paths are split from the left, as in a trie. Each split yields its more specific templates
first, so that the first template to match a URL is its own.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import NamedTuple, TypeVar

from . import tokens
from .addresses import Address
from .fixed_words import fixed_words
from .route_words import PAGE_NUMBER_WORDS, VERSION_WORDS
from .tokens import ANY, ANY_FOLDERS, NUMBER, Token

Key = TypeVar("Key", bound=Hashable)

# Ids are part of the grammar only if this share of a folder's pages end in one.
_LEAST_WITH_IDS = 0.3
# A rarer shape is chance, such as a post whose title is a number.
_LEAST_WITH_SHAPE = 0.05
# A folder with this share of a site's pages is a mere prefix, and the sections begin below it.
_PREFIX_SHARE = 0.8
_SHAPES = (tokens.DATE, tokens.YEAR, NUMBER, tokens.HASH)


class PathTemplate(NamedTuple):
    """Tokens, and the addresses that they were learned from."""

    tokens: tuple[Token, ...]
    addresses: list[Address]


def path_templates(addresses: list[Address], least: int) -> Iterator[PathTemplate]:
    """Yield the templates of one site, in order. Shapes and words need `least` pages."""
    by_ending = grouped(addresses, _version_ending)
    rest = by_ending.pop((), [])
    for ending, found in sorted(by_ending.items()):
        if len(found) >= least:
            yield PathTemplate((ANY_FOLDERS, *ending), found)
        else:
            rest += found
    yield from _below((), rest, least, len(rest))


def grouped(
    addresses: Iterable[Address], key: Callable[[Address], Key]
) -> dict[Key, list[Address]]:
    """Return the addresses by their keys."""
    groups = defaultdict(list)
    for address in addresses:
        groups[key(address)].append(address)
    return dict(groups)


def _version_ending(address: Address) -> tuple[Token, ...]:
    """Return an ending that may follow any path, such as ``page/2`` or ``feed``."""
    *_, word, last = ("", "", *address.segments)
    if word in PAGE_NUMBER_WORDS and len(last) < 5 and NUMBER.matches(last):
        return tokens.fixed(word), NUMBER
    return (tokens.fixed(last),) if last in VERSION_WORDS else ()


def _below(
    prefix: tuple[Token, ...], addresses: list[Address], least: int, site_size: int
) -> Iterator[PathTemplate]:
    """Yield the templates of addresses that all begin with `prefix`."""
    depth = len(prefix)
    if ended := [address for address in addresses if len(address.segments) == depth]:
        yield PathTemplate(prefix, ended)
    rest = [address for address in addresses if len(address.segments) > depth]
    if len(rest) < least:
        return
    marks = _id_marks(rest, least)
    by_mark = grouped(rest, lambda address: marks.get(address.segments[-1]))
    rest = by_mark.pop(None, [])
    for letters in sorted(set(marks.values())):
        yield PathTemplate((*prefix, ANY_FOLDERS, tokens.marked(letters)), by_mark[letters])

    if prefix[-1:] == (tokens.YEAR,):
        by_month = grouped(rest, lambda address: _is_month(address.segments[depth:]))
        yield from _below((*prefix, tokens.MONTH), by_month.get(True, []), least, site_size)
        rest = by_month.get(False, [])
    is_top = all(t.is_fixed for t in prefix) and len(addresses) >= _PREFIX_SHARE * site_size
    by_segment = grouped(rest, lambda address: address.segments[depth])
    unshaped = {word: found for word, found in by_segment.items() if not _shape(word)}
    for word in sorted(fixed_words(unshaped, depth, is_top, least)):
        yield from _below((*prefix, tokens.fixed(word)), by_segment.pop(word), least, site_size)

    rest = [address for found in by_segment.values() for address in found]
    by_id = grouped(rest, lambda address: tokens.LONG_NUMBER_LAST.matches(address.segments[-1]))
    with_ids = by_id.get(True, [])
    if len(with_ids) >= max(_LEAST_WITH_IDS * len(rest), least):
        yield PathTemplate((*prefix, ANY_FOLDERS, tokens.LONG_NUMBER_LAST), with_ids)
        rest = by_id.get(False, [])
    for shape, found in _by_shape(rest, depth, least):
        yield from _below((*prefix, shape), found, least, site_size)


def _id_marks(addresses: list[Address], least: int) -> dict[str, str]:
    """Return the letters of each last segment that ends in a marked id, if the site uses such."""
    lasts = Counter(address.segments[-1] for address in addresses)
    found = {segment: mark for segment in lasts if (mark := tokens.id_mark(segment))}
    numbers = Counter(letters for letters, _ in set(found.values()))
    # A version or a size, such as "v2" or "x64", takes few values.
    marks = {s: letters for s, (letters, _) in found.items() if numbers[letters] >= max(least, 5)}
    is_usual = sum(map(lasts.__getitem__, marks)) >= _LEAST_WITH_IDS * len(addresses)
    return marks if is_usual else {}


def _is_month(segments: tuple[str, ...]) -> bool:
    return tokens.MONTH.matches(segments[0]) and (len(segments) > 1 or len(segments[0]) == 3)


def _shape(segment: str) -> Token | None:
    if segment.isalpha():
        return None
    return next((shape for shape in _SHAPES if shape.matches(segment)), None)


def _by_shape(
    addresses: list[Address], depth: int, least: int
) -> Iterator[tuple[Token, list[Address]]]:
    """Yield each common shape of one segment with its addresses, and the others last."""
    segments = {address.segments[depth] for address in addresses}
    shapes = {segment: _shape(segment) or tokens.with_ending(segment) for segment in segments}
    counts = Counter(shapes[address.segments[depth]] for address in addresses)
    if counts[NUMBER] > counts[tokens.YEAR]:  # ids that happen to look like years
        shapes = {s: NUMBER if shape == tokens.YEAR else shape for s, shape in shapes.items()}
    by_shape = grouped(addresses, lambda address: shapes[address.segments[depth]])
    others = by_shape.pop(None, [])
    for shape in sorted(filter(None, by_shape), key=lambda shape: (shape == NUMBER, shape)):
        found = by_shape[shape]
        is_common = len(found) >= _LEAST_WITH_SHAPE * len(addresses) or shape == tokens.YEAR
        if is_common and len(found) >= least:
            yield shape, found
        else:
            others += found
    if others:
        yield ANY, others
