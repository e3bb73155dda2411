"""`genepin map`: a table's file in, and the same table out with its genes."""

import gzip
import io
import sys
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import IO

from indexer.lexicon import Lexicon
from normaliser.collector import collector_paused
from normaliser.errors import GenepinError
from normaliser.formats.containers import FILE_FAULTS, Meter, fault_of
from normaliser.formats.labels import aligned
from normaliser.tables.gene_column import find_layout, holds_genes
from normaliser.tables.headers import find_column
from normaliser.tables.mapping import MappedName, map_column, summarise
from normaliser.tables.reading import SAMPLE_ROWS, Table, read_table
from normaliser.tables.writing import MappedTable, extend_workbook, write_new_workbook, write_text
from normaliser.whole_files import replacing

STANDARD_INPUT = Path("-")
OUTPUT_SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx")


@collector_paused()
def map_file(
    lexicon: Lexicon,
    source: Path,
    output: Path | None,
    *,
    tax_id: int | None = None,
    column: str | None = None,
    chromosome_column: str | None = None,
    sheet: str | None = None,
    header: bool | None = None,
    encoding: str = "utf-8-sig",
) -> list[str]:
    """Write to `output` or to stdout, and return the lines of a summary."""
    if output is not None:
        _check_output(source, output)
    name = "stdin" if source == STANDARD_INPUT else str(source)
    content = _read(source)
    table = read_table(io.BytesIO(content), name, sheet=sheet, encoding=encoding)
    if sheet is None and table.other_sheets:
        sheet = _sheet_with_genes(lexicon, content, table, column, tax_id)
        table = read_table(io.BytesIO(content), name, sheet=sheet)
    rows = list(table.rows)
    layout = find_layout(lexicon, rows, name, column, tax_id, header)
    body, hints = rows[layout.start :], None
    if chromosome_column is not None:
        place = find_column(layout.headings, chromosome_column, name)
        hints = [row.text(place) for row in body]
    genes = map_column(lexicon, [row.text(layout.column) for row in body], tax_id, hints, layout.heading)
    mapped = MappedTable(table, rows, layout, genes.rows)
    if output is not None:
        with replacing(output) as file:
            _write(mapped, content, output.suffix.lower(), file)
    elif sys.stdout.isatty():
        _show(mapped)
    else:
        write_text(mapped, _kept_separator(table) or "\t", sys.stdout)
    where = f"column {layout.column + 1}" + (f", {layout.heading!r}" if layout.has_header else ", with no header")
    where += f", of the sheet {table.sheet!r}" if table.sheet else ""
    where += f", from row {body[0].number}" if body and body[0].number > 1 + layout.has_header else ""
    where += f"; not read: {', '.join(map(repr, table.other_sheets))} (see --sheet)" if table.other_sheets else ""
    return [f"genes: {where}", *summarise(lexicon, genes, species_given=tax_id is not None)]


def _sheet_with_genes(
    lexicon: Lexicon, content: bytes, first: Table, column: str | None, tax_id: int | None
) -> str | None:
    """Supplementary tables often open with a sheet of notes."""
    for title in (first.sheet, *first.other_sheets):
        rows = list(islice(read_table(io.BytesIO(content), first.name, sheet=title).rows, SAMPLE_ROWS))
        with suppress(GenepinError):
            if holds_genes(lexicon, rows, find_layout(lexicon, rows, first.name, column, tax_id, None), tax_id):
                return title
    return first.sheet


def _kept_separator(table: Table) -> str | None:
    """Spaces could not mark the added cells that are empty."""
    return None if table.separator == " " else table.separator


def _check_output(source: Path, output: Path) -> None:
    if output.suffix.lower() not in OUTPUT_SUFFIXES:
        raise GenepinError(f"{output}: the output's name must end in one of {', '.join(OUTPUT_SUFFIXES)}")
    if not output.parent.is_dir():
        raise GenepinError(f"{output}: there is no folder {output.parent}")
    if output.exists() and source.exists() and output.samefile(source):
        raise GenepinError(f"{output}: this is the input; write to another file")


def _read(source: Path) -> bytes:
    content = sys.stdin.buffer.read() if source == STANDARD_INPUT else source.read_bytes()
    if not content.startswith(b"\x1f\x8b"):
        return content
    packed = Meter(io.BytesIO(content), seekable=False)
    try:
        return Meter(gzip.GzipFile(fileobj=packed), seekable=False, packed=packed).readall()
    except FILE_FAULTS as error:
        raise GenepinError(f"{source}: {fault_of(error)}") from error


def _write(mapped: MappedTable, content: bytes, suffix: str, file: IO[bytes]) -> None:
    table = mapped.table
    if suffix == ".xlsx" and table.sheet is not None:
        extend_workbook(mapped, table.sheet, io.BytesIO(content), file)
    elif suffix == ".xlsx":
        write_new_workbook(mapped, file)
    else:
        same_kind = suffix == ".txt" or table.name.lower().removesuffix(".gz").endswith(suffix)
        usual = ";" if suffix == ".csv" and table.separator == ";" else "," if suffix == ".csv" else "\t"
        # Excel reads a file as UTF-8 only if it keeps its byte-order mark.
        encoding = "utf-8-sig" if content.startswith(b"\xef\xbb\xbf") else "utf-8"
        with io.TextIOWrapper(file, encoding, newline="") as text:
            write_text(mapped, (same_kind and _kept_separator(table)) or usual, text)


def _show(mapped: MappedTable) -> None:
    layout = mapped.layout
    rows: list[tuple[str, ...]] = [(layout.heading, *MappedName._fields[:-1])]
    for row, added in zip(mapped.rows[layout.start :], mapped.added, strict=True):
        rows.append((row.text(layout.column), *("" if cell is None else str(cell) for cell in added[:-1])))
    print(*aligned(rows), sep="\n")
