"""Which column of a table holds the genes, and whether the table has a header."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from indexer.lexicon import Lexicon
from normaliser.errors import GenepinError
from normaliser.lookup.answers import Answer
from normaliser.lookup.queries import answer_queries
from normaliser.tables.headers import find_column, find_header, heading_key, headings
from normaliser.tables.reading import SAMPLE_ROWS, Row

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
    names = headings(sample[top], sample[top + 1 :])
    names += [""] * (max(len(row.cells) for row in sample[top:]) - len(names))
    if column is not None:
        place = find_column(names, column, name)
    else:
        place = _likeliest_column(lexicon, sample[top:], names, name, tax_id)
    if header is None and not by_heading:
        above = _header_of_column(lexicon, sample, top, place, tax_id)
        header = above is not None
        if above is not None and above != top:
            top, names = above, [*sample[above].texts, *[""] * len(names)][: len(names)]
    if header is False:
        unnamed = [f"column_{number}" for number in range(1, len(names) + 1)]
        unnamed[place] = "query"
        return Layout(top if any(any(row.texts) for row in sample[:top]) else 0, place, unnamed, has_header=False)
    return Layout(top + 1, place, names, has_header=True)


def _likeliest_column(
    lexicon: Lexicon, rows: Sequence[Row], names: Sequence[str], name: str, tax_id: int | None
) -> int:
    columns = {place: texts for place in range(len(names)) if (texts := [t for r in rows if (t := r.text(place))])}
    if len(columns) == 1:
        return next(iter(columns))
    headed = {place for place in columns if _GENE_HEADING.search(names[place])}
    # Nearly any small number is some gene's ID, so numbers count only under a heading that says so.
    values = {
        place: {text for text in texts if (place in headed and text.isdecimal()) or not _NUMBER.fullmatch(text)}
        for place, texts in columns.items()
    }
    answers = answer_queries(lexicon, set().union(*values.values()), tax_id)
    scores = {}
    for place, distinct in values.items():
        body = set(columns[place]) - ({names[place]} if not _is_gene(answers.get(names[place])) else set())
        known = sum(0.5 if text.isdecimal() else 1 for text in distinct & body if _is_gene(answers[text]))
        # Two values that happen to be aliases, as T and N are, do not make a column of genes.
        variety = min(1.0, 0.25 + 3 * len(body) / len(columns[place]))
        share = variety * known / max(len(body), 1)
        if share >= LEAST_SHARE_OF_GENES or (place in headed and (known or not body)):
            scores[place] = share + HEADING_BONUS * (place in headed) * variety
    if not scores and len(headed) != 1:
        shown = ", ".join(repr(heading[:40]) for heading in names[:30])
        raise GenepinError(f"{name}: no column looks like genes; choose one with --column from {shown}")
    return max(scores, key=lambda place: round(scores[place], 1)) if scores else headed.pop()


def _header_of_column(lexicon: Lexicon, rows: Sequence[Row], top: int, column: int, tax_id: int | None) -> int | None:
    """The place of the header, or None if the first row is data already."""
    first = rows[top]
    texts = {place: text for place, row in enumerate(rows[top : top + 10], top) if (text := row.text(column))}
    answers = answer_queries(lexicon, set(texts.values()), tax_id)
    if sum(map(bool, first.texts)) > 1 or not first.text(column):
        if _is_heading(first.text(column), answers.get(first.text(column))):
            return top
        is_data = _is_gene(answers.get(first.text(column))) or all(_has_number(row) for row in rows[top : top + 2])
        return None if is_data and first.text(column) else top
    # In a single column a title looks like a header, and the header is the last such line above the genes.
    header = None
    for place, text in texts.items():
        if _is_heading(text, answers[text]) and (header is None or len(text) < len(texts[header])):
            header = place
        elif _is_gene(answers[text]):
            break
    return header


def _is_heading(text: str, answer: Answer | None) -> bool:
    words = text.replace("_", " ")
    if answer and _is_gene(answer):
        return heading_key(text) in ("id", "x", "marker", "target", "name") and answer.genes[0].match != "symbol"
    return bool(_GENE_HEADING.search(words) or _ANY_HEADING.search(words)) and ":" not in text.rstrip(":")


def _is_gene(answer: Answer | None) -> bool:
    return answer is not None and bool(answer.genes)


def _has_number(row: Row) -> bool:
    """Whole numbers may be headings, as years and hours are."""
    return any(_NUMBER.fullmatch(text) and not text.isdecimal() for text in row.texts)
