"""A table written back with the added columns, and with all that it held before."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import IO, NamedTuple

from normaliser.tables.cells import csv_cell, set_cell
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
    from openpyxl.cell import WriteOnlyCell

    workbook = Workbook(write_only=True)
    sheet, width = workbook.create_sheet("genes"), mapped.width
    for row, added in mapped.lines():
        own = [cell if place == mapped.layout.column else _typed(cell) for place, cell in enumerate(row.cells)]
        cells = [*own, *[None] * (width - len(own)), *added]
        sheet.append([set_cell(WriteOnlyCell(sheet), c) if isinstance(c, str) else c for c in cells])
    workbook.save(file)


def extend_workbook(mapped: MappedTable, source: IO[bytes], file: IO[bytes]) -> None:
    """A copy of the workbook, with its other sheets, formulas and styles, and the new columns to the right."""
    from openpyxl import load_workbook

    from normaliser.tables.workbooks import workbook_errors

    with workbook_errors(mapped.table.name):
        workbook = load_workbook(source, rich_text=True)
    sheet = workbook[mapped.table.sheet]
    # A formula whose value was never saved looks empty to the reader, and must not be overwritten.
    beyond = sheet.iter_rows(min_col=mapped.width + 1, max_col=max(sheet.max_column, mapped.width + 1))
    used = (cell.column for cells in beyond for cell in cells if cell.value is not None)
    width = max(mapped.width, max(used, default=0), *(merged.max_col for merged in sheet.merged_cells.ranges))
    for row, added in mapped.lines():
        # A header is not inserted, since formulas would then point a row too high.
        for column, value in enumerate(added if row.number else (), width + 1):
            if value is not None:
                set_cell(sheet.cell(row.number, column), value)
    workbook.save(file)


def _typed(cell: object) -> object:
    if not isinstance(cell, str) or not _PLAIN_NUMBER.fullmatch(cell):
        return cell
    return int(cell) if cell.lstrip("-").isdecimal() else float(cell)
