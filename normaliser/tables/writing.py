"""A table written back with the added columns, and with all that it held before."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import IO, NamedTuple

from normaliser.tables.cells import csv_cell
from normaliser.tables.gene_column import Layout
from normaliser.tables.mapping import MappedName
from normaliser.tables.reading import Row, Table, cell_text

# What a spreadsheet can hold as a number with nothing lost: no leading zero, no exponent without a point, 15 digits.
_PLAIN_NUMBER = re.compile(r"-?(?:0|[1-9][0-9]{0,14})(?:\.[0-9]+(?:[eE][-+]?[0-9]{1,2})?|[eE]-[0-9]{1,2})?")


class MappedTable(NamedTuple):
    """`added` has one item for each of the rows from `layout.start`."""

    table: Table
    rows: Sequence[Row]
    layout: Layout
    added: Sequence[MappedName]

    @property
    def width(self) -> int:
        return max(
            len(self.layout.headings), max((len(row.cells) for row in self.rows[self.layout.start :]), default=0)
        )

    def lines(self) -> Iterator[tuple[Row, Sequence[object]]]:
        """Each row to write, and the cells to add to it. A table without a header gets one."""
        start = self.layout.start
        yield from ((row, ()) for row in self.rows[: start - self.layout.has_header])
        header = self.rows[start - 1] if self.layout.has_header else Row(0, self.layout.headings)
        if len(self.layout.headings) > len(header.cells) and not self.layout.headings[0] and header.text(0):
            header = Row(header.number, self.layout.headings)  # R's header, which is one cell short.
        yield header, added_headings(self.layout.headings)
        yield from zip(self.rows[start:], self.added, strict=True)


def added_headings(taken: Iterable[str]) -> list[str]:
    """A table's own `symbol` or `gene_id` keeps its heading, and ours becomes `genepin_symbol`."""
    names, used = [], set(taken)
    for name in MappedName._fields:
        while name in used:
            name = f"genepin_{name}"
        names.append(name)
    return names


def write_text(mapped: MappedTable, separator: str, file: IO[str]) -> None:
    """With the input's separator, each record is copied as it was written and the new cells follow it."""
    width, copying = mapped.width, separator == mapped.table.separator
    ending = "\r\n" if mapped.rows[0].source.endswith("\r\n") else "\n"
    buffer = io.StringIO()
    writer = csv.writer(buffer, delimiter=separator, lineterminator="\r\n")

    def record(cells: Sequence[object]) -> str:
        buffer.seek(0)
        buffer.truncate()
        writer.writerow(cells)
        return buffer.getvalue()[:-2]

    tails: dict[Sequence[object], str] = {(): ""}
    for row, added in mapped.lines():
        key = tuple(added)
        if key not in tails:
            tails[key] = separator + record([csv_cell(cell) for cell in added])
        if copying and row.source:
            head = row.source.removesuffix("\n").removesuffix("\r")
        else:
            # A workbook's text was never a formula, and must not become one.
            cells = (
                row.cells if row.source else [csv_cell(c) if isinstance(c, str) else cell_text(c) for c in row.cells]
            )
            head = record(cells) if list(cells) != [""] else ""
        padding = separator * (width - max(len(row.cells), 1)) if added else ""
        file.write(head + padding + tails[key] + ending)


def write_new_workbook(mapped: MappedTable, file: IO[bytes]) -> None:
    """From a text file. Plain numbers become numbers; the genes and all else stay text."""
    from openpyxl import Workbook

    from normaliser.tables.sheet_xml import add_cells

    workbook, empty = Workbook(), io.BytesIO()
    workbook.active.title = "genes"
    workbook.save(empty)
    rows, width = {}, mapped.width
    for number, (row, added) in enumerate(mapped.lines(), 1):
        own = [(cell if place == mapped.layout.column else _typed(cell)) for place, cell in enumerate(row.cells)]
        rows[number] = [*(None if cell == "" else cell for cell in own), *[None] * (width - len(own)), *added]
    add_cells(empty, "genes", rows, file)


def extend_workbook(mapped: MappedTable, title: str, source: IO[bytes], file: IO[bytes]) -> None:
    """A copy of the workbook, with the new columns to the right in the sheet of that title."""
    from normaliser.tables.sheet_xml import add_cells
    from normaliser.tables.workbooks import workbook_errors

    with workbook_errors(mapped.table.name):
        # A header is not inserted, since formulas would then point a row too high.
        add_cells(source, title, {row.number: added for row, added in mapped.lines() if row.number and added}, file)


def _typed(cell: object) -> object:
    if not isinstance(cell, str) or not _PLAIN_NUMBER.fullmatch(cell):
        return cell
    return int(cell) if cell.lstrip("-").isdecimal() else float(cell)
