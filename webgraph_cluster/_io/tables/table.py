"""A table of cells, and finding its header among rows as people save them."""

import re
from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice, takewhile
from typing import Any, NamedTuple

from ..._support.errors import InputError, counted, option, quoted
from ..._urls.hosts import is_likely_host
from ..metrics import is_metric
from ..source_rows import Columns, Inventory, begins_as_url
from .column_names import header_evidence

SAMPLE_ROWS = 300
_MAX_TITLE_ROWS = 40
_NUMBER = re.compile(r"[-+]?[\d.,]+(?:e[-+]?\d+)?", re.IGNORECASE)

# A line number and the cells on it.
Row = tuple[int, list[str]]


@dataclass
class Table:
    """Named columns. Cells are text, unless the source had types of its own."""

    origin: str
    columns: Columns
    has_header: bool = True
    is_text: bool = False
    # The mark that its numbers are known to use for decimals, or that its separator suggests.
    decimal_mark: str | None = None
    likely_mark: str = "."
    comments: Sequence[str] = ()  # those above the data
    # Where the header comes again: the row that follows it, and the caption above it.
    parts: Sequence[tuple[int, Sequence[str]]] = ()
    # The line, field count and row of each line that was too short, and was padded.
    short_rows: Sequence[tuple[int, int, int]] = ()
    lines: Sequence[int] = ()  # of each row, in a file that has lines

    def __len__(self) -> int:
        return len(next(iter(self.columns.values()), ()))

    def place(self, row: int) -> str:
        """Return where a row is, for a message."""
        return f"{self.origin}, " + (f"line {self.lines[row]}" if self.lines else f"row {row + 1}")

    def sample(self, column: str) -> list[Any]:
        """Return evenly spaced cells of a column."""
        return list(self.columns[column][:: len(self) // SAMPLE_ROWS + 1])


class Layout(NamedTuple):
    """Where the data starts in a table's first rows, and what its columns are called."""

    start: int
    header: list[str] | None
    width: int


def is_comment(cells: Sequence[str]) -> bool:
    """Tell a comment, or a row that is commented out, from data such as ``#1`` before a URL."""
    first = cells[0].lstrip()
    if not first.startswith(("#", "%")):
        return False
    rest = first[1:]
    is_value = bool(rest[:1].strip()) and not is_address(rest.lstrip("#%"))
    return not (is_value and any(map(is_address, cells[1:])))


def is_address(cell: str) -> bool:
    """Tell whether a cell holds a URL or, by its looks, a path."""
    if "/" in cell:
        return cell.lstrip().startswith("/") or begins_as_url(cell)
    return is_likely_host(cell)


def filled_width(cells: Sequence[str]) -> int:
    """Count the cells up to the last that is not empty."""
    return max((place + 1 for place, cell in enumerate(cells) if cell.strip()), default=0)


def find_layout(rows: Sequence[list[str]]) -> Layout:
    """Find the header among non-empty rows: by its names, else by what lies under it."""
    data = [place for place, row in enumerate(rows) if not is_comment(row)]
    widths = Counter(len(rows[place]) for place in data)
    width = max(widths, key=lambda count: (widths[count], count), default=1)
    # The rows that hold a URL or a path are data, and so the header lies above them.
    addressed = [place for place in data if any(map(is_address, rows[place]))]
    evidence = [
        0 if _is_no_header(row, width) else header_evidence(row)
        for place, row in enumerate(rows[:_MAX_TITLE_ROWS])
    ]
    # In a table of ids, one known word such as "page" may be an id itself.
    if any(evidence) and (addressed or max(evidence) > 1 or evidence[0]):
        best = max(range(len(evidence)), key=lambda at: (evidence[at], filled_width(rows[at])))
        if filled_width(rows[best]) > 1 or width == 1 or not addressed:
            header = [rows[best][0].lstrip("#% ") or rows[best][0], *rows[best][1:]]
            return Layout(best + 1, header, len(header))
    # With no known heading of pages, a first row that names a count of traffic is the header.
    if (
        not addressed
        and len(data) > 1
        and len(rows[data[0]]) == width
        and any(map(is_metric, rows[data[0]][1:]))
    ):
        return Layout(data[0] + 1, rows[data[0]], width)
    # Otherwise the header is the row above the first typical row of data, if it is as wide.
    typical = addressed or [at for at in data if _NUMBER.fullmatch(rows[at][0].strip())]
    if 2 * len(typical) < len(data) - 3 or not typical:
        return Layout(0, None, width)
    # A title may hold a URL, but does not begin with one.
    typical = [at for at in typical if len(rows[at]) == width or _is_data(rows[at])] or typical
    above = [place for place in data if place < typical[0]]
    if above and rows[above[-1]][0].strip().isdigit() and filled_width(rows[above[-1]]) == width:
        return Layout(0, None, width)
    if above and width > 1 and len(rows[above[-1]]) >= width and filled_width(rows[above[-1]]) > 1:
        return Layout(typical[0], rows[above[-1]], len(rows[above[-1]]))
    return Layout(typical[0] if width > 1 else 0, None, width)


def _is_data(row: list[str]) -> bool:
    return is_address(row[0]) or (len(row) > 1 and all(map(_NUMBER.fullmatch, row)))


def _is_no_header(row: list[str], width: int) -> bool:
    has_address = any("/" in cell and is_address(cell) for cell in row)
    return has_address or (is_comment(row) and len(row) != width)


def table_from_rows(
    origin: str, rows: Iterable[Row], inventory: Inventory, layout: Layout | None = None
) -> Table:
    """Gather rows of text into columns, past any title, comments and empty rows."""
    rows = iter(rows)
    first = list(islice((row for row in rows if filled_width(row[1])), SAMPLE_ROWS))
    start, header, width = layout or find_layout([cells for _, cells in first])
    n_above = max(start - 1, 0) if header else start
    above = [cells for _, cells in first[:n_above] if not is_comment(cells)]
    if header and any(
        len(cells) > 1 and "/" in cells[0] and is_address(cells[0]) for cells in above[1:]
    ):
        raise _several_tables(origin, first[start - 1][0])
    if above:
        inventory.skip("lines above the table", len(above), f"{origin}: {quoted(above[0][0])}")
    # Where the first column holds titles, "#1 boots" is data.
    leading = [cells[0] for _, cells in first[start:] if not is_comment(cells)]
    has_comments = (
        not header
        or (bool(leading) and all(is_address(c) or c.isdigit() for c in leading[:5]))
        or not any(len(cells) == width for _, cells in first[start:])
    )
    cells: list[str] = []
    short, lines = array("q"), array("I")
    parts: list[tuple[int, Sequence[str]]] = []
    captions: defaultdict[int, list[str]] = defaultdict(list)  # keyed by the cell count so far
    shared: dict[str, str] = {}
    share = shared.setdefault  # one copy of each URL, however many links it has
    is_after_gap, last_sampled = False, first[-1][0] if first else -1
    for line, row in chain(first[start:], rows):
        # Only the first rows, and those after a gap, are searched for another header.
        if line <= last_sampled:
            is_after_gap = True
        # Nearly every row is plain data, and takes this quick path.
        if len(row) == width and row[0][:1].isalnum() and row != header and not is_after_gap:
            cells += map(share, row, row)
            lines.append(line)
            continue
        if not "".join(row).strip():
            is_after_gap = True
            continue
        if row[0].lstrip().startswith(("#", "%")) and (
            len(row) != width or (has_comments and is_comment(row))
        ):
            if width > 1 and len(row) == width and any(map(is_address, row[1:])):
                inventory.skip("rows that are commented out", 1, f"{origin}, line {line}")
            elif header:
                captions[len(cells)].append(" ".join(row))
            continue
        if row == header:
            inventory.skip("repeated headers")
            last = cells[-width:]
            title = last[:1] if filled_width(last) == 1 and not is_address(last[0]) else []
            parts.append((len(cells) // width, captions.pop(len(cells), title)))
            continue
        if is_after_gap and cells and _is_report_header(row, header or ()):
            raise _several_tables(origin, line)
        is_after_gap = False
        if len(row) > width and not row[0].strip() and "total" in row[-1].lower():
            inventory.skip("rows of a report that are no page", 1, f"{origin}, line {line}")
            continue
        if len(row) != width:
            if filled_width(row) > width:
                raise wrong_width(origin, line, filled_width(row), width)
            if len(row) < width:
                short.extend((line, len(row), len(cells) // width))
            row = (row + [""] * width)[:width]
        cells.extend(map(share, row, row))
        lines.append(line)
    names = unique_names(header or [""] * width)
    columns: Columns = {name: cells[place::width] for place, name in enumerate(names)}
    for name, given in zip(names, header or [""] * width, strict=True):
        if not layout and not given.strip() and not any(map(str.strip, columns[name])):
            del columns[name]
    short_rows = list(zip(short[::3], short[1::3], short[2::3], strict=True))
    comments = [" ".join(cells) for _, cells in takewhile(lambda row: is_comment(row[1]), first)]
    table = Table(origin, columns, header is not None, is_text=True)
    return replace(table, comments=comments, parts=parts, short_rows=short_rows, lines=lines)


def _is_report_header(row: list[str], header: Sequence[str]) -> bool:
    """Tell whether a row names a count where the table's own header does, and holds no page."""
    has_count = any(is_metric(b) and is_metric(a) for a, b in zip(row, header, strict=False))
    return has_count and not any(map(is_address, row))


def _several_tables(origin: str, line: int) -> InputError:
    return InputError(
        f"{origin}, line {line}: a second table begins. Save each as a file of its own."
    )


def wrong_width(origin: str, line: int, found: int, expected: int) -> InputError:
    """Return the error for a line with too many or too few fields."""
    return InputError(
        f"{origin}, line {line}: has {counted(found, 'field')} where the table has {expected}. "
        "Mend or remove the line, put quotes around fields that hold the separator, "
        f"or name the separator with {option('separator')}."
    )


def unique_names(header: Iterable[Any]) -> list[str]:
    """Name unnamed columns by their place, and number repeated names."""
    names: dict[str, None] = {}
    for place, given in enumerate(header, 1):
        name = " ".join(str(given).split()) or f"column_{place}"
        names[f"{name}_{place}" if name in names else name] = None
    return list(names)
