"""Where a table's header is, below whatever titles and notes stand above it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, islice

from normaliser.errors import GenepinError
from normaliser.tables.reading import SAMPLE_ROWS, Row, Table


def split_header(table: Table, column: str | None = None) -> tuple[list[str], Iterator[Row]]:
    """The headings, and the rows below them that are not empty. A row that holds `column` is the header."""
    sample = list(islice(table.rows, SAMPLE_ROWS))
    place = find_header(sample, column)
    if place is None:
        raise GenepinError(f"{table.name}: the table is empty")
    below = sample[place + 1 :]
    return headings(sample[place], below), (row for row in chain(below, table.rows) if any(row.texts))


def find_header(rows: Sequence[Row], column: str | None = None) -> int | None:
    """The place of the first row that holds `column`, or else of the first that is about as full as most."""
    filled = {place: row.texts for place, row in enumerate(rows[:SAMPLE_ROWS]) if any(row.texts)}
    if not filled:
        return None
    widths = {place: sum(map(bool, texts)) for place, texts in filled.items()}
    counts = Counter(widths.values())
    usual = max(counts, key=lambda width: (counts[width], width))
    if column is not None:
        holding = [place for place, texts in filled.items() if heading_key(column) in map(heading_key, texts)]
        if holding:
            return next((place for place in holding[:2] if widths[place] >= usual - 1), holding[0])
    # R and pandas leave the heading of the row names empty, so a header may be one cell short.
    full = [place for place, width in widths.items() if width >= usual or _lacks_first_heading(rows, place, usual)]
    # Of the comments that open a file, only the last can be its header.
    while len(full) > 1 and all(filled[place][0].startswith("#") for place in full[:2]):
        del full[0]
    return full[0]


def headings(header: Row, below: Sequence[Row]) -> list[str]:
    """R's write.table gives the row names no heading at all: here they get an empty one."""
    widths = {len(row.cells) for row in below[:SAMPLE_ROWS] if any(row.texts)}
    shifted = header.source and widths == {len(header.cells) + 1} and any(r.text(len(header.cells)) for r in below)
    return ["", *header.texts] if shifted else header.texts


def find_column(names: Sequence[str], column: str, table_name: str) -> int:
    """The place of a heading, whatever its case and spacing, or of a column's number, from 1."""
    places = [place for place, name in enumerate(names) if name == column] or [
        place for place, name in enumerate(names) if heading_key(name) == heading_key(column)
    ]
    if len(places) > 1:
        numbers = " and ".join(str(place + 1) for place in places)
        raise GenepinError(f"{table_name}: columns {numbers} are each called {column!r}; give the number of one")
    if places:
        return places[0]
    if column.isdecimal() and 1 <= int(column) <= len(names):
        return int(column) - 1
    raise GenepinError(f"{table_name}: no column is called {column!r}; it has {', '.join(map(repr, names[:30]))}")


def heading_key(heading: str) -> str:
    return "".join(filter(str.isalnum, heading.casefold()))


def _lacks_first_heading(rows: Sequence[Row], place: int, usual: int) -> bool:
    row = rows[place]
    width = sum(map(bool, row.texts))
    if width != usual - 1:
        return False
    return not row.text(0) or (width > 1 and len(row.cells) == width and bool(row.source))
