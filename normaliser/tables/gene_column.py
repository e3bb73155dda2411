"""Which column of a table holds the genes, and whether the table has a header."""

import re
from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from indexer.lexicon import Lexicon
from normaliser.errors import GenepinError
from normaliser.lookup.answers import Answer
from normaliser.lookup.identifiers import parse_accession, parse_gene_id
from normaliser.lookup.queries import MISSING_VALUES, answer_queries
from normaliser.lookup.taxa import suggest_taxon, usual_taxa
from normaliser.tables.headers import find_column, find_header, headings
from normaliser.tables.reading import SAMPLE_ROWS, Row

MOST_TITLE_ROWS = 10
LEAST_SHARE_OF_GENES = 0.3
# A column that is headed as genes wins over one that merely holds some, such as nearest genes or samples called A1.
HEADING_BONUS = 0.3

_GENE_HEADING = re.compile(r"gene|symbol|entrez|ensembl|hgnc|ncbi|\b(?:mgi|rgd|o?mim)", re.IGNORECASE)
_ANY_HEADING = re.compile(
    r"\b(?:(?:name|id|marker|protein|target|feature|locus|query|identifier|alias|hit)s?|^x$)\b", re.IGNORECASE
)
_NUMBER = re.compile(r"[-+]?[0-9][0-9.,]*(?:[eE][-+]?[0-9]+)?")


class Layout(NamedTuple):
    """The genes are in `column` of the rows from `start`. A header, if there is one, is the row above."""

    start: int
    column: int
    headings: list[str]
    has_header: bool

    @property
    def heading(self) -> str:
        return self.headings[self.column]


def find_layout(
    lexicon: Lexicon, rows: Sequence[Row], name: str, column: str | None, tax_id: int | None, header: bool | None
) -> Layout:
    """`column` is a heading or a number. `header` says whether there is one, if the user knows."""
    sample = rows[:SAMPLE_ROWS]
    by_heading = column is not None and not column.isdecimal()
    top = find_header(sample, column if by_heading else None)
    if top is None:
        raise GenepinError(
            f"{name}: the table is empty" + (f" in its first {SAMPLE_ROWS} rows" if rows[len(sample) :] else "")
        )
    names = _headings(sample, top)
    place = (
        _likeliest_column(lexicon, sample[top:], names, name, tax_id)
        if column is None
        else find_column(names, column, name)
    )
    if header is None and not by_heading:
        found = _header_of_column(lexicon, sample, top, place, tax_id)
        header = found is not None
        if found is not None:
            top, names = found, _headings(sample, found, len(names))
    if header is False:
        unnamed = [f"column_{number}" for number in range(1, len(names) + 1)]
        unnamed[place] = "query"
        return Layout(0, place, unnamed, has_header=False)
    return Layout(top + 1, place, names, has_header=True)


def holds_genes(lexicon: Lexicon, rows: Sequence[Row], layout: Layout, tax_id: int | None) -> bool:
    texts = {row.text(layout.column) for row in rows[layout.start : SAMPLE_ROWS]} - {""}
    known = sum(bool(answer.genes) for answer in answer_queries(lexicon, texts, tax_id).values())
    return known > LEAST_SHARE_OF_GENES * len(texts)


def _headings(rows: Sequence[Row], header: int, least: int = 0) -> list[str]:
    """One for each column, even where the header is shorter than the rows."""
    names = headings(rows[header], rows[header + 1 :])
    return names + [""] * (max(least, *(len(row.cells) for row in rows[header:])) - len(names))


