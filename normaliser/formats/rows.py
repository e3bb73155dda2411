"""Results as rows: one for each mention, or one for each gene of each document."""

import csv
import io
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator
from typing import IO, NamedTuple

from normaliser.errors import GenepinError
from normaliser.results import GeneMatch, Result
from normaliser.tables.cells import csv_cell, set_cell

Cell = str | int | float | None

ROWS_IN_SHEET = 1_048_575
_WIDE_COLUMNS = {"text": 30, "evidence": 110, "sections": 30, "matched_name": 30, "species_evidence": 24}


class MentionRow(NamedTuple):
    """Where a mention has several genes, their IDs, symbols and taxa are in the same order, joined by `;`."""

    document: str
    start: int
    end: int
    text: str
    type: str
    section: str
    gene_id: Cell
    symbol: Cell
    tax_id: Cell
    confidence: float
    matched_name: Cell
    matched_column: Cell
    species_evidence: Cell
    members: Cell
    alternatives: Cell


class GeneRow(NamedTuple):
    document: str
    rank: int
    gene_id: int
    symbol: str
    tax_id: int
    score: float
    confidence: float
    mentions: int
    sections: str
    evidence: str


def mention_rows(result: Result) -> Iterator[MentionRow]:
    passages = result.document.passages
    starts = [passage.start for passage in passages]
    for mention in result.mentions:
        yield MentionRow(
            document=result.document.id,
            start=mention.start,
            end=mention.end,
            text=one_line(mention.text),
            type=mention.type,
            section=passages[max(bisect_right(starts, mention.start) - 1, 0)].section,
            gene_id=_joined(gene.gene_id for gene in mention.genes),
            symbol=_joined(gene.symbol for gene in mention.genes),
            tax_id=_joined([gene.tax_id for gene in mention.genes] or mention.tax_ids),
            confidence=round(mention.confidence, 3),
            matched_name=_joined(gene.name for gene in mention.genes),
            matched_column=_joined(gene.column for gene in mention.genes),
            species_evidence=_joined(dict.fromkeys(one_line(e.text) or e.reason for e in mention.species_evidence)),
            members=_listed(mention.members),
            alternatives=_listed(mention.alternatives),
        )


def gene_rows(result: Result) -> Iterator[GeneRow]:
    for rank, gene in enumerate(result.genes, 1):
        yield GeneRow(
            document=result.document.id,
            rank=rank,
            gene_id=gene.gene_id,
            symbol=gene.symbol,
            tax_id=gene.tax_id,
            score=round(gene.score, 3),
            confidence=round(gene.confidence, 3),
            mentions=gene.mentions,
            sections=";".join(gene.sections),
            evidence=one_line(gene.evidence),
        )


ROW_KINDS: dict[str, tuple[tuple[str, ...], Callable[[Result], Iterator[tuple[Cell, ...]]]]] = {
    "mentions": (MentionRow._fields, mention_rows),
    "genes": (GeneRow._fields, gene_rows),
}


def write_csv(results: Iterable[Result], out: IO[bytes], rows: str) -> None:
    _write_separated(results, out, rows, ",")


def write_tsv(results: Iterable[Result], out: IO[bytes], rows: str) -> None:
    _write_separated(results, out, rows, "\t")


def _write_separated(results: Iterable[Result], out: IO[bytes], rows: str, separator: str) -> None:
    columns, rows_of = ROW_KINDS[rows]

    def write(lines: Iterable[Iterable[Cell]]) -> None:
        text = io.StringIO()
        cells = ([csv_cell(one_line(cell) if isinstance(cell, str) else cell) for cell in line] for line in lines)
        csv.writer(text, delimiter=separator, lineterminator="\n").writerows(cells)
        out.write(text.getvalue().encode(errors="replace"))

    write([columns])
    for result in results:
        write(rows_of(result))


def write_xlsx(results: Iterable[Result], out: IO[bytes], rows: str) -> None:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.utils import get_column_letter

    columns, rows_of = ROW_KINDS[rows]
    workbook = Workbook(write_only=True)
    sheet = workbook.create_sheet(rows)
    sheet.freeze_panes = "A2"
    for number, name in enumerate(columns, 1):
        sheet.column_dimensions[get_column_letter(number)].width = _WIDE_COLUMNS.get(name, max(len(name) + 2, 12))
    sheet.append(columns)
    try:
        for number, row in enumerate((row for result in results for row in rows_of(result)), 1):
            if number > ROWS_IN_SHEET:
                raise GenepinError(f"a sheet holds only {ROWS_IN_SHEET:,} rows; write TSV, or use --rows genes")
            sheet.append([set_cell(WriteOnlyCell(sheet), cell) for cell in row])
    finally:
        workbook.save(out)  # Only saving removes the sheet's temporary file.


def one_line(text: str) -> str:
    return " ".join(text.split())


def _joined(values: Iterable[str | int]) -> Cell:
    """A single ID stays a number, for a spreadsheet to look up."""
    listed = list(values)
    return ";".join(map(str, listed)) if len(listed) > 1 else next(iter(listed), None)


def _listed(genes: Iterable[GeneMatch]) -> Cell:
    return _joined(f"{gene.symbol} ({gene.gene_id})" for gene in genes)