def _likeliest_column(
    lexicon: Lexicon, rows: Sequence[Row], names: Sequence[str], name: str, tax_id: int | None
) -> int:
    """The first row is left out, since "sex" and "fold" are aliases in some species."""
    headed = [place for place, heading in enumerate(names) if _GENE_HEADING.search(heading)]
    body = rows[1:] if headed or any(any(row.texts) for row in rows[1:]) else rows
    columns = {place: texts for place in range(len(names)) if (texts := [t for row in body if (t := row.text(place))])}
    if len(names) == 1 or (len(columns) == 1 and sum(map(bool, names)) == 1):
        return next(iter(columns), 0)
    # Nearly any small number is some gene's ID, so numbers count only under a heading that says so.
    values = {
        place: {text for text in texts if (place in headed and text.isdecimal()) or not _NUMBER.fullmatch(text)}
        for place, texts in columns.items()
    }
    answers = answer_queries(lexicon, set(names).union(*values.values()), tax_id)
    scores, fullest = {}, max(map(len, columns.values()), default=1)
    for place, texts in columns.items():
        distinct, found = len(set(texts)), [text for text in values[place] if answers[text].genes]
        dates = all(answers[text].repair == "excel_date" for text in found)
        if dates and place not in headed and not answers[names[place]].genes:
            continue  # Dates with no gene among them are dates.
        known = sum(0.5 if text.isdecimal() or len(text) == 1 else 1 for text in found)
        # A few values that happen to be aliases, as Up and WT are, do not make a column of genes.
        variety = min(1.0, 0.25 + 3 * distinct / len(texts))
        share = variety * known / distinct
        if share >= LEAST_SHARE_OF_GENES or (place in headed and known):
            scores[place] = share * len(texts) / fullest + HEADING_BONUS * (place in headed) * variety
    if not scores and len(headed) != 1:
        shown = ", ".join(repr(heading[:40]) for heading in names[:30])
        raise GenepinError(f"{name}: no column looks like genes; choose one with --column from {shown}")
    return max(scores, key=lambda place: round(scores[place], 1)) if scores else headed[0]


def _header_of_column(lexicon: Lexicon, rows: Sequence[Row], top: int, column: int, tax_id: int | None) -> int | None:
    """The place of the header, or None if the first row is data already."""
    if not _headings(rows, top)[column]:
        return top
    texts = {place: text for place, row in enumerate(rows[top:], top) if (text := row.text(column))}
    tax_id = tax_id or suggest_taxon(lexicon, set(texts.values()), usual_taxa(lexicon))
    answers = answer_queries(lexicon, set(texts.values()), tax_id)
    header = None
    for place, text in islice(texts.items(), MOST_TITLE_ROWS):
        # A title can look like a header, but is longer.
        if _is_heading(text, answers[text]):
            header = place if header is None or len(text) <= len(texts[header]) else header
        elif answers[text].genes or parse_gene_id(text) or parse_accession(text):
            if place == top:
                is_alias = bool(answers[text].genes) and answers[text].genes[0].match == "alias"
                return top if is_alias and _heads_numbers(rows[top], rows[top + 1 :]) else None
            break
    return _first_row_unless_data(rows, top) if header is None else header


def _first_row_unless_data(rows: Sequence[Row], top: int) -> int | None:
    """A list's first line may be a gene that is not found. Whole numbers may be headings, as years and hours are."""
    cells = [text for text in rows[top].texts if text]
    return None if len(cells) == 1 or any(_NUMBER.fullmatch(text) and not text.isdecimal() for text in cells) else top


def _heads_numbers(row: Row, below: Sequence[Row]) -> bool:
    """Words above a column of numbers are headings, even if one is some gene's alias, as the German "Gen" is."""
    if any(map(_NUMBER.fullmatch, row.texts)):
        return False
    for place, text in enumerate(row.texts):
        cells = [cell for other in below if (cell := other.text(place)) and cell.lower() not in MISSING_VALUES]
        if cells and all(map(_NUMBER.fullmatch, cells)) and text[:1].isalpha() and text.lower() not in MISSING_VALUES:
            return True
    return False


def _is_heading(text: str, answer: Answer) -> bool:
    if answer.genes:
        return bool(_ANY_HEADING.fullmatch(text)) and answer.genes[0].match != "symbol"
    if parse_gene_id(text) or parse_accession(text):
        return False
    return bool(_GENE_HEADING.search(words := text.replace("_", " ")) or _ANY_HEADING.search(words))
